"""The mathematics of a forecast. Everything here is on the scale g, with summaries along the last axis."""

from collections.abc import Sequence

import numpy as np

from calib.inference.problem import DEGREES, Floats
from simulator.summaries.catalog import Summary

# Model errors for each simulation. They cost nothing, and steady the tails of an interval.
_REPEATS = 50
_NEVER_FALL = "citation.edges", "coauthor.nodes", "coauthor.edges"


def forecast_errors(
    summaries: Sequence[Summary], misses: Floats, scales: Floats, growth: float, random: np.random.Generator
) -> Floats:
    """Draws of how far the model's error moves as the corpus grows: [repeats, draws, summaries].

    The error is taken to build up paper by paper, so the further papers add an independent one, whose variance is
    today's times `growth`. Today's is a Student-t: a normal with an unknown variance for each summary. That variance
    stays with the summary, and today's miss is one observation of it, which gives a t with one more degree of freedom.

    Args:
        summaries: A quantile has its distribution's error too, and the two count as one t of twice the variance.
        misses: For each summary, the observed value less the model's.
        scales: τ, for each posterior draw.
        growth: The further papers, as a multiple of today's.
        random: The source of the draws.
    """
    terms = np.array([2 if summary.group else 1 for summary in summaries])
    variances = (DEGREES * terms * scales[:, None] ** 2 + misses**2) / (DEGREES + 1)
    return np.sqrt(growth * variances) * random.standard_t(DEGREES + 1, (_REPEATS, *variances.shape))


def anchored(summaries: Sequence[Summary], start: Floats, change: Floats) -> Floats:
    """`start` moved by `change`, except that further papers never take away an author or a link."""
    least = [0 if summary.name in _NEVER_FALL else -np.inf for summary in summaries]
    return start + np.maximum(change, least)


def trend(past: Floats, now: Floats, ahead: float) -> Floats:
    """The naive forecast: the change from `past` to `now`, carried on `ahead` times as far. No past gives no change.

    >>> trend(np.array([1.0, np.nan]), np.array([2.0, 5.0]), 0.4)
    array([2.4, 5. ])
    """
    return now + np.nan_to_num(now - past) * ahead
