"""Generations of simulations, each guided by the posterior that the ones before it gave. ABC-SMC and NPE share them.

Positions are the parameters as standard normals. The engines differ in how they get from the neighbours of the data
to a posterior. That is one under the proposals, and weights turn it into one under the prior.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import ndtr, ndtri

from calib.inference.abc.kernel import Neighbours, neighbours, regressed
from calib.inference.diagnostics import Check
from calib.inference.mixture import Mixture, blend, fit_mixture, standard_normal
from calib.inference.problem import Floats, Problem, Run
from calib.inference.record import Record, prior_points

# A proposal is the prior times the likelihood to this power: high while locating, and then low enough to hold its tails.
_LOCATING_POWER, _REFINING_POWER = 0.7, 0.45
_RECENT_SHARE = 0.4
# The share of the weights that is capped. A few draws in the tails would otherwise take nearly all of them.
_CAPPED = 0.03
_FARTHEST = 7.0
_BUDGET_FACTOR, _AMPLE_BUDGET = 4, 7500


class Population(NamedTuple):
    """Every simulation, and the proposal of each round that was a generation. Only `varying` summaries are used."""

    record: Record
    proposals: dict[int, Mixture]
    varying: np.ndarray

    def extended(self, run: Run, proposal: Mixture, count: int, random: np.random.Generator) -> Population:
        record = self.record.extended(run.simulate, ndtr(np.clip(proposal.draw(random, count), -_FARTHEST, _FARTHEST)))
        return Population(record, self.proposals | {record.last_round: proposal}, self.varying)

    def pooled(self, share: float = _RECENT_SHARE) -> tuple[Record, Mixture]:
        """The simulations of this `share` of the generations, the latest, and the mixture that they were drawn from."""
        rounds = list(self.proposals)[-int(np.ceil(share * len(self.proposals))) :]
        parts = ((np.sum(self.record.rounds == number), self.proposals[number]) for number in rounds)
        return self.record.where(np.isin(self.record.rounds, rounds)), blend(*parts)

    def near(
        self, problem: Problem, size: Callable[[int], float], copies: int, random: np.random.Generator
    ) -> tuple[Floats, Neighbours]:
        """The recent simulations' neighbours of the data, and the position of each.

        Args:
            problem: With all its summaries.
            size: The effective sample size to keep, of so many simulations.
            copies: How many times as many neighbours to draw.
            random: The source of all randomness.
        """
        recent = self.pooled()[0].usable()
        positions, wanted = ndtri(recent.points), size(len(recent))
        given = problem.only(self.varying), positions, recent.summaries[:, self.varying]
        found = neighbours(*given, random, size=wanted, count=int(copies * wanted))
        return positions[found.sources], found

    def log_weights(self, positions: Floats) -> Floats:
        """For equally weighted draws from the posterior under the recent proposals."""
        log_ratios = standard_normal(positions.shape[1]).log_density(positions)
        log_ratios -= self.pooled()[1].log_density(positions)
        return np.minimum(log_ratios, np.quantile(log_ratios, 1 - _CAPPED))


class Estimate(Protocol):
    """Weighted draws from the posterior."""

    @property
    def positions(self) -> Floats: ...

    @property
    def log_weights(self) -> Floats: ...


def default_budget(problem: Problem, run: Run) -> int:
    """Four times the default engine's, which follows the cost of a simulation, up to 30,000 for twenty parameters."""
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
) -> tuple[Population, Found]:
    """After a generation of each of these sizes, with the posterior that they end at.

    Args:
        population: The generations so far.
        counts: The simulations of each further one.
        estimate: Gives a population's posterior. It is told whether that is the last, which must be the best.
        run: Simulates.
        random: The source of all randomness.
    """
    planned = len(population.proposals) + len(counts)
    for count in counts:
        found = estimate(population, False)
        power = _LOCATING_POWER if len(population.proposals) <= planned / 2 else _REFINING_POWER
        proposal = fit_mixture(found.positions, found.log_weights, random).tempered(power)
        run.progress.start(f"generation {len(population.proposals) + 1}")
        population = population.extended(run, proposal, count, random)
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
    positions = ndtri(fresh.points[fresh.succeeded].clip(1e-9, 1 - 1e-9))
    freedom = len(positions) - observable.shape[1] - 1
    if freedom < observable.shape[1] + 10:
        return check
    left = np.sum(regressed(positions, observable)[1] ** 2, axis=0) / freedom
    narrowing = np.max(positions.var(axis=0, ddof=1) / (left + 1e-12))
    return check._replace(tolerance_inflation=float(np.sqrt(max(narrowing - 1, 0))))
