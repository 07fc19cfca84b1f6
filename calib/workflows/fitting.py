"""From a study to a posterior: the main job."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xarray import DataTree

from calib.errors import InputError
from calib.formatting import left_out_lines
from calib.inference.engines import ENGINES
from calib.inference.problem import Run
from calib.reporting.page import write_report
from calib.results.reading import read_analyses
from calib.results.result import Result, result_of
from calib.results.saving import save_analyses, save_result
from calib.results.schema import FitSummary
from calib.runs.files import read_json
from calib.runs.folder import claimed, default_folder, read_manifest
from calib.runs.job import Job
from calib.runs.keys import inputs_digest, posterior_key
from calib.runs.resources import Resources, resources_for
from calib.runs.simulations import RunProgress, Simulations
from calib.runs.source import save_source
from calib.runs.tree import read_tree
from calib.study.loading import LoadedStudy
from calib.study.user_functions import ModelChoice
from calib.workflows.analyses import analyses_of
from calib.workflows.options import Options
from calib.workflows.planning import plan_jobs
from simulator.core import Status, grow
from simulator.corpus import Corpus


class FinishedFit(NamedTuple):
    folder: Path
    summary: FitSummary
    tree: DataTree


def fit(
    loaded: LoadedStudy,
    model: ModelChoice | None,
    priors: Mapping[str, str] | None,
    options: Options,
    progress: RunProgress,
) -> FinishedFit:
    (job,), left_out = plan_jobs(loaded, [model] if model else [], options.inference, progress.say, priors)
    for line in left_out_lines(left_out):
        progress.say(line)
    with resources_for([job], options.workers, options.scheduler, progress) as resources:
        return finished_fit(job, loaded, options.folder or folder_for(job), resources)


def folder_for(job: Job) -> Path:
    method = job.inference.method
    label = job.model.name + ("" if method == "neural-likelihood" else f"-{method}")
    return default_folder(job.study_name, label, posterior_key(job), job.inference.budget)


def home_of(job: Job, subfolder: Path, *, inside: bool) -> Path:
    """A fit goes where `calib fit` would put it, or `inside` another command's folder unless it is made already."""
    usual = folder_for(job)
    return subfolder if subfolder.exists() or inside and not read_manifest(usual) else usual


def finished_fit(job: Job, loaded: LoadedStudy, folder: Path, resources: Resources) -> FinishedFit:
    """The fit, after doing whatever its folder still lacks."""
    say, inputs = resources.progress.say, inputs_digest(job)
    with claimed(folder, posterior_key(job), job.inference.budget) as manifest:
        save_source(folder, loaded.folder if job.has_user_code else None, job.size.schedule)
        if manifest.finished and manifest.inputs == inputs and (folder / "report.html").exists():
            with suppress(InputError):  # a missing or damaged result is made again from the simulations
                saved = _read(folder)
                read_analyses(folder)
                say(f"The fit in {folder} is finished already")
                return saved
        say(f"Fitting {len(job.prior.distributions)} parameters to {len(job.names)} summaries, in {folder}")
        simulations = resources.simulations(job, folder)
        result = fit_job(job, simulations, resources, tuple(manifest.budgets))
        replace(manifest, inputs="").save(folder)
        # The numbers come first, so that they are safe whatever happens to the report.
        save_result(result, folder)
        resources.progress.start("writing the report")
        _report(result, simulations, loaded, folder, resources)
        manifest.finish(folder, result.posterior.simulations, inputs)
        return _read(folder)


def fit_job(job: Job, simulations: Simulations, resources: Resources, budgets: tuple[int | None, ...]) -> Result:
    posterior = ENGINES[job.inference.method].fit(job.problem(), run_of(job, simulations, resources, budgets))
    return result_of(job, posterior, simulations.rounds[posterior.check_round])


def run_of(job: Job, simulations: Simulations, resources: Resources, budgets: tuple[int | None, ...]) -> Run:
    seed, adjust = job.inference.seed, job.inference.adjust
    return Run(simulations, budgets, seed, resources.threads, resources.progress, adjust=adjust, effort=job.effort)


def _report(result: Result, simulations: Simulations, loaded: LoadedStudy, folder: Path, resources: Resources) -> None:
    """The predictive bands come from the corpora of the fresh simulations, grown again in a mixed order."""
    job = result.job
    succeeded = np.random.default_rng(0).permutation(np.flatnonzero(result.fresh.status == Status.OK))
    settings = job.prior.settings(result.fresh.points)
    size = replace(job.size, citations="citations" in job.prior.outputs)

    def regrow(number: int) -> Corpus:
        index = int(succeeded[number])
        return grow(job.model, settings[index], size, simulations.seed(result.posterior.check_round, index))

    save_analyses(analyses_of(loaded, job.observed, regrow, len(succeeded), resources.threads), folder)
    write_report(folder)


def _read(folder: Path) -> FinishedFit:
    return FinishedFit(folder, read_json(folder / "summary.json", FitSummary), read_tree(folder / "posterior.nc"))
