"""The model error δ_j = τ·(u_G(j) + e_j), with Student-t(4) terms and τ ~ LogUniform(1e-4, 1).

A Student-t is a normal whose variance is inverse-gamma. Given those variances, δ and the simulator's noise are
jointly normal and integrate out exactly, so a sampler only has to carry τ and the log variances: the latents.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.special import ndtr

from calib.inference.normal import Covariance
from calib.inference.problem import DEGREES, Floats, Problem

LOWEST_SCALE = 1e-4
_HALF_DEGREES = DEGREES / 2


class ErrorModel(NamedTuple):
    membership: Array  # [summaries, groups], 1 where the summary is a quantile of that distribution
    known_variance: Array  # [summaries]

    @classmethod
    def of(cls, problem: Problem) -> ErrorModel:
        return cls(jnp.asarray(np.float32(membership_of(problem))), jnp.asarray(np.float32(problem.known_error**2)))

    def covariance(self, scale: float) -> Floats:
        """Of δ plus the known error, with each Student-t taken for a standard normal."""
        membership = np.asarray(self.membership, float)
        return scale**2 * (np.eye(len(membership)) + membership @ membership.T) + np.diag(self.known_variance)

    def draw_latents(self, random: np.random.Generator, count: int) -> Floats:
        """Prior draws: τ as a standard normal, then the log variance of each e, then of each u."""
        precisions = random.gamma(_HALF_DEGREES, 1 / _HALF_DEGREES, (count, sum(self.membership.shape)))
        return np.column_stack([random.standard_normal(count), -np.log(precisions)])


def membership_of(problem: Problem) -> Floats:
    """[summaries, groups], 1 where the summary is a quantile of that distribution."""
    return np.equal.outer(problem.groups, np.unique(problem.groups[problem.groups >= 0])).astype(float)


def draw_errors(problem: Problem, scales: Floats, random: np.random.Generator) -> Floats:
    """δ plus the known error, for each τ in `scales`."""
    shape, groups = (len(scales), len(problem.groups)), problem.groups
    separate, shared = (random.standard_t(DEGREES, size) for size in (shape, (len(scales), groups.max() + 2)))
    known = problem.known_error * random.standard_normal(shape)
    return scales[:, None] * (separate + (groups >= 0) * shared[:, groups]) + known


def scale_at(levels: Floats) -> Floats:
    """τ at these quantile levels of its prior."""
    return LOWEST_SCALE ** (1 - levels)


def level_of(scales: Floats) -> Floats:
    """The inverse of `scale_at`."""
    return 1 - np.log(scales) / np.log(LOWEST_SCALE)


def log_prior(latents: Array) -> Array:
    """Up to a constant."""
    log_variances = latents[1:]
    return -0.5 * latents[0] ** 2 - _HALF_DEGREES * jnp.sum(log_variances + jnp.exp(-log_variances))


def with_model_error(noise: Covariance, errors: ErrorModel, latents: Array, tolerance: Array) -> Covariance:
    """The covariance of the simulator's `noise` plus δ and the known error, given the latents.

    A `tolerance` above zero widens τ, which is how the sampler tempers.
    """
    scale = LOWEST_SCALE ** ndtr(-latents[0])
    variances = (scale**2 + tolerance**2) * jnp.exp(latents[1:])
    of_summaries, of_groups = jnp.split(variances, [len(noise.diagonal)])
    diagonal = noise.diagonal + of_summaries + errors.known_variance
    return noise._replace(diagonal=diagonal, group_scales=jnp.sqrt(of_groups), membership=errors.membership)
