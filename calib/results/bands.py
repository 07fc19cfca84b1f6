"""The analyses of one corpus as plain points, and those of many as bands."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from calib.results.schema import Band, Coordinates, Measured, Predicted, Range
from simulator.analyses.curves import Curve
from simulator.analyses.survey import Survey


def as_points(survey: Survey) -> Measured:
    return Measured(
        scalars={name: value for name, value in survey.scalars.items() if math.isfinite(value)},
        curves={name: Coordinates(x=x.tolist(), y=y.tolist()) for name, (x, y, _) in survey.curves.items() if len(x)},
    )


def as_bands(surveys: Sequence[Survey]) -> Predicted:
    """The least, the median and the greatest of everything, over the corpora that define it."""
    scalars, curves = defaultdict(list), defaultdict(list)
    for survey in surveys:
        for name, value in as_points(survey).scalars.items():
            scalars[name].append(value)
        for name, curve in survey.curves.items():
            curves[name].append(curve)
    return Predicted(
        corpora=len(surveys),
        scalars={name: Range(**_spread(np.array(values)), corpora=len(values)) for name, values in scalars.items()},
        curves={name: band for name, many in curves.items() if (band := _band(many, len(surveys)))},
    )


def _band(curves: Sequence[Curve], corpora: int) -> Band | None:
    """A point needs at least half of the corpora: the range of one or two would pass for certainty."""
    x = np.unique(np.concatenate([curve.x for curve in curves]))
    values = np.full((len(curves), len(x)), curves[0].elsewhere)
    for row, curve in zip(values, curves, strict=True):
        row[np.searchsorted(x, curve.x)] = curve.y
    kept = 2 * np.isfinite(values).sum(axis=0) >= corpora
    return Band(x=x[kept].tolist(), **_spread(values[:, kept])) if kept.any() else None


def _spread(values: np.ndarray) -> dict[str, Any]:
    measures: dict[str, Any] = {"low": np.nanmin, "median": np.nanmedian, "high": np.nanmax}
    return {name: measure(values, axis=0).tolist() for name, measure in measures.items()}
