"""The model error δ_j = τ·(u_G(j) + e_j), with Student-t(4) terms and τ ~ LogUniform(1e-4, 1).

A Student-t is a normal whose variance is inverse-gamma. Given those variances, δ and the simulator's noise are
jointly normal and integrate out exactly, so a sampler only has to carry τ and the log variances: the latents.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.special import ndtr

from calib.inference.problem import Floats, Problem

LOWEST_SCALE = 1e-4
DEGREES = 4
_HALF_DEGREES = DEGREES / 2


class ErrorModel(NamedTuple):
    membership: Array  # [summaries, groups], 1 where the summary is a quantile of that distribution
    known_variance: Array  # [summaries]

    @classmethod
    def of(cls, problem: Problem) -> ErrorModel:
        membership = problem.groups[:, None] == np.unique(problem.groups[problem.groups >= 0])
        return cls(jnp.asarray(np.float32(membership)), jnp.asarray(np.float32(problem.known_error**2)))

    def covariance(self, scale: float) -> Floats:
        """Of δ plus the known error, with each Student-t taken for a standard normal."""
        membership = np.asarray(self.membership, float)
        return scale**2 * (np.eye(len(membership)) + membership @ membership.T) + np.diag(self.known_variance)

    def draw_latents(self, random: np.random.Generator, count: int) -> Floats:
        """Prior draws: τ as a standard normal, then the log variance of each e, then of each u."""
        precisions = random.gamma(_HALF_DEGREES, 1 / _HALF_DEGREES, (count, sum(self.membership.shape)))
        return np.column_stack([random.standard_normal(count), -np.log(precisions)])


def draw_errors(problem: Problem, scales: Floats, random: np.random.Generator) -> Floats:
    """δ plus the known error, for each τ in `scales`."""
    shape, groups = (len(scales), len(problem.groups)), problem.groups
    own, shared = (random.standard_t(DEGREES, size) for size in (shape, (len(scales), groups.max() + 2)))
    known = problem.known_error * random.standard_normal(shape)
    return scales[:, None] * (own + (groups >= 0) * shared[:, groups]) + known


def scale_at(levels: Floats) -> Floats:
    """τ at these quantile levels of its prior."""
    return LOWEST_SCALE ** (1 - levels)


def error_scale(latents: Array) -> Array:
    """τ, from latents [..., latent]."""
    return LOWEST_SCALE ** ndtr(-latents[..., 0])


def log_prior(latents: Array) -> Array:
    """Up to a constant."""
    log_variances = latents[:, 1:]
    return -0.5 * latents[:, 0] ** 2 - _HALF_DEGREES * jnp.sum(log_variances + jnp.exp(-log_variances), axis=1)


def log_likelihood(
    errors: ErrorModel, latents: Array, tolerance: Array, residuals: Array, noise: Array, loadings: Array
) -> Array:
    """The log density of `residuals` [particles, summaries] as the simulator's noise plus model error.

    The noise has standard deviations `noise`, and the correlations of a factor model with these `loadings`
    [summaries, factors]. A `tolerance` above zero widens τ, which is how the sampler tempers.
    """
    count = residuals.shape[1]
    variances = (error_scale(latents) ** 2 + tolerance**2)[:, None] * jnp.exp(latents[:, 1:])
    own = noise**2 * (1 - jnp.sum(loadings**2, axis=1)) + variances[:, :count] + errors.known_variance
    of_groups = jnp.sqrt(variances[:, count:])
    return _normal_log_density(residuals, own, noise, loadings, of_groups, errors.membership)


def _normal_log_density(
    residuals: Array, own: Array, noise: Array, loadings: Array, of_groups: Array, membership: Array
) -> Array:
    """For the covariance diag(own) + G Gᵀ + F Fᵀ, with G = membership · of_groups and F = noise · loadings.

    Groups do not overlap, so each comes out by the Sherman-Morrison formula. The factors then come out by
    Woodbury's, and only a matrix of their size is ever inverted.
    """
    particles, (summaries, factors) = len(residuals), loadings.shape

    def outer(left: Array, right: Array) -> Array:
        return (left[:, :, None] * right[:, None, :]).reshape(summaries, -1)

    weighted, scaled = residuals / own, noise / own
    inflation = 1 + of_groups**2 * ((1 / own) @ membership)
    shrink = of_groups * jax.lax.rsqrt(inflation)
    group_residuals = shrink * (weighted @ membership)
    group_factors = shrink[:, :, None] * (scaled @ outer(membership, loadings)).reshape(particles, -1, factors)
    gram = ((scaled * noise) @ outer(loadings, loadings)).reshape(particles, factors, factors)
    projected = (weighted * noise) @ loadings - jnp.einsum("pg,pgf->pf", group_residuals, group_factors)
    distance = jnp.sum(weighted * residuals, axis=1) - jnp.sum(group_residuals**2, axis=1)
    log_determinant = jnp.sum(jnp.log(2 * jnp.pi * own), axis=1) + jnp.sum(jnp.log(inflation), axis=1)
    return -0.5 * (distance + log_determinant + _factor_terms(gram, group_factors, projected))


@jax.custom_vjp
def _factor_terms(gram: Array, groups: Array, vectors: Array) -> Array:
    """log det M − vᵀM⁻¹v for each particle, with M = I + gram − groupsᵀ groups."""
    return _factor_terms_forward(gram, groups, vectors)[0]


def _factor_terms_forward(gram: Array, groups: Array, vectors: Array) -> tuple[Array, tuple[Array, Array, Array]]:
    inverse, log_determinant = _invert(jnp.eye(gram.shape[1]) + gram - groups.mT @ groups)
    solved = jnp.einsum("pij,pj->pi", inverse, vectors)
    return log_determinant - jnp.sum(solved * vectors, axis=1), (inverse, groups, solved)


def _factor_terms_backward(saved: tuple[Array, Array, Array], weights: Array) -> tuple[Array, Array, Array]:
    inverse, groups, solved = saved
    by_matrix = weights[:, None, None] * (inverse + solved[:, :, None] * solved[:, None, :])
    return by_matrix, -2 * groups @ by_matrix, -2 * weights[:, None] * solved


_factor_terms.defvjp(_factor_terms_forward, _factor_terms_backward)


def _invert(matrices: Array) -> tuple[Array, Array]:
    """Inverses and log determinants of small positive-definite matrices, by the sweep operator on all at once.

    With a unit diagonal, a sweep is one outer product and loses no precision, but it leaves its pivot's place 2 too
    high. Its column comes from the step before: XLA vectorises the update only if that reads no other part of itself.
    """
    places, diagonal = jnp.arange(matrices.shape[1]), jnp.diagonal(matrices, axis1=1, axis2=2)
    scales = jax.lax.rsqrt(diagonal[:, :, None] * diagonal[:, None, :])

    def at(swept: Array, index: Array | int) -> tuple[Array, Array, Array]:
        column = swept[index]
        return swept, (column - (places == index)[:, None]) * jax.lax.rsqrt(column[index]), column[index]

    def sweep(state: tuple[Array, Array, Array], index: Array) -> tuple[tuple[Array, Array, Array], Array]:
        swept, column, pivot = state
        return at(swept - column[:, None] * column[None, :], index + 1), pivot

    (swept, _, _), pivots = jax.lax.scan(sweep, at((matrices * scales).transpose(1, 2, 0), 0), places)
    return (2 * jnp.eye(len(places)) - swept.transpose(2, 0, 1)) * scales, jnp.sum(jnp.log(pivots.T * diagonal), axis=1)
