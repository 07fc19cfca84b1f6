"""One emulator for nested models."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import jax
import numpy as np
from test_neural_likelihood import NOISE, OBSERVED, means

from calib.inference.calibration import nesting
from calib.inference.calibration.calibration import rival_targets
from calib.inference.emulator.emulator import Emulator
from calib.inference.problem import Problem, Run
from calib.inference.record import Record

PROBLEM = Problem(3, OBSERVED, np.full(6, -1), np.zeros(6))


def typical(emulator, points):
    return jax.vmap(emulator.typical)(np.float32(points))


def test_a_members_emulator_is_the_pooled_one_on_its_own_axes():
    random, family = np.random.default_rng(0), ["xyz", "zx", "y"]
    records = [Record(random.random((5, len(axes))), random.random((5, 6)), np.zeros(5)) for axes in family]
    problem, record = nesting.pooled(PROBLEM, family, records)
    pooled = Emulator.untrained(problem, record, random)
    expected = np.split(np.asarray(typical(pooled, record.points)), 3)
    for member, axes in enumerate(family):
        own = nesting.restricted(pooled, family, member, replace(PROBLEM, dimension=len(axes)))
        assert np.allclose(typical(own, records[member].points), expected[member], atol=1e-5)


def test_nested_models_are_each_learned_from_one_emulator():
    """The smaller model is the larger with y at 0.9, and comes first."""

    def run(complete):
        return Run(lambda _, points: random.normal(means(complete(points)), NOISE), (500,), 0, pool, Mock())

    random, problems = np.random.default_rng(0), [replace(PROBLEM, dimension=count) for count in (1, 2)]
    with ThreadPoolExecutor(2) as pool:
        runs = run(lambda x: np.column_stack([x, np.full(len(x), 0.9)])), run(lambda points: points[:, ::-1])
        small, large = (target.emulator for target in rival_targets(problems, runs, ["x", "yx"]))
    assert np.array_equal(small.members[0].noise.loadings, large.members[0].noise.loadings)
    assert np.allclose(typical(small, [[0.3]]), means(np.array([0.3, 0.9])), atol=NOISE)
    assert np.allclose(typical(large, [[0.2, 0.3]]), means(np.array([0.3, 0.2])), atol=NOISE)
