"""Rank plots of simulation-based calibration."""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure
from scipy.stats import kstwo

from calib.atomic import write_whole
from calib.reporting.plots.figures import rendered
from calib.reporting.plots.layout import WIDTH, margins, shortened

_COLUMNS = 5
_CAPTION = (
    "Each curve is the share of trials whose true value ranks below a level, less that level. With model error, a\n"
    "calibrated fit stays in the grey 95% band. Up and then down is too narrow; down and then up, too wide."
)


def draw_ranks(check: Mapping[str, Any], folder: Path) -> None:
    """`check` is check.json."""
    for kind, content in rendered(partial(_ranks, check)).items():
        write_whole(folder / f"ranks.{kind}", content)


def _ranks(check: Mapping[str, Any]) -> Figure:
    parameters, levels = check["parameters"], np.linspace(0, 1, 101)
    rows, band = math.ceil(len(parameters) / _COLUMNS), kstwo.ppf(0.95, check["trials"])
    figure, grid = pyplot.subplots(rows, _COLUMNS, figsize=(WIDTH, 1.3 + 1.45 * rows), sharey=True, squeeze=False)
    for axes, (name, row) in zip(grid.flat, parameters.items(), strict=False):
        axes.axhspan(-band, band, color="0.9")
        for (condition, ranks), dashes in zip(row["ranks"].items(), ("-", "--"), strict=True):
            below = np.searchsorted(np.sort(ranks), levels, side="right") / len(ranks)
            axes.plot(levels, below - levels, dashes, linewidth=1.2, label=condition.replace("_", " "))
        axes.set(title=shortened(name, 24), xlim=(0, 1), xticks=[0, 0.5, 1])
    for axes in grid.flat[len(parameters) :]:
        axes.set_axis_off()
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="upper left", ncols=2)
    figure.text(0.015, 0.1 / figure.get_figheight(), _CAPTION, color="0.25")
    return margins(figure, left=0.55, top=0.6, bottom=0.8, across=0.3, down=0.5)
