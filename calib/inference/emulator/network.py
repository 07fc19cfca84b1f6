"""One replica's network: parameters in; the summaries' mean and covariance, and the chance of success, out."""

from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
from equinox.nn import Linear
from jax import Array

from calib.inference.normal import Covariance

_WIDTH, _DEPTH = 64, 3
# Correlations that the factors leave out make summaries count twice.
_FACTORS = 16


class Prediction(NamedTuple):
    mean: Array  # [summaries]
    noise: Covariance
    success_logit: Array  # []


class NoiseHead(NamedTuple):
    """Each summary's noise has a unique part, and a common part that comes from factors shared with the others."""

    unique: Linear
    common: Linear
    loadings: Array  # [summaries, factors]; only each row's direction matters

    def __call__(self, hidden: Array, unit: Array | float, least: Array | float) -> Covariance:
        unique = unit * jnp.exp(self.unique(hidden) - 2)
        common = unit * jnp.exp(self.common(hidden) - 2)
        directions = self.loadings * jax.lax.rsqrt(jnp.sum(self.loadings**2, axis=1, keepdims=True) + 1e-12)
        # Single precision cannot invert a correlation much closer to 1.
        diagonal = unique**2 + (0.03 * common) ** 2 + least**2
        return Covariance(diagonal, common, directions, group_scales=diagonal[:0], membership=directions[:, :0])


class Network(NamedTuple):
    layers: tuple[Linear, ...]
    mean: Linear
    success: Linear
    noise: NoiseHead

    def __call__(self, inputs: Array, unit: Array | float, least: Array | float) -> Prediction:
        """At one point. The outputs are multiplied by `unit`, and no standard deviation is below `least`."""
        hidden = jax.nn.silu(self.layers[0](inputs))
        for layer in self.layers[1:]:
            hidden += jax.nn.silu(layer(hidden))
        return Prediction(unit * self.mean(hidden), self.noise(hidden, unit, least), self.success(hidden)[0] + 2)


@jax.jit(static_argnums=(1, 2))
def new_network(key: Array, inputs: int, summaries: int) -> Network:
    """An untrained network."""
    keys = iter(jax.random.split(key, _DEPTH + 5))

    def linear(before: int, after: int, gain: float) -> Linear:
        layer = Linear(before, after, dtype=jnp.float32, key=next(keys))
        return jax.tree.map(lambda array: gain * array, layer)

    layers = tuple(linear(before, _WIDTH, 3**0.5) for before in (inputs, *[_WIDTH] * (_DEPTH - 1)))
    mean, success, unique, common = (linear(_WIDTH, after, 0.2) for after in (summaries, 1, summaries, summaries))
    loadings = 0.25 * jax.random.normal(next(keys), (summaries, min(_FACTORS, summaries)), jnp.float32)
    return Network(layers, mean, success, NoiseHead(unique, common, loadings))


def linear_of(weight: Array, bias: Array) -> Linear:
    """The layer with this `weight` [outputs, inputs] and `bias`."""
    blank = eqx.filter_eval_shape(Linear, weight.shape[1], weight.shape[0], key=jax.random.key(0))
    return eqx.tree_at(lambda layer: (layer.weight, layer.bias), blank, (weight, bias))
