"""Neural posterior estimation: a flow from summaries to parameters, trained once on the prior, for any data."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from calib.inference.diagnostics import Check
from calib.inference.error_model import draw_errors, scale_at
from calib.inference.flows import flow
from calib.inference.flows.flow import Flow
from calib.inference.flows.flow_training import FlowExamples, train
from calib.inference.flows.scaling import Scaling, fit_scaling
from calib.inference.problem import CHAINS, Floats, Posterior, Problem, Run
from calib.inference.record import Record, check_size, prior_points

DEFAULT_BUDGET = 10_000
_MEMBERS = 2
_FOLDS = 10
_TRAINING_COST = 5.0
# Each simulation is seen under several draws of the model error, up to so many examples in all.
_COPIES, _MOST_EXAMPLES = 12, 200_000
_FARTHEST = 8.0


class Estimator(NamedTuple):
    """Its values are the parameters as standard normals, and then τ if there is model error."""

    members: tuple[Flow, ...]
    scaling: Scaling
    seen: Floats  # [2, summaries that vary], the least and the greatest trained on

    def draw(self, observed: Floats, per_chain: int, random: np.random.Generator) -> Floats:
        """Quantile levels of the prior, [1, draws, values]: independent draws are no chains to compare."""
        shape = -(-CHAINS * per_chain // _MEMBERS), len(self.members[0].unit)
        noises = ((np.float32(random.random(shape)), np.float32(random.normal(size=shape))) for _ in self.members)
        context = _context(self.scaling, observed)
        draws = [flow.draw(member, context, *noise) for member, noise in zip(self.members, noises, strict=True)]
        return ndtr(np.float64(np.stack(draws, axis=1))).reshape(1, CHAINS * per_chain, -1)

    def outside(self, observed: Floats) -> int:
        varying = observed[self.scaling.columns]
        return int(np.sum((varying < self.seen[0]) | (varying > self.seen[1])))


def fit(problem: Problem, run: Run) -> Posterior:
    """Failed simulations are left out, which is exact here: the flow is conditioned on data that did succeed."""
    random, record = np.random.default_rng(run.seed), Record.empty(problem)
    checks: list[int] = []
    budgets = [budget or DEFAULT_BUDGET for budget in run.budgets]
    design = prior_points(problem.dimension, budgets[-1], random)
    for budget in budgets:
        fresh_count = min(check_size(budget), (budget - len(record)) // 2)
        run.progress.plan(budget - len(record), _TRAINING_COST)
        run.progress.start("simulating from the prior")
        record = record.extended(run.simulate, design[len(record) : budget - fresh_count])
        run.progress.start("training the flow")
        record.varying()
        estimator = _trained(problem, record.where(record.succeeded & ~np.isin(record.rounds, checks)), run, random)
        levels = estimator.draw(problem.observed, run.draws_per_chain, random)
        run.progress.learned(_TRAINING_COST)
        run.progress.start("checking by fresh simulations")
        record = record.checked(run.simulate, levels[:, :, : problem.dimension], fresh_count)
        checks.append(record.last_round)
    scales = scale_at(levels[:, :, -1]) if problem.model_error else None
    return Posterior(
        points=levels[:, :, : problem.dimension],
        error_scale=scales,
        stats={"member": np.resize(np.arange(_MEMBERS, dtype=float), levels.shape[:2])},
        learned=estimator,
        check=_check(problem, estimator, record.latest(), scales, random),
        check_round=record.last_round,
        simulations=len(record),
    )


def _trained(problem: Problem, record: Record, run: Run, random: np.random.Generator) -> Estimator:
    varying = record.varying()
    copies = int(np.clip(_MOST_EXAMPLES // len(record), 1, _COPIES)) if problem.model_error else 1
    sources = np.tile(np.arange(len(record)), copies)
    points, summaries = record.points[sources], record.summaries[sources]
    if problem.model_error:
        levels = random.random(len(sources))
        points = np.column_stack([points, levels])
        summaries += varying * draw_errors(problem, scale_at(levels), random)
    scaling = fit_scaling(summaries)
    examples = FlowExamples(_context(scaling, summaries), _normals(points), np.ones(len(sources), np.float32))

    def member(fold: int, stream: np.random.Generator) -> Flow:
        start = flow.new_flow(examples.context, examples.values, stream)
        return train(start, examples, sources % _FOLDS == fold, 6, stream)

    members = tuple(run.pool.map(member, range(_MEMBERS), random.spawn(_MEMBERS)))
    return Estimator(members, scaling, np.array([summaries.min(axis=0), summaries.max(axis=0)])[:, varying])


def _check(
    problem: Problem, estimator: Estimator, fresh: Record, scales: Floats | None, random: np.random.Generator
) -> Check:
    """The flow must find the parameters of fresh simulations, under the model error that it has inferred."""
    summaries = fresh.summaries
    if scales is not None:
        summaries = summaries + draw_errors(problem, random.choice(scales.ravel(), len(fresh)), random)
    values = np.zeros((len(fresh), len(estimator.members[0].unit)), np.float32)
    values[:, : problem.dimension] = _normals(fresh.points)
    normals = np.asarray(flow.to_normals(estimator.members[0], _context(estimator.scaling, summaries), values))
    residuals = normals[fresh.succeeded, : problem.dimension]
    return fresh.check(residuals)._replace(summaries_outside=estimator.outside(problem.observed))


def _context(scaling: Scaling, summaries: Floats) -> np.ndarray:
    return np.clip(scaling(summaries), -_FARTHEST, _FARTHEST).astype(np.float32)


def _normals(points: Floats) -> np.ndarray:
    return ndtri(np.clip(points, 1e-9, 1 - 1e-9)).astype(np.float32)
