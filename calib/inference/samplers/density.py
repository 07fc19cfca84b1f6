"""What the sampler needs of a posterior density.

A position holds the parameters as standard normals, so that no draw can leave the prior, and then any latents.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import jax
import numpy as np
from jax import Array

from calib.inference.cells import Cells
from calib.inference.problem import Floats

BLOCK = 128


class Density(Protocol):
    """A JAX pytree. A `tolerance` above zero flattens the likelihood, which is how the sampler tempers."""

    @property
    def cells(self) -> Cells: ...

    @property
    def watched(self) -> int:
        """How many leading coordinates are reported, and so must mix."""

    @property
    def leaps(self) -> int:
        """The steps of a trajectory that crosses the posterior."""

    @property
    def jumpy(self) -> bool:
        """Whether gradients alone are unlikely to cross it."""

    def draw_prior(self, random: np.random.Generator, count: int) -> Floats: ...

    def log_prior(self, positions: Array) -> Array: ...

    def log_likelihood(self, positions: Array, tolerance: Array) -> Array: ...


def log_likelihood_at(target: Density, positions: Floats, tolerance: float = 0.0) -> Floats:
    return in_blocks(partial(_log_likelihood, target, np.float32(tolerance)), positions)


def in_blocks(function: Callable[..., Any], *columns: Floats) -> Any:
    """A function of particles, applied to a fixed number at a time, so that JAX compiles it once for any number."""
    count = len(columns[0])
    blocks = (np.resize(np.float32(column), (-(-count // BLOCK), BLOCK, *column.shape[1:])) for column in columns)
    results = [function(*block) for block in zip(*blocks, strict=True)]
    return jax.tree.map(lambda *parts: np.concatenate(parts, dtype=np.float64)[:count], *results)


@jax.jit
def _log_likelihood(target: Density, tolerance: Array, positions: Array) -> Array:
    return target.log_likelihood(positions, tolerance)
