"""Fits a network to simulations by maximum likelihood."""

from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from numpy.typing import NDArray

from calib.inference.emulator.network import Network
from calib.inference.mixture import resample
from calib.inference.normal import distance_and_volume
from calib.inference.problem import Floats

_BATCH = 128
_STEPS_AT_ONCE = 25
_WARM_UP = 30
_DEGREES = 30.0


class Examples(NamedTuple):
    """Simulations to learn from. Where one failed, its summaries are ignored."""

    inputs: NDArray[np.float32]
    summaries: NDArray[np.float32]
    succeeded: NDArray[np.float32]


class Objective(NamedTuple):
    """What is minimised, and over which weights.

    Args:
        least: Each summary's least standard deviation.
        sparsity: The weight of a group lasso on each input. Without it, a network fits noise along parameters that
            hardly matter, and the posterior then seems to identify them.
        noise_only: Whether all but the noise head stands still.
    """

    least: Array
    sparsity: float
    noise_only: bool = False


def train(
    network: Network, examples: Examples, weights: Floats, steps: int, objective: Objective, random: np.random.Generator
) -> Network:
    """Take about so many `steps`, on examples drawn in proportion to their `weights`, at a rate that falls to zero."""
    calls = -(-steps // _STEPS_AT_ONCE)
    steps = calls * _STEPS_AT_ONCE
    rates = np.minimum(np.arange(1, steps + 1) / _WARM_UP, np.linspace(1, 0, steps, endpoint=False))
    allowed = np.flatnonzero(weights)
    drawn = random.permutation(allowed[resample(np.log(weights[allowed]), steps * _BATCH, random)])
    objective, moments = jax.tree.map(np.float32, objective), _new_moments(network)
    for rows, rate in zip(drawn.reshape(calls, -1, _BATCH), rates.reshape(calls, -1), strict=True):
        batches = Examples(*(column[rows] for column in examples))
        network, moments = jax.block_until_ready(_steps(network, moments, batches, np.float32(rate), objective))
    return network


def _optimizer() -> optax.GradientTransformation:
    """Muon, except on the first layer, where its equal steps in all directions would undo the lasso."""

    def labels(network: Network) -> Network:
        found = jax.tree.map(lambda _: "slow", network)
        found = eqx.tree_at(lambda net: (net.layers[0].weight, net.noise.loadings), found, ("fast", "fast"))
        return eqx.tree_at(
            lambda net: [layer.weight for layer in (*net.layers[1:], net.mean)], found, replace_fn=lambda _: "muon"
        )

    optimizers = {
        "fast": optax.adamw(0.01, b2=0.99, weight_decay=0.05),
        "slow": optax.adamw(0.003, b2=0.99, weight_decay=0.07),
        "muon": optax.contrib.muon(0.02, weight_decay=0.07),
    }
    return optax.partition(optimizers, labels)


@jax.jit
def _new_moments(network: Network) -> optax.OptState:
    return _optimizer().init(network)


@jax.jit
@jax.default_matmul_precision("highest")
def _steps(
    network: Network, moments: optax.OptState, batches: Examples, rates: Array, objective: Objective
) -> tuple[Network, optax.OptState]:
    def step(state: tuple[Network, optax.OptState], given: tuple[Examples, Array]) -> tuple[tuple, None]:
        (network, moments), (batch, rate) = state, given
        changes, moments = _optimizer().update(jax.grad(_loss)(network, batch, objective), moments, network)
        changes = optax.tree.scale(rate, changes)
        changes = optax.tree.scale(1 - objective.noise_only, changes)._replace(noise=changes.noise)
        return (optax.apply_updates(network, changes), moments), None

    return jax.lax.scan(step, (network, moments), (batches, rates))[0]


def _loss(network: Network, batch: Examples, objective: Objective) -> Array:
    """A Student-t likelihood that is nearly normal, except that a few wild simulations cannot drag it."""

    def of_one(inputs: Array, summaries: Array, succeeded: Array) -> Array:
        mean, noise, success_logit = network(inputs, 1, objective.least)
        distance, volume = distance_and_volume(summaries - mean, noise)
        misfit = volume + (_DEGREES + len(mean)) * jnp.log1p(distance / _DEGREES)
        failure = optax.sigmoid_binary_cross_entropy(success_logit, succeeded)
        return 0.5 * succeeded * misfit / len(mean) + 0.2 * failure

    lasso = jnp.sum(jnp.sqrt(jnp.sum(network.layers[0].weight ** 2, axis=0) + 1e-6))
    return jnp.mean(jax.vmap(of_one)(*map(jnp.asarray, batch))) + objective.sparsity * lasso
