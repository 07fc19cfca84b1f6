"""ArviZ plots of the parameters."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from xarray import DataTree

from calib.inference.problem import Floats
from calib.reporting.plots.layout import BLUE, ORANGE, WIDTH, log_ticks, margins, shortened, tick_text
from calib.results.schema import Fit

MOST_PANELS = 35
_COLUMNS = 5
_PAIRED = 5
_TRACED, _SCATTERED = 128, 256  # draws of each chain
# ArviZ's default bandwidth takes the draws as independent, and so draws ripples that are not there.
_DENSITY: Any = {"dist": {"bw": "scott"}}


def varying(fit: Fit, names: Sequence[str]) -> list[str]:
    """Those that have a density to draw."""

    def varies(draws: Floats) -> bool:
        return bool(np.isfinite(draws).all() and (np.ptp(draws) > 1e-9 * np.abs(draws).max()))

    return [name for name in names if varies(fit.posterior[name]) and varies(fit.prior[name])]


def prior_against_posterior(fit: Fit, names: Sequence[str]) -> Figure:
    import arviz_plots

    plots = arviz_plots.plot_prior_posterior(
        _shown(fit, names), kind="kde", stats=_DENSITY, color=[ORANGE, BLUE], **_grid(len(names))
    )
    figure = plots.viz["figure"].item()
    figure.legends.clear()
    for index, name in enumerate(names):
        axes, row = plots.get_target(_key(index), {}), fit.summary.parameters[name]
        label = shortened(name if row.symbol in (name, "") else f"{name} ({row.symbol})", 23)
        axes.set_title(label + ("" if row.identified else " *"), color="black" if row.identified else "0.4")
        axes.set_ylim(bottom=0)
        if row.hand_tuned is not None and (row.hand_tuned > 0 or not _spans_decades(fit, name)):
            axes.axvline(_scaled(fit, name, np.array(row.hand_tuned)), color="black", linestyle="--", linewidth=1)
        _tick(axes.xaxis, fit, name)
    figure.legend(figure.axes[0].lines[:2], ["prior", "posterior"], loc="upper center", ncols=2)
    return margins(figure, left=0.3, top=0.6, bottom=0.3, across=0.3, down=0.55)


def pairs(fit: Fit, names: Sequence[str]) -> Figure:
    import arviz_plots

    names = _most_correlated(fit, names)
    plots = arviz_plots.plot_pair(
        _shown(fit, names, _SCATTERED),
        visuals={"scatter": {"size": 4, "alpha": 0.4, "width": 0}, "divergence": False},
        marginal_kind="kde",
        stats=_DENSITY,
        backend="matplotlib",
        figure_kwargs={"figsize": (WIDTH, 1 + 1.3 * len(names)), "layout": "none"},
    )
    grid = plots.viz["plot"].values
    for index, name in enumerate(names):
        for axes in grid[:, index]:
            _tick(axes.xaxis, fit, name)
        for axes in grid[index, :index]:
            _tick(axes.yaxis, fit, name)
            axes.tick_params(labelleft=axes is grid[index, 0])
        grid[index, index].set_yticks([])
        grid[-1, index].set_xlabel(shortened(name, 19))
        grid[index, 0].set_ylabel(shortened(name, 19) if index else "")
    return margins(plots.viz["figure"].item(), left=0.85, top=0.1, bottom=0.55, across=0.25, down=0.15)


def traces(fit: Fit, names: Sequence[str]) -> Figure:
    import arviz_plots

    plots = arviz_plots.plot_trace(
        _shown(fit, names, _TRACED),
        visuals={"trace": {"width": 0.6, "alpha": 0.8}, "xlabel": False, "divergence": False},
        **_grid(len(names)),
    )
    for index, name in enumerate(names):
        axes = plots.get_target(_key(index), {})
        axes.set(title=shortened(name, 21), xticks=[])
        _tick(axes.yaxis, fit, name)
    return margins(plots.viz["figure"].item(), left=0.6, top=0.3, bottom=0.15, across=0.55, down=0.35)


def _grid(panels: int) -> dict[str, Any]:
    size = WIDTH, 0.5 + 1.25 * math.ceil(panels / _COLUMNS)
    return {"backend": "matplotlib", "col_wrap": _COLUMNS, "figure_kwargs": {"figsize": size, "layout": "none"}}


def _key(index: int) -> str:
    """ArviZ never sees a user's names, some of which, such as `chain`, mean something to it."""
    return f"parameter_{index}"


def _is_whole(fit: Fit, name: str) -> bool:
    return bool((fit.prior[name] % 1 == 0).all())


def _spans_decades(fit: Fit, name: str) -> bool:
    prior = fit.prior[name]
    return bool(min(prior.min(), fit.posterior[name].min()) > 0 and np.median(prior) > 3 * np.quantile(prior, 0.2))


def _scaled(fit: Fit, name: str, values: Floats) -> Any:
    return np.log10(values) if _spans_decades(fit, name) else values


def _spread_out(fit: Fit, name: str, draws: Floats) -> Floats:
    """Whole numbers are spread over their unit, so that they have a density and do not hide each other."""
    jitter = np.random.default_rng(0).uniform(-0.5, 0.5, draws.shape) if _is_whole(fit, name) else 0
    return _scaled(fit, name, draws + jitter)


def _tick(axis: Axis, fit: Fit, name: str) -> None:
    """Densities of parameters that span decades are of their logarithms, under ticks that give the values."""
    if _spans_decades(fit, name):
        values = log_ticks(*np.power(10.0, axis.get_view_interval()), most=3)
        axis.set_ticks(np.log10(values), [tick_text(value) for value in values])
    else:
        axis.set_major_locator(MaxNLocator(3, integer=_is_whole(fit, name), steps=[1, 2, 3, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value)))


def _shown(fit: Fit, names: Sequence[str], most: int | None = None) -> DataTree:
    """With about the `most` draws of each chain, evenly thinned."""
    from arviz_base import from_dict

    groups: dict[str, dict[str, Floats]] = {"posterior": {}, "prior": {}}
    for index, name in enumerate(names):
        thinning = max(fit.posterior[name].shape[1] // most, 1) if most else 1
        groups["posterior"][_key(index)] = _spread_out(fit, name, fit.posterior[name][:, ::thinning])
        groups["prior"][_key(index)] = _spread_out(fit, name, fit.prior[name][None])
    return from_dict(groups)


def _most_correlated(fit: Fit, names: Sequence[str]) -> list[str]:
    strength = np.abs(np.corrcoef([_scaled(fit, name, fit.posterior[name]).ravel() for name in names]))
    first, second = np.triu_indices(len(names), 1)
    ranked = np.column_stack([first, second])[np.argsort(-strength[first, second])]
    return [names[index] for index in list(dict.fromkeys(ranked.ravel().tolist()))[:_PAIRED]]
