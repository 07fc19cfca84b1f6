"""Model choice by ABC: each model's evidence from its own generations, with the model error as the kernel."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtri

from calib.inference.abc.abc_smc import evolved
from calib.inference.abc.generations import default_budget
from calib.inference.importance import FEWEST_EFFECTIVE, log_density_at, scale_nodes
from calib.inference.mixture import effective_size
from calib.inference.problem import Floats, Problem, Run
from calib.inference.record import check_size

_ROWS_AT_ONCE = 500


class Chance(NamedTuple):
    """A log evidence, and the effective number of simulations that it rests on."""

    log: float
    effective_size: float

    @property
    def error(self) -> float:
        return self.effective_size**-0.5

    @property
    def degenerate(self) -> bool:
        return self.effective_size < FEWEST_EFFECTIVE


def choose(problems: Sequence[Problem], runs: Sequence[Run]) -> tuple[list[Chance], float]:
    """Each model's evidence if τ is at least a tolerance that they all share, and that tolerance.

    It is the least at which the leading model keeps enough effective simulations, or else that at which it keeps most.

    Args:
        problems: One for each model, all with the same observed summaries and with model error.
        runs: One for each model. It makes the generations of its fit, and so shares that fit's simulations.
    """
    samples = list(map(_importance_sample, problems, runs, strict=True))
    runs[0].progress.start("weighing the simulations")
    totals = [np.full(len(residuals), -np.inf) for residuals, _ in samples]
    trials: list[tuple[list[Chance], float]] = []
    for nodes, scale in enumerate(scale_nodes()[::-1], 1):
        for total, (residuals, log_ratios) in zip(totals, samples, strict=True):
            blocks = np.array_split(residuals, len(residuals) // _ROWS_AT_ONCE + 1)
            densities = runs[0].pool.map(partial(log_density_at, problems[0], scale), blocks)
            np.logaddexp(total, log_ratios + np.concatenate(list(densities)), out=total)
        chances = [Chance(float(logsumexp(total) - np.log(nodes)), effective_size(total)) for total in totals]
        if trials and max(chances).degenerate and not max(trials[-1][0]).degenerate:
            return trials[-1]
        trials.append((chances, float(scale)))
    return max(reversed(trials), key=lambda trial: min(max(trial[0]).effective_size, FEWEST_EFFECTIVE))


def _importance_sample(problem: Problem, run: Run) -> tuple[Floats, Floats]:
    """The gaps that the successful simulations leave, and their log weights as a sample of the prior."""
    budget = run.budgets[0] or default_budget(problem, run)
    simulations = budget - check_size(budget)
    run.progress.plan(simulations, 0)
    population, _, _ = evolved(problem, run, None, simulations, np.random.default_rng(run.seed))
    pooled = population.pooled()
    usable = pooled.usable()
    return problem.observed - usable.summaries, population.log_ratios(ndtri(usable.points)) - np.log(len(pooled))
