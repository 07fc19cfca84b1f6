"""Path length and modularity: too slow to fit, so they serve as held-out checks."""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Corpus, Indices, Lists
from simulator.kernels.bitsets import Words
from simulator.kernels.compiling import loop, step
from simulator.kernels.instructions import count_bits
from simulator.kernels.lists import owners_of, row
from simulator.summaries.communities import louvain
from simulator.summaries.network import ratio

# A frontier with fewer than one node in so many is followed outwards. Long, thin networks have no other kind.
_SPARSE = 4


def costly_summary(corpus: Corpus, name: str) -> float:
    network, measure = name.split(".")
    links = simple_graph(corpus, network)
    if not len(links.items):
        return np.nan
    return path_length(links, linked_nodes(links)) if measure == "path_length" else louvain(links)[1]


def simple_graph(corpus: Corpus, network: str) -> Lists:
    """Each node's neighbours in the `citation` or the `coauthor` network."""
    from scipy.sparse import csr_array

    lists = corpus.references if network == "citation" else corpus.authors
    columns = corpus.paper_count if network == "citation" else corpus.author_count
    ones = np.ones(len(lists.items), bool)
    matrix = csr_array((ones, lists.items, lists.starts), (corpus.paper_count, columns), copy=True)
    pairs = (matrix + matrix.T if network == "citation" else matrix.T.tocsr() @ matrix).tocsr()
    links = Lists(pairs.indptr.astype(np.uint32), pairs.indices.astype(np.uint32))
    return links.where(np.ones(columns, bool), owners_of(links) != links.items)


def linked_nodes(links: Lists) -> Indices:
    return np.flatnonzero(links.lengths()).astype(np.uint32)


class _Search(NamedTuple):
    """By node, a bit for each of 64 sources: those that have `reached` it, that did so last, and that do so next.

    `active` lists the nodes of the `frontier`, and `arrivals` those of the `following` one, with a place to spare.
    """

    reached: Words
    frontier: Words
    following: Words
    active: Indices
    arrivals: Indices


def path_length(links: Lists, sources: Indices) -> float:
    """The mean distance from the sources to all the nodes that a path joins them to."""
    nodes = len(links.starts) - 1
    search = _Search(*np.zeros((3, nodes), np.int64), *np.empty((2, nodes + 1), np.uint32))
    return ratio(*_sum_distances(links, sources, search))


@loop
def _sum_distances(links: Lists, sources: Indices, search: _Search) -> tuple[float, float]:
    """Breadth-first search from 64 sources at a time."""
    reached, frontier, following, active, arrivals = search
    distances = pairs = 0.0
    for first in range(0, len(sources), 64):
        reached[:] = 0
        count, distance, searching = min(64, len(sources) - first), 0, 0
        for place in range(count):
            source = active[place] = sources[first + place]
            reached[source] = frontier[source] = 1 << place
            searching |= 1 << place
        while count:
            few = _SPARSE * count < len(reached)
            arriving = _push(links, search, count) if few else _pull(links, search, searching)
            for node in active[:count]:
                frontier[node] = 0
            count, distance, arrived, searching = arriving, distance + 1, 0, 0
            for index, node in enumerate(arrivals[:count]):
                active[index], frontier[node], following[node] = node, following[node], 0
                reached[node] |= frontier[node]
                searching |= frontier[node]
                arrived += count_bits(frontier[node])
            distances += distance * arrived
            pairs += arrived
    return distances, pairs


@step
def _push(links: Lists, search: _Search, active: int) -> int:
    """Fill the following frontier from the active nodes' links, and return its size."""
    count = 0
    for node in search.active[:active]:
        ours = search.frontier[node]
        for other in row(links, node):
            fresh = ours & ~search.reached[other]
            search.arrivals[np.uintp(count)] = other
            count += (fresh != 0) & (search.following[other] == 0)
            search.following[other] |= fresh
    return count


@step
def _pull(links: Lists, search: _Search, searching: int) -> int:
    """The same from the links of every node that a search may yet reach, which writes far less."""
    count = 0
    for node in range(len(search.reached)):
        fresh = 0
        if searching & ~search.reached[node]:
            for other in row(links, node):
                fresh |= search.frontier[other]
        search.following[node] = fresh = fresh & ~search.reached[node]
        search.arrivals[np.uintp(count)] = node
        count += fresh != 0
    return count
