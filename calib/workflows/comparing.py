"""From a study to Bayes factors."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from calib.cli.progress import plain_console
from calib.errors import InputError
from calib.inference.abc import abc_smc, model_choice
from calib.reporting.page import write_report
from calib.results import ranking
from calib.results.indicator import indicator_error
from calib.results.saving import versions
from calib.runs.folder import claimed, default_folder, read_manifest, safe_name, write_json
from calib.runs.job import Job, ModelChoice, plan_jobs
from calib.runs.resources import Workshop, workshop
from calib.study.loading import LoadedStudy, load_study
from calib.workflows.fitting import Sources, finished_fit, folder_for
from calib.workflows.weighing import weigh

DEFAULT_MODELS = ("geometric", "tarl", "tarl-extended")
_ONLY_FROM_A_FIT = ("error_scale", "indicator_error", "converged", "fit", "misses", "fresh_check")


def compare_models(
    study: Sources,
    *,
    models: Sequence[ModelChoice] | None = None,
    method: str | None = None,
    budget: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """Compare models as `calib compare` does, write the comparison's folder, and return its comparison.json."""
    notes, loaded = plain_console(stderr=True, quiet=quiet), load_study(study)
    listed = list(loaded.study.models)
    choices = models or (listed if len(listed) > 1 else list(dict.fromkeys([*listed, *DEFAULT_MODELS])))
    if isinstance(choices, str) or len(choices) < 2:
        raise InputError("Give at least two models to compare, with spaces between them: --models geometric tarl.")
    planned, left_out = plan_jobs(loaded, choices, {"method": method, "budget": budget, "seed": seed}, notes.print)
    jobs, settings = labelled(planned), planned[0].inference
    if settings.method == "npe":
        raise InputError("npe gives no evidence. Compare with --method neural-likelihood or abc-smc.")
    description = {"seed": settings.seed, "models": {label: job.description() for label, job in jobs.items()}}
    if settings.method == "abc-smc":
        description["budget"] = settings.budget  # its generations follow from the budget, so it cannot be extended
    folder = Path(out).expanduser() if out else default_folder(loaded.name, "comparison", description, settings.budget)

    with (
        workshop(planned, workers, scheduler, notes) as shop,
        claimed(folder, description, settings.budget) as manifest,
    ):
        tolerance = None
        if settings.method == "abc-smc":
            rows, tolerance = _by_abc(jobs, folder, shop)
        else:
            rows = {label: _by_emulator(label, job, loaded, folder, shop, bool(out)) for label, job in jobs.items()}
        spent = max(row["simulations"] for row in rows.values())
        comparison = {
            "study": loaded.name,
            "method": settings.method,
            "seed": settings.seed,
            "tolerance": tolerance,
            **ranking.conclude(rows, tolerance, planned[0].observed.warnings),
            "summaries": {name: planned[0].observed.figures[name] for name in planned[0].names},
            "left_out": left_out,
            "versions": versions(),
        }
        write_json(folder / "comparison.json", comparison)
        write_report(folder)
        manifest.finish(folder, spent)
    ranking.show(comparison, folder, plain_console(quiet=quiet))
    return comparison


def labelled(jobs: Sequence[Job]) -> dict[str, Job]:
    """A model that is named again is fitted again from the next seed, which shows how far chance alone goes."""
    found: dict[str, Job] = {}
    for job in jobs:
        copies = sum(earlier.model.name == job.model.name for earlier in found.values())
        settings = job.inference.model_copy(update={"seed": job.inference.seed + copies})
        found[job.model.name + (f" ({copies + 1})" if copies else "")] = replace(job, inference=settings)
    return found


def _by_emulator(
    label: str, job: Job, loaded: LoadedStudy, folder: Path, shop: Workshop, within: bool
) -> dict[str, Any]:
    """A fit goes where `calib fit` would put it, or `within` the comparison's folder unless it is made already."""
    home, own = folder_for(job), folder / safe_name(label)
    home = own if own.exists() or within and not read_manifest(home) else home
    summary, tree = finished_fit(job, loaded, home, shop)
    shop.progress.start(f"weighing {label}")
    weighed = weigh(job, tree, shop.simulations(job, folder), shop)
    misses = np.asarray(tree["constant_data"]["misses"])
    intervals = np.quantile(misses, [0.05, 0.5, 0.95], axis=0).T.tolist() if len(misses) else None
    return weighed | {
        "simulations": summary["simulations"],
        "error_scale": summary["parameters"]["error_scale"]["q50"],
        "indicator_error": _indicator_error(summary["summaries"]),
        "converged": summary["converged"],
        "fit": Path(os.path.relpath(home, folder)).as_posix(),
        "misses": intervals and dict(zip(job.names, intervals, strict=True)),
    }


def _indicator_error(table: dict[str, dict[str, float]]) -> float | None:
    """The same for every model. A fit's own is on ratios throughout if its model has hand-tuned figures."""
    predicted, observed = ({name: row[key] for name, row in table.items()} for key in ("q50", "observed"))
    return None if None in predicted.values() else indicator_error(predicted, observed, all_ratios=False)


def _by_abc(jobs: dict[str, Job], folder: Path, shop: Workshop) -> tuple[dict[str, dict[str, Any]], float]:
    settings = next(iter(jobs.values())).inference
    simulators = [shop.simulations(job, folder) for job in jobs.values()]
    problems, budget = [job.problem() for job in jobs.values()], settings.budget or abc_smc.DEFAULT_BUDGET
    chances, tolerance = model_choice.choose(problems, simulators, budget, settings.seed, shop.progress)
    return {
        label: {
            "log_evidence": chance.log,
            "log_evidence_se": chance.error,
            "simulations": sum(len(batch.points) for batch in made.rounds.values()),
            "sensitivity": {},
            **dict.fromkeys(_ONLY_FROM_A_FIT),
        }
        for label, chance, made in zip(jobs, chances, simulators, strict=True)
    }, tolerance
