"""Priors as text, such as `Uniform(0.01, 0.5)`: numpyro's names, parsed and never evaluated."""

import ast
import inspect
import math
import re
from copy import copy
from difflib import get_close_matches

import jax
import numpy as np
from numpy.typing import NDArray
from numpyro import distributions
from numpyro.distributions import Distribution
from scipy import special

from priors.switch import CHANCE_OFF, Switch

_LEAST_LENGTH = 1 << 14

FAMILIES = (
    "Beta",
    "DiscreteUniform",
    "Exponential",
    "Gamma",
    "HalfCauchy",
    "HalfNormal",
    "LogNormal",
    "LogUniform",
    "Normal",
    "Switch",
    "TruncatedNormal",
    "Uniform",
)


def parse(text: str) -> Distribution:
    """Raises `ValueError`, with the cure, unless the text is a proper distribution of a known family.

    >>> float(parse("LogUniform(1e-3, high=0.5)").high)
    0.5
    """
    if switched := re.fullmatch(r"\s*Switch\s*\((.*)\)\s*", text, re.DOTALL):
        return _switch(switched[1])
    family, arguments, keywords = _split(text)
    if family not in FAMILIES:
        lowered = {known.lower(): known for known in FAMILIES}
        nearest = lowered[get_close_matches(family.lower(), lowered, 1, 0)[0]]
        raise ValueError(f"unknown distribution '{family}'. Did you mean '{nearest}'?")
    build = getattr(distributions, family)
    names = [name for name in inspect.signature(build).parameters if name != "validate_args"]
    try:
        given = inspect.signature(build).bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise ValueError(f"{family} takes ({', '.join(names)}): {error}") from None
    if given.get("low", -math.inf) >= given.get("high", math.inf):
        raise ValueError(f"in {text}, low must be below high; to give one value, use 'fixed'")
    if family == "DiscreteUniform":
        if any(value != round(value) for value in given.values()):
            raise ValueError(f"{text} needs whole numbers")
        given = {name: round(value) for name, value in given.items()}
    try:
        distribution = build(**given, validate_args=True)
        low, middle, high = quantile(distribution, np.array([0.01, 0.5, 0.99]))
    except ValueError as error:
        raise ValueError(f"{text} is impossible: {error}") from None
    if not (math.isfinite(middle) and low < high):
        raise ValueError(f"{text} is impossible; check its arguments, ({', '.join(names)})")
    return distribution


def _switch(text: str) -> Switch:
    strength = None if "Switch" in text or "(" not in text else parse(text)
    if strength is None or strength.support.is_discrete or bounds(strength)[0] != 0:
        raise ValueError("Switch takes a continuous prior that starts at 0, as in Switch(Uniform(0, 1))")
    return Switch(strength)


def quantile(distribution: Distribution, levels: NDArray[np.float64]) -> NDArray[np.float64]:
    """The inverse of the distribution function, in double precision."""
    if isinstance(distribution, Switch):
        of_strength = np.maximum((levels - CHANCE_OFF) / (1 - CHANCE_OFF), 0)
        return np.where(levels > CHANCE_OFF, quantile(distribution.strength, of_strength), 0)
    # numpyro's own needs TensorFlow Probability for Beta and Gamma, and is not whole for DiscreteUniform.
    if isinstance(distribution, distributions.Beta):
        shapes = np.float64(distribution.concentration1), np.float64(distribution.concentration0)
        return special.betaincinv(*shapes, levels)
    if isinstance(distribution, distributions.Gamma):
        return special.gammaincinv(np.float64(distribution.concentration), levels) / np.float64(distribution.rate)
    if isinstance(distribution, distributions.DiscreteUniform):
        low, high = np.asarray(distribution.low), np.asarray(distribution.high)
        return np.minimum(np.floor(low + levels * (high - low + 1)), high)
    # JAX compiles each operation anew for every length, so only a few lengths are used.
    padded = np.resize(levels, (max(1 << (len(levels) - 1).bit_length(), _LEAST_LENGTH), *levels.shape[1:]))
    with jax.enable_x64():
        # On a copy, because a distribution caches what it computes, and its owner works in single precision.
        values = np.asarray(copy(distribution).icdf(padded), np.float64)[: len(levels)]
    return np.clip(values, *_limits(distribution))


def bounds(distribution: Distribution) -> tuple[float, float]:
    low, high = _limits(distribution)
    return float(low), float(high)


def _limits(distribution: Distribution) -> NDArray[np.float64]:
    support = distribution.support
    ends = getattr(support, "lower_bound", -math.inf), getattr(support, "upper_bound", math.inf)
    return np.array(np.broadcast_arrays(*ends), np.float64)


def _split(text: str) -> tuple[str, list[float], dict[str, float]]:
    try:
        call = ast.parse(text.strip().replace("−", "-"), mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            keywords = {str(keyword.arg): _number(keyword.value) for keyword in call.keywords}
            return call.func.id, [_number(argument) for argument in call.args], keywords
    except SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError:
        pass
    raise ValueError(f"{text!r} is not a prior. Write a name and plain numbers, such as Uniform(0.01, 0.5)")


def _number(node: ast.expr) -> float:
    value = float(ast.literal_eval(node))
    if not math.isfinite(value):
        raise ValueError(value)
    return value
