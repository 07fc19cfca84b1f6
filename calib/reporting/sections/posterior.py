"""A fit's diagnostics and its predictive check."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from arviz_stats.base import array_stats

from calib.inference.diagnostics import DIAGNOSTICS
from calib.reporting.document import Cell, Decimal, Picture, Section, Table, pages
from calib.reporting.plots import parameters as plots
from calib.reporting.plots.predictive import predictive_check
from calib.results.schema import ERROR_SCALE, Fit, Match
from calib.results.words.summaries import summary_words

_MIXING = array_stats.rhat, array_stats.ess
_OUTCOMES = (
    "Close means within 10%, or both near zero. One that is further off is missed, or in doubt if the simulations "
    "vary so widely that chance could explain it."
)


def diagnostics(fit: Fit) -> Section:
    names = plots.varying(fit, fit.sampled)
    caption = "Each colour is one independent run of the sampler. If the runs agree, all cover the same band."
    traces = [
        Picture(name, "Traces", caption, partial(plots.traces, fit, page))
        for name, page in pages("traces", names if fit.has_chains else [], plots.MOST_PANELS).items()
    ]
    caption = (
        "Posterior draws of the parameters that depend on each other most, with each one's density on the diagonal. "
        "Along a narrow, slanted cloud the data fix only a combination of the two."
    )
    smooth = [name for name in names if name not in fit.summary.mechanisms or fit.posterior[name].all()]
    pairs = Picture("pairs", "Pairs", caption, partial(plots.pairs, fit, smooth)) if len(smooth) > 1 else None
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


def predictive(fit: Fit, matches: Mapping[str, Match]) -> Section:
    caption = (
        "Each summary, with its observed value, against fresh simulations at posterior draws: median, 50% and 90% "
        "intervals, without model error. Zero is a perfect match. For counts and quantiles, 0.1 is about 10% too high."
    )
    caption += " The grey band is the typical model error, τ." if ERROR_SCALE in fit.summary.parameters else ""
    figure = Picture("predictive", "What the model misses", caption, partial(predictive_check, fit))
    tables = _fitted(fit, matches), _held_out(matches)
    return Section.of("predictive", "Predictive check", figure if len(fit.misses) > 1 else None, *tables)


def _fitted(fit: Fit, matches: Mapping[str, Match]) -> Table | None:
    outcomes: dict[str, str] = {name: match.outcome for name, match in matches.items()}
    rows = (
        [name, summary_words(name), row.observed, row.q50, row.q05, row.q95, outcomes.get(name, "")]
        for name, row in fit.summary.summaries.items()
    )
    note = f"The median and the 90% interval of the fresh simulations, without model error. {_OUTCOMES}"
    headers = ["summary", "meaning", "data", "model", "5%", "95%", "remark"]
    return Table.of("summaries", "Fitted summaries", note, headers, rows)


def _held_out(matches: Mapping[str, Match]) -> Table | None:
    rows: Iterable[list[Cell]] = (
        [name, summary_words(name), match.observed, match.median, match.low, match.high, match.outcome]
        for name, match in matches.items()
        if not match.fitted
    )
    note = f"The fit never saw these. The model's values are the median and the range of its corpora. {_OUTCOMES}"
    headers = ["summary", "meaning", "data", "model", "low", "high", "remark"]
    return Table.of("held-out", "Held-out checks", note, headers, rows)
