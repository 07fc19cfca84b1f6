"""Simulation-based calibration: many simulated data sets, fitted with one emulator of the whole prior."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import jax
import numpy as np
from scipy.special import ndtr

from calib.inference.calibration import nesting
from calib.inference.emulator.emulator import Emulator
from calib.inference.emulator.target import Target
from calib.inference.error_model import draw_errors, scale_at
from calib.inference.evidence import rough_log_evidence
from calib.inference.importance import ROUND
from calib.inference.likelihood import Stage
from calib.inference.problem import Floats, NothingToLearnError, Problem, Run
from calib.inference.record import Record, prior_points
from calib.inference.samplers.density import BLOCK, single
from calib.inference.samplers.tempering import moved, temper

DEFAULT_BUDGET = 6000
_KEPT, _MOVES = 0.8, 6
_TRIAL_COST = 0.4
_MOST_ATTEMPTS = 10


class Recovery(NamedTuple):
    """Each is [trials, axes]. A rank is the share of draws below the truth, and a width is relative to the prior's."""

    ranks: Floats
    widths: Floats


def shared_target(problem: Problem, run: Run) -> Target:
    """A fit's density, but for an emulator of the whole prior, which serves any data."""
    random = np.random.default_rng(run.seed)
    return Target.of(_trained(problem, _from_the_prior(problem, run, random), run, random), problem)


def rival_targets(problems: Sequence[Problem], runs: Sequence[Run], axes: Sequence[nesting.Axes]) -> list[Target]:
    """One for each model. Nested models share an emulator."""
    randoms, targets = [np.random.default_rng(run.seed) for run in runs], {}
    for numbers in nesting.families(axes):
        records = [_from_the_prior(problems[number], runs[number], randoms[number]) for number in numbers]
        family, leader = [axes[number] for number in numbers], numbers[0]
        learned = _trained(*nesting.pooled(problems[leader], family, records), runs[leader], randoms[leader])
        for member, number in enumerate(numbers):
            targets[number] = Target.of(nesting.restricted(learned, family, member, problems[number]), problems[number])
    return [targets[number] for number in range(len(problems))]


def _from_the_prior(problem: Problem, run: Run, random: np.random.Generator) -> Record:
    budget = run.budgets[-1] or DEFAULT_BUDGET
    run.progress.plan(budget, 0)
    run.progress.start("simulating from the prior")
    return Record.empty(problem).extended(run.simulate, prior_points(problem.dimension, budget, random))


def _trained(problem: Problem, record: Record, run: Run, random: np.random.Generator) -> Emulator:
    varying = record.varying()
    run.progress.plan(0, 4)
    run.progress.start(f"learning from {len(record):,} simulations")
    target = Target.untrained(problem.only(varying), record.only(varying), random)
    for stage in Stage.LOCATING, Stage.REFINING, Stage.REFINING, Stage.FINAL:
        target = target.trained(record.only(varying), stage, random, run.pool)
        run.progress.learned(1)
    return target.learned(varying, record.summaries[record.succeeded][0])


def draw_trials(problem: Problem, run: Run, count: int) -> Record:
    """Data sets from the prior that the emulator has not seen. Data are always a simulation that succeeded."""
    random, record = np.random.default_rng([run.seed, ROUND]), Record.empty(problem)
    run.progress.plan(count, 0)
    run.progress.start("simulating the trials")
    for _ in range(_MOST_ATTEMPTS):
        points = random.random((count, problem.dimension))
        record = record.extended(lambda number, points: run.simulate(number + 1, points), points)
        if record.succeeded.sum() >= count:
            return record.where(record.succeeded & (np.cumsum(record.succeeded) <= count))
    raise NothingToLearnError(f"only {record.succeeded.sum()} of {len(record)} simulations from the prior succeeded")


def with_errors(problem: Problem, trials: Record, random: np.random.Generator, *, model_error: bool) -> Record:
    """The trials as they would be observed: with the known error, and perhaps with model error from its prior."""
    scales = scale_at(random.random(len(trials))) * model_error
    return replace(trials, summaries=trials.summaries + draw_errors(problem, scales, random))


def recover(target: Target, trials: Record, run: Run, label: str) -> Recovery:
    def one(truth: Floats, observed: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
        fitted = target._replace(observed=single(observed))
        *_, last = temper(fitted, 2 * BLOCK, _KEPT, random)
        population = last.population
        for _ in range(_MOVES):
            population = moved(fitted, population, 0.0, random)
        draws = ndtr(population.positions[:, : len(truth)])
        return np.mean(draws < truth, axis=0), draws.std(axis=0) * 12**0.5

    rows = _each_trial(one, run, label, trials.points, trials.summaries)
    return Recovery(*map(np.array, zip(*rows, strict=True)))


def log_evidences(targets: Sequence[Target], trials: Record, run: Run, label: str) -> Floats:
    """[trials, models]"""

    def one(observed: Floats, random: np.random.Generator) -> list[float]:
        return [rough_log_evidence(target._replace(observed=single(observed)), random) for target in targets]

    return np.array(_each_trial(one, run, label, trials.summaries))


def _each_trial(work: Callable[..., Any], run: Run, label: str, *columns: Floats) -> list[Any]:
    """`work` takes a row of each column, and a random stream."""
    count, rows = len(columns[0]), []
    run.progress.plan(0, count * _TRIAL_COST)
    run.progress.start(label)
    for row in run.pool.map(work, *columns, np.random.default_rng(run.seed).spawn(count)):
        rows.append(row)
        run.progress.learned(_TRIAL_COST)
    return rows


def influence(target: Target, points: Floats) -> Floats:
    """[axes, summaries]: each summary's share in the estimate of each parameter, with the emulator made linear."""
    emulator, points = target.emulator, points.astype(np.float32)

    def variance(point: jax.Array) -> jax.Array:
        noise = emulator.predictions(point)[0].noise
        return noise.diagonal + noise.factor_scales**2 + target.errors.known_variance

    slopes = np.array(jax.jit(jax.vmap(jax.jacfwd(emulator.typical)))(points), np.float64)
    noise = np.sqrt(jax.jit(jax.vmap(variance))(points))
    slopes /= noise[:, :, None]
    # A uniform prior has a precision of 12.
    gains = np.linalg.solve(slopes.mT @ slopes + 12 * np.eye(points.shape[1]), slopes.mT) ** 2
    return np.mean(gains / (gains.sum(axis=2, keepdims=True) + 1e-300), axis=0)
