"""The figure of a contrast: a small panel for each quantity, on its own scale."""

import math
import textwrap
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from calib.formatting import rounded
from calib.reporting.plots.layout import BLUE, ORANGE, WIDTH, log_ticks, margins, shortened, tick_text
from calib.results.contrast import Contrast, Contrasted

_COLUMNS = 3
_LOG_BEYOND = 10


def side_by_side(found: Contrast) -> Figure:
    rows = math.ceil(len(found.parameters) / _COLUMNS)
    figure = Figure((WIDTH, 0.5 + 1.15 * rows))
    grid = figure.subplots(rows, _COLUMNS, squeeze=False)
    for axes, (name, row) in zip(grid.flat, found.parameters.items(), strict=False):
        _panel(axes, name, row)
    for axes in grid.flat[len(found.parameters) :]:
        axes.set_axis_off()
    labels = [f"{letter}: {shortened(side.label, 50)}" for letter, side in (("A", found.a), ("B", found.b))]
    figure.legend(grid[0, 0].lines[:2], labels, loc="upper center", ncols=2)
    return margins(figure, left=0.25, top=0.8, bottom=0.5, across=0.35, down=0.82)


def _panel(axes: Axes, name: str, row: Contrasted) -> None:
    for height, side, colour, marker in (1, row.a, BLUE, "o"), (0, row.b, ORANGE, "s"):
        axes.plot(
            [side.q05, side.q50, side.q95], [height] * 3, color=colour, marker=marker, markevery=[1], markersize=4.5
        )
    low, high = min(row.a.q05, row.b.q05), max(row.a.q95, row.b.q95)
    if (row.prior or "").startswith("Log") and low > 0 and high > _LOG_BEYOND * low:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(FixedLocator(log_ticks(low, high, most=4)))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(round(value, 12))))
    axes.set(ylim=(-0.7, 1.7), yticks=[], facecolor="#FFF3D6" if row.differs else "white")
    axes.spines["left"].set_visible(False)

    ink, weight = "black" if row.identified or row.differs else "0.45", "bold" if row.differs else "normal"
    write = partial(axes.annotate, xycoords="axes fraction", textcoords="offset points", color=ink)
    write(shortened(name, 34), (0, 1), (0, 13), weight=weight)
    write(textwrap.shorten(row.meaning, 50, placeholder="…"), (0, 1), (0, 3.5), fontsize=7)
    middle, lowest, highest = rounded(row.q50, row.q05, row.q95)
    difference = f"B − A = {middle} ({lowest} to {highest})".replace("-", "−")
    sign = ">" if row.probability_greater >= row.probability_less else "<"
    chance = max(row.probability_greater, row.probability_less)
    write(f"{difference}, P({sign} 0) = {chance:.2f}", (0, 0), (0, -25), fontsize=7)
