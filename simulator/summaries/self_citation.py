"""The shares of citations that stay within a team, or within its authors' circles."""

import numpy as np

from simulator.corpus import Corpus, Indices
from simulator.kernels.bitsets import Words, empty_set
from simulator.kernels.compiling import loop, step
from simulator.kernels.instructions import prefetch
from simulator.kernels.lists import gather, row, sort_order
from simulator.summaries.circles import Circles, may_meet, overlap, prefetch_set, spread
from simulator.summaries.network import ratio

# A paper's profile settles most citations without a look at the two teams. It has the sketches of its team and of
# all its authors' circles; its last author, packed with the one who has most papers; and which of the 64 authors
# numbered round that last one are in the team.
_SKETCH, _REACH, _AUTHORS, _WINDOW = range(4)


def self_citation(corpus: Corpus, citing: Indices, circles: Circles) -> dict[str, float]:
    """`citing` is the paper that makes each citation."""
    cited = corpus.references.items
    profiles, team_of = np.zeros((corpus.paper_count, 4), np.int64), np.empty(corpus.paper_count, np.uint32)
    _profile(circles, profiles, team_of)
    unsettled = np.empty(len(cited) + 1, np.uint32)
    evident, count = _screen(citing, cited, profiles, unsettled)
    citing, cited = (gather(team_of, gather(papers, unsettled[:count])) for papers in (citing, cited))
    order = sort_order(citing)
    shared, close = _settle(gather(citing, order), gather(cited, order), circles, empty_set(corpus.author_count))
    total = len(corpus.references.items)
    return {"citation.sc": ratio(evident + shared, total), "citation.sc2": ratio(evident + shared + close, total)}


@loop
def _profile(circles: Circles, profiles: Words, team_of: Indices) -> None:
    for index, paper in enumerate(circles.papers):
        prefetch(profiles, 4 * circles.papers[min(index + 16, len(circles.papers) - 1)])
        team, reach, senior, window = row(circles.teams, index), 0, np.int64(0), 0
        last = np.int64(team[len(team) - 1])
        for author in team:
            reach |= circles.sets.sketches[circles.set_of[author]]
            senior = max(senior, np.int64(circles.paper_counts[author]) << 32 | np.int64(author))
            window |= _shifted(1, author - last + 32)
        profiles[paper, _SKETCH], profiles[paper, _REACH] = circles.sets.sketches[index], reach
        profiles[paper, _AUTHORS], profiles[paper, _WINDOW] = last << 32 | senior & 0xFFFFFFFF, window
        team_of[paper] = index


@step
def _shifted(word: int, places: int) -> int:
    """The word shifted left, or 0 if `places` is not between 0 and 63."""
    return word << (places & 63) & (-1 if places >> 6 == 0 else 0)


@loop
def _screen(citing: Indices, cited: Indices, profiles: Words, unsettled: Indices) -> tuple[int, int]:
    """Count the citations whose profiles show a shared author, and list the others that may be close."""
    evident = count = 0
    for index in range(len(cited)):
        prefetch(profiles, 4 * cited[np.uintp(min(index + 32, len(cited) - 1))])
        ours, theirs = profiles[citing[index]], profiles[cited[index]]
        ahead = (ours[_AUTHORS] >> 32) - (theirs[_AUTHORS] >> 32)
        in_windows = (
            _shifted(ours[_WINDOW], ahead) & theirs[_WINDOW] | _shifted(theirs[_WINDOW], -ahead) & ours[_WINDOW]
        )
        shared = (in_windows != 0) | ((ours[_AUTHORS] ^ theirs[_AUTHORS]) & 0xFFFFFFFF == 0)
        near = may_meet(theirs[_SKETCH], ours[_REACH])
        evident += near & shared
        unsettled[np.uintp(count)] = index
        count += near & (not shared)
    return evident, count


@loop
def _settle(citing: Indices, cited: Indices, circles: Circles, dense: Words) -> tuple[int, int]:
    """Count the pairs of teams that share an author, and the others where one meets a circle of the other."""
    sets, shared, close = circles.sets, 0, 0
    for index in range(len(citing)):
        _prefetch_pairs(citing, cited, index, circles)
        spread(sets, cited[index], dense, -1)
        if overlap(sets, citing[index], dense):
            shared += 1
        else:
            close += _meets_a_circle(circles, citing[index], sets.sketches[cited[index]], dense)
        spread(sets, cited[index], dense, 0)
    return shared, close


@step
def _prefetch_pairs(citing: Indices, cited: Indices, index: int, circles: Circles) -> None:
    """Three stages, because each finds the addresses for the next."""
    sets, last = circles.sets, len(citing) - 1
    late, middle, soon = min(index + 12, last), min(index + 8, last), min(index + 4, last)
    prefetch(sets.starts, cited[late])
    prefetch(sets.sketches, cited[late])
    prefetch_set(sets, cited[middle])
    prefetch_set(sets, citing[middle])
    prefetch_set(sets, circles.set_of[circles.teams.items[circles.teams.starts[citing[soon]]]])


@step
def _meets_a_circle(circles: Circles, citing: int, sketch: int, dense: Words) -> bool:
    for author in row(circles.teams, citing):
        circle = circles.set_of[author]
        if (
            may_meet(circles.sets.sketches[circle], sketch)
            and circle != citing
            and overlap(circles.sets, circle, dense)
        ):
            return True
    return False
