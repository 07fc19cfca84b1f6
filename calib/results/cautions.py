"""What only a fit's draws and fresh simulations show: modes, bounds, limits, and summaries out of reach."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray
from numpyro.distributions import DiscreteUniform, Exponential, HalfNormal, LogUniform, Uniform

from calib.formatting import listed, number
from calib.inference.error_model import ErrorModel, level_of
from calib.inference.modes import find_modes
from calib.inference.problem import Floats
from calib.results.identification import EDGE, PRESSING_SHARE
from calib.results.result import Result
from calib.results.schema import ERROR_SCALE, Mode
from priors.notation import bounds
from priors.switch import CHANCE_OFF, Switch
from simulator.core import Status

_LIMIT_SHARE = 0.01
_OUT_OF_REACH = 3.0
_RIDGE = 0.01
# Other priors thin out before their bounds, and so hold the posterior back by themselves.
_FULL_AT_BOUNDS = Uniform, LogUniform, DiscreteUniform, Exponential, HalfNormal
_LEVELS = 0, 0.16, 0.5, 0.84, 1


def cautions_about(result: Result, modes: list[Mode]) -> list[str]:
    """The warnings that follow from none of summary.json's numbers."""
    return result.job.observed.warnings + _several_modes(modes) + _limits(result) + _bounds(result)


def modes_of(result: Result) -> list[Mode]:
    """There are none to give for a fit that has not converged, whose clumps may be the sampler's."""
    if result.posterior.check.faults():
        return []
    # That a mechanism may be on or off is given as its probability, and is no pair of modes.
    distributions = result.job.prior.distributions
    smooth = [not isinstance(distribution, Switch) for distribution in distributions.values()]
    names = [*compress(distributions, smooth), ERROR_SCALE]
    points = result.posterior.points.reshape(-1, len(distributions))[:, smooth]
    modes, axes = find_modes(np.column_stack([points, level_of(result.draws[ERROR_SCALE].ravel())]))
    parting = {names[axis]: result.draws[names[axis]].ravel() for axis in axes}
    return [
        Mode(
            share=len(rows) / len(points),
            medians={name: float(np.median(draws[rows])) for name, draws in parting.items()},
        )
        for rows in modes
    ]


def _several_modes(modes: list[Mode]) -> list[str]:
    if len(modes) < 2:
        return []
    places = (listed([f"{name} = {number(value)}" for name, value in mode.medians.items()]) for mode in modes)
    shares = "; ".join(f"{mode.share:.0%} near {place}" for mode, place in zip(modes, places, strict=True))
    return [f"The posterior has {len(modes)} separate modes, which its medians and intervals pool: {shares}."]


def _bounds(result: Result) -> list[str]:
    prior, found = result.job.prior, []
    for axis, (name, distribution) in enumerate(prior.distributions.items()):
        unit, parameter = result.posterior.points[:, :, axis], prior.model.settable()[name]
        is_switch = isinstance(distribution, Switch)
        strength = distribution.strength if is_switch else distribution
        # The lower end of a switch is off, which is an answer and no bound. Its strength has only the upper half.
        unit = (unit - CHANCE_OFF) / (1 - CHANCE_OFF) if is_switch else unit
        sides = ("lower", (unit < EDGE) & (not is_switch), parameter.low), ("upper", unit > 1 - EDGE, parameter.high)
        for (side, near, limit), bound in zip(sides, bounds(strength), strict=True):
            if near.mean() > PRESSING_SHARE and np.isfinite(bound):
                natural = bound == limit and isinstance(strength, _FULL_AT_BOUNDS)
                advice = "The model allows no more" if natural else "The prior sets that end of its interval: widen it"
                found.append(
                    f"{name} presses against the {side} bound of its prior, {prior.texts[name]}: "
                    f"{near.mean():.0%} of the draws lie in the prior's last {EDGE:.0%}. {advice}."
                )
    return found


def _limits(result: Result) -> list[str]:
    share = np.mean(result.fresh.status == Status.LIMIT)
    warning = (
        f"The posterior presses against a limit of the simulator: {share:.0%} of fresh simulations passed one. "
        "The limit acts as a bound on the prior; the manual's page on the model lists the limits."
    )
    return [warning] if share >= _LIMIT_SHARE else []


def out_of_reach(result: Result) -> list[str]:
    """The summaries that the model misses by much more than its typical error, the worst first."""
    if not len(result.predictions):
        return []
    problem, (least, low, middle, high, most) = result.job.problem(), np.quantile(result.misses, _LEVELS, axis=0)
    added = ErrorModel.of(problem).covariance(result.error_scale)
    distance = np.abs(middle) / np.sqrt(((high - low) / 2) ** 2 + added.diagonal())
    missed = (distance > _OUT_OF_REACH) & ((least > 0) | (most < 0))
    missed |= _odd_one_out(result.misses, added)
    return [result.job.names[index] for index in np.argsort(-distance) if missed[index]]


def _odd_one_out(misses: Floats, added: Floats) -> NDArray[np.bool_]:
    """The summary, if any, that is far from what the others imply. Its own noise can hide a miss that they show.

    >>> together = np.random.default_rng(0).normal(size=(40, 1)) + np.zeros(3)
    >>> [_odd_one_out(together + shift, 1e-3 * np.eye(3)).tolist() for shift in ([1, 1, 1], [0, 1, 0])]
    [[False, False, False], [False, True, False]]
    """
    if len(misses) < 2 * misses.shape[1]:
        return np.zeros(misses.shape[1], bool)
    covariance = np.cov(misses.T) + added
    precision = np.linalg.inv(covariance + _RIDGE * np.diag(covariance.diagonal()))
    distance = np.abs(precision @ np.median(misses, axis=0)) / np.sqrt(precision.diagonal())
    return (distance == distance.max()) & (distance > 2 * _OUT_OF_REACH)
