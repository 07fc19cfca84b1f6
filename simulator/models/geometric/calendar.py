"""When each paper is written: in steps, and for the mechanisms in years."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices
from simulator.model import Size

_UNDATED_YEARS = 10


def steps_of(on_circle: Indices, is_on_circle: NDArray[np.bool_]) -> Indices:
    """Every paper's step, from those of the circle's. Steps are cut, so that the added papers make them no longer.

    >>> steps_of(np.array([1, 2], np.uint32), np.array([True, False, True, False])).tolist()
    [1, 2, 3, 4]
    """
    if is_on_circle.all():
        return on_circle
    steps = on_circle[np.cumsum(is_on_circle) - 1]
    counts = np.bincount(steps)
    starts = np.cumsum(counts) - counts
    elapsed = steps - on_circle[0] + (np.arange(len(steps)) - starts[steps]) / counts[steps]
    return (on_circle[0] + elapsed * len(steps) / len(on_circle)).astype(np.uint32)


def dates_of(grown: int, shown: int, size: Size) -> NDArray[np.float64]:
    """In years since the first of the papers `shown`. Those of one year are spread evenly over it.

    A corpus with no years counts as ten, and a hidden history runs at the corpus's mean pace.

    >>> dates_of(4, 3, Size(3, years=((2001, 1), (2003, 2))))
    array([-1. ,  0. ,  2. ,  2.5])
    """
    if size.years:
        years = [year for year, _ in size.years]
        dates = np.concatenate([year - years[0] + np.arange(count) / count for year, count in size.years if count])
        span = years[-1] + 1 - years[0]
    else:
        dates, span = np.arange(shown) * _UNDATED_YEARS / max(shown, 1), _UNDATED_YEARS
    return np.append(np.arange(shown - grown, 0) * span / max(shown, 1), dates)
