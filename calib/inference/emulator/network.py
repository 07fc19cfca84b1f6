"""One network of the emulator: parameters in; each summary's mean and spread, and the chance of success, out."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

WIDTH = 64
DEPTH = 3
BATCH = 128
_DEGREES = 6.0


class Network(NamedTuple):
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]


class Outputs(NamedTuple):
    mean: Array  # [points, summaries]
    log_spread: Array  # [points, summaries]
    success_logit: Array  # [points]


class Examples(NamedTuple):
    """Simulations to learn from. Where one failed, its summaries are ignored."""

    inputs: Array
    summaries: Array
    succeeded: Array


def new_network(random: np.random.Generator, inputs: int, summaries: int) -> Network:
    shapes = [(inputs, WIDTH), *[(WIDTH, WIDTH)] * (DEPTH - 1), (WIDTH, 2 * summaries + 1)]
    weights = [random.normal(0, rows**-0.5, (rows, columns)) for rows, columns in shapes]
    weights[-1] *= 0.1
    return Network(
        tuple(jnp.asarray(np.float32(weight)) for weight in weights),
        tuple(jnp.asarray(np.zeros(columns, np.float32)) for _, columns in shapes),
    )


def apply(network: Network, inputs: Array) -> Outputs:
    hidden = jax.nn.silu(inputs @ network.weights[0] + network.biases[0])
    for weight, bias in zip(network.weights[1:-1], network.biases[1:-1], strict=True):
        hidden += jax.nn.silu(hidden @ weight + bias)
    outputs = hidden @ network.weights[-1] + network.biases[-1]
    mean, log_spread, logit = jnp.split(outputs, [outputs.shape[1] // 2, outputs.shape[1] - 1], axis=1)
    return Outputs(mean, log_spread - 2, logit[:, 0] + 2)


@jax.jit
def train(network: Network, examples: Examples, batches: Array, steps: int, floor: Array, sparsity: float) -> Network:
    """Take `steps` steps, on the examples that the first so many rows of `batches` pick.

    `floor` is the least spread of each summary. `sparsity` weighs a group lasso on each input's weights. Without
    it, the network fits noise along parameters that hardly matter, and the posterior then seems to identify them.
    """
    optimizer = _optimizer(steps)

    def objective(network: Network, batch: Examples) -> Array:
        lasso = jnp.sum(jnp.sqrt(jnp.sum(network.weights[0] ** 2, axis=1) + 1e-6))
        return _loss(network, batch, floor) + sparsity * lasso

    def update(step: Array, state: tuple[Network, optax.OptState]) -> tuple[Network, optax.OptState]:
        network, moments = state
        gradient = jax.grad(objective)(network, jax.tree.map(lambda column: column[batches[step]], examples))
        change, moments = optimizer.update(gradient, moments, network)
        return optax.apply_updates(network, change), moments

    return jax.lax.fori_loop(0, steps, update, (network, optimizer.init(network)))[0]


def _optimizer(steps: int) -> optax.GradientTransformation:
    """Muon, except on the first layer, where its equal steps in all directions would undo the lasso."""

    def rate(peak: float) -> optax.Schedule:
        return lambda step: peak * jnp.minimum((step + 1) / 30, 1 - step / steps)

    optimizers = {
        "first": optax.adamw(rate(0.01), b2=0.99, weight_decay=0.05),
        "rest": optax.contrib.muon(rate(0.02), adam_learning_rate=rate(0.003), weight_decay=0.07),
    }
    labels = Network._make([("first", *["rest"] * DEPTH), ("rest",) * (DEPTH + 1)])
    return optax.partition(optimizers, labels)


def _loss(network: Network, batch: Examples, floor: Array) -> Array:
    """A Student-t likelihood, so that a few wild simulations cannot drag the mean."""
    outputs = apply(network, batch.inputs)
    variance = jnp.exp(2 * outputs.log_spread) + floor**2
    misfit = jnp.log(variance) + (_DEGREES + 1) * jnp.log1p((batch.summaries - outputs.mean) ** 2 / variance / _DEGREES)
    failure = optax.sigmoid_binary_cross_entropy(outputs.success_logit, batch.succeeded)
    return jnp.mean(0.5 * batch.succeeded * jnp.mean(misfit, axis=1) + 0.2 * failure)
