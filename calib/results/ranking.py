"""Which model the data favour, how strongly, and what must be known before saying so."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from rich.console import Console
from scipy.special import softmax

from calib.cli.terminal import close, show_left_out, table
from calib.formatting import number
from calib.results.quality import CLOSE_FIT, typical_miss
from calib.results.sensitivity import Factors, against_the_first, upsets

Rows = Mapping[str, Mapping[str, Any]]

# The scale of Kass and Raftery (1995), on the log Bayes factor.
_STRENGTHS = (5, "very strongly"), (3, "strongly"), (1, "moderately")
_UNDECIDED = "do not decide"


def conclude(rows: Rows, tolerance: float | None, about_data: Sequence[str] = ()) -> dict[str, Any]:
    """The models from best to worst, each against the best, with equal prior probabilities."""
    order = sorted(rows, key=lambda name: (rows[name]["log_evidence_se"] is None, -rows[name]["log_evidence"]))
    best, models = rows[order[0]], {}
    for name, probability in zip(order, softmax([rows[name]["log_evidence"] for name in order]).tolist(), strict=True):
        row = rows[name]
        error = None if row["log_evidence_se"] is None else math.hypot(row["log_evidence_se"], best["log_evidence_se"])
        models[name] = {
            **row,
            "is_bound": error is None,
            "probability": probability,
            "log_bayes_factor": row["log_evidence"] - best["log_evidence"],
            "log_bayes_factor_se": 0.0 if row is best else error,
        }
    sentence, cautions = _sentence(models, tolerance), [*_about_fresh_checks(models), *about_data]
    if tolerance is not None and _UNDECIDED in sentence:
        cautions.insert(0, "ABC's tolerance may hide a real difference. Give a larger --budget, or leave out --method.")
    warnings = [*_warnings(models), *cautions]
    return {"verdict": sentence, "models": models, "warnings": warnings, "cautions": cautions}


def _sentence(models: Rows, tolerance: float | None) -> str:
    (first, best), (second, rival), *_ = models.items()
    gap, error = -rival["log_bayes_factor"], rival["log_bayes_factor_se"]
    figure = f"at least {gap:.1f}" if error is None else f"{gap:.1f} ± {error:.1f}"
    strength = next((words for least, words in _STRENGTHS if gap - 2 * (error or 0) > least), None)
    finding = f"favour {first} over {second} {strength}" if strength else f"{_UNDECIDED} between {first} and {second}"
    if tolerance is not None:
        return f"At ABC's tolerance of {tolerance:.3g}, these summaries {finding}: the log Bayes factor is {figure}."
    misses = [typical_miss(row["error_scale"]) for row in (best, rival)]
    fits = f"{first} misses a typical summary by {misses[0]}, and {second} by {misses[1]}"
    return f"These summaries {finding}: the log Bayes factor is {figure}. As to absolute fit, {fits}."


def _warnings(models: Rows) -> Iterator[str]:
    first, best = next(iter(models.items()))
    if (best["error_scale"] or 0) > CLOSE_FIT:
        yield f"Even {first} misses the data widely, so it is only the best of these models, not a good one."
    if unsure := [name for name, row in models.items() if row["converged"] is False]:
        yield f"The fit of {', '.join(unsure)} has not converged. Do not publish this: give a larger --budget."
    for (change, case), (leader, *_) in upsets(_sensitivity(models)).items():
        yield f"The verdict turns to {leader} under '{change}: {case}'."


def _sensitivity(models: Rows) -> Factors:
    return against_the_first({name: row["sensitivity"] for name, row in models.items()})


def _about_fresh_checks(models: Rows) -> Iterator[str]:
    checks = {name: row["fresh_check"] for name, row in models.items() if row["fresh_check"]}
    if degenerate := [name for name, check in checks.items() if check["degenerate"]]:
        yield (
            f"The check by fresh simulations has degenerate weights for {', '.join(degenerate)}. It is then likely to "
            "be too low, and neither confirms the evidence nor refutes it."
        )
    for name in (name for name in checks if name not in degenerate):
        gap = checks[name]["log_evidence"] - models[name]["log_evidence"]
        if abs(gap) > 3 * math.hypot(checks[name]["log_evidence_se"], models[name]["log_evidence_se"]):
            yield f"Fresh simulations move the log evidence of {name} by {gap:+.1f}, which is beyond its error."


def show(comparison: Mapping[str, Any], folder: Path, console: Console) -> None:
    models = comparison["models"]
    console.print(f"{comparison['study']}: {len(models)} models on {len(comparison['summaries'])} summaries")
    rows = (
        [
            name,
            _estimate(row["log_evidence"], row["log_evidence_se"]),
            _estimate(row["log_bayes_factor"], row["log_bayes_factor_se"]),
            "≤ " * row["is_bound"] + f"{row['probability']:.3g}",
            number(row["error_scale"]),
            number(row["indicator_error"]),
        ]
        for name, row in models.items()
    )
    console.print(table(["model", "log evidence", "log Bayes factor", "probability", "τ", "indicator error"], rows))
    if checks := {name: row["fresh_check"] for name, row in models.items() if row["fresh_check"]}:
        rows = (
            [name, _estimate(check["log_evidence"], check["log_evidence_se"]), number(check["effective_size"])]
            for name, check in checks.items()
        )
        console.print(table(["With no emulator", "log evidence", "effective sample size"], rows))
    first, *others = models
    for change, cases in groupby(_sensitivity(models).items(), key=lambda entry: entry[0][0]):
        rows = ([case, *(f"{log:.1f}" for log in factors.values())] for (_, case), factors in cases)
        console.print(table([f"{change} (against {first})", *others], rows))
    console.print()
    show_left_out(comparison["left_out"], console)
    console.print(comparison["verdict"])
    close(comparison["warnings"], folder, console)


def _estimate(value: float | None, error: float | None) -> str:
    if value is None:
        return "all failed"
    return f"≤ {value:.1f}" if error is None else f"{value:.1f}" + f" ± {error:.1f}" * bool(error)
