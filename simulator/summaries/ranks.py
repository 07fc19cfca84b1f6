"""Spearman's correlation of counts."""

import numpy as np
from numpy.typing import NDArray

from simulator.summaries.network import ratio


def spearman(first: NDArray[np.integer], second: NDArray[np.integer]) -> float:
    """Ties share their mean rank. NaN if either never varies.

    >>> spearman(np.array([1, 1, 5]), np.array([9, 9, 0]))
    -1.0
    """
    x, y = _centred_ranks(first), _centred_ranks(second)
    return ratio(float((x * y).sum()), float(np.sqrt((x * x).sum() * (y * y).sum())))


def _centred_ranks(counts: NDArray[np.integer]) -> NDArray[np.float64]:
    """By tallying, which for small counts is far faster than sorting."""
    tally = np.bincount(counts)
    return (np.cumsum(tally) - (tally + len(counts)) / 2)[counts]
