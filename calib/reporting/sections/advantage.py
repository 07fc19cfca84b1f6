"""Figures 5, 6 and 7 of Xie et al. (2017)."""

from functools import partial
from itertools import combinations

from calib.reporting.document import Block, Picture, Section, Table, Text
from calib.reporting.plots.hubs import hub_figure
from calib.reporting.plots.panels import Panel, Series
from calib.reporting.sections import beside
from calib.results.schema import Analyses

_INDEXES = ("papers", "collaborators", "citations")
_ATTACHMENT = {"citation.attachment": "a paper's citations", "coauthor.attachment": "an author's collaborators"}
_HUB_GROUPS = {"hubs": "hubs", "circle": "hubs and their collaborators"}
_HUB_SHARES = ("authors", "papers", "citations", "collaborators")


def section(analyses: Analyses) -> Section:
    return Section.of(
        "advantage",
        "Cumulative advantage",
        _attachment(analyses),
        *_correlations(analyses),
        _matthew(analyses),
        *_hubs(analyses),
    )


def _attachment(analyses: Analyses) -> Table | None:
    rows = ([words, *beside.cells(analyses, name)] for name, words in _ATTACHMENT.items() if analyses.has(name))
    note = (
        "The exponent α for which those who have k gain more at a rate in proportion to k^α, by maximum likelihood "
        "over all the years. At 0 what they have does not matter, and at 1 gains are in proportion to it."
    ) + beside.ranges_note(analyses, list(_ATTACHMENT))
    return Table.of("attachment", "Attachment exponents", note, ["count", *beside.HEADERS], rows)


def _correlations(analyses: Analyses) -> tuple[Picture | None, Table | None]:
    pairs = {f"correlation/{x}/{y}": (x, y) for x, y in combinations(_INDEXES, 2)}
    panels = [
        Panel(f"an author's {x}", f"mean {y}", [beside.series(analyses, name)], log_x=True, log_y=True)
        for name, (x, y) in pairs.items()
    ]
    caption = (
        "As in Figure 5 of Xie et al. (2017): the mean of one count among the authors with a given value of another, "
        "in bins from 10 up. A slope of 1 on these log axes means that the two grow in proportion. The last dots "
        "may each be of a single author."
    )
    rows = ([f"{x} and {y}", *beside.cells(analyses, name)] for name, (x, y) in pairs.items() if analyses.has(name))
    note = "Spearman's coefficient over all authors." + beside.ranges_note(analyses, list(pairs))
    return (
        beside.picture(analyses, "correlations", "Papers, collaborators and citations", caption, panels),
        Table.of("correlations", "Rank correlations", note, ["counts", *beside.HEADERS], rows),
    )


def _cutoff_note(analyses: Analyses) -> str:
    whose = "the data's" if analyses.records else "one simulated corpus's"
    return f" A cut-off is {whose} boundary, as detected above, or the top 1% if fewer than 10 authors lie beyond that."


def _matthew(analyses: Analyses) -> Picture | Text | None:
    indexes = [index for index in _INDEXES if index in analyses.cutoffs]
    cohorts = [(year, index) for year in analyses.years[:2] for index in indexes]
    panels = [panel for cohort in cohorts if (panel := _cohort_panel(analyses, *cohort))]
    title, few = "The Matthew effect by cohort", f"fewer than {beside.LEAST_GROUP} authors"
    if not panels and any(analyses.has(f"matthew/{year}/{index}/tail/authors") for year, index in cohorts):
        return Text(f"This figure is left out, because the first cohorts have {few} in their heads or tails.", title)
    caption = (
        "As in Figure 6 of Xie et al. (2017): the authors who first appear in each of the first two years, split by "
        "whether their final count reaches the cut-off of the tail; each title says how many do. A tail that curves "
        "upwards gains ever faster. The groups are chosen by their outcome, so the gap between them is no evidence "
        f"of cumulative advantage by itself.{_cutoff_note(analyses)} It is lowered where that gives each cohort a "
        f"tail of 20. A group of {few} is not drawn."
    )
    return beside.picture(analyses, "matthew", title, caption, panels, len(indexes))


def _cohort_panel(analyses: Analyses, year: int, index: str) -> Panel | None:
    """None unless the data, or with no records the model, have enough authors in both groups."""
    series = []
    for part in "tail", "head":
        name = f"matthew/{year}/{index}/{part}"
        data, model, _ = beside.series(analyses, name)
        of_data, of_model = beside.enough(analyses, f"{name}/authors")
        if not (data and of_data if analyses.records else model and of_model):
            return None
        series.append(Series(data, model if of_model else None, part))
    return Panel("year", f"mean {index} so far", series, title=_cohort_title(analyses, year, index), whole_x=True)


def _cohort_title(analyses: Analyses, year: int, index: str) -> str:
    head, tail = (analyses.observed.scalars.get(f"matthew/{year}/{index}/{part}/authors") for part in ("head", "tail"))
    who = "the tail from" if head is None or tail is None else f"{tail:,.0f} of {head + tail:,.0f} reach"
    return f"cohort {year}: {who} {analyses.cutoffs.get(f'matthew/{index}', analyses.cutoffs[index]):,}"


def _hubs(analyses: Analyses) -> list[Block | None]:
    if not analyses.has("hubs/authors") or "collaborators" not in analyses.cutoffs:
        return []
    shares = [share for share in _HUB_SHARES if analyses.has(f"hubs/{share}")]
    names = {f"{group}/{share}": (words, share) for group, words in _HUB_GROUPS.items() for share in shares}
    names["hubs/linked"] = "hubs who wrote with a hub", "hubs"
    observed = analyses.observed.scalars
    count = round(observed.get("hubs/authors", 0) * observed.get("coauthor.nodes", 0))
    meaning = (
        f"Hubs have {analyses.cutoffs['collaborators']:,} collaborators or more"
        f"{f', and the data have {count:,} of them' * bool(count)}. A paper, with its citations, counts "
        "for a group that has any of its authors; collaborators are summed over the group's authors."
    )
    caption = (
        f"As in Figure 7 of Xie et al. (2017). {meaning} The further the other bars reach past that of the authors, "
        f"the more the group holds beyond its numbers.{_cutoff_note(analyses)}"
    ) + beside.ranges_note(analyses, list(names))
    rows = ([*words, *beside.cells(analyses, name)] for name, words in names.items() if analyses.has(name))
    note = meaning + beside.ranges_note(analyses, list(names))
    return [
        Picture("hubs", "What the hub authors hold", caption, partial(hub_figure, analyses, _HUB_GROUPS, shares)),
        Table.of("hubs", "The hub authors' shares", note, ["group", "share of all", *beside.HEADERS], rows),
    ]
