"""An interval, and the difference between two uncertain values."""

from typing import Self

import numpy as np

from calib.inference.problem import Floats
from calib.results.schema import Saved

# One sign must be this probable: the usual two-sided 5% level, at which the central 95% interval leaves out zero.
SURE = 0.975
_LEVELS = 500


class Interval(Saved):
    """The median and the central 90% interval."""

    q05: float
    q50: float
    q95: float

    @classmethod
    def of(cls, values: Floats) -> Self | None:
        """Of the values that are defined, if any is."""
        defined = values[np.isfinite(values)]
        return cls(**_quantiles(defined)) if defined.size else None


class Difference(Interval):
    """The two probabilities leave out that of a tie, as when a mechanism is off on both sides."""

    probability_greater: float
    probability_less: float
    differs: bool

    @classmethod
    def of(cls, values: Floats) -> Self | None:
        """From draws of the difference itself."""
        defined = values[np.isfinite(values)]
        if not defined.size:
            return None
        greater, less = float(np.mean(defined > 0)), float(np.mean(defined < 0))
        differs = max(greater, less) >= SURE
        return cls(**_quantiles(defined), probability_greater=greater, probability_less=less, differs=differs)

    @classmethod
    def between(cls, first: Floats, second: Floats) -> Self | None:
        """The second less the first, which are independent. Every pair of their quantiles counts, so order does not.

        >>> Difference.between(np.array([0.0, 0.0]), np.array([0.0, 1.0])).probability_greater
        0.5
        """
        levels = (np.arange(_LEVELS) + 0.5) / _LEVELS
        firsts, seconds = (np.quantile(draws, levels, method="inverted_cdf") for draws in (first, second))
        return cls.of(np.subtract.outer(seconds, firsts))


def _quantiles(values: Floats) -> dict[str, float]:
    return dict(zip(("q05", "q50", "q95"), np.quantile(values, [0.05, 0.5, 0.95]).tolist(), strict=True))
