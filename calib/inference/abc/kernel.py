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
from calib.inference.abc.regression import regressed
from calib.inference.mixture import resample
from calib.inference.problem import Floats, Problem

_TYPICAL_SHARE = 0.8
_LOG_TOLERANCES, _HALVINGS = (-16.0, 16.0), 10
_MOST_ROWS = 10_000
_RIDGE = 1e-6


class Neighbours(NamedTuple):
    """Equally weighted. A simulation may stand here several times, each with a model error of its own."""

    sources: NDArray[np.intp]  # the simulation that each is
    gaps: Floats  # the simulated summaries with that error, less the observed ones
    units: Floats  # of each gap: the kernel's width under that error, relative to its usual width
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
        widths = np.linalg.norm(np.linalg.inv(self.axes), axis=1)
        units = np.repeat(widths / widths.mean(axis=0), len(sources[0]), axis=0)
        drawn = np.concatenate(sources)[order], np.vstack(left)[order], units[order]
        return Neighbours(*drawn, tolerance, reached, self.errors)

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
    """With E and N from a linear model of these simulations, which must be near enough together for one to hold."""
    scale = _scale(summaries)
    # Wild simulations would rule the moments.
    distances = np.sum((regressed(summaries, positions).residuals / scale) ** 2, axis=1)
    typical = distances <= np.quantile(distances, _TYPICAL_SHARE)
    at_the_centre, slopes, residuals = regressed(summaries[typical], positions[typical])
    # With few simulations, the covariance leans to a diagonal.
    scarcity = min(sum(slopes.shape) / len(residuals), 1) ** 2
    least = np.diag(_RIDGE * scale**2)
    noise = residuals.T @ residuals / len(residuals) + np.diag(scarcity * scale**2) + least
    noise += _RIDGE * np.diag(np.diagonal(noise))
    errors = error_posterior(problem, at_the_centre, noise + slopes.T @ slopes, random)
    decompositions = (eigh(error, error + noise) for error in errors.covariances + least)
    shares, axes = map(np.array, zip(*decompositions, strict=True))
    return Kernel(axes, shares.clip(0, 1), errors)


def _scale(summaries: Floats) -> Floats:
    """Each one's median deviation, or its mean deviation if most of its values are equal."""
    deviations = np.abs(summaries - np.median(summaries, axis=0))
    middle, mean = np.median(deviations, axis=0), deviations.mean(axis=0)
    return np.where(middle > 0, middle, np.where(mean > 0, mean, _RIDGE))
