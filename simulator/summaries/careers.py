"""Who wrote with whom, and when they first did."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Corpus, Indices, Lists, Years
from simulator.kernels.compiling import loop
from simulator.kernels.lists import owners_of, row
from simulator.summaries.circles import Circles, circles_of


class Careers(NamedTuple):
    """Teams and authors are numbered as in `circles`. A corpus with no years counts as one year.

    By team: its `years`, and its `repeats`, the pairs in it who wrote together in an earlier year.
    By authorship, in the order of `circles.written`: the `authors`, and the new collaborators `gained` through it.
    By author: `debuts`, the year of their first paper.
    """

    circles: Circles
    years: Years
    repeats: NDArray[np.int64]
    authors: Indices
    gained: Indices
    debuts: Years

    @property
    def teams(self) -> Indices:
        """The team of each authorship."""
        return self.circles.written.items

    def members_among(self, chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
        """How many of the chosen authors each team has."""
        return np.bincount(self.teams[chosen[self.authors]], minlength=len(self.years))


def careers_of(corpus: Corpus) -> Careers:
    circles, authors = circles_of(corpus), corpus.author_count
    years = np.zeros(len(circles.papers), np.int32) if corpus.years is None else corpus.years[circles.papers]
    written = circles.written
    repeats, gained = np.zeros(len(years), np.int64), np.zeros(len(written.items), np.uint32)
    dates, (seen_by, meetings) = years[written.items], np.full((2, authors), authors, np.uint32)
    _meet(circles.teams, written, dates, seen_by, meetings, gained, repeats)
    debuts = np.minimum.reduceat(dates, written.starts[:-1])
    return Careers(circles, years, repeats // 2, owners_of(written), gained, debuts)


@loop
def _meet(
    teams: Lists,
    written: Lists,
    dates: Years,
    seen_by: Indices,
    meetings: Indices,
    gained: Indices,
    repeats: NDArray[np.int64],
) -> None:
    """For one author at a time, `meetings` holds the authorship through which they first met each coauthor."""
    for author in range(len(seen_by)):
        career = range(written.starts[author], written.starts[author + 1])
        for authorship in career:
            for other in row(teams, written.items[authorship]):
                if seen_by[other] != author or dates[authorship] < dates[meetings[other]]:
                    seen_by[other], meetings[other] = author, authorship
        for authorship in career:
            team = written.items[authorship]
            for other in row(teams, team):
                if other != author:
                    gained[authorship] += meetings[other] == authorship
                    repeats[team] += dates[meetings[other]] < dates[authorship]
