"""The predictive check: fresh simulations against the observed summaries."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from calib.formatting import number
from calib.reporting.plots.layout import WIDTH, margins, shortened
from calib.results.schema import Fit

MISS_LABEL = "predicted − observed, on the log, logit or atanh scale"


def summary_labels(observed: Mapping[str, float]) -> list[str]:
    return [f"{shortened(name, 33)} = {number(value)}" for name, value in observed.items()]


def predictive_check(fit: Fit) -> Figure:
    import arviz_plots
    from arviz_base import from_dict

    labels = summary_labels({name: row.observed for name, row in fit.summary.summaries.items()})
    tree = from_dict({"posterior": {"miss": fit.misses[None]}}, dims={"miss": ["summary"]})
    plots = arviz_plots.plot_forest(
        tree,
        combined=True,
        point_estimate="median",
        ci_kind="eti",
        ci_probs=[0.5, 0.9],
        labels=[],
        backend="matplotlib",
        figure_kwargs={"figsize": (WIDTH, 0.9 + 0.18 * len(labels)), "layout": "none", "width_ratios": [1, 2.1]},
    )
    axes = plots.viz["plot"].sel(column="forest").item()
    plots.viz["plot"].sel(column="labels").item().set_axis_off()
    axes.axvline(0, color="black", linewidth=1)
    axes.axvspan(-(fit.summary.error_scale or 0), fit.summary.error_scale or 0, color="0.88", linewidth=0, zorder=0)
    axes.set_xlabel(MISS_LABEL)
    places = np.ravel(plots.aes["y"]["miss"])
    axes.set_ylim(places.min() - 0.7, places.max() + 0.7)
    axes.set_yticks(places, labels)
    axes.tick_params(labelleft=True)
    axes.grid(axis="y", color="0.94")
    axes.set_axisbelow(True)
    return margins(plots.viz["figure"].item(), left=0.1, top=0.1, bottom=0.55)
