"""From a study to a posterior: the main job."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from pandas import DataFrame
from xarray import DataTree

from calib.cli.progress import plain_console
from calib.cli.terminal import show_fit, show_left_out
from calib.inference.engines import ENGINES
from calib.inference.problem import Run
from calib.reporting.page import write_report
from calib.results.result import Result, result_of
from calib.results.saving import save_result
from calib.runs.folder import claimed, default_folder
from calib.runs.job import Job, ModelChoice, plan_jobs
from calib.runs.resources import Workshop, workshop
from calib.runs.simulations import Simulations
from calib.runs.tree import read_tree
from calib.study.loading import LoadedStudy, load_study
from calib.workflows.analyses import save_analyses
from simulator.core import Status, grow
from simulator.corpus import Corpus

Sources: TypeAlias = str | Path | DataFrame | Iterable[str | Path | DataFrame]


def run_study(
    study: Sources,
    *,
    model: ModelChoice | None = None,
    priors: Mapping[str, str] | None = None,
    method: str | None = None,
    budget: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    quiet: bool = False,
) -> DataTree:
    """Fit a study as `calib fit` does, write its run folder, and return the ArviZ tree.

    `study` is a YAML file, a bundled study's name, corpus files, or a pandas DataFrame. `model` is a name, or a
    function of your own. `priors` are written as in a study, and override its own.
    """
    notes, loaded = plain_console(stderr=True, quiet=quiet), load_study(study)
    options = {"method": method, "budget": budget, "seed": seed}
    (job,), left_out = plan_jobs(loaded, [model] if model else [], options, notes.print, priors)
    show_left_out(left_out, notes)
    folder = Path(out).expanduser() if out else folder_for(job)
    with workshop([job], workers, scheduler, notes) as shop:
        summary, tree = finished_fit(job, loaded, folder, shop)
    show_fit(summary, folder, plain_console(quiet=quiet))
    return tree


def folder_for(job: Job) -> Path:
    method = job.inference.method
    label = job.model.name + ("" if method == "neural-likelihood" else f"-{method}")
    return default_folder(job.study_name, label, job.description(), job.inference.budget)


def finished_fit(job: Job, loaded: LoadedStudy, folder: Path, shop: Workshop) -> tuple[dict[str, Any], DataTree]:
    """The fit's summary.json and posterior.nc, after doing whatever its folder still lacks."""
    with claimed(folder, job.description(), job.inference.budget) as manifest:
        if manifest.finished and (saved := _saved(folder, job)) and saved[0]["simulations"] == manifest.spent[-1]:
            shop.progress.say(f"The fit in {folder} is finished already")
            if job.inference.method == "neural-likelihood" and "likelihood_power" not in saved[0]["diagnostics"]:
                shop.progress.say("Release 0.1.0 made it, with intervals too narrow. Delete its summary.json to refit.")
            return saved
        shop.progress.say(
            f"Fitting {len(job.prior.distributions)} parameters to {len(job.names)} summaries, in {folder}"
        )
        simulations = shop.simulations(job, folder)
        result = fit_job(job, simulations, shop, tuple(manifest.budgets))
        # The numbers come first, so that they are safe whatever happens to the report.
        save_result(result, folder)
        shop.progress.start("writing the report")
        _save_analyses(result, simulations, loaded, folder, shop)
        write_report(folder)
        manifest.finish(folder, result.posterior.simulations)
        return _read(folder)


def fit_job(job: Job, simulations: Simulations, shop: Workshop, budgets: tuple[int | None, ...]) -> Result:
    settings = job.inference
    run = Run(simulations, budgets, settings.seed, shop.threads, shop.progress, adjust=settings.adjust)
    posterior = ENGINES[settings.method](job.problem(), run)
    return result_of(job, posterior, simulations.rounds[posterior.check_round])


def _save_analyses(result: Result, simulations: Simulations, loaded: LoadedStudy, folder: Path, shop: Workshop) -> None:
    """The predictive bands come from the corpora of the fresh simulations, grown again in a mixed order."""
    job = result.job
    succeeded = np.random.default_rng(0).permutation(np.flatnonzero(result.fresh.status == Status.OK))
    settings = job.prior.settings(result.fresh.points)
    size = replace(job.size, citations="citations" in job.prior.outputs)

    def regrow(number: int) -> Corpus:
        index = int(succeeded[number])
        return grow(job.model, settings[index], size, simulations.seed(result.posterior.check_round, index))

    save_analyses(folder, loaded, job.observed, regrow, len(succeeded), shop.threads)


def _saved(folder: Path, job: Job) -> tuple[dict[str, Any], DataTree] | None:
    """None if a result is missing, damaged or out of date, and so has to be made again from the stored simulations."""
    try:
        summary, tree = _read(folder)
    except OSError, ValueError:
        return None
    stored = tree["posterior"].attrs
    current = all(json.loads(stored.get(key, text)) == json.loads(text) for key, text in job.shown_beside().items())
    return (summary, tree) if current and (folder / "report.html").exists() else None


def _read(folder: Path) -> tuple[dict[str, Any], DataTree]:
    return json.loads((folder / "summary.json").read_bytes()), read_tree(folder / "posterior.nc")
