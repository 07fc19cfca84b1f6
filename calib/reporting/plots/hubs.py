"""The hub authors' shares, as bars."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from calib.reporting.plots.layout import BLUE, WIDTH, margins
from calib.reporting.plots.panels import add_legend
from calib.results.schema import Analyses


def hub_figure(analyses: Analyses, groups: Mapping[str, str], shares: Sequence[str]) -> Figure:
    """`groups` maps each group's name to its title."""
    figure, observed, predicted = Figure((WIDTH, 2.6)), analyses.observed.scalars, analyses.predicted.scalars
    offset = 0.19 if "hubs/authors" in observed and "hubs/authors" in predicted else 0
    for axes, (group, title) in zip(figure.subplots(1, len(groups), squeeze=False).flat, groups.items(), strict=True):
        for place, name in enumerate(f"{group}/{share}" for share in shares):
            if name in observed:
                axes.barh(place - offset, observed[name], 0.36, color="0.15", label="data")
            if found := predicted.get(name):
                spread = [[found.median - found.low], [found.high - found.median]]
                axes.barh(place + offset, found.median, 0.36, xerr=spread, color=BLUE, alpha=0.6, label="model")
        axes.set(title=title, xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5), xlabel="share of all")
        axes.set_yticks(range(len(shares)), shares)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    add_legend(figure)
    return margins(figure, left=1.0, top=0.6, bottom=0.5, across=1.2, right=0.3)
