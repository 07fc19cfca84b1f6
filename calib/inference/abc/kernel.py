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
from calib.inference.mixture import resample
from calib.inference.problem import Floats, Problem

_TYPICAL_SHARE = 0.6
_LOG_TOLERANCES, _HALVINGS = (-16.0, 16.0), 10
_MOST_ROWS = 10_000
_RIDGE = 1e-6


class Neighbours(NamedTuple):
    """Equally weighted. A simulation may stand here several times, each with a model error of its own."""

    sources: NDArray[np.intp]  # the simulation that each is
    gaps: Floats  # the simulated summaries with that error, less the observed ones
    tolerance: float
    effective_size: float
    errors: ErrorPosterior


class Kernel(NamedTuple):
    """For each draw of E: the `axes` along which E + N is the identity, and E's `shares` of it there."""

    axes: Floats  # [draws, summaries, summaries]
    shares: Floats  # [draws, summaries]
    errors: ErrorPosterior

    def neighbours(self, gaps: Floats, random: np.random.Generator, *, size: float, count: int) -> Neighbours:
        """About `count` draws from the simulations with these `gaps`, with an effective sample of this `size`."""
        tolerance = self._tolerance(gaps, size)
        sources, left, total = [], [], np.zeros(len(gaps))
        for axes, shares in zip(self.axes, self.shares, strict=True):
            along, variances = gaps @ axes, shares + tolerance
            log_weights = -0.5 * along**2 @ (1 / variances)
            total += softmax(log_weights)
            sources.append(resample(log_weights, -(-count // len(self.axes)), random))
            # The model error takes up part of each gap, by its conditional distribution, and leaves the rest.
            along, kept = along[sources[-1]], tolerance / variances
            along = kept * along + np.sqrt(kept * shares) * random.standard_normal(along.shape)
            left.append(np.linalg.solve(axes.T, along.T).T)
        order, reached = random.permutation(sum(map(len, sources))), float(total.sum() ** 2 / (total @ total))
        return Neighbours(np.concatenate(sources)[order], np.vstack(left)[order], tolerance, reached, self.errors)

    def _tolerance(self, gaps: Floats, size: float) -> float:
        """By bisection, on an even sample of the simulations."""
        sample = gaps[:: len(gaps) // _MOST_ROWS + 1]
        squares = np.array([np.square(sample @ axes, dtype=np.float32) for axes in self.axes])
        low, high = _LOG_TOLERANCES
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            distances = np.matvec(squares, np.float32(1 / (self.shares + np.exp(middle))))
            weights = softmax(-0.5 * distances.astype(float), axis=1).mean(axis=0)
            enough = 1 / (weights @ weights) >= size * len(sample) / len(gaps)
            low, high = (low, middle) if enough else (middle, high)
        return float(np.exp(high))


def kernel_from(problem: Problem, positions: Floats, summaries: Floats, random: np.random.Generator) -> Kernel:
    """With E and N learned from these simulations."""
    typical, least = _typical(summaries), np.diag(_RIDGE * _scale(summaries) ** 2)
    spread, noise = (each + least for each in _covariances(positions[typical], summaries[typical]))
    errors = error_posterior(problem, summaries[typical].mean(axis=0), spread, random)
    decompositions = (eigh(error, error + noise) for error in errors.covariances + least)
    shares, axes = map(np.array, zip(*decompositions, strict=True))
    return Kernel(axes, shares.clip(0, 1), errors)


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
