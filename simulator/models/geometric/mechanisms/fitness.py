"""Papers of one age and kind differ in their pull, by a log-normal factor (Wang, Song and Barabási 2013)."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from simulator.model import Mechanism, Parameter, Values

FITNESS = Mechanism(
    Parameter("fitness", "σ", "standard deviation of the log of a paper's fitness", 0.7, high=10, affects="citations"),
    prior="HalfNormal(1)",
    meaning="papers differ in appeal",
    template="a paper more appealing than nine in ten has {} times the median paper's pull",
    size=lambda spread: math.exp(ndtri(0.9) * spread),
    mends=("citations_per_paper.q99",),
)


def log_fitness(values: Values, papers: int, random: np.random.Generator) -> NDArray[np.float64]:
    """The factors have a mean of 1, so the zones cover as much as they do without them."""
    spread = values["fitness"]
    return random.normal(-(spread**2) / 2, spread, papers) if spread else np.zeros(papers)
