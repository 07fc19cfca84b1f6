"""Curves over counts, in bins that are the same for every corpus, so that corpora can be compared bin by bin."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# One bin for each count below 10, then ten bins to a decade.
_EDGES = np.append(np.arange(1, 10), np.round(10 ** np.arange(1, 10, 0.1))).astype(np.int64)
_CENTRES = np.sqrt(_EDGES[:-1] * (_EDGES[1:] - 1.0))


class Curve(NamedTuple):
    """`elsewhere` is its value at any other x: zero for a distribution, and none for a mean."""

    x: Floats
    y: Floats
    elsewhere: float = math.nan


def density(weights: ArrayLike) -> Curve:
    """P(k) over k ≥ 1, averaged within each bin, where k has the weight `weights[k]`.

    >>> density([5, 3, 0, 1]).y.tolist()
    [0.75, 0.0, 0.25]
    """
    sums = _bin_sums(weights)
    return Curve(_CENTRES[: len(sums)], sums / np.diff(_EDGES)[: len(sums)] / (sums.sum() or 1), 0.0)


def law_density(weights: Floats) -> Curve:
    """As `density`, without a last bin that the weights fill only in part, which would bend a smooth law."""
    x, y, _ = density(weights)
    whole = _EDGES[1 : len(x) + 1] <= len(weights)
    return Curve(x[whole], y[whole], 0.0)


def mean_by(counts: NDArray[np.integer], values: NDArray[np.floating | np.bool_ | np.integer]) -> Curve:
    """The mean of the values in each bin of the counts from 1 up."""
    sizes, sums = _bin_sums(np.bincount(counts)), _bin_sums(np.bincount(counts, values))
    return shares(_CENTRES[: len(sizes)], sums, sizes)


def shares(x: ArrayLike, parts: Floats, wholes: Floats) -> Curve:
    """`parts / wholes`, wherever there is a whole."""
    some = wholes > 0
    return Curve(np.asarray(x, np.float64)[some], parts[some] / wholes[some])


def _bin_sums(weights: ArrayLike) -> Floats:
    weights = np.asarray(weights, np.float64)
    return np.add.reduceat(weights, _EDGES[: np.searchsorted(_EDGES, len(weights))])
