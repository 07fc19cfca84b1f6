"""Generations of simulations, each guided by the posterior that the ones before it gave. ABC-SMC and NPE share them.

Positions are the parameters as standard normals. The engines differ in how they get from the neighbours of the data
to a posterior. That is one under the proposals, and weights turn it into one under the prior.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from calib.inference.abc.kernel import Neighbours, kernel_from
from calib.inference.abc.regression import regressed
from calib.inference.diagnostics import Check
from calib.inference.mixture import Mixture, as_normals, blend, fit_mixture, standard_normal
from calib.inference.problem import Floats, Problem, Run
from calib.inference.record import Record, prior_points

# With few parameters, simulations land near the data anyway, and a posterior's tails can be trusted. Between these
# numbers of them, the proposals grow bolder and the cap on the weights falls.
_FEW, _MANY = 2, 16
# A proposal is the prior times the likelihood to a power. These are for the first half of the generations.
_LOCATING_POWERS = 0.35, 0.7
_CENTRAL_PART, _EACH_COEFFICIENT = 16, 15
# Many narrow components, each widened, are hardly wider than the posterior. So one normal spans them all.
_SPANNING_SHARE = 0.2
# In medians. A few draws in the tails would otherwise take nearly all the weight.
_HEAVIEST = 250, 10
_FARTHEST = 7.0
_ROWS_AT_ONCE = 4000
_BUDGET_FACTOR, _AMPLE_BUDGET = 4, 6000


class Population(NamedTuple):
    """Every simulation, and the proposal of each round that was a generation. Only `varying` summaries are used."""

    record: Record
    proposals: dict[int, Mixture]
    varying: np.ndarray

    def extended(self, run: Run, proposal: Mixture, count: int, random: np.random.Generator) -> Population:
        record = self.record.extended(run.simulate, ndtr(np.clip(proposal.draw(random, count), -_FARTHEST, _FARTHEST)))
        return Population(record, self.proposals | {record.last_round: proposal}, self.varying)

    def checked(self, run: Run, draws: Floats, count: int) -> Population:
        """With a round of fresh simulations at these posterior `draws`, which is no generation."""
        run.progress.start("checking by fresh simulations")
        return self._replace(record=self.record.checked(run.simulate, draws, count))

    def pooled(self) -> Record:
        """The generations' simulations, without those of any check."""
        return self.record.where(np.isin(self.record.rounds, list(self.proposals)))

    def log_ratios(self, positions: Floats) -> Floats:
        """Of the prior's density to that of the mixture which the pooled simulations were drawn from."""
        mixture = blend(*((np.sum(self.record.rounds == number), each) for number, each in self.proposals.items()))
        blocks = np.array_split(positions, len(positions) // _ROWS_AT_ONCE + 1)
        proposed = np.concatenate([mixture.log_density(block) for block in blocks])
        return standard_normal(positions.shape[1]).log_density(positions) - proposed

    def near(
        self, problem: Problem, size: Callable[[int], float], copies: int, random: np.random.Generator
    ) -> tuple[Floats, Neighbours]:
        """The neighbours of the data, and the position of each. The kernel is learned at the latest proposal's heart.

        Args:
            problem: With all its summaries.
            size: The effective sample size to keep, given the number of simulations.
            copies: How many times as many neighbours to draw.
            random: The source of all randomness.
        """
        problem, usable = problem.only(self.varying), self.pooled().usable().only(self.varying)
        positions, wanted = ndtri(usable.points), size(len(usable))
        enough = max(_EACH_COEFFICIENT * (problem.dimension + len(problem.observed)), len(usable) // _CENTRAL_PART)
        central = np.argsort(-self.proposals[max(self.proposals)].log_density(positions))[:enough]
        kernel = kernel_from(problem, positions[central], usable.summaries[central], random)
        found = kernel.neighbours(usable.summaries - problem.observed, random, size=wanted, count=int(copies * wanted))
        return positions[found.sources], found

    def log_weights(self, positions: Floats) -> Floats:
        """For equally weighted draws from the posterior under the proposals."""
        log_ratios = self.log_ratios(positions)
        return np.minimum(log_ratios, np.median(log_ratios) + by_dimension(positions.shape[1], np.log(_HEAVIEST)))


class Estimate(Protocol):
    """Weighted draws from the posterior."""

    @property
    def positions(self) -> Floats: ...

    @property
    def log_weights(self) -> Floats: ...


def by_dimension(dimension: int, values: ArrayLike) -> float:
    """The first of two `values` for few parameters, and the second for many."""
    return float(np.interp(dimension, (_FEW, _MANY), np.asarray(values)))


def default_budget(problem: Problem, run: Run) -> int:
    """Four times the default engine's, which follows the cost of a simulation, up to 24,000 for twenty parameters."""
    effort = run.effort.for_dimension(problem.dimension)
    return _BUDGET_FACTOR * round(effort.budget * min(_AMPLE_BUDGET / run.effort.budget, 1))


def from_the_prior(problem: Problem, run: Run, count: int, random: np.random.Generator) -> Population:
    run.progress.start("simulating from the prior")
    record = Record.empty(problem).extended(run.simulate, prior_points(problem.dimension, count, random))
    return Population(record, {0: standard_normal(problem.dimension)}, record.varying())


def advanced[Found: Estimate](
    population: Population,
    counts: Sequence[int],
    estimate: Callable[[Population, bool], Found],
    run: Run,
    random: np.random.Generator,
    *,
    refining_power: float,
) -> tuple[Population, Found]:
    """After a generation of each of these sizes, with the posterior that they end at.

    Args:
        population: The generations so far.
        counts: The simulations of each further one.
        estimate: Gives a population's posterior. It is told whether that is the last, which must be the best.
        run: Simulates.
        random: The source of all randomness.
        refining_power: That of the likelihood in the later proposals. The lower it is, the more of the tails they hold.
    """
    planned = len(population.proposals) + len(counts)
    locating_power = by_dimension(population.record.points.shape[1], _LOCATING_POWERS)
    for count in counts:
        found = estimate(population, False)
        power = locating_power if len(population.proposals) <= planned / 2 else refining_power
        fitted = fit_mixture(found.positions, found.log_weights, random)
        parts = (1 - _SPANNING_SHARE, fitted.tempered(power)), (_SPANNING_SHARE, fitted.merged().tempered(power))
        run.progress.start(f"generation {len(population.proposals) + 1}")
        population = population.extended(run, blend(*parts), count, random)
    return population, estimate(population, True)


def shared_out(simulations: int, generations: int) -> list[int]:
    """The last generation counts double, since the answer rests on it most.

    >>> shared_out(1003, 4)
    [200, 200, 200, 403]
    """
    size = simulations // (generations + 1)
    return [size] * (generations - 1) + [simulations - (generations - 1) * size]


def with_inflation(check: Check, fresh: Record, observable: Floats) -> Check:
    """With how many times wider the posterior is than the data allow, as fresh simulations at its draws show.

    Were it w times too wide, their summaries would narrow it by √(1 + w²): one more data set adds only as much as the
    first. `observable` holds those summaries with model error, for the `fresh` simulations that succeeded.
    """
    positions = as_normals(fresh.points[fresh.succeeded])
    freedom = len(positions) - observable.shape[1] - 1
    if freedom < observable.shape[1] + 10:
        return check
    left = np.sum(regressed(positions, observable).residuals ** 2, axis=0) / freedom
    narrowing = np.max(positions.var(axis=0, ddof=1) / (left + 1e-12))
    return check._replace(tolerance_inflation=float(np.sqrt(max(narrowing - 1, 0))))
