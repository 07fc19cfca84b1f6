"""The log density of a normal whose covariance is diagonal, plus disjoint groups, plus a few factors."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array


class Covariance(NamedTuple):
    """diag(diagonal) + F Fᵀ + G Gᵀ, with F = diag(factor_scales) · loadings and G = membership · diag(group_scales)."""

    diagonal: Array  # [summaries]
    factor_scales: Array  # [summaries]
    loadings: Array  # [summaries, factors]
    group_scales: Array  # [groups]
    membership: Array  # [summaries, groups], with at most one 1 in a row


def distance_and_volume(residuals: Array, covariance: Covariance) -> tuple[Array, Array]:
    """The squared Mahalanobis distance and log det(2π · covariance). The log density is minus half their sum.

    Each group comes out by the Sherman-Morrison formula. The factors then come out by Woodbury's, so only a matrix of
    their size is inverted. Under `vmap`, each product with the loadings or the membership is one matrix product.
    """
    diagonal, scales, loadings, group_scales, membership = covariance
    (summaries, factors), groups = loadings.shape, len(group_scales)

    def outer(left: Array, right: Array) -> Array:
        return (left[:, :, None] * right[:, None, :]).reshape(summaries, -1)

    weighted, scaled = residuals / diagonal, scales / diagonal
    inflation = 1 + group_scales**2 * ((1 / diagonal) @ membership)
    shrink = group_scales * jax.lax.rsqrt(inflation)
    group_residuals = shrink * (weighted @ membership)
    group_factors = shrink[:, None] * (scaled @ outer(membership, loadings)).reshape(groups, factors)
    gram = ((scaled * scales) @ outer(loadings, loadings)).reshape(factors, factors)
    projected = (weighted * scales) @ loadings - group_residuals @ group_factors
    explained, factor_volume = _factor_terms(gram, group_factors, projected)
    distance = jnp.sum(weighted * residuals) - jnp.sum(group_residuals**2) - explained
    volume = jnp.sum(jnp.log(2 * jnp.pi * diagonal)) + jnp.sum(jnp.log(inflation)) + factor_volume
    return distance, volume


@jax.custom_vjp
def _factor_terms(gram: Array, groups: Array, vector: Array) -> tuple[Array, Array]:
    """vᵀM⁻¹v and log det M, with M = I + gram − groupsᵀ groups."""
    return _forward(gram, groups, vector)[0]


def _forward(gram: Array, groups: Array, vector: Array) -> tuple[tuple[Array, Array], tuple[Array, Array, Array]]:
    inverse, log_determinant = _invert(jnp.eye(len(gram), dtype=gram.dtype) + gram - groups.T @ groups)
    solved = inverse @ vector
    return (solved @ vector, log_determinant), (inverse, groups, solved)


def _backward(saved: tuple[Array, Array, Array], weights: tuple[Array, Array]) -> tuple[Array, Array, Array]:
    (inverse, groups, solved), (by_form, by_determinant) = saved, weights
    by_matrix = by_determinant * inverse - by_form * jnp.outer(solved, solved)
    return by_matrix, -2 * groups @ by_matrix, 2 * by_form * solved


_factor_terms.defvjp(_forward, _backward)


@jax.custom_batching.custom_vmap
def _invert(matrix: Array) -> tuple[Array, Array]:
    inverses, log_determinants = _invert_all(matrix[None])
    return inverses[0], log_determinants[0]


_invert.def_vmap(lambda size, batched, matrices: (_invert_all(matrices), (True, True)))


def _invert_all(matrices: Array) -> tuple[Array, Array]:
    """Inverses and log determinants of small positive-definite matrices, by the sweep operator on all at once.

    LAPACK takes them one at a time, which nearly doubles the cost of the density. With a unit diagonal, a sweep is one
    outer product and loses no precision, but it leaves its pivot's place 2 too high. Its column comes from the step
    before: XLA vectorises the update only if that reads no other part of itself.
    """
    places = jnp.arange(matrices.shape[1])
    diagonal = jnp.diagonal(matrices, axis1=1, axis2=2)
    scales = jax.lax.rsqrt(diagonal[:, :, None] * diagonal[:, None, :])

    def at(swept: Array, index: Array | int) -> tuple[Array, Array, Array]:
        column = swept[index]
        return swept, (column - (places == index)[:, None]) * jax.lax.rsqrt(column[index]), column[index]

    def sweep(state: tuple[Array, Array, Array], index: Array) -> tuple[tuple[Array, Array, Array], Array]:
        swept, column, pivot = state
        return at(swept - column[:, None] * column[None, :], index + 1), pivot

    (swept, _, _), pivots = jax.lax.scan(sweep, at((matrices * scales).transpose(1, 2, 0), 0), places)
    inverses = (2 * jnp.eye(len(places), dtype=swept.dtype) - swept.transpose(2, 0, 1)) * scales
    return inverses, jnp.sum(jnp.log(pivots.T * diagonal), axis=1)
