"""The engine on toys whose posterior and evidence are known by quadrature."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import jax
import numpy as np
import pytest
from numpyro.infer import MCMC, NUTS
from scipy import stats
from scipy.special import logsumexp, ndtr, softmax

from calib.inference import neural_likelihood
from calib.inference.diagnostics import Check
from calib.inference.emulator.network import linear_of
from calib.inference.emulator.target import Target
from calib.inference.evidence import evidence
from calib.inference.importance import log_error_density
from calib.inference.likelihood import Stage, replica_gap
from calib.inference.problem import Effort, NothingToLearnError, Problem, Run
from calib.inference.record import Record
from calib.inference.samplers import sampling
from calib.inference.samplers.density import log_likelihood_at

NOISE = 0.15
BUDGET = 1000
EFFORT = Effort(budget=BUDGET, rounds=4)


def means(points):
    """Six summaries of the first two parameters. The third parameter does nothing."""
    x, y = points[..., 0], points[..., 1]
    return np.stack([3 * x, 3 * y, 2 * (x + y), 3 * x * y, 2 * (x - y), np.exp(x)], axis=-1)


OBSERVED = means(np.array([0.6, 0.05])) + NOISE * np.array([0.5, -0.8, 0.3, 1.0, -0.4, 0.2])
PROBLEM = Problem(3, OBSERVED, np.full(6, -1), np.zeros(6))


def fit(observed=OBSERVED, success=lambda points: 1, budget=BUDGET, extra=None, later=(), effort=EFFORT):
    calls = []

    def simulate(round_number, points):
        random = np.random.default_rng(round_number)
        calls.append(len(points))
        summaries = means(points) + NOISE * random.standard_normal((len(points), 6))
        if extra is not None:
            summaries = np.column_stack([summaries, np.full(len(points), extra)])
        return np.where((random.random(len(points)) < success(points))[:, None], summaries, np.nan)

    problem = Problem(3, observed, np.full(len(observed), -1), np.zeros(len(observed)))
    with ThreadPoolExecutor(2) as pool:
        posterior = neural_likelihood.fit(problem, Run(simulate, (budget, *later), 0, pool, Mock(), effort=effort))
    assert posterior.simulations == sum(calls)
    return posterior


def exact(observed=OBSERVED, success=lambda points: 1):
    """The posterior's means and standard deviations for the first two parameters, and the log evidence."""
    grid = np.stack(np.meshgrid(*[(np.arange(70) + 0.5) / 70] * 2), axis=-1).reshape(-1, 2)
    log_variances = np.linspace(-3, 12, 40)
    weights = stats.loggamma(2, -np.log(2)).pdf(-log_variances)
    by_scale = []
    for scale in 1e-4 ** ((np.arange(20) + 0.5) / 20):
        spread = np.sqrt(NOISE**2 + scale**2 * np.exp(log_variances))
        densities = stats.norm.pdf((observed - means(grid))[:, :, None], 0, spread) @ (weights / weights.sum())
        by_scale.append(np.log(densities + 1e-300).sum(axis=1))
    log_density = logsumexp(by_scale, axis=0) - np.log(20) + np.log(success(grid) + 1e-300)
    mass = np.exp(log_density - logsumexp(log_density))
    return mass @ grid, np.sqrt(mass @ grid**2 - (mass @ grid) ** 2), logsumexp(log_density) - np.log(len(grid))


def assert_matches(posterior, mean, deviation, log_evidence, observed=OBSERVED):
    draws = posterior.points.reshape(-1, 3)
    assert np.abs((draws[:, :2].mean(axis=0) - mean) / deviation).max() < 0.3
    assert draws[:, :2].std(axis=0) == pytest.approx(deviation, rel=0.2)
    target = Target.of(posterior.learned, Problem(3, observed, np.full(6, -1), np.zeros(6)))
    with ThreadPoolExecutor(2) as pool:
        found = evidence(target, 512, np.random.default_rng(0), pool)
    assert abs(found.log - log_evidence) < min(0.6, 3 * found.error)


@pytest.fixture(scope="module")
def plain():
    return fit()


def test_finds_the_exact_posterior_at_the_edge_of_the_prior(plain):
    assert_matches(plain, *exact())
    assert ((plain.points >= 0) & (plain.points <= 1)).all()
    assert not plain.check.faults()


def test_a_parameter_that_does_nothing_keeps_its_prior(plain):
    assert stats.kstest(plain.points[:, :, 2].ravel(), "uniform").statistic < 0.08


@pytest.fixture(scope="module")
def drawn(plain):
    target = Target.of(plain.learned, PROBLEM)
    with ThreadPoolExecutor(2) as pool:
        return target, np.concatenate(sampling.sample(target, 1024, 256, np.random.default_rng(0), pool).positions)


def test_the_draws_follow_the_stored_density_that_the_evidence_uses(plain, drawn):
    target, positions = drawn
    stored = plain.stats["emulated_log_likelihood"].ravel()
    assert stats.ks_2samp(stored, log_likelihood_at(target, positions)).statistic < 0.06
    for axis in range(3):
        assert stats.ks_2samp(plain.points[:, :, axis].ravel(), ndtr(positions[:, axis])).statistic < 0.06


def test_replicas_that_point_to_different_places_fail_the_check(plain, drawn):
    """Each network's first layer is shifted along x, by half a posterior standard deviation, in opposite ways."""
    target, positions = drawn
    shift = 0.5 * plain.points[:, :, 0].std() * 12**0.5

    def shifted(network, by):
        weight, bias = jax.tree.leaves(network.layers[0])
        return network._replace(layers=(linear_of(weight, bias + by * weight[:, 0]), *network.layers[1:]))

    first = target.emulator.members[0]
    apart = target.emulator._replace(members=(shifted(first, float(shift)), shifted(first, -float(shift))))
    assert replica_gap(target, positions) < 0.6
    assert replica_gap(target._replace(emulator=apart), positions) == pytest.approx(1, abs=0.2)


def test_while_locating_a_replica_never_sees_the_others_simulations():
    points = np.random.default_rng(0).random((100, 3))
    record = Record(points, means(points), np.zeros(100))
    other = Record(points, means(points) + record.replicas[:, None], np.zeros(100))
    untrained = Target.untrained(PROBLEM, record, np.random.default_rng(0))
    with ThreadPoolExecutor(2) as pool:
        trained = [untrained.trained(each, Stage.LOCATING, np.random.default_rng(0), pool) for each in (record, other)]
    pairs = zip(*(target.emulator.members for target in trained), strict=True)
    assert [np.array_equal(one.mean.weight, two.mean.weight) for one, two in pairs] == [True, False]


def test_spends_exactly_its_budget(plain):
    assert plain.simulations == BUDGET


@pytest.mark.slow
def test_an_extended_run_spends_exactly_the_larger_budget_and_stays_right():
    posterior = fit(later=[BUDGET + 250])
    assert posterior.simulations == BUDGET + 250
    assert_matches(posterior, *exact())


def test_a_constant_summary_has_no_effect(plain):
    assert np.array_equal(fit(np.append(OBSERVED, 7.0), extra=7.0).points, plain.points)


def test_failed_simulations_are_part_of_the_likelihood():
    def success(points):
        return np.where(points[:, 0] > 0.6, 0.0, 1.0)

    assert abs(exact(success=success)[0][0] - exact()[0][0]) > 0.7 * exact()[1][0]
    assert_matches(fit(success=success), *exact(success=success))


def test_one_corrupted_summary_does_not_drag_the_posterior():
    corrupted = OBSERVED + [0, 0, 4, 0, 0, 0]
    assert_matches(fit(corrupted), *exact(corrupted), corrupted)


@pytest.mark.slow
def test_goes_on_while_the_check_fails_but_never_past_twice_the_default():
    posterior = fit(success=lambda points: 0.8, budget=None)
    assert 1.9 * BUDGET < posterior.simulations <= 2 * BUDGET
    assert "fresh simulations fail" in posterior.check.faults()[0]


def test_a_nan_observation_and_a_simulator_that_always_fails_are_errors():
    with pytest.raises(ValueError, match="finite"):
        fit(OBSERVED * np.nan)
    with pytest.raises(NothingToLearnError, match="only 0 of"):
        fit(success=lambda points: 0)


@pytest.mark.parametrize(
    "change",
    [{"residual_rms": 1.5}, {"residual_rms": 0.6}, {"r_hat": np.nan}, {"r_hat": 1.03}, {"effective_size": 9}]
    + [{"tolerance_inflation": 2}, {"summaries_outside": 1}, {"simulations_per_parameter": 20}]
    + [{"replica_gap": 0.7}],
)
def test_each_diagnostic_can_refuse_convergence(change):
    assert len(Check(1.0, 0.0, 1.0, 1000)._replace(**change).faults()) == 1


@pytest.mark.slow
def test_the_sampler_agrees_with_numpyros_nuts(plain):
    target = Target.of(plain.learned, Problem(3, OBSERVED + [0.4, 0, -0.5, 0, 0.6, 0], np.full(6, -1), np.zeros(6)))
    with ThreadPoolExecutor(2) as pool:
        ours = np.concatenate(sampling.sample(target, 1024, 256, np.random.default_rng(0), pool).positions)

    def potential(position):
        return -(target.log_likelihood(position, 0.0) + target.log_prior(position))

    chain = MCMC(NUTS(potential_fn=potential), num_warmup=500, num_samples=4000, progress_bar=False)
    chain.run(jax.random.key(0), init_params=np.float32(target.draw_prior(np.random.default_rng(0), 1)[0]))
    nuts = np.asarray(chain.get_samples(), float)
    for axis in range(target.reported):
        assert stats.ks_2samp(ours[:, axis], nuts[:, axis]).statistic < 0.08


def test_a_switch_is_on_with_its_exact_posterior_probability():
    """The first parameter is 0 on half its axis. The data leave it open whether it is."""

    def switched(points):
        return means(np.stack([np.maximum(2 * points[..., 0] - 1, 0), points[..., 1]], axis=-1))

    def simulate(round_number, points):
        return switched(points) + NOISE * np.random.default_rng(round_number).standard_normal((len(points), 6))

    observed = switched(np.array([0.54, 0.4, 0.5]))
    problem = Problem(3, observed, np.full(6, -1), np.zeros(6), cells={0: np.array([0, 0.5])})
    with ThreadPoolExecutor(2) as pool:
        posterior = neural_likelihood.fit(problem, Run(simulate, (BUDGET,), 0, pool, Mock(), effort=EFFORT))
    grid = np.stack(np.meshgrid(*[(np.arange(100) + 0.5) / 100] * 2), axis=-1).reshape(-1, 2)
    mass = softmax(log_error_density(replace(problem, known_error=np.full(6, NOISE)), observed - switched(grid)))
    assert 0.2 < mass @ (grid[:, 0] > 0.5) < 0.8
    assert np.mean(posterior.points[..., 0] > 0.5) == pytest.approx(mass @ (grid[:, 0] > 0.5), abs=0.1)
