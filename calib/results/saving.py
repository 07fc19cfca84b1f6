"""Writes a fit's results into its folder."""

import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from xarray import DataArray, DataTree

from calib.atomic import written_whole
from calib.results.result import Result
from calib.results.verdict import cautions_about, out_of_reach, warnings_about
from calib.runs.folder import write_json
from calib.runs.tree import tree_of

_PACKAGES = ("coevolution-calib", "jax", "numba", "numpy", "numpyro", "optax", "arviz")


def save_result(result: Result, folder: Path) -> None:
    with written_whole(folder / "posterior.nc") as unfinished:
        result_tree(result).to_netcdf(unfinished, engine="h5netcdf")
    if account := result.job.observed.account:
        write_json(folder / "account.json", account.as_dict())
    write_json(folder / "summary.json", summary_of(result))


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
            **job.shown_beside(),
            "kinds": json.dumps({summary.name: summary.kind for summary in job.summaries}),
            "out_of": json.dumps({summary.name: summary.out_of for summary in job.summaries}),
            "shapes": json.dumps(dict.fromkeys(job.names, ())),
        },
    )
    tree["constant_data"]["misses"] = DataArray(result.misses, dims=("simulation", "summary"))
    return tree


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}


def summary_of(result: Result) -> dict[str, Any]:
    job, check = result.job, result.posterior.check
    error, hand_tuned_error = result.indicator_errors()
    return {
        "study": job.study_name,
        "model": job.model.name,
        "method": job.inference.method,
        "seed": job.inference.seed,
        "simulations": result.posterior.simulations,
        "converged": not check.faults(),
        "faults": check.faults(),
        "diagnostics": {name: value if np.isfinite(value) else None for name, value in check.measured().items()},
        "indicator_error": error,
        "indicators": len(result.indicators()),
        "hand_tuned_indicator_error": hand_tuned_error,
        "hand_tuned_figures": job.hand_tuned.figures,
        "parameters": result.parameter_table(),
        "constants": job.prior.constants(),
        "summaries": result.summary_table(),
        "out_of_reach": out_of_reach(result),
        "warnings": warnings_about(result),
        "cautions": cautions_about(result),
        "versions": versions(),
    }
