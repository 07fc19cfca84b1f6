"""One model's particles in ABC-SMC.

A particle is kept for as long as it passes every generation's tolerance, whichever generation made it. Its weight
is the prior over the sum of all proposals so far, so no simulation is wasted and no weight can be extreme for long.
Model error is added to the summaries as noise, with τ as one more parameter.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri

from calib.inference.abc.distances import Distance
from calib.inference.error_model import draw_errors, scale_at
from calib.inference.mixture import Mixture, blend, effective_size, fit_mixture, standard_normal
from calib.inference.problem import Floats, Problem, Simulate
from calib.inference.record import Record, prior_points

Criterion = tuple[Distance, float]

_WIDER = 1.2
_LEAST_EFFECTIVE_SHARE = 0.26


class Particles(NamedTuple):
    """Positions are the parameters as standard normals, and then τ if there is model error."""

    positions: Floats
    summaries: Floats  # with model error
    log_proposed: Floats  # of the sum of all the proposals' densities, each times its count
    proposals: tuple[tuple[int, Mixture], ...]
    record: Record

    @classmethod
    def empty(cls, problem: Problem) -> Particles:
        record = Record.empty(problem)
        return cls(np.empty((0, problem.dimension + problem.model_error)), record.summaries, np.empty(0), (), record)

    @property
    def dimension(self) -> int:
        return self.positions.shape[1]

    @property
    def log_weights(self) -> Floats:
        """Their exponentials add up to the chance that a draw from the prior passes."""
        return standard_normal(self.dimension).log_density(self.positions) - self.log_proposed

    def log_chance(self) -> float:
        return float(logsumexp(self.log_weights))

    def effective_size(self) -> float:
        return effective_size(self.log_weights)

    def within(self, distance: Distance, tolerance: float) -> Particles:
        passed = distance(self.summaries) <= tolerance
        return Particles(self.positions[passed], self.summaries[passed], self.log_proposed[passed], *self[3:])


class Successes(NamedTuple):
    """A generation's simulations that did not fail, whether or not they passed."""

    positions: Floats
    summaries: Floats
    without_error: Floats


def transition(particles: Particles, distance: Distance, size: float, random: np.random.Generator) -> Mixture:
    """The next proposal: a widened fit to the particles nearest the data, with an effective sample of this `size`."""
    distances, log_weights = distance(particles.summaries), particles.log_weights
    nearest = distances <= tolerance_for(distances, log_weights, size)
    fitted = fit_mixture(particles.positions[nearest], log_weights[nearest], random)
    broad = fitted.widened(_WIDER + 2 / particles.dimension**0.5)
    return blend((0.9, fitted.widened_within_prior(_WIDER)), (0.1, broad))


def propose(
    particles: Particles,
    problem: Problem,
    simulate: Simulate,
    random: np.random.Generator,
    *,
    count: int,
    criteria: list[Criterion],
    nearest: float,
) -> tuple[Particles, Successes]:
    """Simulate a generation, and add those of it that pass all the `criteria` so far.

    The first is `count` draws from the prior, and a later one from the `transition` of so many `nearest` particles.
    """
    if particles.proposals:
        proposal = transition(particles, criteria[-1][0], nearest, random)
        positions = np.clip(proposal.draw(random, count), -8, 8)
        points = ndtr(positions[:, : problem.dimension])
    else:
        proposal, points = standard_normal(particles.dimension), prior_points(problem.dimension, count, random)
        positions = np.hstack([ndtri(points), random.standard_normal((count, int(problem.model_error)))])
    record = particles.record.extended(simulate, points)
    latest = record.latest()
    positions, exact = positions[latest.succeeded], latest.summaries[latest.succeeded]
    summaries = exact + draw_errors(problem, scale_at(ndtr(positions[:, -1])), random) if problem.model_error else exact
    successes = Successes(positions, summaries, exact)
    for distance, tolerance in reversed(criteria):
        passed = distance(summaries) <= tolerance
        positions, summaries = positions[passed], summaries[passed]

    proposals = (*particles.proposals, (count, proposal))
    of_old = np.logaddexp(particles.log_proposed, np.log(count) + proposal.log_density(particles.positions))
    of_new = blend(*proposals).log_density(positions) + np.log(sum(made for made, _ in proposals))
    positions, summaries = np.vstack([particles.positions, positions]), np.vstack([particles.summaries, summaries])
    return Particles(positions, summaries, np.append(of_old, of_new), proposals, record), successes


def tolerance_for(distances: Floats, log_weights: Floats, size: float) -> float:
    """The least tolerance that leaves this effective sample size, or else the one that leaves the largest.

    Only tolerances that leave it above a quarter of the particles are considered.
    """
    order = np.argsort(distances)
    sizes = 2 * np.logaddexp.accumulate(log_weights[order]) - np.logaddexp.accumulate(2 * log_weights[order])
    sizes[sizes < np.log(_LEAST_EFFECTIVE_SHARE * np.arange(1, len(sizes) + 1))] = -np.inf
    return float(distances[order][np.argmax(sizes >= min(np.log(size), sizes.max()))])
