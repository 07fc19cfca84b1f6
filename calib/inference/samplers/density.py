"""What the sampler needs of a posterior density.

A position holds the parameters as standard normals, so that no draw can leave the prior, and then any latents.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import ArrayLike, NDArray

from calib.inference.cells import Cells
from calib.inference.problem import Floats

BLOCK = 128


class Density(Protocol):
    """A JAX pytree. A `tolerance` above zero flattens the likelihood, which is how the sampler tempers."""

    @property
    def cells(self) -> Cells: ...

    @property
    def reported(self) -> int:
        """How many leading coordinates are reported, and so must mix."""

    @property
    def needs_jumps(self) -> bool:
        """Whether gradients alone are unlikely to cross it."""

    def draw_prior(self, random: np.random.Generator, count: int) -> Floats: ...

    def log_prior(self, position: Array) -> Array: ...

    def log_likelihood(self, position: Array, tolerance: Array) -> Array: ...


def log_likelihood_at(target: Density, positions: Floats, tolerance: float = 0.0) -> Floats:
    return in_blocks(_log_likelihood, (target, np.float32(tolerance)), positions)


def in_blocks(function: Callable[..., Any], shared: Any, *columns: NDArray[Any]) -> Any:
    """`function(shared, *row)` for each row, a fixed number at a time, so that JAX compiles it once for any number."""
    count = len(columns[0])
    narrowed = (column if column.dtype == np.uint32 else np.float32(column) for column in columns)
    blocks = (np.resize(column, (-(-count // BLOCK), BLOCK, *column.shape[1:])) for column in narrowed)
    results = [_block(function, shared, *block) for block in zip(*blocks, strict=True)]
    return jax.tree.map(lambda *parts: np.concatenate(parts, dtype=np.float64)[:count], *results)


def single(array: ArrayLike) -> Array:
    """In single precision, whether or not the user has switched JAX to double."""
    return jnp.asarray(np.asarray(array, np.float32))


def random_key(random: np.random.Generator, *shape: int) -> NDArray[np.uint32]:
    """The data of a JAX key, or of an array of them."""
    return random.integers(1 << 32, size=(*shape, 2), dtype=np.uint32)


@jax.jit(static_argnums=0)
def _block(function: Callable[..., Any], shared: Any, *columns: Array) -> Any:
    return jax.vmap(partial(function, shared))(*columns)


def _log_likelihood(given: tuple[Density, Array], position: Array) -> Array:
    target, tolerance = given
    return target.log_likelihood(position, tolerance)
