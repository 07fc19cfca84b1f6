"""Teams and reference lists grow steadily with the years (Wuchty, Jones and Uzzi 2007)."""

import math

import numpy as np
from numpy.typing import NDArray

from simulator.model import LimitError, Mechanism, Parameter, Values
from simulator.models.laws import MAX_COUNT

_MOST_EXPONENT = 100

TEAM_GROWTH = Mechanism(
    Parameter("team_growth", "γ₁", "yearly rate at which teams grow", 0.02, high=10),
    prior="Exponential(40)",
    meaning="teams grow",
    template="the rate that sets team sizes rises by {}% a year",
    size=lambda rate: 100 * math.expm1(rate),
    mends=("trend.authorships",),
    summaries=("trend.authorships",),
)
REFERENCE_GROWTH = Mechanism(
    Parameter("reference_growth", "γ₂", "yearly rate at which references grow", 0.05, high=10, affects="citations"),
    prior="Exponential(10)",
    meaning="reference lists grow",
    template="lists of references within the corpus lengthen by {}% a year",
    size=lambda rate: 100 * math.expm1(rate),
    mends=("trend.references", "citation.oldest_quarter_share"),
    summaries=("trend.references",),
)


def increases(
    rate: float, values: Values, prefix: str, dates: NDArray[np.float64], limit: float, random: np.random.Generator
) -> NDArray[np.int64]:
    """What each paper adds to its draw from a law, so that the head's a grows at this `rate` from the corpus's start.

    Generalised-Poisson numbers with the same b add up to one whose a is the sum of theirs. Each is the size of a family
    with Poisson(a) founders, in which everyone has Poisson(b) children.
    """
    totals = np.zeros(len(dates), np.int64)
    if not rate:
        return totals
    means = min(values[f"{prefix}_a"], limit) * np.expm1(np.clip(rate * dates, 0, _MOST_EXPONENT))
    living = np.arange(len(dates))
    while len(living):
        limit -= float(means.sum())
        if limit < 0:
            raise LimitError("the teams or the reference lists grow too large. Lower team_growth or reference_growth")
        generation = random.poisson(means)
        totals[living] += generation
        going_on = (generation > 0) & (totals[living] < MAX_COUNT)
        living, means = living[going_on], values[f"{prefix}_b"] * generation[going_on].astype(np.float64)
    return totals
