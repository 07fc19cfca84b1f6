"""Summaries of the coauthor network."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices
from simulator.kernels.bitsets import Words, bit, empty_set
from simulator.kernels.compiling import loop, step
from simulator.kernels.instructions import lowest_bit, prefetch
from simulator.summaries.circles import Circles, entries, overlap, prefetch_set, spread
from simulator.summaries.network import Forest, correlation, describe, find, forest, join

Links = NDArray[np.uint32]
_BATCH = 4096


def coauthor_summaries(circles: Circles) -> dict[str, float]:
    degrees, authors = circles.degrees, len(circles.degrees)
    # Each triangle is seen from both of a node's links in it, so this ends as twice the count.
    triangles, parents = np.zeros(authors, np.int64), forest(authors)
    products = _links_of_one_timers(circles, np.zeros(len(circles.papers), np.uint32), triangles)
    links = np.empty((_BATCH + degrees.max(), 2), np.uint32)
    products += _links_among_regulars(circles, empty_set(authors), empty_set(authors), links, triangles)
    _join_teams(circles, parents)
    ends, squares, cubes = _power_sums(degrees)
    triangles >>= 1
    return describe("coauthor", degrees, triangles, parents) | {
        "coauthor.nodes": authors,
        "coauthor.edges": ends / 2,
        "coauthor.assortativity": correlation(ends, squares, squares, cubes, cubes, 2 * products),
    }


@loop
def _links_of_one_timers(circles: Circles, once: Indices, triangles: Words) -> float:
    """Account for the links that have an author of one paper at either end. `once` counts those in each team.

    The common neighbours of such a link are the rest of that paper. Returns the sum of degree products.
    """
    starts, authors = circles.teams
    for index, author in enumerate(authors):
        once[circles.owners[index]] += circles.paper_counts[author] == 1
    products = 0.0
    for index, author in enumerate(authors):
        team, regular = circles.owners[index], np.int64(circles.paper_counts[author] > 1)
        others, ones = np.int64(starts[np.uintp(team + 1)] - starts[team]) - 1, np.int64(once[team])
        triangles[author] += (others + regular * (ones - others)) * (others - 1)
        # A link between two one-timers is met from both ends, so it counts half each time.
        products += float(circles.degrees[author]) * others * ((ones - 1 + regular) * (1 + regular)) / 2
    return products


@loop
def _join_teams(circles: Circles, parents: Forest) -> None:
    """Join each team, a word at a time. Members known to be in the component at hand are passed over."""
    sets, root, block, joined = circles.sets, np.uint32(0), np.int64(-1), 0
    for team in range(len(circles.papers)):
        for entry in entries(sets, team):
            word, first = sets.words[entry], np.int64(sets.blocks[entry]) << 6
            joined = joined if first == block else 0
            if entry == sets.starts[team] and not word & joined:
                root, joined = find(parents, np.uint32(first + lowest_bit(word))), word & -word
            fresh, block, joined = word & ~joined, first, joined | word
            while fresh:
                root = join(parents, root, np.uint32(first + lowest_bit(fresh)))
                fresh &= fresh - 1


@loop
def _links_among_regulars(circles: Circles, dense: Words, seen: Words, links: Links, triangles: Words) -> float:
    """Account for the other links, each from the end met second. Returns the sum of degree products.

    A link costs the length of the circle met first, so the few long circles are met last.
    """
    sets, products, count = circles.sets, 0.0, 0
    for shortest, longest in ((0, 64), (64, 1024), (1024, 1 << 31)):
        for author in circles.regulars:
            circle = entries(sets, circles.set_of[author])
            if not shortest <= len(circle) < longest:
                continue
            for entry in circle:
                word = sets.words[entry] & seen[sets.blocks[entry]]
                while word:
                    other = sets.blocks[entry] << 6 | lowest_bit(word)
                    prefetch(circles.set_of, other)
                    links[np.uintp(count), 0], links[np.uintp(count), 1] = author, other
                    word &= word - 1
                    count += 1
            seen[author >> 6] |= bit(author)
            if count >= _BATCH:
                products += _close_links(circles, links[:count], dense, triangles)
                count = 0
    return products + _close_links(circles, links[:count], dense, triangles)


@step
def _close_links(circles: Circles, links: Links, dense: Words, triangles: Words) -> float:
    """Count each link's common neighbours. Working from a list lets the far end be fetched ahead."""
    sets, products, last, spread_out = circles.sets, 0.0, len(links) - 1, np.uint32(0)
    for index in range(len(links)):
        later, soon = links[np.uintp(min(index + 32, last)), 1], links[np.uintp(min(index + 16, last)), 1]
        prefetch(sets.starts, circles.set_of[later])
        prefetch(circles.degrees, later)
        prefetch(triangles, later)
        prefetch_set(sets, circles.set_of[soon])
        author, other = links[index, 0], links[index, 1]
        if circles.set_of[author] != spread_out:
            spread(sets, spread_out, dense, 0)
            spread_out = circles.set_of[author]
            spread(sets, spread_out, dense, -1)
        common = overlap(sets, circles.set_of[other], dense) - 2
        triangles[author] += common
        triangles[other] += common
        products += float(circles.degrees[author]) * circles.degrees[other]
    spread(sets, spread_out, dense, 0)
    return products


@loop
def _power_sums(degrees: Indices) -> tuple[float, float, float]:
    ends = squares = cubes = 0.0
    for degree in degrees:
        ends += degree
        squares += float(degree) * degree
        cubes += float(degree) * degree * degree
    return ends, squares, cubes
