"""Hamiltonian moves for a population of particles, tuned from the population itself."""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import NDArray

from calib.inference.problem import Floats
from calib.inference.samplers.density import Density, in_blocks

_ACCEPTANCE = 0.7


class Population(NamedTuple):
    positions: Floats  # [particles, coordinates]
    log_likelihood: Floats
    step_size: float


def move(
    target: Density,
    population: Population,
    tolerance: float,
    leaps: int,
    random: np.random.Generator,
    held: NDArray[np.bool_] | bool = False,
) -> Population:
    """One trajectory for each particle, on which its `held` coordinates stand still.

    The step size then adapts to the share accepted.
    """
    positions = population.positions
    count = len(positions)
    # Steps of several sizes let a particle out of a narrow part of the posterior.
    steps = np.where(held, 0, population.step_size * np.exp(random.uniform(-1, 0.3, (count, 1))))
    draws = random.standard_normal(positions.shape), np.broadcast_to(steps, positions.shape)
    trajectory = partial(_trajectory, target, np.float32(tolerance), leaps, np.float32(_metric(positions, target)))
    moved, likelihood, accepted = in_blocks(trajectory, positions, *draws, np.log(random.random(count)))
    step_size = min(population.step_size * np.exp(accepted.mean() - _ACCEPTANCE), 1.0)
    return Population(moved, likelihood, float(step_size))


def _metric(positions: Floats, target: Density) -> Floats:
    """A square root of the covariance: full for the watched coordinates, diagonal for the rest.

    Discrete parameters have no gradient, so they stand still, and the others' covariance is taken given them.
    """
    root = np.diag(positions.std(axis=0) + 1e-3)
    discrete = target.cells.axes()
    order = np.array([*discrete, *(axis for axis in range(target.watched) if axis not in discrete)])
    block = np.ix_(order, order)
    root[block] = np.linalg.cholesky(np.cov(positions[:, order].T) + 1e-3 * root[block] ** 2)
    root[:, discrete] = 0
    return root


@jax.jit
def _trajectory(
    target: Density,
    tolerance: Array,
    leaps: int,
    metric: Array,
    start: Array,
    momenta: Array,
    steps: Array,
    thresholds: Array,
) -> tuple[Array, Array, Array]:
    def density(positions: Array) -> tuple[Array, Array]:
        likelihood = target.log_likelihood(positions, tolerance)
        posterior = likelihood + target.log_prior(positions)
        return jnp.sum(posterior), jnp.stack([posterior, likelihood])

    # The first pass only evaluates the start, so that the density is compiled once.
    def leap(index: Array, state: tuple[Array, ...]) -> tuple[Array, ...]:
        positions, velocity, first, _ = state
        positions += (index > 0) * steps * (velocity @ metric.T)
        gradient, values = jax.grad(density, has_aux=True)(positions)
        velocity += jnp.where((index == 0) | (index == leaps), 0.5, 1) * (steps * gradient) @ metric
        return positions, velocity, jnp.where(index == 0, values, first), values

    blank = jnp.zeros((2, len(start)), start.dtype)
    end, velocity, first, last = jax.lax.fori_loop(0, leaps + 1, leap, (start, momenta, blank, blank))
    gain = last[0] - first[0] - 0.5 * jnp.sum(velocity**2 - momenta**2, axis=1)
    accepted = jnp.isfinite(gain) & (thresholds < gain)
    return jnp.where(accepted[:, None], end, start), jnp.where(accepted, last[1], first[1]), accepted
