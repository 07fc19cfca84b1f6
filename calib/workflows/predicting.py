"""From a fit to what its corpora are like: today, with other values, or some years on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from calib.errors import InputError
from calib.inference.problem import DEFAULT_DRAWS, Floats
from calib.reporting.sections.prediction import document
from calib.reporting.writing import write_document
from calib.results.prediction import Prediction, Today, failures, predicted_values
from calib.results.reading import read_fit
from calib.results.schema import ERROR_SCALE, Fit
from calib.runs.files import write_json
from calib.runs.folder import RunKey, check_free, claimed, default_folder, path_from
from calib.runs.projections import projected
from calib.runs.resources import workers_for
from calib.runs.simulations import RunProgress
from calib.runs.task import Task
from calib.study.document import OPTIONS
from calib.study.loading import Sources
from calib.study.schema import Inference
from calib.study.validation import validated
from calib.workflows.backtesting import Backtest
from calib.workflows.corpora import write_corpora
from calib.workflows.horizon import Horizon, extended, horizon_of
from calib.workflows.options import Options
from calib.workflows.regrowing import Grower, draw_order, grower_of
from calib.workflows.subjects import (
    FitChoices,
    Subject,
    doubts_about,
    opened,
    posteriors_key,
    refuse_idle_options,
    subject_of,
)
from simulator.model import Size
from simulator.summaries import catalog

USUAL_DRAWS = 200
_FEWEST_DRAWS = 20


@dataclass(frozen=True)
class Question:
    """As `calib.predict_study` describes it."""

    years: int | None = None
    papers: int | None = None
    settings: Mapping[str, float] = field(default_factory=dict)
    backtest: int | None = None
    draws: int = USUAL_DRAWS
    corpora: int = 0
    graphml: bool = False

    def __post_init__(self) -> None:
        if self.backtest is not None and (self.papers is not None or self.settings):
            raise InputError(
                "--backtest scores the fit as it is, on the years that came. Leave out --papers and --set."
            )
        if not _FEWEST_DRAWS <= self.draws <= DEFAULT_DRAWS:
            raise InputError(f"--draws must be between {_FEWEST_DRAWS} and {DEFAULT_DRAWS:,}, not {self.draws}.")
        if not 0 <= self.corpora <= DEFAULT_DRAWS:
            raise InputError(f"--corpora must be between 0 and {DEFAULT_DRAWS:,}, a fit's draws, not {self.corpora}.")
        if self.graphml and not self.corpora:
            raise InputError("--graphml writes the networks of the corpora. Say how many with --corpora.")


@dataclass(frozen=True)
class _Plan:
    """All that is settled, and checked, before anything is fitted."""

    question: Question
    subject: Subject
    grower: Grower
    horizon: Horizon
    backtest: Backtest | None
    seed: int

    @property
    def size(self) -> Size:
        return replace(extended(self.grower.size, self.horizon), citations=self.grower.has_citations)

    @property
    def key(self) -> RunKey:
        return {
            "prediction": self.subject.setup.model_dump(mode="json"),
            "seed": self.seed,
            "years": [self.horizon.papers, list(map(list, self.horizon.years.items())), bool(self.backtest)],
            "settings": {name: float(value) for name, value in self.question.settings.items()},
            "draws": self.question.draws,
            "model_version": self.grower.model.version,
            "summaries_version": [catalog.VERSION, *self.grower.user_code.values()],
        }


def predict(given: Sources, question: Question, choices: FitChoices, progress: RunProgress) -> tuple[Prediction, Path]:
    """The content of prediction.json, and its folder."""
    plan, options = _planned(given, question, choices, progress), choices.options
    if options.folder:
        check_free(options.folder, plan.key)
    home = plan.subject.finished("fit", options, progress)
    fit = read_fit(home)
    order, size = draw_order(fit, plan.seed), plan.size
    changes = [{}, question.settings] if question.settings else [{}]
    values = [
        [plan.grower.values_at(fit, draw, change, size) for draw in order[: question.draws]] for change in changes
    ]

    key = plan.key | posteriors_key(fit)
    name = plan.backtest.whole.name if plan.backtest else plan.subject.name
    folder = options.folder or default_folder(name, "backtest" if plan.backtest else "prediction", key, None)
    with claimed(folder, key, None) as manifest:
        runs = _simulated(plan, values, key, folder, options, progress)
        scales = fit.posterior[ERROR_SCALE].ravel()[order[: question.draws]]
        found = _prediction(plan, fit, runs, scales, path_from(folder.resolve(), home.resolve()))
        write_json(folder / "prediction.json", found)
        write_document(document(found), folder)
        if question.corpora:
            progress.start("writing the corpora")
            draws = ((draw, plan.grower.values_at(fit, draw, question.settings, size)) for draw in order)
            model, corpora = plan.grower.model, folder / "corpora"
            write_corpora(model, size, draws, question.corpora, plan.seed, corpora, graphml=question.graphml)
        manifest.finish(folder, sum(map(len, runs)))
    return found, folder


def _planned(given: Sources, question: Question, choices: FitChoices, progress: RunProgress) -> _Plan:
    source = opened(given)
    backtest = None if question.backtest is None else Backtest.of(source, question.backtest, question.years)
    subject = subject_of(backtest.until(backtest.year) if backtest else source, choices, progress)
    refuse_idle_options([subject], choices)
    grower = grower_of(subject, choices.model)
    grower.check(question.settings)
    horizon = backtest.horizon if backtest else horizon_of(grower.size, question.years, question.papers)
    seed = subject.setup.seed if choices.options.seed is None else choices.options.seed
    return _Plan(question, subject, grower, horizon, backtest, validated(Inference, {"seed": seed}, OPTIONS).seed)


def _simulated(
    plan: _Plan,
    values: list[list[dict[str, float]]],
    key: RunKey,
    folder: Path,
    options: Options,
    progress: RunProgress,
) -> list[Floats]:
    """Today is measured on the first papers of the larger corpus: the same seed would not repeat them in a smaller."""
    grower = plan.grower
    task = Task(grower.model, plan.size, grower.summaries, (plan.subject.setup.papers,) if plan.horizon.papers else ())
    with workers_for(options.workers, options.scheduler, progress, user_code=grower.has_user_code) as resources:
        pool = resources.for_user_code if grower.has_user_code else resources.for_built_in_code
        progress.plan(sum(map(len, values)), 0)
        progress.start(f"growing corpora of {task.size.papers:,} papers")
        return [projected(task, run, key, folder / "simulations", pool, progress) for run in values]


def _prediction(plan: _Plan, fit: Fit, runs: list[Floats], scales: Floats, path: str) -> Prediction:
    setup = plan.subject.setup
    today = Today(plan.grower.summaries, setup.observed, setup.papers)
    rows = predicted_values(today, runs, scales, plan.horizon.papers / setup.papers, plan.seed)
    if not rows or any(np.isnan(run).all() for run in runs):
        raise InputError("Every simulation passed a limit of the model. Set milder values, or look less far ahead.")
    found = Prediction(
        study=plan.subject.name,
        model=setup.model,
        fit=path,
        seed=plan.seed,
        draws=len(scales),
        papers=setup.papers,
        further_papers=plan.horizon.papers,
        years=dict(plan.horizon.years),
        settings=dict(plan.question.settings),
        summaries=rows,
        warnings=[*doubts_about(fit, plan.subject.name), *_doubts(plan), *failures(today, runs)],
    )
    return found.scored(plan.backtest.columns(today)) if plan.backtest else found


def _doubts(plan: _Plan) -> Iterator[str]:
    setup = plan.subject.setup
    if plan.grower.model.version != setup.model_version:
        yield f"The code of {setup.model} is not the version that was fitted. Fit again, unless it does the same."
    if plan.horizon.papers > setup.papers:
        yield "The corpus more than doubles, so this rests more on the model than on the data."
