"""Classical ABC-SMC model choice: each model's chance of coming within one shared tolerance of the data."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calib.inference.abc.abc_smc import generations
from calib.inference.abc.distances import scaled_distance
from calib.inference.abc.particles import Criterion, Particles, propose, tolerance_for
from calib.inference.problem import NothingToLearnError, Problem, Progress, Simulate

# With none of n particles left, the share that would pass is below 3/n, with 95% confidence.
_RULE_OF_THREE = 3


class Chance(NamedTuple):
    """With no error, the model ran out of particles, and `log` keeps the bound that its Bayes factor had then."""

    log: float
    error: float | None


def choose(
    problems: Sequence[Problem], simulators: Sequence[Simulate], budget: int, seed: int, progress: Progress
) -> tuple[list[Chance], float]:
    """Each model's chance, and the tolerance: the largest RMS gap to the data that passed.

    The distance is on all the summaries, because summaries learned for one model would not be fair to another.

    Args:
        problems: One for each model, all with the same observed summaries.
        simulators: One for each model.
        budget: The most simulations that any one model spends.
        seed: Of the proposals and the model error.
        progress: Is told of each generation.
    """
    streams = np.random.default_rng(seed).spawn(len(problems))
    models = [Particles.empty(problem) for problem in problems]
    plan = generations(budget, max(model.dimension for model in models))
    # For a model with no particles: the most that its log chance can have been, less the best model's, as it ran out.
    behind: dict[int, float] = {}
    criteria: list[Criterion] = []
    progress.plan(budget * len(models), 0)
    for count in plan.counts:
        progress.start(f"generation {len(criteria) + 1}")
        for index, model in enumerate(models):
            # A proposal cannot be fitted to fewer particles than it has dimensions.
            if not criteria or model.effective_size() > model.dimension + 2:
                given = problems[index], simulators[index], streams[index]
                models[index], _ = propose(model, *given, count=count, criteria=criteria, nearest=plan.nearest)
        summaries = np.vstack([model.summaries for model in models])
        if not len(summaries):
            raise NothingToLearnError("no simulation of any model succeeded")
        distance = scaled_distance(problems[0].observed, summaries, robust=False)
        log_weights = np.concatenate([model.log_weights for model in models])
        criteria.append((distance, tolerance_for(distance(summaries), log_weights, plan.kept)))
        bounds = {index: _bound(model) for index, model in enumerate(models) if index not in behind}
        models = [model.within(*criteria[-1]) for model in models]
        best = max(model.log_chance() for model in models if len(model.positions))
        behind |= {index: bound - best for index, bound in bounds.items() if not len(models[index].positions)}
    chances = [
        Chance(best + behind[index], None)
        if index in behind
        else Chance(model.log_chance(), model.effective_size() ** -0.5)
        for index, model in enumerate(models)
    ]
    gaps = np.vstack([model.summaries for model in models]) - problems[0].observed
    return chances, float(np.sqrt(np.mean(gaps**2, axis=1).max()))


def _bound(model: Particles) -> float:
    """The most that its log chance can be, if none of its particles passes the next tolerance."""
    if not len(model.positions):
        return math.log(_RULE_OF_THREE / len(model.record))
    return model.log_chance() + math.log(min(_RULE_OF_THREE / model.effective_size(), 1))
