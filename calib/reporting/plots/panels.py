"""Grids of small panels, each with the data as dots and the model as a line in a band."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator, ScalarFormatter

from calib.reporting.plots.layout import BLUE, ORANGE, RED, WIDTH, log_ticks, margins, place_label, tick_text
from calib.results.schema import Band, Coordinates

# For a panel's first and second series: the model's colour, and the data's marker and its filling.
_LOOKS = (BLUE, "o", "black"), (ORANGE, "s", "white")
_MOST_TICKS = 5


class Series(NamedTuple):
    data: Coordinates | None
    model: Band | None
    label: str = ""


@dataclass(frozen=True)
class Panel:
    """`law` is a smooth curve that describes the data, and `boundary` an x to mark.

    `shared` panels with the same labels have the same limits.
    """

    x_label: str
    y_label: str
    series: Sequence[Series]
    title: str = ""
    log_x: bool = False
    log_y: bool = False
    whole_x: bool = False
    shared: bool = False
    law: Coordinates | None = None
    law_label: str = ""
    boundary: float | None = None

    @property
    def empty(self) -> bool:
        heights = [y for part in self.series for y in (part.data.y if part.data else ())]
        heights += [y for part in self.series for y in (part.model.high if part.model else ())]
        return not self.law and not any(y > 0 or not self.log_y for y in heights)


def panel_grid(panels: Sequence[Panel], columns: int) -> Figure:
    rows, titled = math.ceil(len(panels) / columns), 0.2 * any(panel.title for panel in panels)
    figure = Figure((WIDTH, 0.35 + rows * (titled + (2.3 if columns < 4 else 1.95))))
    twins: dict[tuple[str, str], Axes] = {}
    for place, panel in enumerate(panels):
        twin = twins.get((panel.x_label, panel.y_label)) if panel.shared else None
        axes = twins[panel.x_label, panel.y_label] = figure.add_subplot(
            rows, columns, place + 1, sharex=twin, sharey=twin
        )
        _draw(axes, panel)
    margins(figure, left=0.75, top=0.4 + titled, bottom=0.5, across=0.78, down=0.58 + titled)
    for axes, panel in zip(figure.axes, panels, strict=True):
        _set_ticks(axes.xaxis, panel.log_x, panel.whole_x)
        _set_ticks(axes.yaxis, panel.log_y, False)
        place_label(axes.xaxis, 0.25)
        ticks = axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks()))
        place_label(axes.yaxis, 0.14 + 0.065 * max(map(len, ticks)))
    add_legend(figure)
    return figure


def add_legend(figure: Figure) -> None:
    """One for all the panels, along the top."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    labels = sorted(entries)
    figure.legend([entries[label] for label in labels], labels, loc="upper center", ncols=max(len(labels), 1))


def _draw(axes: Axes, panel: Panel) -> None:
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label, title=panel.title)
    axes.set(xscale="log" if panel.log_x else "linear", yscale="log" if panel.log_y else "linear")
    for part, look in zip(panel.series, _LOOKS, strict=False):
        _draw_series(axes, part, panel.log_y, *look)
    if panel.law:
        _draw_law(axes, panel.law, panel.law_label)
    if panel.boundary:
        axes.axvline(panel.boundary, color="0.4", linestyle=":", linewidth=1, label="detected boundary")


def _draw_series(axes: Axes, series: Series, log_y: bool, colour: str, marker: str, filling: str) -> None:
    """On a log axis a zero has no dot and no line, and a band that includes zero runs off the bottom."""

    def visible(values: list[float]) -> np.ndarray:
        return np.where(np.greater(values, 0) | (not log_y), values, np.nan)

    suffix = f", {series.label}" if series.label else ""
    if model := series.model:
        axes.fill_between(model.x, model.low, model.high, color=colour, alpha=0.25, linewidth=0)
        axes.plot(model.x, visible(model.median), ".-", label=f"model{suffix}", color=colour, markersize=2.5)
    if data := series.data:
        dots: dict[str, Any] = {"markersize": 3.2, "markerfacecolor": filling, "markeredgewidth": 0.7, "zorder": 3}
        axes.plot(data.x, visible(data.y), marker, label=f"data{suffix}", color="black", **dots)


def _draw_law(axes: Axes, law: Coordinates, label: str) -> None:
    """It does not stretch the panel to where nothing else is."""
    if axes.has_data():
        axes.set_ylim(bottom=axes.get_ylim()[0], top=max(axes.get_ylim()[1], 1.5 * max(law.y)))
    axes.plot(law.x, law.y, color=RED, linestyle="--", linewidth=1.3, label=label, zorder=4)


def _set_ticks(axis: Axis, log: bool, whole: bool) -> None:
    if log:
        axis.set_major_locator(FixedLocator(log_ticks(*axis.get_view_interval(), most=_MOST_TICKS)))
        axis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value)))
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(MaxNLocator(_MOST_TICKS - whole, integer=whole, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(ScalarFormatter(useOffset=False))
