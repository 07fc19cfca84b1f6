"""When each paper is written, for the mechanisms that run in years."""

import numpy as np
from numpy.typing import NDArray

from simulator.model import Size

_UNDATED_YEARS = 10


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
