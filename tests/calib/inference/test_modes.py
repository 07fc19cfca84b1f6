"""Modes are found, weighed and reported."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest

from calib.inference import neural_likelihood
from calib.inference.modes import find_modes
from calib.inference.problem import Effort, Problem, Run


def test_modes_are_parted_on_any_axis_and_listed_by_weight():
    random = np.random.default_rng(0)
    centres = np.repeat([[0.2, 0.3, 0.5], [0.2, 0.7, 0.5], [0.8, 0.3, 0.5]], [400, 2400, 1200], axis=0)
    modes, axes = find_modes(random.normal(centres, 0.04))
    assert [len(rows) for rows in modes] == [2400, 1200, 400]
    assert axes == [0, 1]


def test_flat_skewed_and_heavy_tailed_draws_are_one_mode():
    random = np.random.default_rng(0)
    columns = random.random(4000), random.beta(0.5, 3, 4000), random.standard_t(2, 4000), random.beta(0.7, 0.7, 4000)
    modes, axes = find_modes(np.column_stack(columns))
    assert (len(modes), axes) == (1, [])


def test_a_fit_finds_two_explanations_and_weighs_them():
    """The summaries see only the distance from x = 0.4, scaled so that the right-hand mode has 3/4 of the mass."""

    def means(x, y):
        distance = np.where(x < 0.4, 3 * (0.4 - x), x - 0.4)
        return np.stack([3 * distance, 3 * y, 2 * (distance + y), np.exp(distance), y - distance], axis=-1)

    def simulate(number, points):
        return np.random.default_rng(number).normal(means(*points.T), 0.15)

    problem = Problem(2, means(np.array(0.8), np.array(0.5)), np.full(5, -1), np.zeros(5))
    with ThreadPoolExecutor(2) as pool:
        posterior = neural_likelihood.fit(problem, Run(simulate, (3000,), 0, pool, Mock(), effort=Effort(rounds=4)))
    points = posterior.points.reshape(-1, 2)
    modes, _ = find_modes(points)
    assert [len(rows) / len(points) for rows in modes] == pytest.approx([0.75, 0.25], abs=0.06)
    assert [np.median(points[rows, 0]) for rows in modes] == pytest.approx([0.8, 0.4 - 0.4 / 3], abs=0.02)
    assert not posterior.check.faults()
