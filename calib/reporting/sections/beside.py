"""The data beside the model, as every analysis shows them."""

from collections.abc import Sequence
from functools import partial

from calib.reporting.document import Picture
from calib.reporting.plots.panels import Panel, Series, panel_grid
from calib.results.schema import Analyses

HEADERS = ("data", "model", "low", "high")
# The fewest authors or values that a curve or an exponent may rest on.
LEAST_GROUP = 10


def cells(analyses: Analyses, name: str) -> list[float | None]:
    """One number, under `HEADERS`."""
    found = analyses.predicted.scalars.get(name)
    return [analyses.observed.scalars.get(name), *((found.median, found.low, found.high) if found else [None] * 3)]


def enough(analyses: Analyses, count: str) -> tuple[bool, bool]:
    """Whether this count is large enough in the data, and in the model's median corpus. One not made is no bar."""
    data, model, *_ = (found is None or found >= LEAST_GROUP for found in cells(analyses, count))
    return data, model


def ranges_note(analyses: Analyses, names: Sequence[str]) -> str:
    counts = [analyses.predicted.scalars[name].corpora for name in names if name in analyses.predicted.scalars]
    return f" The model's values are the median and the range of {max(counts)} simulated corpora." if counts else ""


def series(analyses: Analyses, name: str, label: str = "") -> Series:
    return Series(analyses.observed.curves.get(name), analyses.predicted.curves.get(name), label)


def picture(
    analyses: Analyses, name: str, title: str, caption: str, panels: Sequence[Panel], columns: int = 3
) -> Picture | None:
    """Of the panels that have something to show. The caption goes on to say what the marks are."""
    panels = [panel for panel in panels if not panel.empty]
    if not panels:
        return None
    dots = any(part.data for panel in panels for part in panel.series)
    if any(part.model for panel in panels for part in panel.series):
        caption += (
            f" The model's line and band are the median and the range of {analyses.predicted.corpora} corpora grown "
            "at posterior draws, without model error."
        )
        caption += (
            " A stray dot outside the band can be chance; a run of them is a failure of the model." if dots else ""
        )
        if not dots and not any(panel.law for panel in panels):
            caption += " The study has no records to set against them: these are predictions only."
    return Picture(name, title, caption, partial(panel_grid, panels, columns))
