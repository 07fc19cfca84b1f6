"""A fit's draws on the model's own scales, and their summaries."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr
from scipy.stats import qmc

from calib.inference.error_model import scale_at
from calib.inference.problem import Floats, Posterior
from calib.results.identification import IDENTIFIED_BELOW, relative_width, relative_width_of_switch
from calib.results.indicator import INDICATORS, indicator_error
from calib.results.schema import ERROR_SCALE, Estimate, PredictedSummary
from calib.runs.job import Job
from calib.runs.store import Batch
from simulator.core import Status
from simulator.model import Parameter

_ERROR_SCALE = Parameter(ERROR_SCALE, "τ", "typical relative error of the model on a summary")
_PRIOR_DRAWS = 4096


@dataclass(frozen=True)
class Result:
    """`draws` are by chain and draw. `fresh` are the simulations at posterior draws."""

    job: Job
    posterior: Posterior
    parameters: tuple[Parameter, ...]
    draws: Mapping[str, Floats]
    prior_draws: Mapping[str, Floats]
    fresh: Batch

    @property
    def predictions(self) -> Floats:
        """The summaries of the fresh simulations that succeeded."""
        return self.fresh.summaries[self.fresh.status == Status.OK]

    @property
    def misses(self) -> Floats:
        """The predictions less the observed summaries, on the scale where model error adds."""
        return self.job.scaled(self.predictions) - self.job.problem().observed

    @property
    def error_scale(self) -> float:
        return float(np.median(self.draws[ERROR_SCALE]))

    def relative_width(self, name: str) -> float:
        is_switch = any(name == mechanism.name for mechanism in self.job.model.mechanisms)
        return (relative_width_of_switch if is_switch else relative_width)(self.draws[name], self.prior_draws[name])

    def parameter_table(self) -> dict[str, Estimate]:
        tuned = self.hand_tuned_values()
        return {
            name: Estimate(
                mean=draws.mean(),
                sd=draws.std(),
                **_quantiles(draws),
                identified=self.relative_width(name) < IDENTIFIED_BELOW,
                relative_width=self.relative_width(name),
                symbol=parameter.symbol,
                meaning=parameter.meaning,
                prior=self.job.prior.texts.get(name),
                hand_tuned=tuned.get(name),
            )
            for parameter, (name, draws) in zip(self.parameters, self.draws.items(), strict=True)
        }

    def summary_table(self) -> dict[str, PredictedSummary]:
        return {
            name: PredictedSummary(observed=self.job.observed.figures[name], **_quantiles(column))
            for name, column in zip(self.job.names, self.predictions.T, strict=True)
        }

    def indicators(self) -> list[str]:
        """Those that the indicator error is taken over."""
        return [name for name in INDICATORS if name in self.job.names and len(self.predictions)]

    def indicator_errors(self) -> tuple[float | None, float | None]:
        """This fit's, and the hand-tuned one's if it has the same indicators. Both then use ratios throughout."""
        tuned, names = self.job.hand_tuned.figures, self.indicators()
        observed = {name: self.job.observed.figures[name] for name in names}
        comparable = tuned.keys() >= observed.keys()
        predicted = {name: row.q50 for name, row in self.summary_table().items()}
        tuned_error = indicator_error(tuned, observed, all_ratios=True) if comparable else None
        return indicator_error(predicted, observed, all_ratios=comparable), tuned_error

    def hand_tuned_values(self) -> dict[str, float]:
        """The reported quantities that the study's hand-tuned parameters determine, whatever the others are."""
        given, prior, twins = self.job.hand_tuned.parameters, self.job.prior, self.job.model.twins()
        if not given:
            return {}
        completions = []
        for setting in prior.settings(np.random.default_rng(0).random((32, len(prior.distributions)))):
            with suppress(ValueError):  # these others clash with the given ones
                others = {name: value for name, value in setting.items() if twins.get(name) not in given}
                completions.append(prior.model.quantities(others | given))
        return {
            name: completions[0][name]
            for name in (self.draws.keys() & completions[0].keys() if len(completions) > 1 else ())
            if all(math.isclose(values[name], completions[0][name]) for values in completions)
        }


def result_of(job: Job, posterior: Posterior, fresh: Batch) -> Result:
    parameters = job.prior.reported()
    chains, count, dimension = posterior.points.shape
    draws = job.prior.table(posterior.points.reshape(-1, dimension))
    normals = qmc.MultivariateNormalQMC(np.zeros(dimension + 1), seed=0).random(_PRIOR_DRAWS)
    prior = job.prior.table(ndtr(normals[:, 1:]))
    names = [parameter.name for parameter in parameters]
    return Result(
        job,
        posterior,
        (*parameters, _ERROR_SCALE),
        {name: draws[name].reshape(chains, count) for name in names} | {ERROR_SCALE: np.asarray(posterior.error_scale)},
        {name: prior[name] for name in names} | {ERROR_SCALE: scale_at(ndtr(normals[:, 0]))},
        fresh,
    )


def _quantiles(values: Floats) -> dict[str, Any]:
    found = np.quantile(values, [0.05, 0.5, 0.95]).tolist() if values.size else [None] * 3
    return dict(zip(("q05", "q50", "q95"), found, strict=True))
