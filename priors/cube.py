"""Any numpyro prior as a map from the unit cube, where the engines work."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray
from numpyro import distributions as laws
from numpyro.distributions import Distribution
from scipy import special

from priors.notation import MOST_CELLS, quantile

Floats = NDArray[np.float64]

_TABLE = 1 << 18


@dataclass(frozen=True)
class Cube:
    """A parameter takes one axis for each of its elements."""

    distributions: Mapping[str, Distribution]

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
            found[name], start = np.rint(values).astype(int) if law.support.is_discrete else values, stop
        return found

    def cells(self) -> dict[int, Floats]:
        """For each axis with few values, the edges of the intervals that give one value each."""
        laws_by_axis = [law for law in self.distributions.values() for _ in range(math.prod(law.shape()))]
        discrete = [axis for axis, law in enumerate(laws_by_axis) if law.support.is_discrete]
        levels = (np.arange(1 << 14 if discrete else 1) + 0.5) / (1 << 14)
        values = self.values(np.repeat(levels[:, None], self.dimension, axis=1)).values()
        columns = np.hstack([part.reshape(len(levels), -1) for part in values]).T
        steps = {axis: np.flatnonzero(np.diff(columns[axis])) + 1 for axis in discrete}
        return {axis: np.r_[0, at / len(levels), 1] for axis, at in steps.items() if len(at) < MOST_CELLS}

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
