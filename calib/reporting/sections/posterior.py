"""A fit's parameters, its diagnostics and its predictive check."""

from collections.abc import Sequence
from functools import partial

from arviz_stats.base import array_stats

from calib.inference.diagnostics import DIAGNOSTICS
from calib.reporting.document import Cell, Decimal, Picture, Section, Table, Text, pages
from calib.reporting.plots import parameters as plots
from calib.reporting.plots.predictive import predictive_check
from calib.results.schema import ERROR_SCALE, Fit

_MOST_PANELS = 35
_MIXING = array_stats.rhat, array_stats.ess
AGE = (
    "The β measure an advantage of age, not of success: a leader's or a paper's zone is wider the earlier it appeared, "
    "whatever it has gained since. At β = 0 age gives no advantage, and at β = 1 the most. They say nothing of "
    "preferential attachment."
)


def has_betas(fit: Fit) -> bool:
    return fit.is_geometric and any(name.startswith("beta_") for name in fit.summary.parameters)


def parameters(fit: Fit) -> Section:
    names = plots.varying(fit, list(fit.summary.parameters))
    caption = (
        "Orange is the prior and blue the posterior: the narrower the blue, the more the data say. A star marks a "
        "parameter that they do not identify. Those that span decades are on log axes, and whole numbers are spread "
        "over their unit."
    )
    if any(row.hand_tuned is not None for row in fit.summary.parameters.values()):
        caption += " A dashed line is the hand-tuned value."
    pictures = (
        Picture(name, "Prior against posterior", caption, partial(plots.prior_against_posterior, fit, page))
        for name, page in pages("parameters", names, _MOST_PANELS).items()
    )
    age = Text(AGE) if has_betas(fit) else None
    return Section.of("parameters", "Parameters", age, _estimates(fit), *pictures, _priors(fit))


def _estimates(fit: Fit) -> Table | None:
    rows = (
        [name, row.symbol, row.meaning, row.q50, row.q05, row.q95, row.hand_tuned, "yes" if row.identified else "no"]
        for name, row in fit.summary.parameters.items()
    )
    headers = ["parameter", "symbol", "meaning", "median", "5%", "95%", "hand-tuned", "identified"]
    caption = "Posterior medians and 90% intervals. The interval of a parameter that is not identified is mostly prior."
    return Table.of("parameters", "Estimates", caption, headers, rows)


def _priors(fit: Fit) -> Table | None:
    job, widths = fit.run.job, {name: row.relative_width for name, row in fit.summary.parameters.items()}
    rows: list[list[Cell]] = [[name, text, widths.get(name)] for name, text in job.priors.items()]
    rows += [[name, f"fixed at {value:g}", None] for name, value in job.fixed.items()]
    rows += [[name, f"left at {value:g}", None] for name, value in fit.summary.constants.items()]
    caption = (
        "The other parameters follow from these. Relative width is the posterior's standard deviation over the "
        "prior's, on the prior's uniform scale: below 0.7, a parameter counts as identified."
    )
    return Table.of("priors", "Priors and fixed values", caption, ["parameter", "prior", "relative width"], rows)


def diagnostics(fit: Fit) -> Section:
    names = plots.varying(fit, fit.sampled)
    caption = "Each colour is one independent run of the sampler. If the runs agree, all cover the same band."
    traces = [
        Picture(name, "Traces", caption, partial(plots.traces, fit, page))
        for name, page in pages("traces", names if fit.has_chains else [], _MOST_PANELS).items()
    ]
    caption = (
        "Posterior draws of the parameters that depend on each other most, with each one's density on the diagonal. "
        "Along a narrow, slanted cloud the data fix only a combination of the two."
    )
    pairs = Picture("pairs", "Pairs", caption, partial(plots.pairs, fit, names)) if len(names) > 1 else None
    return Section.of("diagnostics", "Diagnostics", _checks(fit), _mixing(fit, names), *traces, pairs)


def _checks(fit: Fit) -> Table | None:
    found = fit.summary.diagnostics
    rows = (
        (DIAGNOSTICS[name].label if name in DIAGNOSTICS else name, Decimal(value) if name == "r_hat" else value)
        for name, value in found.items()
        if value is not None
    )
    caption = "Fresh simulations are new runs of the model at posterior draws. The verdict names any check that failed."
    return Table.of("checks", "Checks", caption, ["check", "value"], rows)


def _mixing(fit: Fit, names: Sequence[str]) -> Table | None:
    def row(name: str) -> list[Cell]:
        r_hat, size = (measure(fit.posterior[name], chain_axis=0, draw_axis=1) for measure in _MIXING)
        return [name, Decimal(r_hat), float(size)]

    rows = map(row, names if fit.has_chains else ())
    caption = (
        "From ArviZ, on the saved draws. An R-hat near 1 means that "
        "the runs agree. The effective size is in independent draws."
    )
    return Table.of("mixing", "Agreement of the runs", caption, ["parameter", "R-hat", "effective size"], rows)


def predictive(fit: Fit) -> Section:
    caption = (
        "Each summary, with its observed value, against fresh simulations at posterior draws: median, 50% and 90% "
        "intervals, without model error. Zero is a perfect match. For counts and quantiles, 0.1 is about 10% too high."
    )
    caption += " The grey band is the typical model error, τ." if ERROR_SCALE in fit.summary.parameters else ""
    figure = Picture("predictive", "What the model misses", caption, partial(predictive_check, fit))
    rows = (
        [name, row.observed, row.q50, row.q05, row.q95, "out of reach" if name in fit.summary.out_of_reach else ""]
        for name, row in fit.summary.summaries.items()
    )
    note = "The median and the 90% interval of the fresh simulations, without model error."
    table = Table.of("summaries", "Fitted summaries", note, ["summary", "data", "model", "5%", "95%", "remark"], rows)
    return Section.of("predictive", "Predictive check", figure if len(fit.misses) > 1 else None, table)
