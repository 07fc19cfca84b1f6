"""What an engine is given, and what it returns.

Parameters are points of the unit cube, under a uniform prior. Summaries are on the scale where model error adds.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Takes a round's number and its points, and gives a row of summaries for each, with NaN where it failed.
Simulate = Callable[[int, Floats], Floats]

MIN_BUDGET, MAX_BUDGET = 200, 1_000_000
CHAINS = 4
DEFAULT_DRAWS = 4096


@dataclass(frozen=True)
class Problem:
    """`groups` numbers the distribution that each summary is a quantile of, or is -1.

    `known_error` is the standard deviation of any fixed error in the observed figures. Both matter only with
    `model_error`. `cells` holds, for each discrete axis, the edges of the intervals that are one value each.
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

    def only(self, kept: NDArray[np.bool_]) -> "Problem":
        """The same problem, on some of its summaries."""
        return replace(self, observed=self.observed[kept], groups=self.groups[kept], known_error=self.known_error[kept])


class Check(NamedTuple):
    """How far a posterior can be trusted. A diagnostic that does not apply to an engine is None."""

    residual_rms: float | None
    failure_rate: float | None
    r_hat: float | None = None
    effective_size: float | None = None
    tolerance_inflation: float | None = None
    summaries_outside: int | None = None
    simulations_per_parameter: float | None = None
    likelihood_power: float | None = None

    def faults(self) -> list[str]:
        return [
            f"{finding.format(value)} ({right} is right)"
            for value, (finding, right, passes) in zip(self, _TESTS, strict=True)
            if value is not None and not passes(value)
        ]


_TESTS: tuple[tuple[str, str, Callable[[float], bool]], ...] = (
    (
        "fresh simulations miss the network by {:.2f} of its standard deviations",
        "0.7 to 1.4",
        lambda x: 0.7 <= x <= 1.4,
    ),
    ("{:.0%} of fresh simulations fail", "under 5%", lambda x: x < 0.05),
    ("R-hat is {:.3f}", "below 1.02", lambda x: x < 1.02),
    ("the effective sample size is {:.0f}", "above 400", lambda x: x > 400),
    ("the tolerance still widens a parameter {:.1f} times", "under 1.5", lambda x: x < 1.5),
    ("{} observed summaries lie outside all the simulations trained on", "none", lambda x: x == 0),
    # With fewer, the emulator's own errors look like information, and fresh simulations cannot tell.
    ("there are {:.0f} simulations for each parameter", "100 or more", lambda x: x >= 100),
    ("the emulator's errors cut its likelihood to the power {:.2f}", "above 0.2", lambda x: x > 0.2),
)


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

    @property
    def draws_per_chain(self) -> int:
        return -(-self.draws // CHAINS)


class NothingToLearnError(RuntimeError):
    """Too few simulations succeeded, or varied, to learn from."""
