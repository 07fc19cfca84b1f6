"""Approximate Bayesian computation by sequential Monte Carlo: the classical answer, with no emulator."""

from collections import deque
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, softmax

from calib.inference.abc.distances import Distance, learned_distance
from calib.inference.abc.particles import Criterion, Particles, Successes, propose, tolerance_for
from calib.inference.error_model import scale_at
from calib.inference.mixture import effective_size, fit_mixture, resample
from calib.inference.problem import CHAINS, Floats, Posterior, Problem, Run
from calib.inference.record import check_size

DEFAULT_BUDGET = 10_000
_KEPT_SHARE = 0.2
# The distance is learned from so many of the latest generations.
_LEARNED_FROM = 4
_SIGNIFICANT = 12
_EACH_CLUSTER = 100


class Generations(NamedTuple):
    """For each generation; then the last one's particles, as quantile levels of the prior, after any adjustment."""

    tolerance: Floats
    particles: Floats
    effective_size: Floats
    points: Floats
    weights: Floats


class Plan(NamedTuple):
    """Each generation's simulations. A tolerance leaves an effective sample of `kept` particles.

    Proposals follow only so many of the `nearest` of those, and so run ahead of the tolerance.
    """

    counts: list[int]
    kept: float
    nearest: float


def fit(problem: Problem, run: Run) -> Posterior:
    random = np.random.default_rng(run.seed)
    particles = Particles.empty(problem)
    criteria: list[Criterion] = []
    recent: deque[Successes] = deque(maxlen=_LEARNED_FROM)
    history = []
    for budget in (budget or DEFAULT_BUDGET for budget in run.budgets):
        left = budget - len(particles.record)
        checks = min(check_size(budget) // 2, left // 2)
        run.progress.plan(left, 0)
        plan = generations(left - checks, particles.dimension)
        for count in plan.counts:
            run.progress.start(f"generation {len(criteria) + 1}")
            particles, successes = propose(
                particles, problem, run.simulate, random, count=count, criteria=criteria, nearest=plan.nearest
            )
            if not criteria:
                particles.record.varying()
            recent.append(successes)
            positions, summaries, exact = map(np.vstack, zip(*recent, strict=True))
            distance = learned_distance(problem.observed, positions, summaries, exact if problem.model_error else None)
            tolerance = tolerance_for(distance(particles.summaries), particles.log_weights, plan.kept)
            particles = particles.within(distance, tolerance)
            criteria.append((distance, tolerance))
            history.append((tolerance, len(particles.positions), particles.effective_size()))
        adjusted, inflation = _adjusted(problem, particles, distance, random)
        positions, log_weights = adjusted if run.adjust else particles.positions, particles.log_weights
        draws, parents = _smoothed(problem, positions, log_weights, CHAINS * run.draws_per_chain, random)
        levels = ndtr(draws).reshape(1, len(draws), -1)
        run.progress.start("checking by fresh simulations")
        record = particles.record.checked(run.simulate, levels[:, :, : problem.dimension], checks)
        particles = particles._replace(record=record)
    check = record.latest().check()._replace(effective_size=effective_size(log_weights), tolerance_inflation=inflation)
    return Posterior(
        points=levels[:, :, : problem.dimension],
        error_scale=scale_at(levels[:, :, -1]) if problem.model_error else None,
        stats={"distance": distance(particles.summaries)[parents][None]},
        learned=Generations._make(
            [*np.array(history).T, ndtr(positions[:, : problem.dimension]), softmax(log_weights)]
        ),
        check=check,
        check_round=record.last_round,
        simulations=len(record),
    )


def generations(simulations: int, dimension: int) -> Plan:
    """More parameters need more generations. The last is the largest, since the answer rests on it."""
    count = int(np.clip(min(dimension + 6, simulations / (15 * dimension + 60) - 2), 1, 24))
    size = simulations // (count + 2)
    last = simulations - (count - 1) * size
    least = min(4 * dimension + 20, simulations / 4)
    final = max(simulations / 20, min(simulations / 8, 410), least)
    return Plan(
        [size] * (count - 1) + [last], final, max(_KEPT_SHARE * size, least, min(15 * dimension + 90, 0.7 * final))
    )


def _adjusted(
    problem: Problem, particles: Particles, distance: Distance, random: np.random.Generator
) -> tuple[Floats, float]:
    """Positions moved to where a linear regression puts them at the data, and the tolerance's inflation.

    That is the most by which the regression shrinks a parameter's RMS error. The slopes of separate modes can cancel,
    so it is also taken within clusters.
    """
    positions, log_weights = particles.positions, particles.log_weights
    learned = distance.learned(particles.summaries)
    adjusted, before, after = _regressed(positions, learned, log_weights)
    # A slope that is only noise would smear a narrow or many-peaked posterior.
    moved = effective_size(log_weights) * (1 - after / before) > _SIGNIFICANT
    moved[list(problem.cells)] = False
    clusters = fit_mixture(positions, log_weights, random, _EACH_CLUSTER).log_joint(positions).argmax(axis=0)
    before_within = after_within = np.zeros(particles.dimension)
    for members in clusters == np.unique(clusters)[:, None]:
        share = softmax(log_weights)[members].sum()
        _, cluster_before, cluster_after = _regressed(positions[members], learned[members], log_weights[members])
        before_within, after_within = before_within + share * cluster_before, after_within + share * cluster_after
    inflation = np.sqrt(np.maximum(before / after, before_within / after_within))[: problem.dimension].max()
    return np.where(moved, adjusted, positions), float(inflation)


def _regressed(positions: Floats, learned: Floats, log_weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The adjusted positions, and the mean squared distances from the fit at the data, before and after."""
    weights, design = softmax(log_weights), np.column_stack([np.ones(len(learned)), learned])
    solver = np.linalg.pinv((design.T * weights) @ design, hermitian=True) @ (design.T * weights)
    coefficients = solver @ positions
    # Residuals of a fit are smaller than its errors, by each point's leverage.
    leverage = np.minimum(np.sum(design * solver.T, axis=1, keepdims=True), 0.9)
    errors = (positions - design @ coefficients) / np.sqrt(1 - leverage)
    return coefficients[0] + errors, weights @ (positions - coefficients[0]) ** 2 + 1e-12, weights @ errors**2 + 1e-12


def _smoothed(
    problem: Problem, positions: Floats, log_weights: Floats, count: int, random: np.random.Generator
) -> tuple[Floats, np.ndarray]:
    """Distinct, equally weighted draws, and the particle that each came from.

    A particle moves towards its cluster's mean as far as keeps the variance when noise is added (Liu and West, 2001).
    The draws say no more than the particles do. So a particle's draws stand together, and their noise changes as
    slowly as the particles, which makes the autocorrelation give the true effective sample size.
    """
    order, size = random.permutation(len(positions)), effective_size(log_weights)
    parents = order[resample(log_weights[order], count, random)]
    mixture, chosen = fit_mixture(positions, log_weights, random), positions[parents]
    clusters = np.argmax(mixture.log_joint(chosen) + random.gumbel(size=(len(mixture.shares), count)), axis=0)
    width = (size / len(mixture.shares)) ** (-1 / (positions.shape[1] + 4))
    means, normals = mixture.means[clusters], _autoregressive(chosen.shape, size, random)
    draws = (
        means + np.sqrt(max(1 - width**2, 0)) * (chosen - means) + width * np.matvec(mixture.roots[clusters], normals)
    )
    draws[:, list(problem.cells)] = chosen[:, list(problem.cells)]
    return draws, parents


def _autoregressive(shape: tuple[int, ...], size: float, random: np.random.Generator) -> Floats:
    """Rows of standard normals, whose effective sample size is at most `size`."""
    normals = random.standard_normal(shape)
    correlation = max((len(normals) - size) / (len(normals) + size), 0)
    for row in range(1, len(normals)):
        normals[row] = correlation * normals[row - 1] + np.sqrt(1 - correlation**2) * normals[row]
    return normals
