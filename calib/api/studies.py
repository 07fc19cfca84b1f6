"""`fit`, `compare` and `check` as functions. Each raises `calib.InputError` on bad input."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from xarray import DataTree

from calib.cli import terminal
from calib.cli.progress import tracked
from calib.study.loading import Sources, load_study
from calib.study.user_functions import ModelChoice
from calib.workflows import checking, comparing, fitting
from calib.workflows.options import Options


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
    tables: bool = False,
) -> DataTree:
    """Fit a study as `calib fit` does, and write its run folder. The same call resumes a fit that was stopped.

    Args:
        study: A YAML file, a bundled study's name, corpus files, or pandas data frames.
        model: A name, or a function of your own. By default the study's first, or `geometric`.
        priors: Written as in a study, whose own they override.
        method: The engine: `neural-likelihood`, `abc-smc` or `npe`. By default the study's.
        budget: Spend exactly this many simulations. A larger one extends a finished fit.
        seed: By default the study's, or 0.
        workers: Local threads or processes; by default one for each core. The result does not depend on them.
        scheduler: The address of a Dask cluster to simulate on.
        out: The run's folder; by default one under `runs/`.
        quiet: Print neither progress nor results.
        tables: Print the full tables too, not only what fits on one screen.

    Returns:
        The ArviZ tree that `posterior.nc` holds.
    """
    options = Options(method, budget, seed, workers, scheduler, out)
    with tracked(quiet=quiet) as progress:
        found = fitting.fit(load_study(study), model, priors, options, progress)
    if not quiet:
        terminal.show_fit(found.folder, tables=tables)
    return found.tree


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
    tables: bool = False,
) -> dict[str, Any]:
    """Compare models as `calib compare` does, and write the folder. Other arguments are as for `run_study`.

    Args:
        models: Two or more names or functions. By default the study's, or else `geometric`, both TARLs and, for
            dated data, `geometric-extended`.
        method: `neural-likelihood` or `abc-smc`.
        budget: Simulations for each model.

    Returns:
        The content of `comparison.json`.
    """
    options = Options(method, budget, seed, workers, scheduler, out)
    with tracked(quiet=quiet) as progress:
        found, folder = comparing.compare(load_study(study), models, options, progress)
    if not quiet:
        terminal.show_comparison(found, folder, tables=tables)
    return found.model_dump(mode="json")


def check_study(
    study: Sources,
    *,
    trials: int = 100,
    models: ModelChoice | Sequence[ModelChoice] | None = None,
    budget: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """Check a study as `calib check` does, and write the folder. Other arguments are as for `run_study`.

    Args:
        trials: How many corpora to draw from each model's prior.
        models: One, to test its intervals, or several, for a confusion matrix.
        budget: Simulations to learn each model from.

    Returns:
        The content of `check.json`.
    """
    options = Options(None, budget, seed, workers, scheduler, out)
    with tracked(quiet=quiet) as progress:
        found, folder = checking.check(load_study(study), models or [], trials, options, progress)
    if not quiet:
        terminal.show_check(found, folder)
    return found
