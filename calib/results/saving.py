"""Writes a fit's results into its folder."""

import json
import platform
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
from xarray import DataArray, DataTree

from calib.results.cautions import cautions_about, modes_of, out_of_reach
from calib.results.matching import matches_of, with_outcome
from calib.results.mechanisms import mechanisms_of, remedies
from calib.results.result import Result
from calib.results.schema import Analyses, FitSummary
from calib.results.verdict import judge
from calib.runs.files import read_json, write_json
from calib.runs.tree import tree_of, write_tree

_PACKAGES = ("coevolution-calib", "jax", "numba", "numpy", "numpyro", "optax", "arviz")


def save_result(result: Result, folder: Path) -> None:
    write_tree(folder / "posterior.nc", result_tree(result))
    if account := result.job.observed.account:
        write_json(folder / "account.json", account.as_dict())
    else:
        (folder / "account.json").unlink(missing_ok=True)
    write_json(folder / "summary.json", summary_of(result))


def save_analyses(analyses: Analyses, folder: Path) -> None:
    """They hold the checks that the model was not fitted to, so the verdict is given again."""
    write_json(folder / "analyses.json", analyses)
    write_json(folder / "summary.json", _judged(read_json(folder / "summary.json", FitSummary), analyses))


def result_tree(result: Result) -> DataTree:
    job = result.job
    tree = tree_of(
        result.posterior,
        draws=result.draws,
        prior=result.prior_draws,
        predictive=dict(zip(job.names, result.fresh.summaries.T, strict=True)),
        observed={name: np.array(job.observed.figures[name]) for name in job.names},
        attrs={
            "study": job.study_name,
            "model": job.model.name,
            "method": job.inference.method,
            "priors": json.dumps(dict(job.prior.texts)),
            "fixed": json.dumps(dict(job.prior.fixed)),
            "figures": json.dumps(dict(job.observed.figures)),
            "kinds": json.dumps({summary.name: summary.kind for summary in job.summaries}),
            "out_of": json.dumps({summary.name: summary.out_of for summary in job.summaries}),
            "shapes": json.dumps(dict.fromkeys(job.names, ())),
        },
    )
    tree["constant_data"]["misses"] = DataArray(result.misses, dims=("simulation", "summary"))
    return tree


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}


def summary_of(result: Result) -> FitSummary:
    job, check = result.job, result.posterior.check
    error, hand_tuned_error = result.indicator_errors()
    modes = modes_of(result)
    summary = FitSummary(
        study=job.study_name,
        model=job.model.name,
        method=job.inference.method,
        seed=job.inference.seed,
        simulations=result.posterior.simulations,
        converged=not check.faults(),
        faults=check.faults(),
        diagnostics={name: value if np.isfinite(value) else None for name, value in check.measured().items()},
        indicator_error=error,
        indicators=len(result.indicators()),
        hand_tuned_indicator_error=hand_tuned_error,
        hand_tuned_figures=job.hand_tuned.figures,
        parameters=result.parameter_table(),
        constants=job.prior.constants(),
        summaries=result.summary_table(),
        out_of_reach=out_of_reach(result),
        modes=modes,
        mechanisms=mechanisms_of(result),
        cautions=cautions_about(result, modes),
        versions=versions(),
    )
    return _judged(summary, None)


def _judged(summary: FitSummary, analyses: Analyses | None) -> FitSummary:
    missed = with_outcome(matches_of(summary, analyses), "missed")
    summary = summary.model_copy(update={"missed": missed, "remedies": remedies(summary.model, missed)})
    verdict = judge(summary, analyses)
    warnings = [*map(str, verdict.warnings), *summary.cautions]
    text = str(replace(verdict.headline, title=""))
    return summary.model_copy(update={"grade": verdict.grade, "verdict": text, "warnings": warnings})
