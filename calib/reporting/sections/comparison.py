"""The sections of a comparison of models."""

import math
from collections.abc import Mapping
from functools import partial

from calib.formatting import listed
from calib.reporting.document import Cell, LinkList, Picture, Section, Table, Text, decimals, pages
from calib.reporting.plots.comparison import MOST_SIDE_BY_SIDE, bayes_factors, side_by_side
from calib.results.ranking import sensitivities
from calib.results.schema import Comparison, Contender
from calib.results.words.summaries import summary_words


def evidence(found: Comparison) -> Section:
    models = found.models
    caption = (
        "Each model's log Bayes factor against the leader, with two standard errors. Past the dotted line "
        "the odds are over 100 to 1. An arrow marks an upper bound: the value lies further left."
    )
    figure = Picture("evidence", "Bayes factors", caption, partial(bayes_factors, models, -math.log(100)))
    reports = {name: f"{model.fit}/report.html" for name, model in models.items() if model.fit}
    links = LinkList("Each model's own report", reports) if reports else None
    return Section.of("evidence", "Evidence", _evidence_table(models), figure, _fresh_table(models), links)


def _evidence_table(models: Mapping[str, Contender]) -> Table | None:
    rows: list[list[Cell]] = [
        [
            name,
            model.probability,
            *decimals(model.log_bayes_factor, model.log_bayes_factor_se, model.log_evidence, model.log_evidence_se),
            *decimals(model.error_scale, model.indicator_error),
            listed(["upper bound"] * model.is_bound + ["not converged"] * (model.converged is False)),
        ]
        for name, model in models.items()
    ]
    headers = ["model", "probability", "log Bayes factor", "its error", "log evidence", "evidence's error", "τ"]
    caption = "Logarithms are natural, and errors are standard errors. Bayes factors are against the leader."
    if any(model.error_scale is not None for model in models.values()):
        caption += " τ, the typical relative error on a summary, is the absolute fit: a model can lead and fit badly."
    return Table.of("evidence", "The models, best first", caption, [*headers, "indicator error", "remark"], rows)


def _fresh_table(models: Mapping[str, Contender]) -> Table | None:
    rows: list[list[Cell]] = [
        [
            name,
            *decimals(model.log_evidence, check.log_evidence, check.log_evidence_se),
            *(check.effective_size, check.simulations),
            "too few effective simulations to judge" if check.degenerate else "",
        ]
        for name, model in models.items()
        if (check := model.fresh_check)
    ]
    headers = ["model", "log evidence", "from fresh simulations", "its error", "effective size", "simulations"]
    caption = "The evidence estimated a second way, from fresh simulations. The two should agree within the errors."
    return Table.of("fresh-check", "A check on the evidence", caption, [*headers, "remark"], rows)


def predictions(found: Comparison) -> Section:
    models = [(name, model) for name, model in found.models.items() if model.misses]
    caption = (
        "Each summary, with its observed value, against each model's fresh simulations: the median and the 90% "
        "interval, without model error. The black line is the data. For counts and quantiles, 0.1 is about 10% too "
        "high and 1 a factor of 2.7; the axis is compressed far from zero. The grey band is ±τ, the typical error."
    )
    pictures = (
        Picture(name, "The models side by side", caption, partial(side_by_side, found.summaries, dict(page)))
        for name, page in pages("predictions", models, MOST_SIDE_BY_SIDE).items()
    )
    return Section.of("predictions", "Predictions", *pictures, _beside_the_data(found.models))


def _beside_the_data(models: Mapping[str, Contender]) -> Table | None:
    columns = {label: model.matches for label, model in models.items() if model.matches}
    summaries = {name: match for matches in reversed(columns.values()) for name, match in matches.items()}
    missed_by = {
        name: [label for label, matches in columns.items() if name in matches and matches[name].outcome == "missed"]
        for name in summaries
    }
    rows: list[list[Cell]] = [
        [
            *("Fitted" if summaries[name].fitted else "Held out", summary_words(name), summaries[name].observed),
            *(matches[name].median if name in matches else None for matches in columns.values()),
            ", ".join(missed_by[name]),
        ]
        for name in sorted(summaries, key=lambda name: (summaries[name].fitted, -len(missed_by[name]), name))
    ]
    caption = "Each model's median. No model saw those that are held out. Those that most models miss come first."
    headers = ["role", "summary", "data", *columns, "missed by"]
    return Table.of("predictions", "The models beside the data", caption, headers, rows, grouped=True)


def sensitivity(found: Comparison) -> Section:
    leader, *others = found.models
    headers = ["change", "case", *(name + " (at most)" * found.models[name].is_bound for name in others)]
    rows = ([*case, *factors.values()] for case, factors in sensitivities(found.models).items())
    caption = f"Log Bayes factors against {leader} when one assumption changes. Above zero, the other model leads."
    table = Table.of("sensitivity", "What the ranking depends on", caption, headers, rows)
    return Section.of("sensitivity", "Sensitivity", table)


def summaries(found: Comparison) -> Section:
    rows: list[list[Cell]] = [[name, value, ""] for name, value in found.summaries.items()]
    rows += [[name, None, reason] for name, reason in found.left_out.items()]
    headers = ["summary", "data", "left out because"]
    table = Table.of("summaries", "Summaries", "Every model was scored on the same summaries.", headers, rows)
    note = f"The evidence is that at a tolerance of {found.tolerance:.3g}." if found.tolerance is not None else ""
    return Section.of("data", "The data", table, Text(note) if note else None)
