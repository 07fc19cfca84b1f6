"""From a study to its jobs, with every check that can be made before anything is simulated."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from calib.runs.job import Job
from calib.study import user_functions
from calib.study.document import OPTIONS, Origin
from calib.study.loading import LoadedStudy
from calib.study.observed import Observed, observe
from calib.study.schema import ModelSettings
from calib.study.user_functions import ModelChoice
from calib.study.validation import check_keys, check_name
from calib.workflows.options import overridden
from priors import Prior, PriorError, prior_for
from simulator.model import Model, Output
from simulator.models import MODELS
from simulator.summaries.catalog import DEFAULT_SUMMARIES, SUMMARIES, Summary


def plan_jobs(
    loaded: LoadedStudy,
    choices: Sequence[ModelChoice],
    options: Mapping[str, Any],
    say: Callable[[str], None],
    priors: Mapping[str, str] | None = None,
) -> tuple[list[Job], dict[str, str]]:
    """Plan a fit of each model, all on the same summaries.

    Args:
        loaded: The study.
        choices: The models. With none, the study's first is taken, or else the geometric model.
        options: Overrides of the study's inference settings, where they are not None.
        say: Gets the account of what was read.
        priors: Overrides of the study's priors.

    Returns:
        The jobs, and why any other summary is left out.
    """
    study, origin = loaded.study, loaded.origin
    check_settings(loaded)
    inference = overridden(study.inference, options, OPTIONS)
    priors = priors or {}
    for name, text in priors.items():
        if not isinstance(text, str):
            raise OPTIONS.error(("priors", name), "write this prior as text, such as 'Uniform(0, 1)'.")
    chosen = [_model(loaded, choice, priors) for choice in choices or [next(iter(study.models), "geometric")]]
    needed = [name for model, _ in chosen for mechanism in model.mechanisms for name in mechanism.summaries]
    names = dict.fromkeys([*DEFAULT_SUMMARIES, *needed, *study.summaries.add])
    wanted = [SUMMARIES[name] for name in names if ":" not in name]
    user_code = {}
    for name in dict.fromkeys(name for name in study.summaries.add if ":" in name):
        summary, user_code[name] = user_functions.summary(name, loaded.folder, origin)
        wanted.append(summary)

    observed = observe(loaded, say, wanted)
    for index, name in enumerate(study.summaries.add):
        if name not in observed.figures:
            raise origin.error(("summaries", "add", index), f"the data do not define {name}.")
    summaries, left_out = _common(wanted, observed, study.summaries.exclude, [model for model, _ in chosen])
    if not summaries:
        raise origin.error((), "there is no summary to fit. Give more figures or records, or exclude fewer.")

    outputs: set[Output] = {"authors", *(summary.needs for summary in summaries)}
    jobs = []
    for model, settings in chosen:
        if model.scheduled and not (observed.corpus and observed.papers_per_year):
            raise origin.error((), f"{model.name} copies each year's teams from the data, so it needs dated records.")
        prior = _prior(model, settings, origin, outputs, observed)
        jobs.append(Job(loaded.name, observed, summaries, prior, inference, settings.hand_tuned, user_code))
    return jobs, left_out


def check_settings(loaded: LoadedStudy) -> None:
    """Those of the engine, and of every built-in model that the study lists, whether or not it is to be fitted."""
    models, origin = loaded.study.models, loaded.origin
    overridden(loaded.study.inference, {}, origin, ("inference",))
    check_keys([name for name in models if ":" not in name], MODELS, "model", ("models",), origin)
    for name in models.keys() & MODELS.keys():
        _prior(MODELS[name], models[name], origin, MODELS[name].outputs, None)


def labelled(jobs: Sequence[Job]) -> dict[str, Job]:
    """A model that is named again is fitted again from the next seed, which shows how far chance alone goes."""
    found: dict[str, Job] = {}
    for job in jobs:
        copies = sum(earlier.model.name == job.model.name for earlier in found.values())
        settings = job.inference.model_copy(update={"seed": job.inference.seed + copies})
        found[job.model.name + (f" ({copies + 1})" if copies else "")] = replace(job, inference=settings)
    return found


def _model(loaded: LoadedStudy, choice: ModelChoice, priors: Mapping[str, str]) -> tuple[Model, ModelSettings]:
    name = user_functions.name_of(choice)
    settings = loaded.study.models.get(name, ModelSettings())
    settings = settings.model_copy(update={"priors": settings.priors | dict(priors)})
    if ":" in name:
        return user_functions.model(choice, settings, loaded.folder, loaded.origin), settings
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
    model: Model, settings: ModelSettings, origin: Origin, outputs: Collection[Output], observed: Observed | None
) -> Prior:
    place = ("models", model.name)
    check_keys(settings.priors, model.settable(), "parameter", (*place, "priors"), origin)
    check_keys(settings.fixed, model.settable(), "parameter", (*place, "fixed"), origin)
    mechanisms = [mechanism.name for mechanism in model.mechanisms]
    check_keys(settings.mechanisms, mechanisms, "mechanism", (*place, "mechanisms"), origin)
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
        papers = observed.papers if observed else None
        return prior_for(model, settings.priors, fixed, sorted(outputs), papers, settings.mechanisms)
    except PriorError as error:
        raise origin.error(
            (*place, *error.place), f"{str(error).rstrip('.?')}{'?' if '?' in str(error) else '.'}"
        ) from None
    except ValueError as error:
        raise origin.error(tuned_place, f"{error}.") from None
