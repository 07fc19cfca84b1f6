"""A paper's pull falls by the same factor every year (Wang, Song and Barabási 2013)."""

import math

import numpy as np
from numpy.typing import NDArray

from simulator.model import Mechanism, Parameter, Values

AGING = Mechanism(
    Parameter("aging", "η", "halvings of a paper's pull in a year", 0.2, high=100, affects="citations"),
    prior="Exponential(3)",
    meaning="papers age",
    template="a paper's pull, its chance of being found directly, halves in {} years",
    size=lambda rate: 1 / rate,
    mends=("citation.mean_lag", "citation.oldest_quarter_share"),
)


def freshness(values: Values, dates: NDArray[np.float64]) -> NDArray[np.float64]:
    """The log of each paper's pull, up to a constant that is the same for all papers at any one time."""
    return math.log(2) * values["aging"] * dates
