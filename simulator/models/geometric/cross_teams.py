"""Step 3: authors with equally many coauthors write together.

This is the one sequential part of the model: it replays the papers in order, to know at each moment how many
distinct coauthors everyone has.
"""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices, Lists
from simulator.kernels.bitsets import Words
from simulator.kernels.coauthors import CoauthorSets, meet, no_coauthors
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import below, new_key
from simulator.kernels.growing_lists import SIZE, START, GrowingLists, empty_lists, reserve
from simulator.kernels.instructions import prefetch
from simulator.kernels.lists import row
from simulator.model import LimitError
from simulator.models.laws import Law
from simulator.models.limits import Limits, with_room


class Classes(NamedTuple):
    """`reached` lists, for each degree, the authors who have had it. `connected` lists all with a coauthor.

    Degrees only rise, so an author who moves on can stay in the old list until a draw finds them there.
    `tally` counts the `connected` and the random draws made.
    """

    degree: Indices
    reached: GrowingLists
    connected: Indices
    tally: Words


_CONNECTED, _DRAWS = range(2)


def add_cross_teams(teams: Lists, authors: int, law: Law, limits: Limits, random: np.random.Generator) -> Lists:
    """Fill in the papers that have no authors yet."""
    gaps = np.count_nonzero(teams.lengths() == 0)
    if not gaps:
        return teams
    sizes = np.minimum(np.searchsorted(law.cumulative, random.random(gaps), side="right"), authors)
    total = len(teams.items) + int(sizes.sum())
    if total > limits.authorships:
        raise LimitError("the teams are too large")
    key, gains = new_key(random), np.empty(total, np.uint32)

    def attempt(words: int) -> Lists | None:
        degree, connected = np.zeros(authors, np.uint32), np.empty(authors + 1, np.uint32)
        classes = Classes(degree, empty_lists(authors, total + 1), connected, np.zeros(2, np.int64))
        papers = Lists(np.zeros_like(teams.starts), np.empty(total, np.uint32))
        done = _replay(teams, sizes, key, words, no_coauthors(authors, words), classes, papers, gains)
        return Lists(papers.starts, papers.items[: papers.starts[-1]]) if done else None

    guess = len(teams.items) // 2 + int(sizes @ sizes) + int(teams.lengths().max()) ** 2
    return with_room(attempt, guess, limits.pairs, "there are too many coauthor links between teams")


@loop
def _replay(
    teams: Lists,
    sizes: Words,
    key: int,
    words_left: int,
    known: CoauthorSets,
    classes: Classes,
    papers: Lists,
    gains: Indices,
) -> bool:
    """`gains` takes the number of new coauthors that each authorship brings. Returns False past the limit."""
    filled, promoted = 0, np.int64(0)
    for paper in range(len(teams.starts) - 1):
        start = np.int64(papers.starts[paper])
        team, authors = row(teams, paper), papers.items[start:]
        if len(team):
            authors = authors[: len(team)]
            for index in range(len(team)):
                authors[index] = team[index]
                coming = teams.items[np.uintp(min(teams.starts[paper] + index + 48, len(teams.items) - 1))]
                prefetch(known.home, coming)
                prefetch(classes.degree, coming)
        else:
            _promote(classes, papers.items[promoted:start], gains[promoted:start])
            authors = authors[: _choose_peers(classes, sizes[filled], key, authors)]
            filled, promoted = filled + 1, start
        papers.starts[paper + 1] = start + len(authors)
        if len(authors) ** 2 > words_left:
            return False
        words_left -= meet(known, authors, gains[start:])
    return True


@step
def _choose_peers(classes: Classes, size: int, key: int, authors: Indices) -> int:
    """Draw an author who has a coauthor, then others of that degree while they last. Returns how many."""
    first = authors[0] = classes.connected[_draw(classes, key, classes.tally[_CONNECTED])]
    degree, places = classes.degree[first], classes.reached.places
    peers = classes.reached.pool[places[degree, START] :]
    count, seen, listed = 1, 0, np.int64(places[degree, SIZE])
    _prefetch_draws(classes, key, peers[:listed], min(2 * size, 32))
    while count < size and seen < listed:
        place = seen + _draw(classes, key, listed - seen)
        peer = peers[place]
        if classes.degree[peer] != degree:
            listed -= 1
            peers[place] = peers[listed]
            continue
        # Those already drawn move to the front, out of reach of the next draw.
        peers[place], peers[seen] = peers[seen], peer
        seen += 1
        if peer != first:
            authors[count] = peer
            count += 1
    places[degree, SIZE] = listed
    return count


@step
def _prefetch_draws(classes: Classes, key: int, peers: Words, count: int) -> None:
    """Fetch about where the next draws will land, so that their cache misses overlap."""
    for ahead in range(1, count):
        prefetch(peers, below(key, classes.tally[_DRAWS] + ahead, len(peers)))


@step
def _draw(classes: Classes, key: int, bound: int) -> int:
    classes.tally[_DRAWS] += 1
    return int(below(key, classes.tally[_DRAWS], bound))


@step
def _promote(classes: Classes, authors: Indices, gains: Indices) -> None:
    """Raise the authors' degrees by their gains, which it overwrites, and list them under the new degrees."""
    connected = classes.tally[_CONNECTED]
    for index, author in enumerate(authors):
        before, gained = classes.degree[author], gains[index]
        classes.degree[author] = before + gained
        gains[index] = (before + gained) * (gained > 0)
        classes.connected[np.uintp(connected)] = author
        connected += (before == 0) & (gained > 0)
    classes.tally[_CONNECTED] = connected
    places, pool, _ = classes.reached
    for index, degree in enumerate(gains):
        size = places[degree, SIZE]
        reserve(classes.reached, degree, size + 1)
        pool[places[degree, START] + size] = authors[index]
        # Those who gained nobody pass through list 0, which stays empty.
        places[degree, SIZE] = size + (degree > 0)
