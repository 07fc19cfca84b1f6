"""Neural posterior estimation: flows from summaries to parameters.

One pair is trained on the prior, and serves any data. The posterior comes from pairs that are trained in rounds, each
on the simulations near the data.
"""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from calib.inference.abc import generations
from calib.inference.abc.error_posterior import ErrorPosterior
from calib.inference.abc.generations import Population
from calib.inference.diagnostics import Check
from calib.inference.error_model import draw_errors, scale_at
from calib.inference.flows import flow
from calib.inference.flows.flow import Flow
from calib.inference.flows.flow_training import FlowExamples, train
from calib.inference.flows.scaling import Scaling, fit_scaling
from calib.inference.mixture import as_normals, resample
from calib.inference.problem import CHAINS, Floats, Posterior, Problem, Run
from calib.inference.record import Record, check_size

_PRIOR_SHARE = 1 / 3
_MOST_ROUNDS, _EACH_ROUND = 6, 400
_POWER, _KEPT_SHARE = 0.2, 0.25
_MEMBERS = 2
_FOLDS = 10
# Stages of training without a gain: for a round that only guides the next, and for an answer.
_HASTY, _PATIENT = 1, 4
# Each simulation is seen under several draws of the model error, up to so many examples in all.
_COPIES, _MOST_EXAMPLES = 12, 200_000
_FARTHEST = 8.0
# The flows' draws, for each that is kept after weighting.
_SURPLUS = 8


class Estimator(NamedTuple):
    """Its values are the parameters as standard normals, and then τ if it was trained on τ's prior."""

    members: tuple[Flow, ...]
    scaling: Scaling
    seen: Floats  # [2, summaries that vary], the least and the greatest trained on

    def draw(self, observed: Floats, per_chain: int, random: np.random.Generator) -> Floats:
        """Quantile levels of the prior, [1, draws, values]: independent draws are no chains to compare."""
        return ndtr(self.positions(observed, CHAINS * per_chain, random))[None]

    def positions(self, observed: Floats, count: int, random: np.random.Generator) -> Floats:
        """Draws of the values, from the members in turn."""
        shape = -(-count // _MEMBERS), len(self.members[0].unit)
        noises = ((np.float32(random.random(shape)), np.float32(random.normal(size=shape))) for _ in self.members)
        context = _context(self.scaling, observed)
        draws = [flow.draw(member, context, *noise) for member, noise in zip(self.members, noises, strict=True)]
        return np.stack(draws, axis=1, dtype=float).reshape(-1, shape[1])[:count]

    def outside(self, observed: Floats) -> int:
        varying = observed[self.scaling.columns]
        return int(np.sum((varying < self.seen[0]) | (varying > self.seen[1])))


class _Local(NamedTuple):
    """What one round learned, on the summaries that vary."""

    positions: Floats
    log_weights: Floats
    estimator: Estimator
    errors: ErrorPosterior


def fit(problem: Problem, run: Run) -> Posterior:
    """Failed simulations are left out, which is exact here: the flows are conditioned on data that did succeed."""
    random, count = np.random.default_rng(run.seed), CHAINS * run.draws_per_chain
    budgets = [budget or generations.default_budget(problem, run) for budget in run.budgets]
    run.progress.plan(budgets[0], _MOST_ROUNDS + 2 * _PATIENT)
    population = generations.from_the_prior(problem, run, max(int(_PRIOR_SHARE * budgets[0]), 100), random)
    run.progress.start("training the flows on the prior")
    for_any_data = _on_the_prior(problem, population.record.usable(), run.pool, random)
    run.progress.learned(_PATIENT)

    def estimate(population: Population, last: bool) -> _Local:
        run.progress.start("training the flows near the data")
        found = _near_the_data(problem, population, run.pool, random, draws=count if last else None)
        run.progress.learned(_PATIENT if last else _HASTY)
        return found

    for budget in budgets:
        left = budget - len(population.record)
        checks = min(check_size(budget), left // 2)
        counts = generations.shared_out(left - checks, min((left - checks) // _EACH_ROUND + 1, _MOST_ROUNDS))
        run.progress.plan(left, _HASTY * len(counts) + _PATIENT)
        population, local = generations.advanced(population, counts, estimate, run, random, refining_power=_POWER)
        chosen = resample(local.log_weights, count, random)
        levels = ndtr(local.positions[chosen])[None]
        population = population.checked(run, levels, checks)
    outside = local.estimator.outside(problem.observed[population.varying])
    return Posterior(
        points=levels,
        error_scale=local.errors.scales(count, random)[None] if problem.model_error else None,
        stats={"member": (chosen % _MEMBERS).astype(float)[None]},
        learned=for_any_data,
        check=_check(population, local, random)._replace(summaries_outside=outside),
        check_round=population.record.last_round,
        simulations=len(population.record),
    )


def _on_the_prior(problem: Problem, record: Record, pool: Executor, random: np.random.Generator) -> Estimator:
    copies = int(np.clip(_MOST_EXAMPLES // len(record), 1, _COPIES)) if problem.model_error else 1
    sources = np.tile(np.arange(len(record)), copies)
    points, summaries = record.points[sources], record.summaries[sources]
    if problem.model_error:
        levels = random.random(len(sources))
        points = np.column_stack([points, levels])
        summaries += record.varying() * draw_errors(problem, scale_at(levels), random)
    return _trained(as_normals(points), summaries, sources, _PATIENT, pool, random)


def _near_the_data(
    problem: Problem, population: Population, pool: Executor, random: np.random.Generator, *, draws: int | None
) -> _Local:
    """Trained with patience if it is to give so many `draws` of the answer."""
    positions, near = population.near(problem, lambda count: _KEPT_SHARE * count, _COPIES, random)
    observed = problem.observed[population.varying]
    # From raw gaps the flows would learn that a small gap means a small model error, and so be too sure at none.
    summaries = observed + near.gaps / near.units
    estimator = _trained(positions, summaries, near.sources, _PATIENT if draws else _HASTY, pool, random)
    positions = estimator.positions(observed, _SURPLUS * (draws or 1000), random).clip(-_FARTHEST, _FARTHEST)
    return _Local(positions, population.log_weights(positions), estimator, near.errors)


def _trained(
    values: Floats,
    summaries: Floats,
    sources: NDArray[np.intp],
    patience: int,
    pool: Executor,
    random: np.random.Generator,
) -> Estimator:
    """All the copies of one of the `sources` are held out together."""
    scaling, folds = fit_scaling(summaries), np.unique(sources, return_inverse=True)[1] % _FOLDS
    examples = FlowExamples(_context(scaling, summaries), values.astype(np.float32), np.ones(len(sources), np.float32))

    def member(fold: int, stream: np.random.Generator) -> Flow:
        start = flow.new_flow(examples.context, examples.values, stream)
        return train(start, examples, folds == fold, patience, stream)

    members = tuple(pool.map(member, range(_MEMBERS), random.spawn(_MEMBERS)))
    return Estimator(members, scaling, np.array([summaries.min(axis=0), summaries.max(axis=0)])[:, scaling.columns])


def _check(population: Population, local: _Local, random: np.random.Generator) -> Check:
    """The flow must find the parameters of fresh simulations, under the model error that has been inferred."""
    fresh = population.record.latest()
    summaries = fresh.summaries[:, population.varying] + local.errors.errors(len(fresh), random)
    context = _context(local.estimator.scaling, summaries)
    values = as_normals(fresh.points).astype(np.float32)
    normals = np.asarray(flow.to_normals(local.estimator.members[0], context, values))
    return generations.with_inflation(fresh.check(normals[fresh.succeeded]), fresh, summaries[fresh.succeeded])


def _context(scaling: Scaling, summaries: Floats) -> np.ndarray:
    return np.clip(scaling(summaries), -_FARTHEST, _FARTHEST).astype(np.float32)
