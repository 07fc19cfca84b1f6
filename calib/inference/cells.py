"""Discrete parameters. Each value is a cell of its axis of the unit cube, and networks see only the cell's centre."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from calib.inference.problem import Problem


class Cells(NamedTuple):
    """`edges` [axes, edges] is padded with ones, and is all zero on a continuous axis."""

    edges: Array

    @classmethod
    def of(cls, problem: Problem) -> Cells:
        edges = np.zeros((problem.dimension, max(map(len, problem.cells.values()), default=1)), np.float32)
        for axis, given in problem.cells.items():
            edges[axis] = np.pad(given, (0, edges.shape[1] - len(given)), constant_values=1)
        return cls(jnp.asarray(edges))

    def axes(self) -> list[int]:
        return np.flatnonzero(np.asarray(self.edges)[:, -1]).tolist()

    def around(self, points: Array) -> tuple[Array, Array]:
        """The edges below and above each coordinate, which mean something only on discrete axes."""
        passed = (self.edges <= points[..., None]) & (self.edges < 1)
        return jnp.max(jnp.where(passed, self.edges, 0), axis=-1), jnp.min(jnp.where(passed, 1, self.edges), axis=-1)

    def centred(self, points: Array) -> Array:
        if self.edges.shape[1] == 1:
            return points
        below, above = self.around(points)
        return jnp.where(self.edges[:, -1] > 0, (below + above) / 2, points)
