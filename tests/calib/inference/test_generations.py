"""What ABC-SMC and NPE share, against closed forms."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest
from scipy import stats
from scipy.special import ndtr, softmax

from calib.inference.abc.error_posterior import error_posterior
from calib.inference.abc.generations import default_budget, with_inflation
from calib.inference.abc.kernel import kernel_from
from calib.inference.engines import ENGINES
from calib.inference.error_model import level_of
from calib.inference.importance import log_density_at, scale_nodes
from calib.inference.mixture import Mixture, standard_normal
from calib.inference.problem import Effort, Problem, Run
from calib.inference.record import Record


def problem_of(observed, dimension=1, groups=-1, **more):
    count = len(observed)
    return Problem(dimension, np.array(observed, float), np.resize(groups, count), np.zeros(count), **more)


def test_the_errors_scale_matches_quadrature_despite_an_outlier():
    problem = problem_of([0.12, 0.08, 0.15, -0.04, 0.02, 0.9, -0.07, 0.03], groups=[0, 0, 0, -1, -1, -1, -1, -1])
    random = np.random.default_rng(0)
    chains = [error_posterior(problem, np.zeros(8), 1e-10 * np.eye(8), random) for _ in range(20)]
    drawn = level_of(np.concatenate([chain.scales(200, random) for chain in chains]))
    levels = level_of(scale_nodes())
    chances = softmax([log_density_at(problem, scale, problem.observed[None])[0] for scale in scale_nodes()])
    mean = chances @ levels
    assert (drawn.mean(), drawn.std()) == pytest.approx((mean, np.sqrt(chances @ (levels - mean) ** 2)), abs=0.012)


def test_a_summary_out_of_reach_does_not_drag_the_neighbours():
    random = np.random.default_rng(0)
    positions = random.standard_normal((4000, 1))
    summaries = 0.1 * positions + 0.01 * random.standard_normal((4000, 12))
    problem = problem_of([5.0, *np.linspace(-0.03, 0.03, 11)])
    kernel = kernel_from(problem, positions, summaries, random)
    near = kernel.neighbours(summaries - problem.observed, random, size=600, count=3000)
    assert near.effective_size == pytest.approx(600, rel=0.1)
    assert abs(positions[near.sources].mean()) < 0.05


def test_tempering_is_the_geometric_mean_with_the_prior():
    apart = Mixture(np.array([0.7, 0.3]), np.array([[-2.0], [1.5]]), np.array([[[0.02]], [[0.2]]]))
    grid = np.linspace(-5, 5, 5001)[:, None]
    exact = softmax(0.4 * apart.log_density(grid) + 0.6 * standard_normal(1).log_density(grid))
    assert softmax(apart.tempered(0.4).log_density(grid)) == pytest.approx(exact, abs=1e-6)
    merged, chances = apart.merged(), softmax(apart.log_density(grid))
    assert merged.roots.item() ** 2 == pytest.approx(chances @ (grid[:, 0] - merged.means.item()) ** 2)


@pytest.mark.parametrize(("too_wide", "converged"), [(1, True), (3, False)])
def test_fresh_simulations_show_how_much_too_wide_a_posterior_is(too_wide, converged):
    random = np.random.default_rng(0)
    positions = 0.1 * too_wide * random.standard_normal((400, 3))
    summaries = np.hstack([positions + 0.1 * random.standard_normal((400, 3)), random.standard_normal((400, 50))])
    fresh = Record(ndtr(positions), summaries, np.zeros(400))
    check = with_inflation(fresh.check(), fresh, summaries)
    assert check.tolerance_inflation == pytest.approx(too_wide, rel=0.2)
    assert (not check.faults()) == converged


def test_abc_finds_twelve_sharp_parameters():
    mixing = np.random.default_rng(0).standard_normal((12, 30))

    def simulate(number, points):
        return stats.norm.ppf(points) @ mixing + 0.1 * np.random.default_rng(number).standard_normal((len(points), 30))

    truth = np.linspace(-1, 1, 12)
    problem = problem_of(truth @ mixing, 12, model_error=False)
    with ThreadPoolExecutor(1) as pool:
        posterior = ENGINES["abc-smc"].fit(problem, Run(simulate, (8000,), 0, pool, Mock()))
    draws = stats.norm.ppf(posterior.points[0])
    exact = np.sqrt(np.diag(np.linalg.inv(np.eye(12) + mixing @ mixing.T / 0.01)))
    assert draws.std(axis=0) == pytest.approx(exact, rel=0.15)
    assert np.abs((draws.mean(axis=0) - truth) / exact).max() < 0.35
    assert not posterior.check.faults()


@pytest.mark.parametrize("method", ["abc-smc", "npe"])
def test_data_that_many_simulations_match_exactly(method):
    def simulate(number, points):
        return (np.random.default_rng(number).random(points.shape) < points).astype(float)

    with ThreadPoolExecutor(2) as pool:
        posterior = ENGINES[method].fit(problem_of([1], model_error=False), Run(simulate, (4000,), 0, pool, Mock()))
    assert stats.kstest(posterior.points.ravel(), stats.beta(2, 1).cdf).statistic < 0.08


@pytest.mark.parametrize(
    ("usual", "dimension", "budget"), [(2400, 19, 9600), (9500, 19, 24_000), (2400, 40, 19_200), (9500, 40, 48_000)]
)
def test_the_budget_follows_the_default_engines(usual, dimension, budget):
    assert default_budget(problem_of([0], dimension), Mock(effort=Effort(budget=usual))) == budget
