"""Reads a folder's results. A file that is missing, damaged or of a later format is bad input."""

from pathlib import Path

import numpy as np
import xarray

from calib.data.account import Account
from calib.errors import InputError
from calib.inference.problem import Floats
from calib.results.schema import ANALYSES_FORMAT, Analyses, Comparison, Fit, FitManifest, FitSummary
from calib.runs.files import RUN_AGAIN, check_format, read_json
from calib.runs.folder import FORMAT


def read_fit(folder: Path) -> Fit:
    check_format(folder / "run.json", FORMAT)
    if not (folder / "summary.json").exists():
        raise InputError(f"{folder}: this run has not finished. Run its command again, and it resumes.")
    summary = read_json(folder / "summary.json", FitSummary)
    return Fit(read_json(folder / "run.json", FitManifest), summary, *_draws(folder / "posterior.nc", summary))


def read_comparison(folder: Path) -> Comparison:
    check_format(folder / "run.json", FORMAT)
    return read_json(folder / "comparison.json", Comparison)


def read_analyses(folder: Path) -> Analyses | None:
    path = folder / "analyses.json"
    if not path.exists():
        return None
    check_format(path, ANALYSES_FORMAT)
    return read_json(path, Analyses)


def read_account(folder: Path) -> Account | None:
    path = folder / "account.json"
    return read_json(path, Account) if path.exists() else None


def _draws(path: Path, summary: FitSummary) -> tuple[dict[str, Floats], dict[str, Floats], Floats]:
    """The posterior, the prior, and the misses of the fresh simulations that succeeded."""
    try:
        posterior, prior = (_group(path, group) for group in ("posterior", "prior"))
        misses = np.asarray(_group(path, "constant_data")["misses"], np.float64)
        misses = misses.reshape(len(misses), len(summary.summaries))
        return (
            {name: np.asarray(posterior[name].transpose("chain", "draw"), np.float64) for name in summary.parameters},
            {name: np.asarray(prior[name], np.float64).ravel() for name in summary.parameters},
            misses[np.isfinite(misses).all(axis=1)],
        )
    except OSError, KeyError, ValueError, RuntimeError:
        raise InputError(f"{path}: missing, damaged, or not of the same run as summary.json. {RUN_AGAIN}") from None


def _group(path: Path, name: str) -> xarray.Dataset:
    """One at a time, since the groups that the report does not need take the longest to open."""
    return xarray.load_dataset(path, group=name, engine="h5netcdf")
