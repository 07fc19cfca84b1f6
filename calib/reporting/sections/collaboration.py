"""The analyses of Xie (2021)."""

from calib.reporting.document import Picture, Section, Table, decimals
from calib.reporting.plots.panels import Panel
from calib.reporting.sections import beside
from calib.results.schema import Analyses
from calib.results.words.summaries import summary_words

_PATTERNS = {
    "teams.all_new": "all-new teams",
    "teams.partly_new": "partly new teams",
    "teams.all_old": "all-old teams",
    "pairs.new_new": "new-new pairs",
    "pairs.new_old": "new-old pairs",
    "pairs.old_first": "old-old pairs, first time",
    "pairs.old_again": "old-old pairs, again",
}
_SCALARS = "coauthor.spearman", "coauthor.one_paper_share", "teams.giant_share", *_PATTERNS
_TRENDS = {"spearman": "Spearman's correlation", "one_paper_share": "one-paper authors", **_PATTERNS}
# Each curve's axes, and whether its y is logarithmic.
_DEGREES = {"degree": ("degree k", "P(k)", True), "hyperdegree": ("hyperdegree h", "P(h)", True)}
_STRUCTURE = {
    "clustering": ("degree k", "C(k)", False),
    "neighbour_degree": ("degree k", "N(k)", True),
    "giant": ("team size", "share in the giant", False),
}
_PATTERN_NOTE = (
    "A team of two or more is all new if no two members wrote together in an earlier year, and all old if an earlier "
    "year's paper had them all. An author is new in the year of their first paper."
)


def section(analyses: Analyses) -> Section:
    blocks = _trends(analyses), _degrees(analyses), _structure(analyses), _scalars(analyses), _years(analyses)
    return Section.of("collaboration", "Collaboration", *blocks)


def _trends(analyses: Analyses) -> Picture | None:
    panels = [
        Panel(
            "year",
            "coefficient" if name == "spearman" else "share",
            [beside.series(analyses, f"yearly/{name}")],
            title=words,
            whole_x=True,
        )
        for name, words in _TRENDS.items()
    ]
    caption = (
        "After Xie (2021). The first two panels describe the network up to each year: the correlation of degree "
        "(collaborators) with hyperdegree (papers), and the share of authors with one paper. The others are shares of "
        f"that year's teams or pairs of coauthors. {_PATTERN_NOTE} So the first years look newer than they were."
    )
    return beside.picture(analyses, "yearly", "Year by year", caption, panels)


def _snapshots(analyses: Analyses, curves: dict[str, tuple[str, str, bool]]) -> list[Panel]:
    return [
        Panel(x, y, [beside.series(analyses, f"snapshot/{year}/{name}")], title, log_x=True, log_y=log_y, shared=True)
        for name, (x, y, log_y) in curves.items()
        for year, title in ({str(year): f"up to {year}" for year in analyses.snapshots} or {"all": ""}).items()
    ]


def _columns(analyses: Analyses) -> int:
    return len(analyses.snapshots) if len(analyses.snapshots) > 1 else 3


def _degrees(analyses: Analyses) -> Picture | None:
    if len(analyses.snapshots) < 2:
        return None
    caption = (
        "After Xie (2021): the distributions of collaborators (degree) and papers (hyperdegree) in the network up to "
        "each year, on log axes. Read along a row to see the tail grow."
    )
    panels = _snapshots(analyses, _DEGREES)
    return beside.picture(analyses, "degrees", "Degree and hyperdegree", caption, panels, _columns(analyses))


def _structure(analyses: Analyses) -> Picture | None:
    caption = (
        "After Xie (2021). C(k) is the mean clustering coefficient of the authors with k collaborators: it falls where "
        "they bridge separate teams. N(k) is the mean degree of their collaborators: it rises where like writes with "
        "like. Last is the share of papers of each team size that lie in the giant component."
    )
    title, panels = "Neighbourhoods and the giant component", _snapshots(analyses, _STRUCTURE)
    return beside.picture(analyses, "structure", title, caption, panels, _columns(analyses))


def _scalars(analyses: Analyses) -> Table | None:
    caption = "Of the whole corpus. A study can add any of these to the summaries that it fits."
    caption += " The patterns leave out the first year." if analyses.has("pairs.new_new") else ""
    caption += beside.ranges_note(analyses, _SCALARS)
    rows = ([name, summary_words(name), *beside.cells(analyses, name)] for name in _SCALARS if analyses.has(name))
    return Table.of("collaboration", "Collaboration in numbers", caption, ["summary", "meaning", *beside.HEADERS], rows)


def _years(analyses: Analyses) -> Table | None:
    curves = [analyses.observed.curves.get(f"yearly/{name}") for name in _TRENDS]
    columns = [dict(zip(curve.x, curve.y, strict=True)) if curve else {} for curve in curves]
    rows = [
        [str(year), *decimals(*(column.get(year) for column in columns))] for year in analyses.years if any(columns)
    ]
    caption = f"The data's values in the figure of the years. {_PATTERN_NOTE}"
    return Table.of("yearly", "The data, year by year", caption, ["year", *_TRENDS.values()], rows)
