"""The evidence with no emulator, and ABC's model choice, against exact answers."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest
from scipy import stats
from test_neural_likelihood import NOISE, OBSERVED, exact, means

from calib.inference.abc.model_choice import choose
from calib.inference.error_model import draw_errors, scale_at
from calib.inference.evidence import gain_by_halving
from calib.inference.importance import fresh_check, log_error_density
from calib.inference.problem import Problem, Run
from calib.results.ranking import conclude
from calib.results.schema import ModelEvidence


def test_the_density_of_the_model_error_is_that_of_its_draws():
    problem = Problem(1, np.zeros(3), np.array([0, 0, -1]), np.array([0.03, 0.03, 0.1]))
    random = np.random.default_rng(0)
    scales = scale_at(random.random(1_000_000))
    without_known = draw_errors(Problem(1, np.zeros(3), problem.groups, np.zeros(3)), scales, random)
    residuals = np.array([[0.0, 0.01, 0.05], [0.2, 0.25, -0.1], [-0.1, 0.1, 0.3]])
    for row, found in zip(residuals, np.exp(log_error_density(problem, residuals)), strict=True):
        densities = stats.norm(row, problem.known_error).pdf(without_known).prod(axis=1)
        assert abs(found - densities.mean()) < 3 * stats.sem(densities) + 0.01 * found < 0.15 * found


def test_fresh_simulations_give_the_exact_evidence_or_say_that_they_cannot():
    def success(points):
        return np.where(points[:, 0] > 0.7, 0.0, 1.0)

    def check(noise, known, count):
        def simulate(_, points):
            summaries = means(points) + noise * random.standard_normal((len(points), 6))
            return np.where(success(points)[:, None], summaries, np.nan)

        return fresh_check(Problem(2, OBSERVED, np.full(6, -1), np.full(6, known)), simulate, draws, count, random)

    random, (mean, deviation, truth) = np.random.default_rng(0), exact(success=success)
    draws = np.abs(random.normal(mean, deviation, (1000, 2)))
    # The same likelihood, with most of the simulator's noise moved into the known error, and then with none of it.
    found = check(0.4 * NOISE, 0.84**0.5 * NOISE, 2000)
    assert not found.degenerate
    assert abs(found.log_evidence - truth) < min(0.1, 3 * found.log_evidence_se)
    assert check(NOISE, 0.0, 300).degenerate


def test_abc_model_choice_finds_each_evidence_at_its_tolerance_even_for_a_model_far_from_the_data():
    def uniform(low, width):
        return lambda number, points: low + width * points + np.random.default_rng(number).normal(0, 0.1, points.shape)

    problem = Problem(1, np.array([0.5]), np.array([-1]), np.zeros(1))
    simulators = uniform(0, 1), uniform(-1, 3), uniform(5, 1)
    with ThreadPoolExecutor(1) as pool:
        chances, tolerance = choose([problem] * 3, [Run(each, (3000,), 0, pool, Mock()) for each in simulators])
    assert tolerance < 0.01
    random, count = np.random.default_rng(0), 2_000_000
    scales = tolerance ** random.random((count, 1))
    for chance, simulate in zip(chances, simulators, strict=True):
        exact = stats.t.pdf(0.5 - simulate(1, random.random((count, 1))), 4, scale=scales).mean()
        assert chance.log == pytest.approx(np.log(exact), abs=0.3)
        assert not chance.degenerate


def row(log, error=0.2, **more):
    blank = {"error_scale": 0.02, "converged": True, "fresh_check": None, "sensitivity": {}}
    return ModelEvidence(log_evidence=log, log_evidence_se=error, **blank | more)


def test_the_verdict_allows_for_its_error_and_names_what_would_turn_it():
    found = conclude({"a": row(0), "b": row(np.log(3))}, None)
    assert [each.probability for each in found["models"].values()] == pytest.approx([0.75, 0.25])
    assert "do not decide between b and a" in found["verdict"]
    assert not found["warnings"]

    first = row(20, error_scale=0.3, sensitivity={"Without": {"coauthor": 0}})
    found = conclude({"a": first, "b": row(0, converged=False, sensitivity={"Without": {"coauthor": 5}})}, None)
    assert "favour a over b very strongly" in found["verdict"]
    assert all(words in " ".join(found["warnings"]) for words in ("only the best", "b has not converged", "turns to b"))
    assert "larger --budget" in conclude({"a": row(0), "b": row(-1)}, 1.0)["warnings"][0]


def test_only_a_parameter_that_the_data_narrow_pays_for_its_priors_width():
    random = np.random.default_rng(0)
    points = np.column_stack([random.uniform(0.6, 0.7, 20_000), random.random(20_000)])
    assert gain_by_halving(points) == pytest.approx(np.log(2), abs=0.03)
