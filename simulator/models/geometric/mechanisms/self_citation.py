"""Authors cite their own papers, and their coauthors'."""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices, Lists, starts_of
from simulator.kernels.compiling import step
from simulator.kernels.draws import Stream, next_below, next_uniform
from simulator.kernels.lists import count_items, row
from simulator.model import Mechanism, Parameter, Values

SELF_CITATION = Mechanism(
    Parameter(
        "self_citation", "ς", "chance that a further reference is close to home", 0.3, high=1, affects="citations"
    ),
    prior="Uniform(0, 1)",
    meaning="authors cite their own circle",
    template="{}% of searches for a reference start from the authors' or their coauthors' papers",
    size=lambda chance: 100 * chance,
    mends=("citation.sc", "citation.sc2"),
    details={
        Parameter(
            "coauthor_citation",
            "ς₂",
            "share of those that are sought among coauthors",
            0.5,
            high=1,
            affects="citations",
        ): "Uniform(0, 1)"
    },
)


class Oeuvres(NamedTuple):
    """The first `counts` of each author's list in `written` are their papers that can be cited so far."""

    teams: Lists
    written: Lists
    counts: Indices
    through_coauthor: float


def no_oeuvres(teams: Lists, authors: int, values: Values) -> Oeuvres:
    if not values["self_citation"]:
        teams, authors = Lists(teams.starts[:1], teams.items[:0]), 0
    written = Lists(starts_of(count_items(teams, authors)), np.empty_like(teams.items))
    return Oeuvres(teams, written, np.zeros(authors, np.uint32), float(values["coauthor_citation"]))


@step
def publish(oeuvres: Oeuvres, paper: int) -> None:
    for author in row(oeuvres.teams, paper):
        oeuvres.written.items[oeuvres.written.starts[author] + oeuvres.counts[author]] = paper
        oeuvres.counts[author] += 1


@step
def own_reference(oeuvres: Oeuvres, paper: int, stream: Stream) -> int:
    """A paper by one of this one's authors, or else by an author of such a paper. -1 if there is none."""
    own = _by_an_author_of(oeuvres, paper, stream)
    if own >= 0 and next_uniform(stream) < oeuvres.through_coauthor:
        return _by_an_author_of(oeuvres, own, stream)
    return own


@step
def _by_an_author_of(oeuvres: Oeuvres, paper: int, stream: Stream) -> int:
    """Uniform over the authors' earlier authorships."""
    team, total = row(oeuvres.teams, paper), np.int64(0)
    for author in team:
        total += np.int64(oeuvres.counts[author])
    place = next_below(stream, total)
    for author in team:
        if place < oeuvres.counts[author]:
            return int(np.int64(oeuvres.written.items[np.int64(oeuvres.written.starts[author]) + place]))
        place -= np.int64(oeuvres.counts[author])
    return -1
