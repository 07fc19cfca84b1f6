"""From a study to Bayes factors."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from calib.errors import InputError
from calib.inference.abc import model_choice
from calib.reporting.page import write_report
from calib.results.indicator import indicator_error
from calib.results.matching import matches_of
from calib.results.ranking import conclude
from calib.results.reading import read_analyses
from calib.results.saving import versions
from calib.results.schema import Comparison, ModelEvidence
from calib.runs.files import write_json
from calib.runs.folder import claimed, default_folder, path_from, safe_name
from calib.runs.job import Job
from calib.runs.keys import posterior_key
from calib.runs.resources import Resources, resources_for
from calib.runs.simulations import RunProgress
from calib.study.loading import LoadedStudy
from calib.study.user_functions import ModelChoice
from calib.workflows.fitting import finished_fit, home_of, run_of
from calib.workflows.options import Options
from calib.workflows.planning import labelled, plan_jobs
from calib.workflows.weighing import weigh

DEFAULT_MODELS = ("geometric", "geometric-extended", "tarl", "tarl-extended")
# Its mechanisms run in years, so it is a default only for data that span several.
_FOR_DATED = "geometric-extended"


def compare(
    loaded: LoadedStudy, models: Sequence[ModelChoice] | None, options: Options, progress: RunProgress
) -> tuple[Comparison, Path]:
    planned, left_out = plan_comparison(loaded, models, options, progress.say)
    jobs, settings, observed = labelled(planned), planned[0].inference, planned[0].observed
    if settings.method == "npe":
        raise InputError("npe gives no evidence. Compare with --method neural-likelihood or abc-smc.")
    key = {"seed": settings.seed, "models": {label: posterior_key(job) for label, job in jobs.items()}}
    if settings.method == "abc-smc":
        key["budget"] = settings.budget  # its generations follow from the budget, so it cannot be extended
    folder = options.folder or default_folder(loaded.name, "comparison", key, settings.budget)

    with (
        resources_for(planned, options.workers, options.scheduler, progress) as resources,
        claimed(folder, key, settings.budget) as manifest,
    ):
        rows: dict[str, ModelEvidence] = {}
        tolerance = None
        if settings.method == "abc-smc":
            rows, tolerance = _by_abc(jobs, folder, resources)
        else:
            for label, job in jobs.items():
                home = home_of(job, folder / safe_name(label), inside=bool(options.out))
                rows[label] = _by_emulator(job, loaded, home, folder, resources)
        comparison = Comparison(
            study=loaded.name,
            method=settings.method,
            seed=settings.seed,
            tolerance=tolerance,
            **conclude(rows, tolerance, observed.warnings),
            summaries={name: observed.figures[name] for name in planned[0].names},
            left_out=left_out,
            versions=versions(),
        )
        write_json(folder / "comparison.json", comparison)
        write_report(folder)
        manifest.finish(folder, max(row.simulations or 0 for row in rows.values()))
    return comparison, folder


def plan_comparison(
    loaded: LoadedStudy, models: Sequence[ModelChoice] | None, options: Options, say: Callable[[str], None]
) -> tuple[list[Job], dict[str, str]]:
    """The jobs of the models given, or else of the study's or the default ones, and why any summary is left out."""
    listed = list(loaded.study.models)
    choices = models or (listed if len(listed) > 1 else list(dict.fromkeys([*listed, *DEFAULT_MODELS])))
    if isinstance(choices, str) or len(choices) < 2:
        raise InputError("Give at least two models to compare, with spaces between them: --models geometric tarl.")
    jobs, left_out = plan_jobs(loaded, choices, options.inference, say)
    if not models and _FOR_DATED not in listed and len(jobs[0].observed.papers_per_year) < 2:
        jobs = [job for job in jobs if job.model.name != _FOR_DATED]
    return jobs, left_out


def _by_emulator(job: Job, loaded: LoadedStudy, home: Path, folder: Path, resources: Resources) -> ModelEvidence:
    _, summary, tree = finished_fit(job, loaded, home, resources)
    resources.progress.start(f"weighing {job.model.name}")
    misses = np.asarray(tree["constant_data"]["misses"])
    intervals = np.quantile(misses, [0.05, 0.5, 0.95], axis=0).T.tolist() if len(misses) else None
    predicted = {name: row.q50 for name, row in summary.summaries.items()}
    return ModelEvidence(
        **weigh(job, tree, resources.simulations(job, folder), resources),
        simulations=summary.simulations,
        error_scale=summary.error_scale,
        # The same for every model. A fit's own is on ratios throughout if its model has hand-tuned figures.
        indicator_error=indicator_error(predicted, job.observed.figures, all_ratios=False),
        converged=summary.converged,
        fit=path_from(folder.resolve(), home.resolve()),
        misses=dict(zip(job.names, intervals, strict=True)) if intervals else None,
        matches=matches_of(summary, read_analyses(home)),
        mechanisms=summary.mechanisms,
    )


def _by_abc(jobs: dict[str, Job], folder: Path, resources: Resources) -> tuple[dict[str, ModelEvidence], float]:
    simulations = [resources.simulations(job, folder) for job in jobs.values()]
    runs = [
        run_of(job, made, resources, (job.inference.budget,))
        for job, made in zip(jobs.values(), simulations, strict=True)
    ]
    chances, tolerance = model_choice.choose([job.problem() for job in jobs.values()], runs)
    rows = {
        label: ModelEvidence(
            log_evidence=chance.log,
            log_evidence_se=chance.error,
            simulations=sum(len(batch.points) for batch in made.rounds.values()),
            converged=not chance.degenerate,
        )
        for label, chance, made in zip(jobs, chances, simulations, strict=True)
    }
    return rows, tolerance
