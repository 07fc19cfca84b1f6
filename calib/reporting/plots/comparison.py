"""The figures of a comparison of models."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from calib.reporting.plots.layout import BLUE, WIDTH, margins, shortened, tick_text
from calib.reporting.plots.predictive import MISS_LABEL, summary_labels
from calib.results.schema import Contender

MOST_SIDE_BY_SIDE = 5


def bayes_factors(models: Mapping[str, Contender], decisive: float) -> Figure:
    figure = Figure((WIDTH, 0.8 + 0.35 * len(models)))
    axes = figure.subplots()
    for place, model in enumerate(models.values()):
        error, marker = 2 * (model.log_bayes_factor_se or 0), "<" if model.is_bound else "o"
        axes.errorbar(model.log_bayes_factor, place, xerr=error, marker=marker, color=BLUE)
    axes.axvline(0, color="black", linewidth=1)
    axes.axvline(decisive, color="0.4", linestyle=":", linewidth=1)
    axes.set(xlabel="log Bayes factor against the leader", ylim=(len(models) - 0.5, -0.5))
    axes.set_yticks(range(len(models)), [shortened(name, 28) for name in models])
    axes.grid(axis="y", color="0.92")
    return margins(figure, left=2.0, top=0.15, bottom=0.55)


def side_by_side(observed: Mapping[str, float], models: Mapping[str, Contender]) -> Figure:
    """One column for each model, all on one scale."""
    figure, rows = Figure((WIDTH, 1.1 + 0.17 * len(observed))), np.arange(len(observed))
    columns = figure.subplots(1, len(models), sharex=True, squeeze=False)[0]
    columns[0].set_xscale("asinh", linear_width=0.1)
    for axes, (name, model) in zip(columns, models.items(), strict=True):
        low, median, high = np.array([(model.misses or {}).get(key, [None] * 3) for key in observed], float).T
        axes.hlines(rows[::2], 0, 1, transform=axes.get_yaxis_transform(), color="0.96", linewidth=12, zorder=0)
        axes.axvspan(-(model.error_scale or 0), model.error_scale or 0, color="0.85", linewidth=0, zorder=0.5)
        axes.axvline(0, color="black", linewidth=1)
        axes.hlines(rows, low, high, color=BLUE, linewidth=1.4)
        axes.plot(median, rows, "o", color=BLUE, markersize=3.5)
        axes.set(title=shortened(name, 80 // len(models)), ylim=(len(rows) - 0.5, -0.5), yticks=[])
        axes.spines["left"].set_visible(False)
    reach = max(0.15, *np.abs(columns[0].get_xlim()))
    columns[0].set_xlim(-reach, reach)
    ticks = [0.1, 1, 10] if len(models) < 3 else [max(tick for tick in (0.1, 0.3, 1) if tick < reach)]
    columns[0].xaxis.set_major_locator(FixedLocator([0, *ticks, *np.negative(ticks)]))
    columns[0].xaxis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value)))
    columns[0].xaxis.set_minor_locator(NullLocator())
    columns[0].set_yticks(rows, summary_labels(observed))
    columns[0].tick_params(left=False)
    figure.supxlabel(MISS_LABEL, x=0.65, y=0.1 / figure.get_figheight(), fontsize=9)
    return margins(figure, left=2.9, top=0.4, bottom=0.6, across=0.2)
