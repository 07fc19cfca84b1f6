"""Table 3 of Xie et al. (2017)."""

from calib.reporting.document import Section, Table
from calib.reporting.sections import beside
from calib.results.indicator import HELD_OUT
from calib.results.schema import Analyses, Fit

_MEASURES = {
    "nodes": ("NN", "nodes"),
    "edges": ("NE", "links"),
    "gcc": ("GCC", "clustering coefficient"),
    "path_length": ("AP", "mean shortest path"),
    "modularity": ("MO", "modularity"),
    "giant_share": ("PG", "share in the giant component"),
    "components": ("NG", "components"),
    "assortativity": ("AC", "assortativity"),
    "sc": ("SC", "share of self-citations"),
    "sc2": ("SC2", "the same, with coauthors' citations"),
}


def section(analyses: Analyses, fit: Fit | None) -> Section:
    tuned = fit.summary.hand_tuned_figures if fit else analyses.hand_tuned_figures
    rows = [
        [network, *words, *_values(analyses, fit, name), tuned.get(name), _role(analyses, fit, name)]
        for network in ("citation", "coauthor")
        for measure, words in _MEASURES.items()
        if analyses.has(name := f"{network}.{measure}")
    ]
    headers = ["network", "symbol", "indicator", *beside.HEADERS, "hand-tuned", "role"]
    caption = _caption(analyses, fit) + (" Hand-tuned is the study's earlier fit by hand." if tuned else "")
    return Section.of(
        "indicators", "Network indicators", Table.of("indicators", "Both networks", caption, headers, rows)
    )


def _values(analyses: Analyses, fit: Fit | None, name: str) -> list[float | None]:
    if fit and (row := fit.summary.summaries.get(name)):
        return [row.observed, row.q50, row.q05, row.q95]
    return beside.cells(analyses, name)


def _role(analyses: Analyses, fit: Fit | None, name: str) -> str:
    if fit and name in fit.summary.summaries:
        return "fitted"
    if fit and name == "citation.nodes":
        return "given"
    if name not in analyses.predicted.scalars:
        return ""
    return "held out" if name in analyses.observed.scalars else "predicted"


def _caption(analyses: Analyses, fit: Fit | None) -> str:
    caption = "As in Table 3 of Xie et al. (2017). Modularity is that of the Louvain method's communities."
    if fit:
        caption += " A fitted row has the median and the 90% interval of the fresh simulations."
    if corpora := analyses.predicted.corpora:
        costly = max((found.corpora for name in HELD_OUT if (found := analyses.predicted.scalars.get(name))), default=0)
        caption += f" The fit never saw the other rows, which have the median and the range of {corpora} corpora"
        caption += f" ({costly} for AP and MO)." if 0 < costly < corpora else "."
    return caption + _sources(analyses)


def _sources(analyses: Analyses) -> str:
    sampled = []
    for network in ("citation", "coauthor"):
        for whose, count in zip(("data", "model"), beside.cells(analyses, f"sources/{network}"), strict=False):
            sampled += [f"{count:,.0f} in the {whose}'s {network} network"] if count else []
    return f" AP is estimated from the paths of randomly chosen nodes: {', '.join(sampled)}." if sampled else ""
