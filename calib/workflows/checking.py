"""From a study to its check: what a corpus of its size can tell, found on corpora whose truth is known."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from calib.errors import InputError
from calib.reporting.plots.ranks import draw_ranks
from calib.runs.files import write_json
from calib.runs.folder import claimed, default_folder
from calib.runs.keys import posterior_key
from calib.runs.resources import resources_for
from calib.runs.simulations import RunProgress
from calib.study.loading import LoadedStudy
from calib.study.user_functions import ModelChoice
from calib.workflows.fitting import run_of
from calib.workflows.options import Options
from calib.workflows.planning import labelled, plan_jobs
from calib.workflows.trials import confusion, recovery

MAX_TRIALS = 10_000


def check(
    loaded: LoadedStudy,
    models: ModelChoice | Sequence[ModelChoice],
    trials: int,
    options: Options,
    progress: RunProgress,
) -> tuple[dict[str, Any], Path]:
    """The content of check.json, and its folder."""
    if not 2 <= trials <= MAX_TRIALS:
        raise InputError(f"--trials must be between 2 and {MAX_TRIALS:,}, not {trials}.")
    choices = [models] if isinstance(models, str) or callable(models) else models
    planned, _ = plan_jobs(loaded, choices, options.inference, progress.say)
    jobs, seed, budget = labelled(planned), planned[0].inference.seed, options.budget
    keys = {label: posterior_key(job) for label, job in jobs.items()}
    key = {"seed": seed, "trials": trials, "budget": budget, "models": keys}
    folder = options.folder or default_folder(loaded.name, "check", key, budget)
    with (
        resources_for(planned, options.workers, options.scheduler, progress) as resources,
        claimed(folder, key, budget),
    ):
        runs = {
            label: run_of(job, resources.simulations(job, folder), resources, (budget,)) for label, job in jobs.items()
        }
        found: dict[str, Any] = {"study": loaded.name, "papers": planned[0].size.papers, "trials": trials, "seed": seed}
        if len(jobs) > 1:
            found |= confusion(jobs, runs, trials)
        else:
            found |= recovery(planned[0], runs[planned[0].model.name], trials)
        write_json(folder / "check.json", found)
        if len(jobs) == 1:
            draw_ranks(found, folder / "figures")
    return found, folder
