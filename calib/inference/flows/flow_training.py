"""Trains a flow by maximum likelihood, for as long as held-out simulations keep improving."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from numpy.typing import NDArray

from calib.inference.flows.flow import Flow, Weights, log_density

_BATCH = 128
_STEPS = 50
_MOST_HELD_OUT = 1024
_RATE = 0.004
_OPTIMIZER = optax.chain(optax.clip_by_global_norm(3.0), optax.scale_by_adam(b2=0.99), optax.add_decayed_weights(0.02))


class FlowExamples(NamedTuple):
    """Where a simulation failed, its values are ignored."""

    context: NDArray[np.float32]
    values: NDArray[np.float32]
    succeeded: NDArray[np.float32]

    def rows(self, chosen: NDArray[np.intp]) -> FlowExamples:
        return FlowExamples(*(column[chosen] for column in self))


class _Descent(NamedTuple):
    weights: Weights
    average: Weights
    moments: optax.OptState


def train(
    flow: Flow, examples: FlowExamples, held_out: NDArray[np.bool_], patience: int, random: np.random.Generator
) -> Flow:
    """The flow that did best on the held-out examples.

    Args:
        flow: Where the training starts.
        examples: All of them, held out or not.
        held_out: Which of them only judge the training.
        patience: The learning rate falls after so many stages of no gain, and the third time ends the training.
        random: Chooses the batches.
    """
    training, spare = np.flatnonzero(~held_out), random.permutation(np.flatnonzero(held_out))
    # Repeated up to one size, so that JAX compiles once.
    checks = examples.rows(np.resize(spare, _MOST_HELD_OUT))
    state = _Descent(flow.weights, flow.weights, _OPTIMIZER.init(flow.weights))
    best, least, waited, rate = flow, float(_held_out_loss(flow, checks)), 0, _RATE
    for _ in range(max(len(training) // 20, 40)):
        state = _stage(flow, state, examples.rows(random.choice(training, (_STEPS, _BATCH))), rate)
        candidate = flow._replace(weights=state.average)
        loss = float(_held_out_loss(candidate, checks))
        waited = 0 if loss < least - 2e-3 else waited + 1
        if loss < least:
            best, least = candidate, loss
        if waited == patience:
            waited, rate = 0, rate / 3
            if rate < _RATE / 10:
                break
    return best


@jax.jit
def _stage(flow: Flow, state: _Descent, batches: FlowExamples, rate: float) -> _Descent:
    def objective(weights: Weights, batch: FlowExamples) -> Array:
        loss, means = _loss(flow._replace(weights=weights), batch)
        return loss + 0.1 * jnp.mean(batch.succeeded[:, None] * (means - batch.values) ** 2)

    def update(state: _Descent, batch: FlowExamples) -> tuple[_Descent, None]:
        change, moments = _OPTIMIZER.update(jax.grad(objective)(state.weights, batch), state.moments, state.weights)
        weights = jax.tree.map(lambda weight, step: weight - rate * step, state.weights, change)
        return _Descent(weights, optax.incremental_update(weights, state.average, 0.03), moments), None

    return jax.lax.scan(update, state, batches)[0]


def _loss(flow: Flow, batch: FlowExamples) -> tuple[Array, Array]:
    density, means, logit = log_density(flow, jnp.asarray(batch.context), jnp.asarray(batch.values))
    return jnp.mean(optax.sigmoid_binary_cross_entropy(logit, batch.succeeded) - batch.succeeded * density), means


@jax.jit
def _held_out_loss(flow: Flow, checks: FlowExamples) -> Array:
    return _loss(flow, checks)[0]
