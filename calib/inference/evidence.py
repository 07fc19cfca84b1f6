"""A model's evidence from its emulator, with an error that covers the sampler and the emulator."""

from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import NDArray
from scipy.special import logsumexp, ndtr

from calib.inference.emulator.emulator import MEMBERS, describe_errors, predict, single
from calib.inference.emulator.target import Target
from calib.inference.problem import Floats
from calib.inference.samplers.density import log_likelihood_at
from calib.inference.samplers.tempering import State, temper

_RUNS, _PARTICLES, _MOVES = 6, 512, 2
_RESAMPLES = 16
_NUDGE = 0.25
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


def evidence(target: Target, random: np.random.Generator, pool: Executor) -> Evidence:
    paths = list(pool.map(lambda stream: list(temper(target, _PARTICLES, _MOVES, 12, stream)), random.spawn(_RUNS)))
    logs = [path[-1].log_evidence for path in paths]
    positions = np.vstack([path[-1].population.positions for path in paths])[::_RUNS]
    sampler_error = float(np.std(logs, ddof=1) / _RUNS**0.5)
    return Evidence(_log_mean(logs), sampler_error, _emulator_error(target, positions, random), paths)


def rough_log_evidence(target: Target, random: np.random.Generator) -> float:
    """One short run, good to about one unit."""
    *_, last = temper(target, _PARTICLES // 4, 2, 12, random)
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


def _emulator_error(target: Target, positions: Floats, random: np.random.Generator) -> float:
    """From the members' disagreement, and from the finite number of errors that set the noise.

    Other such errors change the emulator a little, the posterior draws are reweighted, and the effect is scaled up.
    """
    trained, points = target.emulator, np.float32(ndtr(positions[:, : target.dimension]))
    base, noise = log_likelihood_at(target, positions), np.median(predict(trained, points).noise, axis=0)
    loadings = np.asarray(trained.loadings, np.float64)

    def effect(shift: Floats, scale: Floats, other: Floats) -> float:
        changed = trained._replace(calibration=single(trained.calibration * scale), loadings=single(other))
        moved = target._replace(emulator=changed, observed=single(target.observed - shift))
        return _log_mean(log_likelihood_at(moved, positions) - base) / _NUDGE

    # Each member leaves out one fold, so this is a jackknife.
    of_members = (MEMBERS - 1) * np.var(np.asarray(_slopes_towards_members(target, np.float32(positions))))
    resample = partial(_resampled_errors, loadings, min(int(trained.support / _NUDGE**2), 20_000), random)
    by_sample = [effect(bias * noise, scale, other) for bias, scale, other in (resample() for _ in range(_RESAMPLES))]
    return float(np.sqrt(of_members + np.var(by_sample, ddof=1)))


@jax.jit
def _slopes_towards_members(target: Target, positions: Array) -> Array:
    """What the log evidence would gain, to first order, if one member alone gave the means and the noise."""
    return jax.grad(lambda leaning: target.log_likelihood(positions, single(0), leaning).mean())(jnp.zeros(MEMBERS))


def _resampled_errors(loadings: Floats, count: int, random: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """The bias, scale and loadings that so many standardised errors would have shown by chance."""
    own = np.sqrt(1 - np.sum(loadings**2, axis=1)) * random.standard_normal((count, len(loadings)))
    errors = own + random.standard_normal((count, loadings.shape[1])) @ loadings.T
    return errors.mean(axis=0), *describe_errors(errors, np.full(count, 1 / count), loadings.shape[1])


def _log_mean(logs: Floats | list[float]) -> float:
    return float(logsumexp(logs) - np.log(len(logs)))
