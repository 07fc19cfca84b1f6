"""The prior of a mechanism that may be off."""

import jax
import jax.numpy as jnp
from jax.typing import ArrayLike
from numpyro.distributions import Distribution
from numpyro.distributions.constraints import Constraint

CHANCE_OFF = 0.5


class Switch(Distribution):
    """Exactly 0 with probability ½, and otherwise a draw from `strength`, which starts at 0.

    So the parameter moves continuously along its quantile levels, and a sampler passes from off to on by small steps.
    """

    pytree_data_fields = ("strength",)

    def __init__(self, strength: Distribution) -> None:
        self.strength = strength
        super().__init__()

    @property
    def support(self) -> Constraint:
        return self.strength.support

    def sample(self, key: jax.Array, sample_shape: tuple[int, ...] = ()) -> jax.Array:
        whether, how_much = jax.random.split(key)
        is_off = jax.random.bernoulli(whether, CHANCE_OFF, sample_shape)
        return jnp.where(is_off, 0, self.strength.sample(how_much, sample_shape))

    def cdf(self, value: ArrayLike) -> jax.Array:
        return CHANCE_OFF + (1 - CHANCE_OFF) * self.strength.cdf(value)
