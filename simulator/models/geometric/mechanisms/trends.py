"""Teams and reference lists grow steadily with the years (Wuchty, Jones and Uzzi 2007)."""

import numpy as np
from numpy.typing import NDArray

from simulator.model import Mechanism, Parameter
from simulator.models.laws import MAX_COUNT

TEAM_GROWTH = Mechanism(
    Parameter("team_growth", "γ₁", "rise of the mean team size in a year", 0.05, high=100),
    prior="Exponential(10)",
    meaning="teams grow",
    template="teams gain {} authors a decade",
    size=lambda rise: 10 * rise,
    mends=("trend.authorships",),
    summaries=("trend.authorships",),
)
REFERENCE_GROWTH = Mechanism(
    Parameter("reference_growth", "γ₂", "rise of the mean references in a year", 0.2, high=100, affects="citations"),
    prior="Gamma(0.5, 1)",
    meaning="reference lists grow",
    template="papers gain {} references within the corpus a decade",
    size=lambda rise: 10 * rise,
    mends=("trend.references", "citation.oldest_quarter_share"),
    summaries=("trend.references",),
)


def increases(
    rise: float, dispersion: float, dates: NDArray[np.float64], random: np.random.Generator
) -> NDArray[np.int64]:
    """What each paper adds to its law's draw, with a mean of `rise` for each year since the corpus began.

    It is generalised Poisson, as the law's head is, so the sum is that head with a higher rate. Such a number is the
    size of a family in which everyone has Poisson(`dispersion`) children.
    """
    if not rise:
        return np.zeros(len(dates), np.int64)
    totals = random.poisson(rise * (1 - dispersion) * np.maximum(dates, 0))
    living = np.flatnonzero(totals)
    generation = totals[living]
    while len(living):
        generation = random.poisson(dispersion * generation)
        totals[living] += generation
        going_on = (generation > 0) & (totals[living] < MAX_COUNT)
        living, generation = living[going_on], generation[going_on]
    return totals
