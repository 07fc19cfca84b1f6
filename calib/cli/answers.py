"""A contrast and a prediction as text for the terminal."""

from collections.abc import Iterable
from pathlib import Path

from calib.cli.command import show
from calib.cli.layout import MARKS, labelled, text_table, wrapped
from calib.formatting import number
from calib.results.contrast import Contrast
from calib.results.prediction import Prediction
from calib.results.words import contrast, prediction


def show_contrast(found: Contrast, folder: Path) -> None:
    rows = (
        [name + " *" * (not row.identified), *map(number, (row.a.q50, row.b.q50, row.q50, row.q05, row.q95))]
        + [f"{row.probability_greater:.3f}", "differs" * row.differs]
        for name, row in found.parameters.items()
    )
    table = text_table(["quantity", "A", "B", "B - A", "5%", "95%", "P(B>A)", ""], rows)
    if not all(row.identified for row in found.parameters.values()):
        table += "* The data do not identify this on both sides.\n"
    _show([contrast.subtitle(found)], table, contrast.findings(found), found.warnings, folder)


def show_prediction(found: Prediction, folder: Path) -> None:
    columns = prediction.columns(found)
    rows = ([name, *map(number, row)] for name, *row in zip(found.summaries, *columns.values(), strict=True))
    table = text_table(["summary", *columns], rows)
    _show([found.study, prediction.subtitle(found)], table, prediction.findings(found), found.warnings, folder)


def _show(titles: list[str], table: str, sentences: Iterable[str], warnings: Iterable[str], folder: Path) -> None:
    """The words come after the table, where they stay on the screen."""
    lines = [*(line for title in titles for line in wrapped(title)), "", table]
    lines += [line for sentence in sentences for line in wrapped(sentence)]
    lines += [line for warning in warnings for line in labelled(MARKS["caution"], warning)]
    show("\n".join([*lines, "", f"Results are in {folder}"]))
