"""A conditional autoregressive flow: each value, given the context and the earlier values, is a mixture of normals.

The transform to standard normals is each mixture's distribution function. One small head serves all the values.
It corrects a linear regression, so that what is linear and normal needs no learning.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.nn import log_softmax, logsumexp, silu
from jax.scipy.special import ndtr, ndtri
from numpy.typing import NDArray

_WIDTH = 64
_COMPONENTS = 8
_LAYERS = 2


class Weights(NamedTuple):
    first: Array  # [context, width]
    trunk: tuple[Array, ...]  # [width, width]
    earlier: Array  # [values, width]
    head: tuple[Array, ...]  # [width, width]
    mixture: Array  # [values, width, 3 components]
    overall: Array  # [width, values + 1], for each value's mean and the chance of success
    biases: Array  # [layers, width]
    places: Array  # [values, width]
    mixture_biases: Array  # [values, 3 components]
    overall_biases: Array  # [values + 1]
    slopes: Array  # [context + values, values], a correction to the regression


class Flow(NamedTuple):
    weights: Weights
    regression: Array  # [context + values + 1, values]
    unit: Array  # [values], the regression's residual standard deviations


def new_flow(context: NDArray[np.floating], values: NDArray[np.floating], random: np.random.Generator) -> Flow:
    """An untrained flow, which starts as the linear regression of these `values` on their `context`."""
    inputs, count = context.shape[1], values.shape[1]
    known = np.column_stack([context, values, np.ones(len(values))])
    regression, gram = np.zeros((known.shape[1], count)), known.T @ known + np.eye(known.shape[1])
    for index in range(count):
        used = np.r_[: inputs + index, -1]
        regression[used, index] = np.linalg.solve(gram[np.ix_(used, used)], known[:, used].T @ values[:, index])

    def matrix(*shape: int, scale: float = 1.0) -> Array:
        return _single(random.normal(0, scale * shape[-2] ** -0.5, shape))

    offsets = np.outer([0, 1, 0], np.linspace(-0.4, 0.4, _COMPONENTS)).ravel()
    weights = Weights(
        first=matrix(inputs, _WIDTH),
        trunk=tuple(matrix(_WIDTH, _WIDTH) for _ in range(_LAYERS)),
        earlier=matrix(count, _WIDTH),
        head=tuple(matrix(_WIDTH, _WIDTH) for _ in range(_LAYERS)),
        mixture=matrix(count, _WIDTH, 3 * _COMPONENTS, scale=0.01),
        overall=matrix(_WIDTH, count + 1, scale=0.01),
        biases=_single(random.normal(0, 0.3, (2 * _LAYERS + 1, _WIDTH))),
        places=_single(random.normal(0, 0.3, (count, _WIDTH))),
        mixture_biases=_single(np.tile(offsets, (count, 1))),
        overall_biases=_single(np.append(np.zeros(count), 3)),
        slopes=_single(np.zeros((inputs + count, count))),
    )
    return Flow(weights, _single(regression), _single(np.maximum((values - known @ regression).std(axis=0), 1e-4)))


def log_density(flow: Flow, context: Array, values: Array) -> tuple[Array, Array, Array]:
    """For each row: the log density of the values, their predicted means, and the logit of success."""
    hidden = _trunk(flow.weights, context)
    log_shares, means, log_spreads = _mixtures(flow, hidden, context, values)
    distances = (values.T[:, :, None] - means) * jnp.exp(-log_spreads)
    each = logsumexp(log_shares - log_spreads - 0.5 * distances**2, axis=-1) - 0.5 * jnp.log(2 * jnp.pi)
    overall = hidden @ flow.weights.overall + flow.weights.overall_biases
    return each.sum(axis=0), overall[:, :-1], overall[:, -1]


@jax.jit
def to_normals(flow: Flow, context: Array, values: Array) -> Array:
    """Independent standard normals, if the flow is right."""
    log_shares, means, log_spreads = _mixtures(flow, _trunk(flow.weights, context), context, values)
    levels = jnp.sum(jnp.exp(log_shares) * ndtr((values.T[:, :, None] - means) * jnp.exp(-log_spreads)), axis=-1)
    return ndtri(jnp.clip(levels.T, 1e-6, 1 - 1e-6))


@jax.jit
def draw(flow: Flow, context: Array, uniforms: Array, normals: Array) -> Array:
    """Draws [draws, values] for one context, from as many `uniforms` and `normals`."""
    weights, hidden, slopes = flow.weights, _trunk(flow.weights, context), _slopes(flow)

    def next_value(values: Array, index: Array) -> tuple[Array, None]:
        linear = context @ slopes[: len(context), index] + values @ slopes[len(context) :, index]
        outputs = _head(weights, hidden + values @ weights.earlier + weights.places[index]) @ weights.mixture[index]
        centre = linear + flow.regression[-1, index]
        log_shares, means, log_spreads = _split(outputs + weights.mixture_biases[index], centre, flow.unit[index])
        chosen = jnp.sum(jnp.cumsum(jnp.exp(log_shares[:, :-1]), axis=1) < uniforms[:, index, None], axis=1)
        candidates = means + jnp.exp(log_spreads) * normals[:, index, None]
        return values.at[:, index].set(candidates[jnp.arange(len(values)), chosen]), None

    return jax.lax.scan(next_value, jnp.zeros_like(normals), jnp.arange(normals.shape[1]))[0]


def _single(array: NDArray[np.floating]) -> Array:
    """A flow works in single precision, whether or not the user has switched on x64."""
    return jnp.asarray(array.astype(np.float32))


def _trunk(weights: Weights, context: Array) -> Array:
    hidden = silu(context @ weights.first + weights.biases[0])
    for layer, matrix in enumerate(weights.trunk, 1):
        hidden += silu(hidden @ matrix + weights.biases[layer])
    return hidden


def _head(weights: Weights, hidden: Array) -> Array:
    for layer, matrix in enumerate(weights.head, _LAYERS + 1):
        hidden += silu(hidden @ matrix + weights.biases[layer])
    return hidden


def _slopes(flow: Flow) -> Array:
    """A value may depend on the context and on earlier values only."""
    count = len(flow.unit)
    allowed = np.arange(count - len(flow.weights.slopes), count)[:, None] < np.arange(count)
    return flow.regression[:-1] + np.float32(0.1) * allowed * flow.unit * flow.weights.slopes


def _mixtures(flow: Flow, hidden: Array, context: Array, values: Array) -> tuple[Array, Array, Array]:
    """Log shares, means and log spreads, each [values, rows, components]."""
    weights, count = flow.weights, values.shape[1]
    seen = values * np.tri(count, k=-1, dtype=np.float32)[:, None]
    tokens = hidden + seen @ weights.earlier + weights.places[:, None]
    outputs = _head(weights, tokens.reshape(-1, _WIDTH)).reshape(tokens.shape) @ weights.mixture
    centres = jnp.hstack([context, values]) @ _slopes(flow) + flow.regression[-1]
    return _split(outputs + weights.mixture_biases[:, None], centres.T, flow.unit[:, None, None])


def _split(outputs: Array, centres: Array, unit: Array) -> tuple[Array, Array, Array]:
    logits, offsets, log_spreads = jnp.split(outputs, 3, axis=-1)
    return log_softmax(logits), centres[..., None] + unit * offsets, jnp.log(unit) + jnp.clip(log_spreads, -9, 4)
