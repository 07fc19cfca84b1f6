"""One model's particles in ABC-SMC.

A particle is kept for as long as it passes every generation's tolerance, whichever generation made it. Its weight
is the prior over the sum of all proposals so far, so no simulation is wasted and no weight can be extreme for long.
Model error is added to the summaries as noise, with τ as one more parameter.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri

from calib.inference.abc.distances import Distance
from calib.inference.error_model import draw_errors, scale_at
from calib.inference.mixture import Mixture, blend, fit_mixture, standard_normal
from calib.inference.problem import Floats, Problem, Simulate
from calib.inference.record import Record, prior_points

Criterion = tuple[Distance, float]

_WIDER = 1.2
_LEAST_EFFECTIVE_SHARE = 0.26


@dataclass(eq=False)
class Particles:
    problem: Problem
    simulate: Simulate
    random: np.random.Generator
    proposals: list[tuple[int, Mixture]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.record = Record.empty(self.problem)
        self.prior = standard_normal(self.problem.dimension + self.problem.model_error)
        self.positions, self.summaries = np.empty((0, self.prior.means.shape[1])), self.record.summaries
        self.log_proposed = np.empty(0)
        # The last generations' successes, passed or not: positions, and summaries with and without model error.
        self.recent: list[tuple[Floats, Floats, Floats]] = []

    @property
    def log_weights(self) -> Floats:
        """Their exponentials add up to the chance that a draw from the prior passes."""
        return self.prior.log_density(self.positions) - self.log_proposed

    def log_chance(self) -> float:
        return float(logsumexp(self.log_weights))

    def breed(self, count: int, criteria: list[Criterion], guides: float) -> None:
        """Simulate a generation round the nearest particles, so many in effect, and keep those of it that pass."""
        problem, random = self.problem, self.random
        if self.proposals:
            distances, log_weights = criteria[-1][0](self.summaries), self.log_weights
            nearest = distances <= tolerance_for(distances, log_weights, guides)
            fitted = fit_mixture(self.positions[nearest], log_weights[nearest], random)
            broad = fitted.widened(_WIDER + 2 / len(fitted.means.T) ** 0.5)
            proposal = blend((0.9, fitted.widened_within_prior(_WIDER)), (0.1, broad))
            positions = np.clip(proposal.draw(random, count), -8, 8)
            points = ndtr(positions[:, : problem.dimension])
        else:
            proposal, points = self.prior, prior_points(problem.dimension, count, random)
            positions = np.hstack([ndtri(points), random.standard_normal((count, int(problem.model_error)))])
        self.record = self.record.extended(self.simulate, points)
        exact = self.record.summaries[-count:]
        succeeded = np.isfinite(exact).all(axis=1)
        positions, summaries = positions[succeeded], (exact := exact[succeeded])
        if problem.model_error:
            summaries = exact + draw_errors(problem, scale_at(ndtr(positions[:, -1])), random)
        self.recent = [*self.recent[-3:], (positions, summaries, exact)]
        for distance, tolerance in reversed(criteria):
            passed = distance(summaries) <= tolerance
            positions, summaries = positions[passed], summaries[passed]

        self.proposals.append((count, proposal))
        self.log_proposed = np.append(
            np.logaddexp(self.log_proposed, np.log(count) + proposal.log_density(self.positions)),
            blend(*self.proposals).log_density(positions) + np.log(sum(made for made, _ in self.proposals)),
        )
        self.positions, self.summaries = np.vstack([self.positions, positions]), np.vstack([self.summaries, summaries])

    def cut(self, distance: Distance, tolerance: float) -> None:
        passed = distance(self.summaries) <= tolerance
        self.positions, self.summaries = self.positions[passed], self.summaries[passed]
        self.log_proposed = self.log_proposed[passed]


def tolerance_for(distances: Floats, log_weights: Floats, size: float) -> float:
    """The least tolerance that leaves this effective sample size, or else the one that leaves the largest.

    Only tolerances that leave it above a quarter of the particles are considered.
    """
    order = np.argsort(distances)
    sizes = 2 * np.logaddexp.accumulate(log_weights[order]) - np.logaddexp.accumulate(2 * log_weights[order])
    sizes[sizes < np.log(_LEAST_EFFECTIVE_SHARE * np.arange(1, len(sizes) + 1))] = -np.inf
    return float(distances[order][np.argmax(sizes >= min(np.log(size), sizes.max()))])
