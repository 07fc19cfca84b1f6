"""`calib check`: what a corpus of the study's size can tell, found on corpora whose truth is known."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from scipy.special import softmax

from calib.comparison.running import labelled
from calib.errors import InputError
from calib.fitting import Sources
from calib.inference import calibration
from calib.inference.problem import Run
from calib.job import Job, ModelChoice, plan_jobs
from calib.plots.ranks import draw_ranks
from calib.progress import plain_console
from calib.results.result import IDENTIFIED_BELOW
from calib.results.terminal import close, table
from calib.runs.folder import claimed, default_folder, write_json
from calib.runs.workshop import workshop
from calib.study.loading import load_study

MAX_TRIALS = 10_000
_CONDITIONS = {"with_model_error": True, "without_model_error": False}
_INFORMANTS = 3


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
            found |= _confusion(jobs, runs, trials)
        else:
            found |= _recovery(planned[0], runs[planned[0].model.name], trials)
        write_json(folder / "check.json", found)
        if len(jobs) == 1:
            draw_ranks(found, folder / "figures")
    console = plain_console(quiet=quiet)
    console.print(f"{loaded.name}: {trials} corpora of {found['papers']:,} papers from each model's prior")
    (_show_confusion if len(jobs) > 1 else _show_recovery)(found, console)
    close(found["warnings"], folder, console)
    return found


def _recovery(job: Job, run: Run, count: int) -> dict[str, Any]:
    problem, random = job.problem(), np.random.default_rng(run.seed)
    target, powers = calibration.shared_target(problem, run)
    trials = calibration.draw_trials(problem, run, count)
    results = {}
    for condition, model_error in _CONDITIONS.items():
        stage = f"fitting {count} corpora {condition.replace('_', ' ')}"
        observed = calibration.with_errors(problem, trials, random, model_error=model_error)
        results[condition] = calibration.recover(target, powers, observed, run, stage)
    covered = {condition: np.abs(result.ranks - 0.5) <= 0.45 for condition, result in results.items()}
    identified = results["without_model_error"].widths < IDENTIFIED_BELOW
    shares = calibration.influence(target, trials.points)
    parameters: dict[str, dict[str, Any]] = {}
    for axis, name in enumerate(job.prior.distributions):
        informants = np.argsort(-shares[axis])[: _INFORMANTS if identified[:, axis].any() else 0]
        parameters[name] = {
            "identified_share": float(identified[:, axis].mean()),
            "relative_width": float(np.median(results["without_model_error"].widths[:, axis])),
            "informed_by": [job.names[index] for index in informants],
            "coverage": {condition: float(hits[:, axis].mean()) for condition, hits in covered.items()},
            "ranks": {condition: result.ranks[:, axis].tolist() for condition, result in results.items()},
        }
    usually = identified.mean(axis=0) > 0.5
    # Three standard errors, so that one of twenty parameters is seldom named by chance.
    least = 0.9 - 3 * (0.09 / count) ** 0.5
    narrow = [name for name, row in parameters.items() if min(row["coverage"].values()) < least]
    return {
        "model": job.model.name,
        "coverage": {condition: float(hits.mean()) for condition, hits in covered.items()},
        "coverage_of_identified": {
            condition: float(hits[:, usually].mean()) if usually.any() else None for condition, hits in covered.items()
        },
        "parameters": parameters,
        "warnings": [f"Intervals are too narrow for {', '.join(narrow)}. Try a larger --budget."] if narrow else [],
    }


def _confusion(jobs: dict[str, Job], runs: dict[str, Run], count: int) -> dict[str, Any]:
    targets = [calibration.shared_target(job.problem(), runs[label])[0] for label, job in jobs.items()]
    probabilities = {}
    for label, job in jobs.items():
        problem, run = job.problem(), runs[label]
        trials = calibration.draw_trials(problem, run, count)
        observed = calibration.with_errors(problem, trials, np.random.default_rng(run.seed), model_error=False)
        stage = f"comparing the models on {count} corpora from {label}"
        probabilities[label] = softmax(calibration.log_evidences(targets, observed, run, stage), axis=1)
    wrong = sum(int(np.sum(np.delete(rows, at, axis=1) > 0.99)) for at, rows in enumerate(probabilities.values()))
    return {
        "confusion": {
            label: dict(zip(jobs, np.bincount(rows.argmax(axis=1), minlength=len(jobs)).tolist(), strict=True))
            for label, rows in probabilities.items()
        },
        "probabilities": {
            label: dict(zip(jobs, rows.T.tolist(), strict=True)) for label, rows in probabilities.items()
        },
        "confidently_wrong": wrong,
        "warnings": [f"A wrong model got a probability above 0.99 in {wrong} of the trials."] if wrong else [],
    }


def _show_recovery(found: dict[str, Any], console: Console) -> None:
    rows = (
        [
            name,
            *(f"{share:.0%}" for share in (row["identified_share"], *row["coverage"].values())),
            ", ".join(row["informed_by"]),
        ]
        for name, row in found["parameters"].items()
    )
    console.print(table(["parameter", "identified", "covered,\nwith error", "covered,\nwithout", "informed by"], rows))
    console.print()
    for condition, share in found["coverage"].items():
        identified = found["coverage_of_identified"][condition]
        beside = "" if identified is None else f", and {identified:.1%} for the parameters that are usually identified"
        console.print(f"90% intervals cover {share:.1%} of true values {condition.replace('_', ' ')}{beside}")


def _show_confusion(found: dict[str, Any], console: Console) -> None:
    rows = ([label, *map(str, wins.values())] for label, wins in found["confusion"].items())
    console.print(table(["true model \\ winner", *found["confusion"]], rows))
    rows = (
        [label, *(f"{np.mean(each):.2f}" for each in row.values())] for label, row in found["probabilities"].items()
    )
    console.print(table(["true model \\ mean probability", *found["confusion"]], rows))
    console.print()
