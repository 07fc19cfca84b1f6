"""The power that the emulated likelihood is raised to, so that intervals are as wide as the errors that it makes.

The emulator has one set of correlations, but the simulator's noise and the networks' errors run most along the
directions in which the parameters act, and those turn from place to place. So the likelihood is too sure of itself.
On simulations that a network never saw, its score then varies more than its information says. As in the sandwich
adjustment of a composite likelihood (Chandler and Bate, 2007), a power below 1 makes up for that.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.special import ndtr
from scipy.optimize import brentq
from scipy.special import ndtri

from calib.inference.emulator import emulator
from calib.inference.emulator.emulator import Emulator
from calib.inference.error_model import ErrorModel
from calib.inference.problem import Floats
from calib.inference.record import Record

# The power depends on τ, because model error hides the emulator's.
SCALES = np.geomspace(1e-3, 1, 5)
_SIMULATIONS = 500
_LEAST_POWER = 0.1
_WILDEST = 5.0
# Linearised posteriors show about two thirds of the overconfidence that full ones do in simulation-based calibration.
_BEYOND_LINEAR = 1.5


def powers(trained: Emulator, errors: ErrorModel, record: Record) -> Floats:
    """For each τ in `SCALES`, from the latest simulations of the record that the emulator was trained on."""
    chosen = np.flatnonzero(record.succeeded)[-_SIMULATIONS:]
    positions = np.float32(ndtri(record.points[np.resize(chosen, _SIMULATIONS)].clip(1e-6, 1 - 1e-6)))
    (slopes, noise_slopes), (means, noise) = jax.device_get(_linearised(trained, positions))
    held_out = np.arange(len(chosen)), emulator.fold_of(chosen)
    slopes, residuals = slopes[held_out], record.summaries[chosen] - means[held_out]
    noise, log_slopes = noise[: len(chosen), :, None], (noise_slopes / noise[:, :, None])[: len(chosen)]
    loadings = np.asarray(trained.loadings, float)
    own = noise * (loadings @ loadings.T + np.diag(1 - np.sum(loadings**2, axis=1))) * noise.mT
    found = []
    for scale in SCALES:
        added = errors.covariance(scale)
        drawn = np.random.default_rng(0).standard_normal(residuals.shape) @ np.linalg.cholesky(added).T
        found.append(balancing_power(*_score_and_information(residuals + drawn, slopes, log_slopes, own, added)))
    return np.array(found) ** _BEYOND_LINEAR


def balancing_power(scores: Floats, information: Floats) -> float:
    """The power at which linearised posteriors miss the truth by one standard deviation, in the mean square.

    `scores` is [simulations, axes] and `information` [simulations, axes, axes], under a standard normal prior.
    """

    def excess(power: float) -> float:
        covariance = np.linalg.inv(power * information + np.eye(scores.shape[1]))
        misses = (power * covariance @ scores[:, :, None])[:, :, 0] ** 2 + np.sum(covariance**2, axis=2)
        return float(np.mean(np.minimum(misses / np.diagonal(covariance, axis1=1, axis2=2), _WILDEST**2)) - 1)

    if excess(1) <= 0:
        return 1.0
    return _LEAST_POWER if excess(_LEAST_POWER) >= 0 else brentq(excess, _LEAST_POWER, 1, xtol=0.01)


@jax.jit
def _linearised(trained: Emulator, positions: Array) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """The slopes, and then the values, of each member's means and of the noise."""

    def at(position: Array) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
        means, noise = emulator.member_means(trained, ndtr(position)[None])
        return ((means[:, 0], jnp.hypot(trained.calibration * noise[0], emulator.LEAST_NOISE)),) * 2

    return jax.vmap(jax.jacfwd(at, has_aux=True))(positions)


def _score_and_information(
    residuals: Floats, slopes: Floats, log_slopes: Floats, own: Floats, added: Floats
) -> tuple[Floats, Floats]:
    """Of a normal with the covariance `own` + `added`, whose mean and log noise have these slopes."""
    precision = np.linalg.inv(own + added)
    pull, share = precision @ residuals[:, :, None], own @ precision
    by_noise = pull * (own @ pull) - np.diagonal(share, axis1=1, axis2=2)[:, :, None]
    curvature = share * share.mT + precision * (share @ own)
    scores = slopes.mT @ pull + log_slopes.mT @ by_noise
    return scores[:, :, 0], slopes.mT @ precision @ slopes + log_slopes.mT @ curvature @ log_slopes
