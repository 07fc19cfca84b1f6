"""Draws a folder's report from its files alone."""

from pathlib import Path

from calib.reporting.contents import document_of
from calib.reporting.writing import write_document


def write_report(folder: Path) -> None:
    """`folder` is that of a fit, a comparison, a contrast, a prediction, or `calib summarize --out`."""
    write_document(document_of(folder), folder)
