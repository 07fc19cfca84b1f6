"""Puts summaries of any size and skew on a scale that a network can learn from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calib.inference.problem import Floats

_WIDTHS = 10.0 ** np.arange(3, -7, -0.5)
_MOST_ROWS = 2000
# The gain in log likelihood, for each simulation, that it takes to leave a summary's own scale.
_WORTHWHILE = 0.1


class Scaling(NamedTuple):
    """(asinh((x − origin) / width) − centre) / unit, on the columns that vary.

    A wide asinh is a straight line, and a narrow one a logarithm. `gap` is the least step between two values.
    """

    columns: NDArray[np.intp]
    origin: Floats
    width: Floats
    centre: Floats
    unit: Floats
    gap: Floats

    def __call__(self, summaries: Floats, jitter: np.random.Generator | None = None) -> Floats:
        """`jitter` spreads counts evenly over their gaps, so that they have a density."""
        values = summaries[..., self.columns]
        if jitter:
            values = values + self.gap * jitter.uniform(-0.5, 0.5, values.shape)
        return (np.arcsinh((values - self.origin) / self.width) - self.centre) / self.unit


def fit_scaling(summaries: Floats) -> Scaling:
    """For each column of these successful simulations, the asinh under which it is most nearly normal."""
    columns = np.flatnonzero(np.ptp(summaries, axis=0))
    return Scaling(columns, *np.array([_fit_column(summaries[:, column]) for column in columns]).T)


def _fit_column(values: Floats) -> tuple[float, float, float, float, float]:
    gap, spread = np.diff(np.unique(values)).min(), values.std()
    widths = np.maximum(spread * _WIDTHS, gap)
    origins, widths = np.repeat([np.median(values), 0], len(widths)), np.tile(widths, 2)
    ratios = (values[:_MOST_ROWS, None] - origins) / widths
    scores = -np.log(np.arcsinh(ratios).std(axis=0) * widths + 1e-300) - 0.5 * np.log1p(ratios**2).mean(axis=0)
    best = scores.argmax() if scores.max() > scores[0] + _WORTHWHILE else 0
    shaped = np.arcsinh((values - origins[best]) / widths[best])
    return origins[best], widths[best], shaped.mean(), shaped.std(), gap
