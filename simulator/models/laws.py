"""The paper's f(x): a generalised-Poisson head mixed with a power-law tail."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from simulator.corpus import Indices
from simulator.kernels.compiling import step
from simulator.model import Derived, Output, Parameter, Values

MAX_COUNT = 10_000
_GUIDES = 1024


class Law(NamedTuple):
    """A distribution on 0, 1, 2, ... `guide[int(u * len(guide))]` is where the search for quantile u starts."""

    cumulative: NDArray[np.float64]
    guide: Indices


@step
def draw(law: Law, uniform: float) -> int:
    value = np.int64(law.guide[int(uniform * _GUIDES)])
    while law.cumulative[value] <= uniform:
        value += 1
    return int(value)


def log_generalised_poisson(x: NDArray[np.int64], a: float, b: float) -> NDArray[np.float64]:
    a = min(max(a, 1e-300), 1e12)  # beyond these, all the weight is at one end of any support
    return math.log(a) + (x - 1) * np.log(a + b * x) - a - b * x - gammaln(x + 1)


def probabilities(values: Values, prefix: str) -> NDArray[np.float64]:
    """f(0), f(1), ... for the law whose parameters start with `prefix`. Without a `_q` it has no tail."""
    head = _support(values, prefix)
    weights = _normalised(log_generalised_poisson(head, values[f"{prefix}_a"], values[f"{prefix}_b"]))
    if f"{prefix}_q" not in values:
        return np.bincount(head, weights).astype(np.float64)
    tail, share = _support(values, f"{prefix}_tail"), values[f"{prefix}_q"]
    tail_weights = _normalised(-values[f"{prefix}_d"] * np.log(tail))
    mixed = np.concatenate([share * weights, (1 - share) * tail_weights])
    return np.bincount(np.concatenate([head, tail]), mixed).astype(np.float64)


def law(values: Values, prefix: str) -> Law:
    return law_of(probabilities(values, prefix))


def point_mass(value: float) -> Law:
    return law_of(np.append(np.zeros(int(value)), 1.0))


def law_of(weights: NDArray[np.float64]) -> Law:
    cumulative = np.cumsum(weights)
    cumulative /= cumulative[-1]
    guide = np.searchsorted(cumulative, np.arange(_GUIDES) / _GUIDES, side="right")
    return Law(cumulative, guide.astype(np.uint32))


def mean_of(law: Law) -> float:
    return float(np.sum(1 - law.cumulative))


def head_parameters(
    prefix: str, what: str, affects: Output, *, a: float, b: float, support: tuple[int, int]
) -> tuple[Parameter, ...]:
    """The parameters of a law's head. No support starts below the example's."""
    return (
        Parameter(f"{prefix}_a", "a", f"{what}: rate of the head", a, affects=affects),
        Parameter(f"{prefix}_b", "b", f"{what}: dispersion of the head", b, high=1, affects=affects),
        *_support_parameters(prefix, f"{what}: the head's", affects, support, support[0]),
    )


def tail_parameters(
    prefix: str, what: str, affects: Output, *, d: float, q: float, support: tuple[int, int]
) -> tuple[Parameter, ...]:
    return (
        Parameter(f"{prefix}_d", "d", f"{what}: exponent of the tail", d, high=100, affects=affects),
        Parameter(f"{prefix}_q", "q", f"{what}: weight of the head", q, high=1, affects=affects),
        *_support_parameters(f"{prefix}_tail", f"{what}: the tail's", affects, support, 1),
    )


def head_mean(prefix: str, what: str, affects: Output) -> Derived:
    """a / (1 - b), which data pin down far better than a itself."""
    name, a, b = f"{prefix}_mean", f"{prefix}_a", f"{prefix}_b"
    meaning = f"{what}: mean of the head before it is cut to its support"
    return Derived(
        Parameter(name, "a/(1−b)", meaning, affects=affects),
        lambda values: values[a] / max(1 - values[b], 1e-9),
        replaces=a,
        solve=lambda values: values[name] * max(1 - values[b], 1e-9),
    )


def tail_share(prefix: str, what: str, affects: Output) -> Derived:
    """1 - q, which spans decades."""
    name, q = f"{prefix}_tail_share", f"{prefix}_q"
    return Derived(
        Parameter(name, "1−q", f"{what}: weight of the tail", high=1, affects=affects),
        lambda values: 1 - values[q],
        replaces=q,
        solve=lambda values: 1 - values[name],
    )


def tail_constant(prefix: str, what: str, affects: Output) -> Derived:
    """The paper's c, which only normalises the tail."""
    return Derived(
        Parameter(f"{prefix}_c", "c", f"{what}: normaliser of the tail", affects=affects),
        lambda values: 1 / max(np.sum(_support(values, f"{prefix}_tail") ** -values[f"{prefix}_d"]), 1e-300),
    )


def check_supports(values: Values) -> None:
    for low in values:
        high = low.removesuffix("_min") + "_max"
        if low.endswith("_min") and values[low] > values[high]:
            raise ValueError(f"{low} ({values[low]:g}) must not exceed {high} ({values[high]:g})")


def _support_parameters(
    prefix: str, whose: str, affects: Output, support: tuple[int, int], least: int
) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(f"{prefix}_{end}", end, f"{whose} {word} value", example, least, MAX_COUNT, True, affects)
        for end, word, example in zip(("min", "max"), ("least", "greatest"), support, strict=True)
    )


def _support(values: Values, prefix: str) -> NDArray[np.int64]:
    return np.arange(int(values[f"{prefix}_min"]), int(values[f"{prefix}_max"]) + 1)


def _normalised(log_weights: NDArray[np.float64]) -> NDArray[np.float64]:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()
