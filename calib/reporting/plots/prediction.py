"""The figure of a prediction: how far each summary lies from today's value."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from calib.formatting import number
from calib.reporting.plots.layout import BLUE, ORANGE, RED, WIDTH, margins, shortened
from calib.results.difference import Interval
from calib.results.prediction import Prediction


def changes(found: Prediction) -> Figure:
    rows = list(found.summaries.values())
    places = np.arange(len(rows))
    figure = Figure((WIDTH, 1 + 0.18 * len(rows)))
    axes = figure.subplots()
    axes.hlines(places[::2], 0, 1, transform=axes.get_yaxis_transform(), color="0.96", linewidth=13, zorder=0)
    axes.axvline(0, color="black", linewidth=1)
    if found.settings:
        _intervals(axes, found, [row.unchanged for row in rows], -0.18, "0.5", "unchanged")
        _intervals(axes, found, rows, 0.18, BLUE, "what-if")
    else:
        _intervals(axes, found, rows, 0, BLUE, "forecast" if found.further_papers else "the model's corpora")
    if found.backtest:
        naive, observed = found.changes(row.naive for row in rows), found.changes(row.observed for row in rows)
        axes.plot(naive, places, "D", color=ORANGE, markersize=3.5, label="naive forecast")
        axes.plot(observed, places, "x", color=RED, markersize=5.5, markeredgewidth=1.5, label="observed")
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="change from today, on the log, logit or atanh scale")
    axes.set_yticks(places, [f"{shortened(name, 33)} = {number(row.now)}" for name, row in found.summaries.items()])
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    for place, row in enumerate(rows):
        text = f"{number(row.q50)} ({number(row.q05)} to {number(row.q95)})".replace("-", "−")
        axes.text(1.01, place, text, transform=axes.get_yaxis_transform(), va="center", color=BLUE, fontsize=8)
    figure.legend(loc="upper center", ncols=3)
    return margins(figure, left=2.6, top=0.4, bottom=0.55, right=2.1)


def _intervals(
    axes: Axes, found: Prediction, rows: Sequence[Interval | None], shift: float, colour: str, label: str
) -> None:
    places = np.arange(len(rows)) + shift
    low, median, high = (found.changes(getattr(row, key, None) for row in rows) for key in ("q05", "q50", "q95"))
    axes.hlines(places, low, high, color=colour, linewidth=1.4)
    axes.plot(median, places, "o", color=colour, markersize=3.5, label=label)
