"""Observed summaries from a paper's printed figures."""

import numpy as np
from numpy.typing import NDArray

from calib.study.schema import Published, PublishedCurve
from simulator.analyses.crossover import Crossover
from simulator.summaries.catalog import SUMMARIES
from simulator.summaries.distributions import quantile_summaries


def curve_weights(curve: PublishedCurve) -> NDArray[np.float64]:
    """The curve at 0, 1, ..., `max`: a generalised Poisson law up to B, fading into a power law by E."""
    return Crossover(*(getattr(curve, name) for name in Crossover._fields)).weights(curve.max)


def published_figures(published: Published) -> dict[str, float]:
    figures = dict(published.figures)
    for name, curve in published.distributions.items():
        figures |= quantile_summaries(name, curve_weights(curve))
    return {name: figures[name] for name in SUMMARIES if name in figures}


def rounding(published: Published, name: str) -> float:
    """The most that printing can have changed a figure."""
    exact = published.decimals is None or name not in published.figures or SUMMARIES[name].kind == "count"
    return 0.0 if exact else 0.5 * 10.0 ** -(published.decimals or 0)
