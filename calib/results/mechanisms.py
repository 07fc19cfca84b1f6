"""How likely each of a model's mechanisms is to be on, and how large it then is."""

import math
from collections.abc import Collection

import numpy as np

from calib.inference.problem import Floats
from calib.results.identification import IDENTIFIED_BELOW, relative_width, when_on
from calib.results.result import Result
from calib.results.schema import MechanismEstimate
from calib.results.words.quantities import estimate
from simulator.model import Mechanism
from simulator.models.geometric import GEOMETRIC, GEOMETRIC_EXTENDED, GEOMETRIC_SIMPLE


def mechanisms_of(result: Result) -> dict[str, MechanismEstimate]:
    """Those that act only on an output which is not fitted are left out."""
    prior, found = result.job.prior, {}
    for mechanism in prior.model.mechanisms:
        if mechanism.parameter.affects not in prior.outputs:
            continue
        if mechanism.name in result.draws:
            draws = result.draws[mechanism.name], result.prior_draws[mechanism.name]
        else:
            draws = (np.array([prior.fixed[mechanism.name]]),) * 2
        found[mechanism.name] = weighed(mechanism, *draws, result.posterior.check.effective_size)
    return found


def weighed(mechanism: Mechanism, posterior: Floats, prior: Floats, effective: float | None) -> MechanismEstimate:
    """The Bayes factor is the posterior odds over the prior odds. So many `effective` draws show no longer odds."""
    before, after = float(np.mean(prior > 0)), float(np.mean(posterior > 0))
    odds: dict[str, float | bool] = {"probability": after, "forced": True}
    if 0 < before < 1:
        least = 1 / (1 + min(posterior.size, effective if effective and effective >= 1 else math.inf))
        probability = min(max(after, least), 1 - least)
        log_factor = math.log(probability / (1 - probability)) - math.log(before / (1 - before))
        odds = {"probability": probability, "log_bayes_factor": log_factor, "is_bound": probability != after}
    described = {"meaning": mechanism.meaning, "parameters": [parameter.name for parameter in mechanism.parameters]}
    return MechanismEstimate.model_validate(odds | described | _size(mechanism, when_on(posterior), when_on(prior)))


def _size(mechanism: Mechanism, posterior: Floats, prior: Floats) -> dict[str, str | float]:
    """From the draws in which it is on, if they tell more than the prior's."""
    if not posterior.size or not prior.size or relative_width(posterior, prior) >= IDENTIFIED_BELOW:
        return {}
    after, before = (np.array([mechanism.size(strength) for strength in draws]) for draws in (posterior, prior))
    unit = "%" if "{}%" in mechanism.template else ""
    words = mechanism.template.replace("{}%", "{}").format(estimate(after, before, unit))
    return {"size": words, **dict(zip(("q05", "q50", "q95"), np.quantile(after, [0.05, 0.5, 0.95]), strict=True))}


def remedies(model: str, missed: Collection[str]) -> list[str]:
    """The mechanisms that would mend what the paper's model has missed."""
    mechanisms = GEOMETRIC_EXTENDED.mechanisms if model in (GEOMETRIC.name, GEOMETRIC_SIMPLE.name) else ()
    return [mechanism.name for mechanism in mechanisms if any(name in missed for name in mechanism.mends)]
