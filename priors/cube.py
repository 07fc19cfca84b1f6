"""Any numpyro prior as a map from the unit cube, where the engines work."""

import hashlib
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray
from numpyro import distributions as laws
from numpyro.distributions import Distribution
from scipy import special

from priors.notation import quantile
from priors.switch import CHANCE_OFF, Switch

Floats = NDArray[np.float64]

# A parameter with more values than this is treated as continuous by the engines.
_MOST_CELLS = 256
_GRID = 1 << 14
_TABLE = 1 << 18


@dataclass(frozen=True)
class Cube:
    """A parameter takes one axis for each of its elements.

    Attributes:
        distributions: Each parameter's prior, in the order of the axes.
        rounded: The parameters that are whole numbers, whether or not their priors are discrete.
    """

    distributions: Mapping[str, Distribution]
    rounded: Collection[str] = ()

    def __post_init__(self) -> None:
        if not self.distributions or not all(isinstance(law, Distribution) for law in self.distributions.values()):
            raise ValueError("the prior must map each parameter's name to a numpyro distribution")

    @property
    def dimension(self) -> int:
        return sum(math.prod(law.shape()) for law in self.distributions.values())

    def values(self, points: Floats) -> dict[str, NDArray[Any]]:
        """Each parameter at these points [..., axes]. Discrete ones are integers."""
        found, start = {}, 0
        for name, law in self.distributions.items():
            stop = start + math.prod(law.shape())
            values = _from_levels(law, points[..., start:stop].reshape(-1, *law.shape()).clip(1e-12, 1 - 1e-12))
            values = values.reshape(*points.shape[:-1], *law.shape())
            found[name] = np.floor(values + 0.5).astype(int) if self._is_whole(name) else values
            start = stop
        return found

    def cells(self) -> dict[int, Floats]:
        """The edges of the intervals that give one value each, on axes with few values and on switches."""
        found, axis = {}, 0
        for name, law in self.distributions.items():
            elements = math.prod(law.shape())
            if isinstance(law, Switch):
                found[axis] = np.array([0, CHANCE_OFF])
            for element in range(elements) if self._is_whole(name) else ():
                edges = Cube({name: law}, self.rounded)._edges(element)
                if edges is not None:
                    found[axis + element] = edges
            axis += elements
        return found

    def _is_whole(self, name: str) -> bool:
        return name in self.rounded or self.distributions[name].support.is_discrete

    def _edges(self, axis: int) -> Floats | None:
        """In the cube of one parameter: 0, the levels at which this axis's value changes, and 1. None if too many."""

        def value_at(levels: Floats) -> NDArray[Any]:
            (values,) = self.values(np.repeat(levels[..., None], self.dimension, axis=-1)).values()
            return values.reshape(*levels.shape, self.dimension)[..., axis]

        grid, gap = (np.arange(_GRID) + 0.5) / _GRID, 1 / _GRID
        edges = grid[np.flatnonzero(np.diff(value_at(grid)))]
        if len(edges) >= _MOST_CELLS:
            return None
        # Each edge is less than a gap above its point of the grid, and each pass finds it 64 times more closely.
        for _ in range(3 if len(edges) else 0):
            gap /= 64
            values = value_at(edges[:, None] + gap * np.arange(64))
            edges += gap * (np.sum(values == values[:, :1], axis=1) - 1)
        return np.r_[0, edges + gap, 1]

    def digest(self) -> str:
        """Tells one prior from another, by its names and the first digits of a few quantiles."""
        values = self.values(np.modf(np.outer([1, 2, 3], np.sqrt(np.arange(self.dimension) + 2.1)))[0])
        text = " ".join(f"{name} {value:.6g}" for name, column in values.items() for value in column.ravel())
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def levels(self, values: Mapping[str, Any]) -> jax.Array:
        """The point of the cube for one value of each parameter, as a differentiable JAX function."""
        return jnp.concatenate(
            [jnp.ravel(_to_levels(law, jnp.asarray(values[name]))) for name, law in self.distributions.items()]
        )


def _from_levels(law: Distribution, levels: Floats) -> Floats:
    """`levels` is [points, *the law's shape]."""
    if isinstance(law, laws.Independent | laws.ExpandedDistribution):
        return _from_levels(law.base_dist, levels)
    if isinstance(law, laws.MultivariateNormal):
        return np.asarray(law.loc) + (np.asarray(law.scale_tril) @ special.ndtri(levels)[..., None])[..., 0]
    if isinstance(law, laws.Dirichlet):
        gammas = special.gammaincinv(np.asarray(law.concentration, np.float64), levels) + 1e-300
        return gammas / gammas.sum(axis=-1, keepdims=True)
    if law.event_shape and isinstance(law, laws.TransformedDistribution):
        return np.asarray(
            laws.transforms.ComposeTransform(law.transforms)(_from_levels(law.base_dist, levels)), np.float64
        )
    if law.event_shape:
        raise ValueError(
            f"{type(law).__name__} has no quantiles. Put priors on its parts, and build it in the simulator"
        )
    try:
        return quantile(law, levels)
    except NotImplementedError, ImportError:
        return _from_table(law, levels)


def _from_table(law: Distribution, levels: Floats) -> Floats:
    """Quantiles of a large fixed sample, for a law that numpyro can draw from but not invert."""
    table = np.sort(np.asarray(law.sample(jax.random.key(0), (_TABLE,)), np.float64), axis=0)
    table = np.broadcast_to(
        table.reshape(_TABLE, *[1] * (levels.ndim - table.ndim), *law.shape()), (_TABLE, *levels.shape[1:])
    )
    places = levels * (_TABLE - 1)
    below, above = (np.take_along_axis(table, places.astype(int) + step, axis=0) for step in (0, 1))
    return below if law.support.is_discrete else below + (places % 1) * (above - below)


def _to_levels(law: Distribution, values: jax.Array) -> jax.Array:
    if isinstance(law, laws.Independent | laws.ExpandedDistribution):
        return _to_levels(law.base_dist, values)
    if isinstance(law, laws.MultivariateNormal):
        return jax.scipy.special.ndtr(jnp.linalg.solve(law.scale_tril, values - law.loc))
    if law.has_enumerate_support:
        options = law.enumerate_support(expand=False).reshape(-1, *[1] * values.ndim)
        return jnp.sum(jnp.exp(law.log_prob(options)) * (jnp.sign(values - options) + 1) / 2, axis=0)
    try:
        return law.cdf(values) - (jnp.exp(law.log_prob(values)) / 2 if law.support.is_discrete else 0)
    except NotImplementedError:
        raise ValueError(
            f"numpyro has no distribution function for {type(law).__name__}, so it cannot be an input"
        ) from None
