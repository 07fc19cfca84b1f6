"""From a study to its check."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from calib.cli.check_tables import show_confusion, show_recovery
from calib.cli.progress import plain_console
from calib.cli.terminal import close
from calib.errors import InputError
from calib.inference.problem import Run
from calib.reporting.plots.ranks import draw_ranks
from calib.runs.folder import claimed, default_folder, write_json
from calib.runs.job import ModelChoice, plan_jobs
from calib.runs.resources import workshop
from calib.study.loading import load_study
from calib.workflows.comparing import labelled
from calib.workflows.fitting import Sources
from calib.workflows.trials import confusion, recovery

MAX_TRIALS = 10_000


def check_study(
    study: Sources,
    *,
    trials: int = 100,
    models: Sequence[ModelChoice] | None = None,
    budget: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """Check a study as `calib check` does, write the check's folder, and return its check.json."""
    if not 2 <= trials <= MAX_TRIALS:
        raise InputError(f"--trials must be between 2 and {MAX_TRIALS:,}, not {trials}.")
    notes, loaded = plain_console(stderr=True, quiet=quiet), load_study(study)
    planned, _ = plan_jobs(loaded, models or [], {"budget": budget, "seed": seed}, notes.print)
    jobs, seed = labelled(planned), planned[0].inference.seed
    description = {
        "seed": seed,
        "trials": trials,
        "budget": budget,
        "models": {label: job.description() for label, job in jobs.items()},
    }
    folder = Path(out).expanduser() if out else default_folder(loaded.name, "check", description, budget)
    with workshop(planned, workers, scheduler, notes) as shop, claimed(folder, description, budget):
        runs = {
            label: Run(shop.simulations(job, folder), (budget,), job.inference.seed, shop.threads, shop.progress)
            for label, job in jobs.items()
        }
        found: dict[str, Any] = {"study": loaded.name, "papers": planned[0].size.papers, "trials": trials, "seed": seed}
        if len(jobs) > 1:
            found |= confusion(jobs, runs, trials)
        else:
            found |= recovery(planned[0], runs[planned[0].model.name], trials)
        write_json(folder / "check.json", found)
        if len(jobs) == 1:
            draw_ranks(found, folder / "figures")
    console = plain_console(quiet=quiet)
    console.print(f"{loaded.name}: {trials} corpora of {found['papers']:,} papers from each model's prior")
    (show_confusion if len(jobs) > 1 else show_recovery)(found, console)
    close(found["warnings"], folder, console)
    return found
