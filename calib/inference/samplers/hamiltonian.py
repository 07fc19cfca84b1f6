"""Hamiltonian moves for a population of particles, tuned from the population itself."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from blackjax.mcmc import hmc
from jax import Array

from calib.inference.problem import Floats
from calib.inference.samplers.density import Density, in_blocks, random_key

_ACCEPTANCE = 0.7
# In standard deviations. With the steps' jitter, it is about the quarter turn after which a normal forgets its start.
_LENGTH = 2.0
_FEWEST_STEPS, _MOST_STEPS = 3, 16


class Population(NamedTuple):
    positions: Floats  # [particles, coordinates]
    log_likelihood: Floats
    step_size: float


def move(target: Density, population: Population, tolerance: float, random: np.random.Generator) -> Population:
    """One trajectory for each particle. The step size then adapts to the share accepted.

    Each half takes its metric from the other. A particle that shaped its own metric would drift out of the tails.
    """
    steps = int(np.clip(_LENGTH / population.step_size, _FEWEST_STEPS, _MOST_STEPS))
    halves, results = np.array_split(population.positions, 2), []
    for half, other in zip(halves, halves[::-1], strict=True):
        # Steps of several sizes let a particle out of a narrow part of the posterior.
        sizes = population.step_size * np.exp(random.uniform(-1, 0.3, len(half)))
        shared = target, np.float32(tolerance), steps, np.float32(_metric(other, target))
        results.append(in_blocks(_trajectory, shared, half, sizes, random_key(random, len(half))))
    moved, likelihood, accepted = map(np.concatenate, zip(*results, strict=True))
    step_size = min(population.step_size * np.exp(accepted.mean() - _ACCEPTANCE), 1.0)
    return Population(moved, likelihood, float(step_size))


def _metric(positions: Floats, target: Density) -> Floats:
    """A square root of the covariance: full for the reported coordinates, diagonal for the rest.

    Discrete parameters have no gradient, so they stand still, and the others' covariance is taken given them.
    """
    root = np.diag(positions.std(axis=0) + 1e-3)
    discrete = target.cells.axes()
    order = np.array([*discrete, *(axis for axis in range(target.reported) if axis not in discrete)])
    block = np.ix_(order, order)
    root[block] = np.linalg.cholesky(np.cov(positions[:, order].T) + 1e-3 * root[block] ** 2)
    root[:, discrete] = 0
    return root


def _trajectory(
    shared: tuple[Density, Array, int, Array], start: Array, step_size: Array, key: Array
) -> tuple[Array, Array, Array]:
    """blackjax moves an offset from the start, in coordinates where the metric is the identity."""
    target, tolerance, steps, metric = shared

    def log_density(offset: Array) -> Array:
        position = start + metric @ offset
        return target.log_likelihood(position, tolerance) + target.log_prior(position)

    state = hmc.init(jnp.zeros_like(start), log_density)
    state, info = hmc.build_kernel()(key, state, log_density, step_size, jnp.ones_like(start), steps)
    end = start + metric @ state.position
    return end, state.logdensity - target.log_prior(end), info.is_accepted
