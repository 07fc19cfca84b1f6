"""Results as text for the terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

from rich.console import Console
from rich.table import Table

from calib.cli.command import show
from calib.formatting import number
from calib.inference.diagnostics import DIAGNOSTICS
from calib.results.ranking import sensitivities
from calib.results.schema import ERROR_SCALE, Comparison, FitSummary
from calib.workflows.planning import left_out_lines


def show_fit(summary: FitSummary, folder: Path) -> None:
    _show(_fit_lines(summary), summary.warnings, folder)


def show_comparison(found: Comparison, folder: Path) -> None:
    _show(_comparison_lines(found), found.warnings, folder)


def show_check(found: Mapping[str, Any], folder: Path) -> None:
    title = f"{found['study']}: {found['trials']} corpora of {found['papers']:,} papers from each model's prior\n"
    lines = _confusion_lines(found) if "confusion" in found else _recovery_lines(found)
    _show([title, *lines], found["warnings"], folder)


def _show(lines: Iterable[str], warnings: Iterable[str], folder: Path) -> None:
    lines = [*lines, *(f"Warning: {warning}" for warning in warnings), f"Results are in {folder}"]
    show("\n".join(filter(None, lines)))


def _fit_lines(summary: FitSummary) -> Iterator[str]:
    yield f"{summary.study}: the {summary.model} model\n"
    for heading, fitted in ("parameter", True), ("following from those", False):
        rows = (
            [name, *map(number, (row.q50, row.q05, row.q95)), "yes" if row.identified else "no", number(row.hand_tuned)]
            for name, row in summary.parameters.items()
            if fitted == bool(row.prior or name == ERROR_SCALE)
        )
        yield _table([heading, "median", "5%", "95%", "identified", "hand-tuned"], rows)
    rows = (
        [name, *map(number, (row.observed, row.q50, row.q05, row.q95, summary.hand_tuned_figures.get(name)))]
        for name, row in summary.summaries.items()
    )
    yield _table(["summary", "observed", "predicted", "5%", "95%", "hand-tuned"], rows)

    if summary.indicator_error is not None:
        tuned = summary.hand_tuned_indicator_error
        beside = "" if tuned is None else f" (hand-tuned: {tuned:.3f})"
        yield f"Indicator error: {summary.indicator_error:.3f}{beside}, over {summary.indicators} indicators"
    found = summary.diagnostics
    briefs = (test.brief.format(found[key]) for key, test in DIAGNOSTICS.items() if found.get(key) is not None)
    verdict = "Converged" if summary.converged else "NOT converged"
    yield f"{verdict} after {summary.simulations:,} simulations: {', '.join(filter(None, briefs))}"


def _comparison_lines(found: Comparison) -> Iterator[str]:
    yield f"{found.study}: {len(found.models)} models on {len(found.summaries)} summaries\n"
    rows = (
        [
            name,
            _estimate(model.log_evidence, model.log_evidence_se),
            _estimate(model.log_bayes_factor, model.log_bayes_factor_se),
            "≤ " * model.is_bound + f"{model.probability:.3g}",
            number(model.error_scale),
            number(model.indicator_error),
        ]
        for name, model in found.models.items()
    )
    yield _table(["model", "log evidence", "log Bayes factor", "probability", "τ", "indicator error"], rows)
    rows = (
        [name, _estimate(check.log_evidence, check.log_evidence_se), number(check.effective_size)]
        for name, model in found.models.items()
        if (check := model.fresh_check)
    )
    yield _table(["With no emulator", "log evidence", "effective sample size"], rows)
    first, *others = found.models
    for change, cases in groupby(sensitivities(found.models).items(), key=lambda entry: entry[0][0]):
        rows = ([case, *(_estimate(log, 0) for log in factors.values())] for (_, case), factors in cases)
        yield _table([f"{change} (against {first})", *others], rows)
    yield from left_out_lines(found.left_out)
    yield found.verdict


def _recovery_lines(found: Mapping[str, Any]) -> Iterator[str]:
    rows = []
    for name, row in found["parameters"].items():
        shares = [row["identified_share"], *row["coverage"].values()]
        rows.append([name, *(f"{share:.0%}" for share in shares), ", ".join(row["informed_by"])])
    yield _table(["parameter", "identified", "covered,\nwith error", "covered,\nwithout", "informed by"], rows)
    for condition, share in found["coverage"].items():
        identified = found["coverage_of_identified"][condition]
        beside = "" if identified is None else f", and {identified:.1%} for the parameters that are usually identified"
        yield f"90% intervals cover {share:.1%} of true values {condition.replace('_', ' ')}{beside}"


def _confusion_lines(found: Mapping[str, Any]) -> Iterator[str]:
    rows = ([label, *map(str, wins.values())] for label, wins in found["confusion"].items())
    yield _table(["true model \\ winner", *found["confusion"]], rows)
    rows = ([label, *(f"{mean(each):.2f}" for each in row.values())] for label, row in found["probabilities"].items())
    yield _table(["true model \\ mean probability", *found["confusion"]], rows)


def _estimate(value: float | None, error: float | None) -> str:
    if value is None:
        return "all failed"
    return f"≤ {value:.1f}" if error is None else f"{value:.1f}" + f" ± {error:.1f}" * bool(error)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Columns with nothing in them are left out, and a table with no rows is no text."""
    columns = [column for column in zip(headers, *rows, strict=True) if any(column[1:])]
    table = Table(box=None, pad_edge=False, collapse_padding=True)
    for index, (header, *_) in enumerate(columns):
        table.add_column(header, justify="right" if index else "left", overflow="fold")
    for row in list(zip(*columns, strict=True))[1:]:
        table.add_row(*row)
    text = StringIO()
    Console(file=text, force_jupyter=False, markup=False, emoji=False, highlight=False).print(table)
    return text.getvalue() if columns else ""
