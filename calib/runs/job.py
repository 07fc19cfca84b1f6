"""A fit, fully specified: the study's data, model, prior and settings, checked before anything is simulated."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from calib.inference.problem import Floats, Problem
from calib.study import user_functions
from calib.study.document import Origin
from calib.study.loading import LoadedStudy
from calib.study.observed import Observed, observe
from calib.study.scale import half_step, to_scale
from calib.study.schema import HandTuned, Inference, ModelSettings
from calib.study.validation import check_keys, check_name, validated
from priors import Prior, PriorError, prior_for
from simulator.model import Model, Output, Schedule, Size
from simulator.models import MODELS
from simulator.summaries import catalog
from simulator.summaries.catalog import DEFAULT_SUMMARIES, DISTRIBUTIONS, SUMMARIES, Summary

OPTIONS = Origin("the options")
# A summary whose steps are finer than this, on the scale g, is as good as continuous.
_FINEST_GRAIN = 1e-3

ModelChoice = str | user_functions.Grower


@dataclass(frozen=True)
class Job:
    """`summaries` are those to fit. `own_code` has a digest for each of them that is the user's."""

    study_name: str
    observed: Observed
    summaries: tuple[Summary, ...]
    prior: Prior
    inference: Inference
    hand_tuned: HandTuned = HandTuned()
    own_code: Mapping[str, str] = field(default_factory=dict)

    @property
    def model(self) -> Model:
        return self.prior.model

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(summary.name for summary in self.summaries)

    @cached_property
    def size(self) -> Size:
        papers, corpus = round(self.observed.figures["citation.nodes"]), self.observed.corpus
        schedule = Schedule.of(corpus) if self.model.scheduled and corpus else None
        return Size(papers, years=tuple(self.observed.papers_per_year.items()), schedule=schedule)

    def scaled(self, values: Floats) -> Floats:
        return to_scale(values, self.summaries, self.observed.figures)

    def problem(self) -> Problem:
        numbers: dict[str | None, int] = {group: number for number, group in enumerate(DISTRIBUTIONS)}
        groups = np.array([numbers.get(summary.group, -1) for summary in self.summaries])
        figures = self._column(self.observed.figures)
        # Without this, a count that is always 1 near some parameters would have an unbounded density there.
        grain = self._spread(np.array([half_step(summary, self.observed.figures) for summary in self.summaries]))
        known_error = np.maximum(self._printing_error(), grain * (grain > _FINEST_GRAIN))
        dimension = len(self.prior.distributions)
        return Problem(dimension, self.scaled(figures), groups, known_error, cells=self.prior.cells())

    def _column(self, by_name: Mapping[str, float]) -> Floats:
        return np.array([by_name.get(name, 0.0) for name in self.names])

    def _spread(self, reach: Floats) -> Floats:
        """The standard deviation, on the scale g, of values that lie evenly within `reach` of the observed ones."""
        figures = self._column(self.observed.figures)
        return (self.scaled(figures + reach) - self.scaled(figures - reach)) / np.sqrt(12)

    def _printing_error(self) -> Floats:
        return np.hypot(self._spread(self._column(self.observed.rounding)), self._column(self.observed.curve_error))

    def simulator(self) -> dict[str, Any]:
        """Everything that a simulation depends on, besides its point and its place in the run."""
        return {
            "model": self.model.name,
            "model_version": self.model.version,
            "summaries": list(self.names),
            "summaries_version": [catalog.VERSION, *self.own_code.values()],
            "seed": self.inference.seed,
            "priors": dict(self.prior.texts),
            "fixed": dict(self.prior.fixed),
            "papers": self.size.papers,
            "papers_per_year": [list(pair) for pair in self.size.years],
            "schedule": self.size.schedule and self.size.schedule.digest(),
        }

    def shown_beside(self) -> dict[str, str]:
        """What a result shows without fitting it, as text for posterior.nc."""
        return {"figures": json.dumps(dict(self.observed.figures)), "hand_tuned": self.hand_tuned.model_dump_json()}

    def description(self) -> dict[str, Any]:
        """Everything that the posterior depends on, besides the budget."""
        return {
            **self.simulator(),
            **self.inference.model_dump(exclude={"budget"}),
            "observed": {name: self.observed.figures[name] for name in self.names},
            "known_error": dict(zip(self.names, self._printing_error().round(9).tolist(), strict=True)),
        }


def plan_jobs(
    loaded: LoadedStudy,
    choices: Sequence[ModelChoice],
    options: Mapping[str, Any],
    say: Callable[[str], None],
    priors: Mapping[str, str] | None = None,
) -> tuple[list[Job], dict[str, str]]:
    """A job for each model, all on the same summaries, and why any other summary is left out.

    `options` override the study's inference settings, where they are not None, and `priors` its priors.
    """
    study, origin = loaded.study, loaded.origin
    overrides = {key: value for key, value in options.items() if value is not None}
    inference = validated(Inference, study.inference.model_dump() | overrides, OPTIONS)
    check_models(loaded)
    chosen = [_model(loaded, choice, priors or {}) for choice in choices or [next(iter(study.models), "geometric")]]
    added = {name: user_functions.summary(name, loaded) for name in study.summaries.add if ":" in name}
    wanted = [
        SUMMARIES[name] for name in dict.fromkeys([*DEFAULT_SUMMARIES, *study.summaries.add]) if name not in added
    ]
    wanted += [summary for summary, _ in added.values()]

    observed = observe(loaded, say, wanted)
    for index, name in enumerate(study.summaries.add):
        if name not in observed.figures:
            raise origin.error(("summaries", "add", index), f"the data do not define {name}.")
    summaries, left_out = _common(wanted, observed, study.summaries.exclude, [model for model, _ in chosen])
    if not summaries:
        raise origin.error((), "there is no summary to fit. Give more figures or records, or exclude fewer.")
    outputs: set[Output] = {"authors", *(summary.needs for summary in summaries)}
    own_code, jobs = {name: digest for name, (_, digest) in added.items()}, []
    for model, settings in chosen:
        if model.scheduled and not (observed.corpus and observed.papers_per_year):
            raise origin.error((), f"{model.name} copies each year's teams from the data, so it needs dated records.")
        prior = _prior(model, settings, origin, outputs, observed)
        jobs.append(Job(loaded.name, observed, summaries, prior, inference, settings.hand_tuned, own_code))
    return jobs, left_out


def check_models(loaded: LoadedStudy) -> None:
    """The settings of every built-in model that the study lists, whether or not it is to be fitted."""
    models, origin = loaded.study.models, loaded.origin
    check_keys([name for name in models if ":" not in name], MODELS, "model", ("models",), origin)
    for name in models.keys() & MODELS.keys():
        _prior(MODELS[name], models[name], origin, MODELS[name].outputs, None)


def _model(loaded: LoadedStudy, choice: ModelChoice, priors: Mapping[str, str]) -> tuple[Model, ModelSettings]:
    name = choice if isinstance(choice, str) else user_functions.name_of(choice)
    settings = loaded.study.models.get(name, ModelSettings())
    settings = settings.model_copy(update={"priors": settings.priors | dict(priors)})
    if ":" in name:
        return user_functions.model(choice, settings, loaded), settings
    check_name(name, MODELS, "model", ("model",), OPTIONS)
    if not settings.citations:
        raise loaded.origin.error(("models", name, "citations"), "this setting is for models of your own.")
    return MODELS[name], settings


def _common(
    wanted: list[Summary], observed: Observed, excluded: list[str], models: list[Model]
) -> tuple[tuple[Summary, ...], dict[str, str]]:
    """The number of papers is not among them: the fit is conditioned on it."""
    kept, left_out = [], {}
    for summary in wanted:
        labels = {summary.name, summary.name.split(".")[0]}
        if summary.name in observed.figures and labels.isdisjoint({"citation.nodes", *excluded}):
            reasons = [
                f"{model.name} makes no {summary.needs}" for model in models if summary.needs not in model.outputs
            ]
            reasons += [f"{model.name} takes it from the data" for model in models if labels & model.inputs]
            if reasons:
                left_out[summary.name] = reasons[0]
            else:
                kept.append(summary)
    return tuple(kept), left_out


def _prior(
    model: Model,
    settings: ModelSettings,
    origin: Origin,
    outputs: set[Output] | frozenset[Output],
    observed: Observed | None,
) -> Prior:
    place = ("models", model.name)
    check_keys(settings.priors, model.settable(), "parameter", (*place, "priors"), origin)
    check_keys(settings.fixed, model.settable(), "parameter", (*place, "fixed"), origin)
    tuned_place = (*place, "hand_tuned", "parameters")
    check_keys(settings.hand_tuned.parameters, model.settable(), "parameter", tuned_place, origin)
    implied = {"history": observed.history} if observed and observed.history and not model.scheduled else {}
    if settings.preset:
        check_name(settings.preset, model.presets, "preset", (*place, "preset"), origin)
        implied |= model.presets[settings.preset]
    fixed = model.besides(implied, {*settings.priors, *settings.fixed}) | settings.fixed
    try:
        if settings.hand_tuned.parameters:
            model.complete(settings.hand_tuned.parameters)
        papers = round(observed.figures["citation.nodes"]) if observed else None
        return prior_for(model, settings.priors, fixed, sorted(outputs), papers)
    except PriorError as error:
        raise origin.error(
            (*place, *error.place), f"{str(error).rstrip('.?')}{'?' if '?' in str(error) else '.'}"
        ) from None
    except ValueError as error:
        raise origin.error(tuned_place, f"{error}.") from None
