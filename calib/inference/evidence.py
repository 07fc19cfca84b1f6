"""A model's evidence from its emulator, with an error that covers the sampler and the emulator."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from calib.inference.emulator.target import Target
from calib.inference.likelihood import half_difference
from calib.inference.problem import CHAINS, Floats
from calib.inference.samplers.density import BLOCK, single
from calib.inference.samplers.tempering import State, temper

_KEPT, _ROUGHLY_KEPT = 0.95, 0.8
_IGNORED_VARIANCE = 1e4


class Evidence(NamedTuple):
    """`paths` holds each run's states, from the widest tolerance down to none."""

    log: float
    sampler_error: float
    emulator_error: float
    paths: list[list[State]]

    @property
    def error(self) -> float:
        return float(np.hypot(self.sampler_error, self.emulator_error))

    def with_error_floor(self, floor: float) -> float:
        """The log evidence if the model error's scale is √(τ² + floor²), which the tempering passed through."""
        curves = (np.array([(state.tolerance, state.log_evidence) for state in path[::-1]]).T for path in self.paths)
        return _log_mean([np.interp(np.arcsinh(1e4 * floor), np.arcsinh(1e4 * at), logs) for at, logs in curves])


def evidence(target: Target, particles: int, random: np.random.Generator, pool: Executor) -> Evidence:
    """The normalising constant of the density that the draws come from.

    The emulator's error is the RMS, over the posterior, of the error of the log likelihood. That bounds the error of
    its mean, which two replicas alone would often put near zero by chance.

    Args:
        target: The density.
        particles: Those in each of the independent runs.
        random: The source of all randomness.
        pool: Makes the runs.
    """
    paths = list(pool.map(lambda stream: list(temper(target, particles, _KEPT, stream)), random.spawn(CHAINS)))
    logs = [path[-1].log_evidence for path in paths]
    positions = np.vstack([path[-1].population.positions for path in paths])
    sampler_error = np.std(logs, ddof=1) / CHAINS**0.5
    emulator_error = np.sqrt(np.mean(half_difference(target, positions) ** 2))
    return Evidence(_log_mean(logs), float(sampler_error), float(emulator_error), paths)


def rough_log_evidence(target: Target, random: np.random.Generator) -> float:
    """One short run, good to about one unit."""
    *_, last = temper(target, 2 * BLOCK, _ROUGHLY_KEPT, random)
    return last.log_evidence


def ignoring(target: Target, ignored: NDArray[np.bool_]) -> Target:
    """The target without these summaries. Its log evidence is off by a constant that all models share."""
    variance = np.where(ignored, _IGNORED_VARIANCE, target.errors.known_variance)
    return target._replace(errors=target.errors._replace(known_variance=single(variance)))


def gain_by_halving(points: Floats) -> float:
    """What the log evidence gains if each prior is cut to the half that holds most of these draws [draws, axes].

    It loses as much if each is twice as wide, provided that no better fit lies beyond them.
    """
    starts = np.linspace(0, 0.5, 26)[:, None, None]
    inside = (starts <= points) & (points <= starts + 0.5)
    return float(np.log(2 * inside.mean(axis=1).max(axis=0)).sum())


def _log_mean(logs: Floats | list[float]) -> float:
    return float(logsumexp(logs) - np.log(len(logs)))
