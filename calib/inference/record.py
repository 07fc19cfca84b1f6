"""The simulations that an engine has made."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import qmc

from calib.inference.diagnostics import Check
from calib.inference.problem import REPLICAS, Floats, NothingToLearnError, Problem, Simulate

_DESIGN = 300


@dataclass(frozen=True)
class Record:
    """Every simulation so far, with the round that it came from."""

    points: Floats
    summaries: Floats
    rounds: Floats

    @classmethod
    def empty(cls, problem: Problem) -> Record:
        return cls(np.empty((0, problem.dimension)), np.empty((0, len(problem.observed))), np.empty(0))

    def __len__(self) -> int:
        return len(self.points)

    @property
    def last_round(self) -> int:
        return int(self.rounds.max(initial=-1))

    @property
    def ages(self) -> Floats:
        return self.last_round - self.rounds

    @property
    def succeeded(self) -> NDArray[np.bool_]:
        return np.asarray(np.isfinite(self.summaries).all(axis=1))

    def where(self, chosen: NDArray[np.bool_]) -> Record:
        return Record(self.points[chosen], self.summaries[chosen], self.rounds[chosen])

    def only(self, kept: NDArray[np.bool_]) -> Record:
        """With some of the summaries. A failure in any other still counts."""
        return Record(self.points, np.where(self.succeeded[:, None], self.summaries[:, kept], np.nan), self.rounds)

    @property
    def replicas(self) -> NDArray[np.intp]:
        """The replica that each simulation belongs to."""
        return np.arange(len(self)) % REPLICAS

    def latest(self) -> Record:
        return self.where(self.rounds == self.last_round)

    def extended(self, simulate: Simulate, points: Floats) -> Record:
        return Record(
            np.vstack([self.points, points]),
            np.vstack([self.summaries, simulate(self.last_round + 1, points)]),
            np.append(self.rounds, np.full(len(points), self.last_round + 1)),
        )

    def checked(self, simulate: Simulate, draws: Floats, count: int) -> Record:
        """With a round of fresh simulations, at draws taken evenly from all chains."""
        draws = draws.reshape(-1, draws.shape[-1])
        return self.extended(simulate, draws[np.linspace(0, len(draws), count, endpoint=False).astype(int)])

    def check(self, residuals: Floats | None = None) -> Check:
        """What these fresh simulations show, given the standardised residuals of those that succeeded."""
        failure_rate = float(1 - self.succeeded.mean())
        if residuals is None:
            return Check(None, failure_rate)
        return Check(float(np.sqrt(np.mean(residuals**2))) if len(residuals) else np.inf, failure_rate)

    def usable(self) -> Record:
        """Those that succeeded, if they are enough to learn from."""
        if (count := self.succeeded.sum()) < 10:
            raise NothingToLearnError(f"only {count} of {len(self)} simulations from the prior succeeded")
        return self.where(self.succeeded)

    def varying(self) -> NDArray[np.bool_]:
        """Which summaries change with the parameters. A constant says nothing of them."""
        varying = np.ptp(self.usable().summaries, axis=0) > 0
        if not varying.any():
            raise NothingToLearnError("none of the summaries changes with the parameters")
        return varying


def prior_points(dimension: int, count: int, random: np.random.Generator) -> Floats:
    """Latin hypercubes of a fixed size, so that all engines and budgets start on the same points and share them."""
    design = qmc.LatinHypercube(dimension, seed=random)
    return np.vstack([design.random(_DESIGN) for _ in range(0, count, _DESIGN)])[:count]


def check_size(budget: int) -> int:
    """How many of a budget's simulations go on checking the answer."""
    return int(np.clip(budget // 15, 40, 400))
