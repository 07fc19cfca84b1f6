"""What an engine is given, and what it returns.

Parameters are points of the unit cube, under a uniform prior. Summaries are on the scale where model error adds.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from calib.inference.diagnostics import Check

Floats = NDArray[np.float64]

# Takes a round's number and its points, and gives a row of summaries for each, with NaN where it failed.
Simulate = Callable[[int, Floats], Floats]

MIN_BUDGET, MAX_BUDGET = 200, 1_000_000
# The default engine's least default budget.
USUAL_BUDGET = 2400
_USUAL_DIMENSION = 20
CHAINS = 4
DEFAULT_DRAWS = 4096
REPLICAS = 2
# Of each Student-t in the model error.
DEGREES = 4


@dataclass(frozen=True)
class Problem:
    """`groups` numbers the distribution that each summary is a quantile of, or is -1.

    `known_error` is the standard deviation of any fixed error in the observed figures. Both matter only with
    `model_error`. `cells` holds, by axis, the edges of the intervals that are one value each. They run from 0 to 1 on a
    discrete axis. A switch has one such interval, from 0, and is continuous from there on.
    """

    dimension: int
    observed: Floats
    groups: NDArray[np.int64]
    known_error: Floats
    model_error: bool = True
    cells: Mapping[int, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not np.isfinite(self.observed).all():
            raise ValueError("every observed summary must be a finite number")

    def only(self, kept: NDArray[np.bool_]) -> Problem:
        """The same problem, on some of its summaries."""
        return replace(self, observed=self.observed[kept], groups=self.groups[kept], known_error=self.known_error[kept])


@dataclass(frozen=True)
class Posterior:
    """Equally weighted draws, by chain and draw, and the fresh simulations of round `check_round`.

    `stats` has a number for each draw. `learned` is what the engine built on the way, as nested named tuples of arrays.
    """

    points: Floats
    error_scale: Floats | None
    stats: Mapping[str, Floats]
    learned: tuple
    check: Check
    check_round: int
    simulations: int


class Progress(Protocol):
    def plan(self, simulations: int, learning: float) -> None:
        """This much more work is to come. Learning is counted in ordinary rounds."""

    def start(self, label: str) -> None: ...

    def learned(self, amount: float) -> None: ...


@dataclass(frozen=True)
class Effort:
    """How hard the default engine works on up to twenty parameters.

    Args:
        budget: The simulations to spend if none is given.
        rounds: The most rounds of simulations near the posterior.
        particles: Those in each of the sampler's chains, at each attempt until the chains agree.
        evidence_particles: Those in each of the runs that estimate an evidence.
    """

    budget: int = USUAL_BUDGET
    rounds: int = 8
    particles: tuple[int, ...] = (256, 1024)
    evidence_particles: int = 512

    def for_dimension(self, dimension: int) -> Effort:
        """Simulations and rounds grow in proportion to the parameters.

        >>> Effort().for_dimension(30).budget, Effort().for_dimension(30).rounds
        (3600, 12)
        """
        factor = max(dimension / _USUAL_DIMENSION, 1)
        return replace(self, budget=round(factor * self.budget), rounds=round(factor * self.rounds))


def affordable_budget(papers: int) -> int:
    """About a minute and a half of one core, where a simulation costs as much as its papers and 1,000 more.

    >>> [affordable_budget(papers) for papers in (500, 3750, 36_000)]
    [24000, 9500, 2400]
    """
    return int(np.clip(round(45_000_000 / (papers + 1000), -2), USUAL_BUDGET, 10 * USUAL_BUDGET))


@dataclass(frozen=True)
class Run:
    """An engine spends exactly the first of the `budgets`, its own default if that is None, and then goes on to each
    later one. So a finished run is extended by running it again, on stored simulations, with one more budget.
    """

    simulate: Simulate
    budgets: tuple[int | None, ...]
    seed: int
    pool: Executor
    progress: Progress
    draws: int = DEFAULT_DRAWS
    adjust: bool = True
    effort: Effort = Effort()

    @property
    def draws_per_chain(self) -> int:
        return -(-self.draws // CHAINS)


class NothingToLearnError(RuntimeError):
    """Too few simulations succeeded, or varied, to learn from."""
