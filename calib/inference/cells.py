"""Intervals of the unit cube's axes that give one value each. Networks see only one point of such a cell."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from calib.inference.problem import Problem


class Cells(NamedTuple):
    """`edges` [axes, edges] is padded with each axis's last: 1 if it is discrete, and 0 if it is continuous."""

    edges: Array

    @classmethod
    def of(cls, problem: Problem) -> Cells:
        edges = np.zeros((problem.dimension, max(map(len, problem.cells.values()), default=1)), np.float32)
        for axis, given in problem.cells.items():
            edges[axis] = np.pad(given, (0, edges.shape[1] - len(given)), "edge")
        return cls(jnp.asarray(edges))

    def axes(self) -> list[int]:
        """The discrete ones."""
        return np.flatnonzero(np.asarray(self.edges)[:, -1] == 1).tolist()

    def around(self, points: Array) -> tuple[Array, Array]:
        """The edges below and above each coordinate, which mean something only on discrete axes."""
        passed = (self.edges <= points[..., None]) & (self.edges < 1)
        return jnp.max(jnp.where(passed, self.edges, 0), axis=-1), jnp.min(jnp.where(passed, 1, self.edges), axis=-1)

    def centred(self, points: Array) -> Array:
        """A discrete value's centre. On a switch, off is 0 and the strengths fill the axis."""
        if self.edges.shape[1] == 1:
            return points
        below, above = self.around(points)
        last = self.edges[:, -1]
        return jnp.where(last == 1, (below + above) / 2, jnp.maximum(points - last, 0) / jnp.maximum(1 - last, 1e-6))
