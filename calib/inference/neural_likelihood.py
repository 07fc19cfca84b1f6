"""The default engine: rounds of simulating, learning the likelihood, and sampling its posterior."""

import math
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from calib.inference.emulator.emulator import extrapolated
from calib.inference.emulator.scouts import scouts
from calib.inference.emulator.target import Target
from calib.inference.error_model import scale_at
from calib.inference.flows.flow_target import FlowTarget
from calib.inference.problem import MIN_BUDGET, USUAL_BUDGET, Floats, Posterior, Problem, Run
from calib.inference.record import Record, check_size, prior_points
from calib.inference.samplers import sampling
from calib.inference.samplers.density import log_likelihood_at

_EACH_PARAMETER = 120
_ROUNDS = 9
_EXTENSIONS = 3
_SCOUTING_SHARE = 0.25
_SAMPLING_COST = 7.0


def fit(problem: Problem, run: Run) -> Posterior:
    """With no budget, spend the default, and then go on, to at most twice that, for as long as the check fails."""
    default = max(USUAL_BUDGET, _EACH_PARAMETER * problem.dimension)
    planned, *later_budgets = (budget or default for budget in run.budgets)
    random, first = np.random.default_rng(run.seed), max(planned // 8, 100)
    rounds = _round_sizes(first, planned)
    run.progress.plan(planned, len(rounds) + _SAMPLING_COST)
    run.progress.start("simulating from the prior")
    record = Record.empty(problem).extended(run.simulate, prior_points(problem.dimension, first, random))
    varying = record.varying()
    # Model error integrates out only against normal noise. Without it, a flow can follow any shape.
    kind = Target if problem.model_error else FlowTarget
    target = kind.untrained(problem.only(varying), record.only(varying), random)
    state = _State(run, random, planned, record, varying, target)
    posterior = state.finish(rounds, check_size(planned))

    extension = planned // _EXTENSIONS
    while run.budgets[0] is None and posterior.check.faults() and posterior.simulations + extension <= 2 * planned:
        rounds = _round_sizes(0, extension, check_size(planned), math.ceil(_ROUNDS / _EXTENSIONS))
        run.progress.plan(extension, len(rounds) + _SAMPLING_COST)
        posterior = state.finish(rounds, check_size(planned))
    # On another machine or release, the first run may have gone on further than it did when it was extended.
    for budget in (budget for budget in later_budgets if budget >= posterior.simulations + MIN_BUDGET):
        checks = min(check_size(budget), (budget - posterior.simulations) // 2)
        rounds = _round_sizes(posterior.simulations, budget, checks)
        run.progress.plan(budget - posterior.simulations, len(rounds) + _SAMPLING_COST)
        posterior = state.finish(rounds, checks)
    return posterior


@dataclass
class _State:
    run: Run
    random: np.random.Generator
    capacity: int
    record: Record
    varying: NDArray[np.bool_]
    target: Target | FlowTarget
    scouted: list[int] = field(default_factory=list)  # places in the record

    def finish(self, rounds: list[int], checks: int) -> Posterior:
        """Run rounds of these sizes, sample the posterior, and check it."""
        run, dimension = self.run, self.record.points.shape[1]
        for count in rounds:
            self.learn(final=False)
            points = self.next_points(count)
            run.progress.learned(1)
            run.progress.start("simulating near the posterior")
            self.record = self.record.extended(run.simulate, points)
        self.learn(final=True)
        run.progress.start("sampling the posterior")
        target = self.target.capped(self.record) if isinstance(self.target, Target) else self.target
        draws = sampling.sample(target, run.draws_per_chain, self.random, run.pool)
        positions, power, extrapolated_share = draws.positions, None, None
        if isinstance(target, Target) and isinstance(self.target, Target):
            together = np.concatenate(positions)
            extrapolated_share = float(extrapolated(target.emulator, ndtr(together[:, :dimension])).mean())
            # The ceiling is for choosing between regions. Within one, the emulator's doubt belongs in the width.
            nearby = self.record.only(self.varying).blanked(self.scouted)
            flatter = self.target.calibrated(self.target.powers(nearby), together)
            if (power := float(flatter.power)) < 1:
                widen = partial(sampling.widened, flatter)
                chains = run.pool.map(widen, positions, repeat(draws.step_size), self.random.spawn(len(positions)))
                positions = np.array(list(chains))
        run.progress.learned(_SAMPLING_COST)
        run.progress.start("checking by fresh simulations")
        levels = ndtr(positions[:, :, : target.watched])
        self.record = self.record.checked(run.simulate, levels[:, :, :dimension], checks)
        fresh = self.record.latest().only(self.varying)
        check = fresh.check(target.residuals(fresh, self.random))._replace(
            r_hat=draws.r_hat,
            effective_size=draws.effective_size,
            simulations_per_parameter=len(self.record) / dimension,
            likelihood_power=power,
            extrapolated_share=extrapolated_share,
        )
        if isinstance(target, FlowTarget):
            check = check._replace(summaries_outside=target.outside(self.record.only(self.varying)))
        likelihood = log_likelihood_at(target, np.concatenate(positions))
        return Posterior(
            points=levels[:, :, :dimension],
            error_scale=scale_at(levels[:, :, dimension]) if target.watched > dimension else None,
            stats={"emulated_log_likelihood": likelihood.reshape(levels.shape[:2])},
            learned=target.learned(self.varying, self.record.summaries[self.record.succeeded][0]),
            check=check,
            check_round=self.record.last_round,
            simulations=len(self.record),
        )

    def learn(self, *, final: bool) -> None:
        self.run.progress.start(f"learning from {len(self.record):,} simulations")
        record, pool = self.record.only(self.varying), self.run.pool
        self.target = self.target.learn(record, final=final, capacity=self.capacity, random=self.random, pool=pool)

    def next_points(self, count: int) -> Floats:
        positions, tolerances = sampling.explore(self.target, self.random, self.run.pool)
        parameters = positions[:, : self.record.points.shape[1]]
        if isinstance(self.target, FlowTarget):
            return _proposals(parameters, count, self.random)
        away = scouts(self.target, positions, tolerances, int(_SCOUTING_SHARE * count), self.random)
        self.scouted += range(len(self.record), len(self.record) + len(away))
        return np.vstack([away, _proposals(parameters, count - len(away), self.random)])


def _round_sizes(spent: int, budget: int, checks: int | None = None, most: int | None = None) -> list[int]:
    """The rounds near the posterior that, with the check, bring the simulations from `spent` to `budget`."""
    rounds = min(most or _ROUNDS, (budget - spent) // 100 + 1)
    return np.diff(np.linspace(spent, budget - (checks or check_size(budget)), rounds + 1).astype(int)).tolist()


def _proposals(parameters: Floats, count: int, random: np.random.Generator) -> Floats:
    """Posterior draws, spread out so that the emulator also sees what it has ruled out, and can take that back.

    Each is nudged by the gap between two others. Then a few coordinates, most often the loosely held ones, are
    drawn afresh from the prior.
    """
    chosen, ahead, behind = parameters[random.integers(len(parameters), size=(3, count))]
    points = ndtr(chosen + 0.5 * random.random((count, 1)) * (ahead - behind))
    redrawn = random.random(points.shape) < np.minimum(20 * ndtr(parameters).var(axis=0), 0.3)
    return np.where(redrawn, random.random(points.shape), points)
