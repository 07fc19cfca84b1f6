"""Figures 2 and 4 and Tables 5 and 6 of Xie et al. (2017), and the tail exponents that their appendix predicts."""

from calib.reporting.document import Cell, Picture, Section, Table, decimals
from calib.reporting.plots.panels import Panel
from calib.reporting.sections import beside
from calib.results.schema import Analyses, Fit
from simulator.summaries.catalog import DISTRIBUTIONS

_COMPONENTS = {"coauthor_components": "authors per component", "citation_components": "papers per citation component"}
_LAW = {
    **{key: key for key in ("a", "b", "c", "d", "s", "B", "E")},
    "tail": "values from E",
    "distance": "KS distance",
    "p": "p",
    "sum": "sum",
}
_TAILS = {
    "beta_1": ("β₁", "collaborators_per_author"),
    "beta_2": ("β₂", "citations_per_paper"),
    "beta_3": ("β₃", "citations_per_paper"),
}


def section(analyses: Analyses, fit: Fit | None) -> Section:
    exponents = _exponents(analyses, fit) if fit and fit.is_geometric else None
    blocks = _figure(analyses), _laws(analyses), _boundaries(analyses), exponents
    return Section.of("distributions", "Distributions", *blocks)


def _words(name: str) -> str:
    return name.replace("_", " ")


def _figure(analyses: Analyses) -> Picture | None:
    panels = [
        Panel(
            words,
            "P(k)",
            [beside.series(analyses, f"distribution/{name}")],
            log_x=True,
            log_y=True,
            law=analyses.observed.curves.get(f"law/{name}"),
            law_label="fitted law" if analyses.records else "published curve",
            boundary=analyses.observed.scalars.get(f"boundary/{name}"),
        )
        for name, words in ({name: _words(name) for name in DISTRIBUTIONS} | _COMPONENTS).items()
    ]
    caption = (
        "As in Figures 2 and 4 of Xie et al. (2017): the share P(k) of each value k from 1 up, on log axes, averaged "
        "in bins from 10 up. A straight tail is a power law. A lone peak far to the right is the giant component."
    )
    if any(panel.law for panel in panels):
        caption += " The dashed curve is the law in the table below."
    return beside.picture(analyses, "distributions", "Distributions and component sizes", caption, panels)


def _laws(analyses: Analyses) -> Table | None:
    rows: list[list[Cell]] = []
    for name in DISTRIBUTIONS:
        found = [beside.cells(analyses, f"law/{name}/{key}") for key in _LAW]
        for column, whose in enumerate(("data" if analyses.records else "published", "model")):
            if found[0][column] is not None:
                a, b, *numbers, p, total = (values[column] for values in found)
                rows.append([_words(name), whose, *decimals(a, b), *numbers, *decimals(p, total)])
    caption = (
        "As in Table 5 of Xie et al. (2017): s times a generalised Poisson law with (a, b) up to B, fading by E into "
        "the power law c·k^(−d)."
    )
    if any(analyses.has(f"law/{name}/p") for name in DISTRIBUTIONS):
        caption += (
            " Unless published, it is fitted by maximum likelihood, wherever there are enough values. Trust d only "
            "with many values from E up. KS distance is the largest gap between the two cumulative distributions. "
            "A p below 0.01 rejects the law; p errs high, since the law was fitted to the same values."
        )
    if any(row[1] == "model" for row in rows):
        caption += " A model row has the medians over a few simulated corpora, column by column."
    return Table.of("laws", "Head, cross-over and tail", caption, ["distribution", "of", *_LAW.values()], rows)


def _boundaries(analyses: Analyses) -> Table | None:
    names = {_words(name): key for name in DISTRIBUTIONS if analyses.has(key := f"boundary/{name}")}
    caption = (
        "As in Table 6 of Xie et al. (2017): the least k at which a Kolmogorov-Smirnov test rejects a generalised "
        "Poisson law for the values up to k. The test sees only k points, so it often rejects well into the tail. A "
        "distribution with no such k is left out."
    ) + beside.ranges_note(analyses, list(names.values()))
    rows = ([words, *beside.cells(analyses, key)] for words, key in names.items())
    return Table.of("boundaries", "Detected boundaries", caption, ["distribution", *beside.HEADERS], rows)


def _exponents(analyses: Analyses, fit: Fit) -> Table | None:
    rows: list[list[Cell]] = []
    for name, (symbol, distribution) in _TAILS.items():
        if row := fit.summary.parameters.get(name):
            betas = [row.q50, row.q95, row.q05] if row.identified else [0, 0, 0]
        elif name in fit.run.job.fixed:
            betas = [fit.run.job.fixed[name], 0, 0]
        else:
            continue
        predicted = (1 + 1 / beta if beta > 0 else None for beta in betas)
        remark = "β is not identified" if row and not row.identified else ""
        rows.append([_words(distribution), symbol, *predicted, *_tail_exponents(analyses, distribution), remark])
    caption = (
        "The appendix of Xie et al. (2017) derives tails of exponent 1 + 1/β for a corpus without end; citations mix "
        "the tails of β₂ and β₃. Beside its posterior median and 90% interval is d, the exponent fitted above. Where "
        "they differ widely, the tail at this size does not come from the advantage of age, and d does not measure β. "
        f"A d that rests on fewer than {beside.LEAST_GROUP} values is left out."
    ) + beside.ranges_note(analyses, [f"law/{distribution}/d" for _, distribution in _TAILS.values()])
    headers = ["distribution", "β", "1 + 1/β", "5%", "95%", "d of the data", "d of the model", "low", "high"]
    return Table.of("exponents", "Predicted and fitted tail exponents", caption, [*headers, "remark"], rows)


def _tail_exponents(analyses: Analyses, distribution: str) -> list[float | None]:
    data, *model = beside.cells(analyses, f"law/{distribution}/d")
    of_data, of_model = beside.enough(analyses, f"law/{distribution}/tail")
    return [data if of_data else None, *(value if of_model else None for value in model)]
