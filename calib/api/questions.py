"""`contrast` and `predict` as functions. Each raises `calib.InputError` on bad input."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from calib.cli.answers import show_contrast, show_prediction
from calib.cli.progress import tracked
from calib.study.loading import Sources
from calib.study.user_functions import ModelChoice
from calib.workflows.contrasting import contrast
from calib.workflows.options import Options
from calib.workflows.periods import Period
from calib.workflows.predicting import USUAL_DRAWS, Question, predict
from calib.workflows.subjects import FitChoices


def contrast_studies(
    study: Sources,
    other: Sources | None = None,
    *,
    periods: Sequence[Period] | None = None,
    model: ModelChoice | None = None,
    priors: Mapping[str, str] | None = None,
    method: str | None = None,
    budget: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """Contrast two fits as `calib contrast` does, and write the folder. Other arguments are as for `run_study`.

    Args:
        study: A, as a study or a fit's folder; or, with `periods`, the study to cut.
        other: B, likewise. Differences are B less A.
        periods: The years of A and of B, such as `["1990-2009", (2010, 2023)]`.

    Returns:
        The content of `contrast.json`.
    """
    choices = FitChoices(model, priors, Options(method, budget, seed, workers, scheduler, out))
    with tracked(quiet=quiet) as progress:
        found, folder = contrast(study, other, periods, choices, progress)
    if not quiet:
        show_contrast(found, folder)
    return found.model_dump(mode="json")


def predict_study(
    study: Sources,
    *,
    years: int | None = None,
    papers: int | None = None,
    settings: Mapping[str, float] | None = None,
    backtest: int | None = None,
    draws: int = USUAL_DRAWS,
    corpora: int = 0,
    graphml: bool = False,
    model: ModelChoice | None = None,
    priors: Mapping[str, str] | None = None,
    method: str | None = None,
    budget: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """Predict from a fit as `calib predict` does, and write the folder. Other arguments are as for `run_study`.

    Args:
        study: A fit's folder, or a study, which is fitted unless it has been.
        years: Forecast so many years ahead.
        papers: Or so many further papers. With neither, the corpora have today's size.
        settings: For a what-if, values to put in place of the posterior's.
        backtest: Fit a study's records up to this year, and score the forecast of the rest, or of so many `years`.
        draws: How many posterior draws to simulate.
        corpora: How many of the corpora to write.
        graphml: Write their networks too.
        model: For a folder, only the function that it was fitted with, if that cannot be imported by name.
        seed: Of the fit and of the simulations. For a folder, only of the simulations.

    Returns:
        The content of `prediction.json`.
    """
    question = Question(years, papers, dict(settings or {}), backtest, draws, corpora, graphml)
    choices = FitChoices(model, priors, Options(method, budget, seed, workers, scheduler, out))
    with tracked(quiet=quiet) as progress:
        found, folder = predict(study, question, choices, progress)
    if not quiet:
        show_prediction(found, folder)
    return found.model_dump(mode="json")
