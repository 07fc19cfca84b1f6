"""The default engine: two replicas locate the posterior apart and refine it together. Then it is sampled and checked.

Each round simulates along the end of a path from the prior to the posterior. At a wide tolerance it matters little how
well a region has been learned, so a rival explanation is simulated until the data, and not neglect, rule it out.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from calib.inference.diagnostics import Check
from calib.inference.emulator.target import Target
from calib.inference.error_model import scale_at
from calib.inference.flows.flow_target import FlowTarget
from calib.inference.likelihood import LearnedLikelihood, Stage
from calib.inference.problem import MIN_BUDGET, REPLICAS, Floats, Posterior, Problem, Run
from calib.inference.record import Record, check_size, prior_points
from calib.inference.samplers.density import BLOCK, log_likelihood_at
from calib.inference.samplers.sampling import Draws, sample
from calib.inference.samplers.tempering import temper

_PRIOR_SHARE = 0.1
# How far along its path the first and the last locating round start to simulate, and then every refining round.
_LOCATING_STARTS, _REFINING_START = (0.4, 0.75), 0.8
# A refining round is this many times as large as a locating one.
_REFINING_SIZE = 1.6
_ROUGHLY_KEPT = 0.75
_EXTENSIONS, _EXTENSION_ROUNDS = 3, 2
# In rounds of learning, for the display of progress.
_SAMPLING_COST = 6.0


class _Round(NamedTuple):
    size: int
    stage: Stage
    start: float


class _State(NamedTuple):
    """The likelihood knows only the `varying` summaries."""

    record: Record
    varying: NDArray[np.bool_]
    likelihood: LearnedLikelihood


def fit(problem: Problem, run: Run) -> Posterior:
    """With no budget, spend the default, and then go on, to at most twice that, for as long as the check fails."""
    run = replace(run, effort=run.effort.for_dimension(problem.dimension))
    default = run.effort.budget
    planned, *later_budgets = (budget or default for budget in run.budgets)
    random, checks = np.random.default_rng(run.seed), check_size(planned)
    first = max(int(_PRIOR_SHARE * planned), 100)
    rounds = _rounds(planned - first - checks, run.effort.rounds, locating=True)
    run.progress.plan(planned, len(rounds) + _SAMPLING_COST)
    state = _from_the_prior(problem, first, run, random)
    state, posterior = _answer(state, rounds, checks, run, random)

    extension = planned // _EXTENSIONS
    while run.budgets[0] is None and posterior.check.faults() and posterior.simulations + extension <= 2 * planned:
        run.progress.start(f"going on, as {posterior.check.faults()[0]}")
        state, posterior = _answer(state, _rounds(extension - checks, _EXTENSION_ROUNDS), checks, run, random)
    # On another machine or release, the first run may have gone on further than it did when it was extended.
    for budget in later_budgets:
        more = budget - posterior.simulations
        if more >= MIN_BUDGET:
            checks = min(check_size(budget), more // 2)
            state, posterior = _answer(state, _rounds(more - checks, run.effort.rounds // 2), checks, run, random)
    return posterior


def _rounds(simulations: int, most: int, *, locating: bool = False) -> list[_Round]:
    """Rounds that spend exactly so many `simulations`. If `locating`, the first half of them do that."""
    count = min(most, simulations // 100 + 1)
    apart = count // 2 if locating else 0
    plan = [(1.0, Stage.LOCATING, float(start)) for start in np.linspace(*_LOCATING_STARTS, apart)]
    plan += [(_REFINING_SIZE, Stage.REFINING, _REFINING_START)] * (count - apart)
    ends = np.cumsum([share for share, _, _ in plan])
    sizes = np.diff(np.round(simulations * ends / ends[-1]), prepend=0)
    return [_Round(int(size), stage, start) for size, (_, stage, start) in zip(sizes, plan, strict=True)]


def _from_the_prior(problem: Problem, count: int, run: Run, random: np.random.Generator) -> _State:
    run.progress.start("simulating from the prior")
    record = Record.empty(problem).extended(run.simulate, prior_points(problem.dimension, count, random))
    varying = record.varying()
    # Model error integrates out only against normal noise. Without it, a flow can follow any shape.
    untrained = Target.untrained if problem.model_error else FlowTarget.untrained
    return _State(record, varying, untrained(problem.only(varying), record.only(varying), random))


def _answer(
    state: _State, rounds: list[_Round], checks: int, run: Run, random: np.random.Generator
) -> tuple[_State, Posterior]:
    """Run these rounds, sample the posterior, and check it by so many fresh simulations."""
    run.progress.plan(sum(each.size for each in rounds) + checks, len(rounds) + _SAMPLING_COST)
    for each in rounds:
        state = _trained(state, each.stage, run, random)
        points = _proposals(state, each, run, random)
        run.progress.learned(1)
        run.progress.start("simulating near the posterior")
        state = state._replace(record=state.record.extended(run.simulate, points))
    record, varying, likelihood = _trained(state, Stage.FINAL, run, random)
    dimension = record.points.shape[1]
    each_parameter = (len(record) + checks) / dimension
    # More particles are wasted on a fit that must fail for want of simulations.
    attempts = 1 if Check(None, None, simulations_per_parameter=each_parameter).faults() else None
    draws = _sampled(likelihood, run.effort.particles[:attempts], checks, run, random)

    run.progress.start("checking by fresh simulations")
    positions = np.concatenate(draws.positions)
    levels = ndtr(draws.positions[:, :, : likelihood.reported])
    record = record.checked(run.simulate, levels[:, :, :dimension], checks)
    check = likelihood.check(record.only(varying), positions, random)._replace(
        r_hat=draws.r_hat, effective_size=draws.effective_size, simulations_per_parameter=each_parameter
    )
    posterior = Posterior(
        points=levels[:, :, :dimension],
        error_scale=scale_at(levels[:, :, dimension]) if likelihood.reported > dimension else None,
        stats={"emulated_log_likelihood": log_likelihood_at(likelihood, positions).reshape(levels.shape[:2])},
        learned=likelihood.learned(varying, record.summaries[record.succeeded][0]),
        check=check,
        check_round=record.last_round,
        simulations=len(record),
    )
    return _State(record, varying, likelihood), posterior


def _trained(state: _State, stage: Stage, run: Run, random: np.random.Generator) -> _State:
    run.progress.start(f"learning from {len(state.record):,} simulations")
    likelihood = state.likelihood.trained(state.record.only(state.varying), stage, random, run.pool)
    return state._replace(likelihood=likelihood)


def _proposals(state: _State, plan: _Round, run: Run, random: np.random.Generator) -> Floats:
    """While locating, each replica follows its own path. Later, both draw a third of their points from those two
    paths, and so test what only one of them believes, and the rest from the path of the pooled density.
    """
    record, _, likelihood = state
    targets = [likelihood.replica(number) for number in range(REPLICAS)]
    if plan.stage is Stage.LOCATING:
        sources = (len(record) + np.arange(plan.size)) % REPLICAS
    else:
        targets.insert(0, likelihood)
        sources = random.choice(len(targets), plan.size, p=[2 / 3, 1 / 6, 1 / 6])
    particles = 2 * BLOCK * -(-plan.size // 2500)

    def along_the_path(number: int, stream: np.random.Generator) -> Floats:
        path = [each.population.positions for each in temper(targets[number], particles, _ROUGHLY_KEPT, stream)]
        positions = stream.permutation(np.vstack(path[int(plan.start * len(path)) :]))
        return positions[np.arange(np.sum(sources == number)) % len(positions)]

    points = np.empty((plan.size, record.points.shape[1]))
    for number, positions in enumerate(run.pool.map(along_the_path, range(len(targets)), random.spawn(len(targets)))):
        points[sources == number] = ndtr(positions[:, : points.shape[1]])
    return points


def _sampled(
    likelihood: LearnedLikelihood, attempts: tuple[int, ...], checks: int, run: Run, random: np.random.Generator
) -> Draws:
    """With more particles each time, until the chains agree. Separate modes and long ridges need them."""
    for particles in attempts:
        cost = _SAMPLING_COST * particles / attempts[0]
        run.progress.plan(checks, cost)
        run.progress.start(f"sampling the posterior with {particles:,} particles a chain")

        def advance(share: float, cost: float = cost) -> None:
            run.progress.learned(share * cost)

        draws = sample(likelihood, run.draws_per_chain, particles, random, run.pool, advance)
        if not Check(None, None, draws.r_hat, draws.effective_size).faults():
            break
    return draws
