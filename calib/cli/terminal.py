"""A fit's results as tables on the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from calib.formatting import number
from calib.inference.diagnostics import DIAGNOSTICS

_INTERVAL = ("q50", "q05", "q95")
_YES_NO = {True: "yes", False: "no"}


def show_fit(summary: Mapping[str, Any], folder: Path, console: Console) -> None:
    """`summary` is summary.json."""
    console.print(f"{summary['study']}: the {summary['model']} model")
    for heading, fitted in ("parameter", True), ("following from those", False):
        rows = (
            [name, *(number(row[key]) for key in _INTERVAL), _YES_NO[row["identified"]], number(row["hand_tuned"])]
            for name, row in summary["parameters"].items()
            if fitted == bool(row["prior"] or name == "error_scale")
        )
        console.print(table([heading, "median", "5%", "95%", "identified", "hand-tuned"], rows))
    rows = (
        [name, *(number(row[key]) for key in ("observed", *_INTERVAL)), number(summary["hand_tuned_figures"].get(name))]
        for name, row in summary["summaries"].items()
    )
    console.print(table(["summary", "observed", "predicted", "5%", "95%", "hand-tuned"], rows))

    console.print()
    error, tuned_error = summary["indicator_error"], summary["hand_tuned_indicator_error"]
    if error is not None:
        beside = "" if tuned_error is None else f" (hand-tuned: {tuned_error:.3f})"
        console.print(f"Indicator error: {error:.3f}{beside}, over {summary['indicators']} indicators")
    found = summary["diagnostics"]
    briefs = (test.brief.format(found[key]) for key, test in DIAGNOSTICS.items() if found.get(key) is not None)
    diagnostics = ", ".join(filter(None, briefs))
    verdict = "Converged" if summary["converged"] else "NOT converged"
    console.print(f"{verdict} after {summary['simulations']:,} simulations: {diagnostics}")
    close(summary["warnings"], folder, console)


def show_left_out(left_out: Mapping[str, str], console: Console) -> None:
    for reason in dict.fromkeys(left_out.values()):
        console.print(f"Left out, because {reason}: {', '.join(name for name in left_out if left_out[name] == reason)}")


def close(warnings: Iterable[str], folder: Path, console: Console) -> None:
    for warning in warnings:
        console.print(f"Warning: {warning}")
    console.print(f"Results are in {folder}")


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Padding:
    """Columns with nothing in them are left out."""
    columns = [column for column in zip(headers, *rows, strict=True) if any(column[1:])]
    drawn = Table(box=None, pad_edge=False, collapse_padding=True)
    for index, (header, *_) in enumerate(columns):
        drawn.add_column(header, justify="right" if index else "left", overflow="fold")
    for row in list(zip(*columns, strict=True))[1:]:
        drawn.add_row(*row)
    return Padding(drawn, (1, 0, 0, 0), expand=False)
