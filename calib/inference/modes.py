"""Separate modes of a posterior, as far as any one parameter shows them."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from calib.inference.problem import Floats

_BINS, _SMOOTHING = 60, 5
# A valley is at most this share as high as the lower of the peaks beside it, and further below it than chance goes.
_DEPTH, _STANDARD_ERRORS = 0.25, 5
_LEAST_SHARE = 0.02


def find_modes(levels: Floats) -> tuple[list[NDArray[np.intp]], list[int]]:
    """The rows of each mode, the heaviest first, and the axes that part them.

    Args:
        levels: Draws [draws, axes], on the priors' uniform scale.
    """
    waiting, modes, axes = [np.arange(len(levels))], [], set()
    while waiting:
        rows = waiting.pop()
        for axis, values in enumerate(levels[rows].T):
            cut = _valley(values, _LEAST_SHARE * len(levels))
            if cut is not None:
                waiting += [rows[values < cut], rows[values >= cut]]
                axes.add(axis)
                break
        else:
            modes.append(rows)
    return sorted(modes, key=len, reverse=True), sorted(axes)


def _valley(values: Floats, fewest: float) -> float | None:
    """The lowest point between two peaks of these values, with at least the `fewest` on each side."""
    counts, edges = np.histogram(values, _BINS)
    heights = _SMOOTHING * uniform_filter1d(counts.astype(float), _SMOOTHING)
    peaks = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    below = np.cumsum(counts)
    deep = (heights < _DEPTH * peaks) & (peaks - heights > _STANDARD_ERRORS * np.sqrt(np.abs(peaks + heights)))
    places = np.flatnonzero(deep & (np.minimum(below, len(values) - below) >= fewest))
    return float(edges[places[heights[places].argmin()] + 1]) if len(places) else None
