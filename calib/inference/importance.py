"""The evidence with no emulator: fresh simulations, weighed by the density of the model error that they leave."""

from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import logsumexp, ndtr

from calib.inference.error_model import DEGREES, membership_of, scale_at
from calib.inference.mixture import Mixture, as_normals, blend, effective_size, fit_mixture, standard_normal
from calib.inference.problem import Floats, Problem, Simulate

# A round that no engine reaches, so that these simulations have seeds of their own.
ROUND = 999
_PRIOR_SHARE, _WIDER = 0.1, 1.1
FEWEST_EFFECTIVE = 20
_SCALES, _NODES = 48, 20


class FreshCheck(NamedTuple):
    """The log evidence is None if every simulation failed. With degenerate weights it is most likely too low."""

    log_evidence: float | None
    log_evidence_se: float | None
    effective_size: float
    simulations: int
    degenerate: bool


def fresh_check(
    problem: Problem, simulate: Simulate, draws: Floats, count: int, random: np.random.Generator
) -> FreshCheck:
    """Importance sampling from a mixture of the prior and the widened posterior, given by its `draws` in the cube."""
    _, log_weights = importance_sample(problem, simulate, proposal_around(draws, random), count, random)
    if not len(log_weights):
        return FreshCheck(None, None, 0.0, count, True)
    size = effective_size(log_weights)
    error = float(np.sqrt(1 / size - 1 / count))
    return FreshCheck(float(logsumexp(log_weights) - np.log(count)), error, size, count, size < FEWEST_EFFECTIVE)


def proposal_around(draws: Floats, random: np.random.Generator) -> Mixture:
    normals = as_normals(draws)
    fitted = fit_mixture(normals, np.zeros(len(normals)), random).widened(_WIDER)
    return blend((_PRIOR_SHARE, standard_normal(draws.shape[1])), (1 - _PRIOR_SHARE, fitted))


def importance_sample(
    problem: Problem, simulate: Simulate, proposal: Mixture, count: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The points whose simulations succeeded, and their log weights. The other weights are zero."""
    positions = proposal.draw(random, count)
    residuals = problem.observed - simulate(ROUND, ndtr(positions))
    succeeded = np.isfinite(residuals).all(axis=1)
    log_ratios = standard_normal(problem.dimension).log_density(positions) - proposal.log_density(positions)
    return ndtr(positions[succeeded]), log_ratios[succeeded] + log_error_density(problem, residuals[succeeded])


def log_error_density(problem: Problem, residuals: Floats) -> Floats:
    """The density of δ plus the known error at each row of `residuals`, by quadrature over τ and each group's u."""
    return logsumexp([log_density_at(problem, scale, residuals) for scale in scale_nodes()], axis=0) - np.log(_SCALES)


def scale_nodes(count: int = _SCALES) -> Floats:
    """Rising values of τ, each of which stands for an equal share of its prior."""
    return scale_at((np.arange(count) + 0.5) / count)


def log_density_at(problem: Problem, scale: float, residuals: Floats) -> Floats:
    """The same density, given τ."""
    alone = problem.groups < 0
    total = _log_separate(residuals[:, alone], scale, problem.known_error[alone]).sum(axis=-1)
    for members in membership_of(problem).T.astype(bool):
        total += _log_group(residuals[:, members], scale, problem.known_error[members])
    return total


def _log_group(residuals: Floats, scale: float, known: Floats) -> Floats:
    """The shared error is either small or near the residuals, so there are nodes round both places."""
    nodes = stats.t.ppf((np.arange(_NODES) + 0.5) / _NODES, DEGREES)
    middle, width = np.median(residuals, axis=1, keepdims=True), np.hypot(scale, np.median(known))
    shared = np.hstack([np.broadcast_to(scale * nodes, (len(residuals), _NODES)), middle + width * nodes])
    prior = _log_t(shared, scale)
    log_weights = prior - np.logaddexp(prior, _log_t(shared - middle, width)) - np.log(_NODES)
    return logsumexp(
        log_weights + _log_separate(residuals[:, None] - shared[:, :, None], scale, known).sum(axis=-1), axis=1
    )


def _log_separate(residuals: Floats, scale: float, known: Floats) -> Floats:
    """Of τ·e plus a normal error with these standard deviations, for each summary. The sum is tabulated."""
    found = _log_t(residuals, scale)
    log_variances, step = np.linspace(-3, 32, 71, retstep=True)
    log_shares = stats.loggamma(DEGREES / 2, -np.log(DEGREES / 2)).logpdf(-log_variances) + np.log(step)
    for deviation in np.unique(known[known > 0]):
        width, grid = np.hypot(scale, deviation), np.linspace(0, 12, 300)
        variances = scale**2 * np.exp(log_variances) + deviation**2
        terms = log_shares - 0.5 * ((width * np.sinh(grid[:, None])) ** 2 / variances + np.log(2 * np.pi * variances))
        distances = np.arcsinh(np.abs(residuals[..., known == deviation]) / width)
        found[..., known == deviation] = np.interp(distances, grid, logsumexp(terms, axis=1))
    return found


def _log_t(values: Floats, scale: float) -> Floats:
    return stats.t.logpdf(0, DEGREES, scale=scale) - (DEGREES + 1) / 2 * np.log1p((values / scale) ** 2 / DEGREES)
