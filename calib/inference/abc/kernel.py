"""The simulations near the data, by a kernel that is the model error widened by a tolerance.

The kernel is normal, with the covariance E + t·(E + N). E is the model error's, N that of the simulator's noise, and
t the tolerance. So a summary that the model cannot reach counts as little in the kernel as it does in the posterior.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.special import softmax

from calib.inference.abc.error_posterior import ErrorPosterior, error_posterior
from calib.inference.mixture import effective_size, resample
from calib.inference.problem import Floats, Problem

_TYPICAL_SHARE = 0.6
_LOG_TOLERANCES, _HALVINGS = (-16.0, 16.0), 10
_RIDGE = 1e-6


class Neighbours(NamedTuple):
    """Equally weighted. A simulation may stand here several times, each with a model error of its own."""

    sources: NDArray[np.intp]  # the simulation that each is
    gaps: Floats  # the simulated summaries with that error, less the observed ones
    tolerance: float
    effective_size: float
    errors: ErrorPosterior


def neighbours(
    problem: Problem, positions: Floats, summaries: Floats, random: np.random.Generator, *, size: float, count: int
) -> Neighbours:
    """About `count` draws from these simulations, at the tolerance that leaves an effective sample of this `size`."""
    typical, least = _typical(summaries), np.diag(_RIDGE * _scale(summaries) ** 2)
    spread, noise = (each + least for each in _covariances(positions[typical], summaries[typical]))
    errors = error_posterior(problem, summaries[typical].mean(axis=0), spread, random)
    # Along these axes E + N is the identity, and E has these shares of it.
    decompositions = (eigh(error, error + noise) for error in errors.covariances + least)
    shares, axes = map(np.array, zip(*decompositions, strict=True))
    shares, gaps = shares.clip(0, 1), summaries - problem.observed
    squares = np.array([np.square(gaps @ each, dtype=np.float32) for each in axes])

    def weights_at(tolerance: float) -> Floats:
        distances = np.matvec(squares, np.float32(1 / (shares + tolerance)))
        return softmax(-0.5 * distances.astype(float), axis=1) + 1e-300

    low, high = _LOG_TOLERANCES
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        enough = effective_size(np.log(weights_at(np.exp(middle)).mean(axis=0))) >= size
        low, high = (low, middle) if enough else (middle, high)
    tolerance, weights = float(np.exp(high)), weights_at(np.exp(high))

    sources, left = [], []
    for own_weights, own_shares, own_axes in zip(weights, shares, axes, strict=True):
        chosen = resample(np.log(own_weights), -(-count // len(weights)), random)
        # The model error takes up part of each gap, by its conditional distribution, and leaves the rest.
        kept = tolerance / (own_shares + tolerance)
        along = kept * (gaps[chosen] @ own_axes)
        along += np.sqrt(kept * own_shares) * random.standard_normal(along.shape)
        sources.append(chosen)
        left.append(np.linalg.solve(own_axes.T, along.T).T)
    order = random.permutation(sum(map(len, sources)))
    reached = effective_size(np.log(weights.mean(axis=0)))
    return Neighbours(np.concatenate(sources)[order], np.vstack(left)[order], tolerance, reached, errors)


def regressed(targets: Floats, features: Floats) -> tuple[Floats, Floats]:
    """The linear regression's value where the `features` are zero, and its residuals."""
    centre, middle = features.mean(axis=0), targets.mean(axis=0)
    unit = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), np.inf)
    design = (features - centre) / unit
    gram = design.T @ design + _RIDGE * len(design) * np.eye(len(unit))
    slopes = np.linalg.solve(gram, design.T @ (targets - middle))
    return middle - centre / unit @ slopes, targets - middle - design @ slopes


def _scale(summaries: Floats) -> Floats:
    """Each one's median deviation, or its mean deviation if most of its values are equal."""
    deviations = np.abs(summaries - np.median(summaries, axis=0))
    middle, mean = np.median(deviations, axis=0), deviations.mean(axis=0)
    return np.where(middle > 0, middle, np.where(mean > 0, mean, _RIDGE))


def _typical(summaries: Floats) -> NDArray[np.bool_]:
    """Wild simulations would rule the moments."""
    distances = np.sum(((summaries - np.median(summaries, axis=0)) / _scale(summaries)) ** 2, axis=1)
    return distances <= np.quantile(distances, _TYPICAL_SHARE)


def _covariances(positions: Floats, summaries: Floats) -> tuple[Floats, Floats]:
    """Of the summaries, and of what the parameters leave of them. With few simulations, both lean to a diagonal."""
    centred = summaries - summaries.mean(axis=0)
    scarcity = min(sum(each.shape[1] for each in (positions, summaries)) / len(summaries), 1) ** 2
    padding = np.diag((scarcity + _RIDGE) * centred.var(axis=0))
    spread, noise = (each.T @ each / len(each) + padding for each in (centred, regressed(summaries, positions)[1]))
    return spread, noise
