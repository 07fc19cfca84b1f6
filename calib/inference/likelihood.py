"""What the default engine asks of a learned likelihood, and how far its two replicas agree."""

from concurrent.futures import Executor
from enum import Enum, auto
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, softmax

from calib.inference.diagnostics import Check
from calib.inference.problem import REPLICAS, Floats
from calib.inference.record import Record
from calib.inference.samplers.density import Density, log_likelihood_at


class Stage(Enum):
    LOCATING = auto()  # no replica may see the other's simulations
    REFINING = auto()
    FINAL = auto()


class LearnedLikelihood(Density, Protocol):
    """Its log likelihood is the mean of its replicas'."""

    def replica(self, number: int) -> Self:
        """The density under that replica alone."""

    def trained(self, record: Record, stage: Stage, random: np.random.Generator, pool: Executor) -> Self: ...

    def check(self, record: Record, positions: Floats, random: np.random.Generator) -> Check:
        """What these posterior draws show, and the record's latest round, which was simulated at some of them."""

    def learned(self, varying: NDArray[np.bool_], values: Floats) -> tuple:
        """What is stored. It knew only the `varying` summaries, and the others always have these `values`."""


def half_difference(likelihood: LearnedLikelihood, positions: Floats) -> Floats:
    """Between the replicas' log likelihoods. As they are independent, it is as large as the error of their mean."""
    first, second = (log_likelihood_at(likelihood.replica(number), positions) for number in range(REPLICAS))
    return (first - second) / 2


def replica_gap(likelihood: LearnedLikelihood, positions: Floats) -> float:
    """The largest gap between the replicas' posterior means, in standard deviations on the priors' uniform scale.

    Each replica's posterior is these draws from the pooled one, reweighted.
    """
    levels = ndtr(positions[:, : likelihood.reported])
    log_weights = half_difference(likelihood, positions)
    gaps = (softmax(log_weights) - softmax(-log_weights)) @ levels
    return float(np.max(np.abs(gaps) / levels.std(axis=0)))
