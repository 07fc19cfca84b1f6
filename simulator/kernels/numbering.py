"""Numbers as authors those of a model's nodes that have published."""

import numpy as np

from simulator.corpus import Indices, Lists, starts_of
from simulator.kernels.bitsets import Words, bit, empty_set
from simulator.kernels.compiling import loop
from simulator.kernels.instructions import count_bits, lowest_bit


def number_authors(teams: Lists, nodes: int) -> tuple[Lists, Indices]:
    """The teams with their nodes numbered as authors, in the nodes' order, and each author's node."""
    published = empty_set(nodes)
    _mark(teams.items, published)
    before = starts_of(np.bitwise_count(published.view(np.uint64)))
    authors, places = np.empty_like(teams.items), np.empty(before[-1], np.uint32)
    _renumber(teams.items, published, before, authors, places)
    return Lists(teams.starts, authors), places


@loop
def _mark(nodes: Indices, published: Words) -> None:
    for node in nodes:
        published[node >> 6] |= bit(node)


@loop
def _renumber(nodes: Indices, published: Words, before: Indices, authors: Indices, places: Indices) -> None:
    for index, node in enumerate(nodes):
        authors[index] = before[node >> 6] + count_bits(published[node >> 6] & (bit(node) - 1))
    for block, word in enumerate(published):
        for author in range(before[block], before[block + 1]):
            places[author] = block << 6 | lowest_bit(word)
            word &= word - 1
