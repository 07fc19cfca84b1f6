"""The patterns of new and old collaborators in Xie (2021). "Before" always means in an earlier year."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists, Years
from simulator.kernels.compiling import loop
from simulator.kernels.lists import row
from simulator.summaries.careers import Careers

Counts = dict[str, NDArray[np.int64]]


def patterns(careers: Careers) -> dict[str, Counts]:
    """Each team's count of each pattern, for the `teams` and the `pairs` patterns."""
    return {"teams": _team_patterns(careers), "pairs": _pair_patterns(careers)}


def _team_patterns(careers: Careers) -> Counts:
    """A team of two or more is all new if no two have met before, and all old if one paper had them all."""
    circles, sizes = careers.circles, careers.circles.teams.lengths().astype(np.int64)
    acquainted = np.flatnonzero((sizes > 1) & (careers.repeats == _pairs(sizes))).astype(np.uint32)
    old, member_of = np.zeros(len(sizes), np.int64), np.full(len(circles.degrees), len(sizes), np.uint32)
    _find_reunions(circles.teams, circles.written, circles.paper_counts, careers.years, acquainted, member_of, old)
    new = ((sizes > 1) & (careers.repeats == 0)).astype(np.int64)
    return {"all_new": new, "partly_new": (sizes > 1) - new - old, "all_old": old}


def _pair_patterns(careers: Careers) -> Counts:
    """An author is new in the year of their first paper. A pair counts once for each paper."""
    debut = careers.years[careers.teams] == careers.debuts[careers.authors]
    new = np.bincount(careers.teams[debut], minlength=len(careers.years))
    old = careers.circles.teams.lengths() - new
    return {
        "new_new": _pairs(new),
        "new_old": new * old,
        "old_first": _pairs(old) - careers.repeats,
        "old_again": careers.repeats,
    }


def _pairs(people: NDArray[np.int64]) -> NDArray[np.int64]:
    return people * (people - 1) // 2


@loop
def _find_reunions(
    teams: Lists,
    written: Lists,
    paper_counts: Indices,
    years: Years,
    candidates: Indices,
    member_of: Indices,
    reunited: NDArray[np.int64],
) -> None:
    """A paper that had the whole team is among those of its least prolific member."""
    for team in candidates:
        members = row(teams, team)
        junior = members[0]
        for author in members:
            member_of[author] = team
            junior = author if paper_counts[author] < paper_counts[junior] else junior
        for earlier in row(written, junior):
            if years[earlier] < years[team]:
                shared = 0
                for author in row(teams, earlier):
                    shared += member_of[author] == team
                if shared == len(members):
                    reunited[team] = 1
                    break
