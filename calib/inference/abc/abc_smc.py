"""Approximate Bayesian computation by sequential Monte Carlo: the classical answer, with no network."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.special import ndtr, softmax

from calib.inference.abc import generations
from calib.inference.abc.generations import Population
from calib.inference.abc.kernel import Neighbours
from calib.inference.abc.regression import regressed
from calib.inference.mixture import effective_size, fit_mixture, resample
from calib.inference.problem import CHAINS, Floats, Posterior, Problem, Run
from calib.inference.record import check_size

_MOST_GENERATIONS = 20
# The regression holds only over a short range, and with many parameters the kernel cannot shorten it.
_POWERS = 0.35, 0.45
_COPIES = 6
# The kernel keeps a small share of the simulations. It keeps up to a third where the regression or the answer needs
# them. With many parameters, keeping fewer would hardly narrow the kernel.
_KEPT_SHARE, _EACH_COEFFICIENT = 0.04, 18
_EACH_PARAMETER, _FEWEST, _AMPLE = 250, 550, 2000
_LEARNED, _EACH_FEATURE, _LEAST_FREEDOM, _SIGNIFICANT = 8, 10, 0.3, 12
# In standard deviations. More would hide a posterior's skew.
_WIDEST_SMOOTHING = 0.6


class Generations(NamedTuple):
    """For each generation; then the last one's particles, as quantile levels of the prior, after any adjustment."""

    tolerance: Floats
    particles: Floats
    effective_size: Floats
    points: Floats
    weights: Floats


class Step(NamedTuple):
    """What is remembered of one generation."""

    tolerance: float
    particles: int
    effective_size: float


class Particles(NamedTuple):
    """One for each simulation that the kernel kept. `distances` are RMS gaps to the data."""

    positions: Floats
    log_weights: Floats
    distances: Floats
    near: Neighbours


def fit(problem: Problem, run: Run) -> Posterior:
    random, population, history = np.random.default_rng(run.seed), None, []
    for budget in (budget or generations.default_budget(problem, run) for budget in run.budgets):
        left = budget - len(population.record) if population else budget
        checks = min(check_size(budget), left // 2)
        run.progress.plan(left, 0)
        population, particles, steps = evolved(problem, run, population, left - checks, random)
        history += steps
        positions, log_weights, distances, near = particles
        draws, parents = _smoothed(problem, positions, log_weights, CHAINS * run.draws_per_chain, random)
        population = population.checked(run, ndtr(draws), checks)
    assert population
    fresh = population.record.latest()
    observable = fresh.summaries[fresh.succeeded][:, population.varying]
    observable += near.errors.errors(len(observable), random)
    check = generations.with_inflation(fresh.check(), fresh, observable)
    return Posterior(
        points=ndtr(draws)[None],
        error_scale=near.errors.scales(len(draws), random)[None] if problem.model_error else None,
        stats={"distance": distances[parents][None]},
        learned=Generations._make([*np.array(history).T, ndtr(positions), softmax(log_weights)]),
        check=check._replace(effective_size=effective_size(log_weights)),
        check_round=population.record.last_round,
        simulations=len(population.record),
    )


def evolved(
    problem: Problem, run: Run, population: Population | None, simulations: int, random: np.random.Generator
) -> tuple[Population, Particles, list[Step]]:
    """After so many more `simulations`, with the last particles. More parameters need more generations."""
    affordable = simulations // (12 * (problem.dimension + len(problem.observed)) + 60) + 1
    counts = generations.shared_out(simulations, min(problem.dimension + 8, affordable, _MOST_GENERATIONS))
    population = population or generations.from_the_prior(problem, run, counts.pop(0), random)
    steps: list[Step] = []

    def estimate(population: Population, last: bool) -> Particles:
        particles = _particles(problem, population, random, last=last, adjust=run.adjust)
        steps.append(Step(particles.near.tolerance, len(particles.positions), effective_size(particles.log_weights)))
        return particles

    power = generations.by_dimension(problem.dimension, _POWERS)
    population, particles = generations.advanced(population, counts, estimate, run, random, refining_power=power)
    return population, particles, steps


def _particles(
    problem: Problem, population: Population, random: np.random.Generator, *, last: bool, adjust: bool
) -> Particles:
    enough = np.clip(_EACH_PARAMETER * problem.dimension, _FEWEST, _AMPLE) / (1 if last else 3)
    least = max(_EACH_COEFFICIENT * (problem.dimension + population.varying.sum()), enough)
    positions, near = population.near(problem, lambda n: min(max(_KEPT_SHARE * n, least), n / 3), _COPIES, random)
    if adjust:
        positions = _adjusted(positions, near)
    _, first, counts = np.unique(near.sources, return_index=True, return_counts=True)
    log_weights = population.log_weights(positions)[first] + np.log(counts)
    return Particles(positions[first], log_weights, np.sqrt(np.mean(near.gaps[first] ** 2, axis=1)), near)


def _adjusted(positions: Floats, near: Neighbours) -> Floats:
    """Moved to where a regression on the summaries puts them at the data (Beaumont, Zhang and Balding, 2002)."""
    features = np.hstack([near.gaps, _products(positions, near.gaps)])
    if near.effective_size < _EACH_FEATURE * features.shape[1]:
        features = near.gaps
    freedom = 1 - (features.shape[1] + 1) / near.effective_size
    if freedom < _LEAST_FREEDOM:
        return positions
    at_the_data, _, residuals = regressed(positions, features)
    # The residuals of a fit are smaller than its errors.
    errors = residuals / np.sqrt(freedom)
    # A slope that is only noise would smear a narrow or many-peaked posterior.
    moved = near.effective_size * (1 - errors.var(axis=0) / (positions.var(axis=0) + 1e-300)) > _SIGNIFICANT
    return np.where(moved, at_the_data + errors, positions)


def _products(positions: Floats, gaps: Floats) -> Floats:
    """Of the learned summaries that tell most: the gaps' leading canonical variates. They let the regression bend."""
    predicted = gaps @ regressed(positions, gaps).slopes
    explained, total = (np.atleast_2d(np.cov(each.T)) for each in (predicted, positions))
    learned = predicted @ eigh(explained, total + 1e-12 * np.eye(len(total)))[1][:, -_LEARNED:]
    first, second = np.triu_indices(learned.shape[1])
    return learned[:, first] * learned[:, second]


def _smoothed(
    problem: Problem, positions: Floats, log_weights: Floats, count: int, random: np.random.Generator
) -> tuple[Floats, np.ndarray]:
    """Distinct, equally weighted draws, and the particle that each came from.

    A particle moves towards its cluster's mean as far as keeps the variance when noise is added (Liu and West, 2001).
    The draws say no more than the particles do. So a particle's draws stand together, where ArviZ sees them as
    autocorrelation. Noise hides that, so few particles get little of it.
    """
    order, size = random.permutation(len(positions)), effective_size(log_weights)
    parents = order[resample(log_weights[order], count, random)]
    mixture, chosen = fit_mixture(positions, log_weights, random), positions[parents]
    clusters = np.argmax(mixture.log_joint(chosen) + random.gumbel(size=(len(mixture.shares), count)), axis=0)
    usual = (size / len(mixture.shares)) ** (-1 / (positions.shape[1] + 4))
    width = min(usual, np.sqrt(size / _AMPLE), _WIDEST_SMOOTHING)
    means = mixture.means[clusters]
    draws = means + np.sqrt(1 - width**2) * (chosen - means) + width * mixture.noise(clusters, random)
    draws[:, list(problem.cells)] = chosen[:, list(problem.cells)]
    return draws, parents
