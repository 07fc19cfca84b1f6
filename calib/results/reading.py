"""Reads a folder's files. One that is missing, damaged or of another format is bad input."""

from pathlib import Path
from typing import TypeVar

import numpy as np
import xarray
from pydantic import TypeAdapter, ValidationError

from calib.data.account import Account
from calib.errors import InputError
from calib.results.schema import ANALYSES_FORMAT, Analyses, Comparison, Fit, Floats, Run, Summary, Versioned
from calib.runs.folder import FORMAT, require_format

Content = TypeVar("Content")
_CURE = "Run the command that made this folder again."


def read_fit(folder: Path) -> Fit:
    _check_format(folder / "run.json", FORMAT)
    if not (folder / "summary.json").exists():
        raise InputError(f"{folder}: this run has not finished. Run its command again, and it resumes.")
    summary = _read(folder / "summary.json", Summary)
    return Fit(_read(folder / "run.json", Run), summary, *_draws(folder / "posterior.nc", summary))


def read_comparison(folder: Path) -> Comparison:
    _check_format(folder / "run.json", FORMAT)
    return _read(folder / "comparison.json", Comparison)


def read_analyses(folder: Path) -> Analyses | None:
    if not (path := folder / "analyses.json").exists():
        return None
    _check_format(path, ANALYSES_FORMAT)
    return _read(path, Analyses)


def read_account(folder: Path) -> Account | None:
    return _read(path, Account) if (path := folder / "account.json").exists() else None


def _check_format(path: Path, known: int) -> None:
    require_format(path, _read(path, Versioned).format, known)


def _read(path: Path, kind: type[Content]) -> Content:
    try:
        return TypeAdapter(kind).validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). {_CURE}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = f" at {'.'.join(map(str, fault['loc']))}" if fault["loc"] else ""
        raise InputError(f"{path}: damaged{place} ({fault['msg']}). {_CURE}") from None


def _draws(path: Path, summary: Summary) -> tuple[dict[str, Floats], dict[str, Floats], Floats]:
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
        raise InputError(f"{path}: missing, damaged, or not of the same run as summary.json. {_CURE}") from None


def _group(path: Path, name: str) -> xarray.Dataset:
    """One at a time, since the groups that the report does not need take the longest to open."""
    return xarray.load_dataset(path, group=name, engine="h5netcdf")
