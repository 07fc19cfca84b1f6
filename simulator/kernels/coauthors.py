"""Keeps track, paper by paper, of who has written with whom."""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices
from simulator.kernels.bitsets import Words, add_members, bit, empty_set
from simulator.kernels.compiling import step
from simulator.kernels.growing_lists import SIZE, START, GrowingLists, empty_lists, reserve
from simulator.kernels.instructions import count_bits, prefetch


class CoauthorSets(NamedTuple):
    """Each author's coauthors and self, as a bitset.

    `home` has the word of the author's own block, where most coauthors are. `away` lists the other blocks,
    each followed by its word. `team` and `blocks` hold the paper at hand, and `visitor` the last author found
    to have each block on their list.
    """

    home: Words
    away: GrowingLists
    team: Words
    blocks: Indices
    visitor: Words


def no_coauthors(authors: int, most_words: int) -> CoauthorSets:
    team = empty_set(authors)
    blocks, visitor = np.empty(len(team) + 1, np.uint32), np.full(len(team), -1, np.int64)
    return CoauthorSets(np.zeros(authors, np.int64), empty_lists(authors, 2 * most_words), team, blocks, visitor)


@step
def meet(known: CoauthorSets, authors: Indices, gains: Indices) -> int:
    """Record that these authors wrote together, and put in `gains` how many coauthors are new to each.

    Returns the number of words added, which is below the square of the number of authors.
    """
    block, word, apart = authors[0] >> 6, 0, 0
    for author in authors:
        word |= bit(author)
        apart |= (author >> 6) ^ block
    if not apart:
        for index, author in enumerate(authors):
            gains[index] = _meet_at_home(known.home, author, word)
        return 0

    for author in authors:
        prefetch(known.home, author)
        prefetch(known.away.places, 3 * author)
    for author in authors:
        prefetch(known.away.pool, known.away.places[author, START])
    blocks, added = known.blocks[: add_members(known.team, known.blocks, 0, authors)], 0
    for index, author in enumerate(authors):
        at_home, before = known.team[author >> 6], np.int64(known.away.places[author, SIZE])
        away = len(authors) - count_bits(at_home) - _meet_away(known, author, blocks)
        gains[index] = _meet_at_home(known.home, author, at_home) + away
        added += (known.away.places[author, SIZE] - before) >> 1
    for block in blocks:
        known.team[block] = 0
    return added


@step
def _meet_at_home(home: Words, author: int, word: int) -> int:
    gained = count_bits(word & ~(home[author] | bit(author)))
    home[author] |= word
    return int(gained)


@step
def _meet_away(known: CoauthorSets, author: int, blocks: Indices) -> int:
    """Add the team's other blocks to the author's list. Returns how many of their members were on it already."""
    places, pool, _ = known.away
    familiar, missing, size = 0, len(blocks) - 1, np.int64(places[author, SIZE])
    for entry in range(np.int64(places[author, START]), places[author, START] + size, 2):
        block = np.uintp(pool[np.uintp(entry)])
        familiar += count_bits(pool[np.uintp(entry + 1)] & known.team[block])
        pool[np.uintp(entry + 1)] |= known.team[block]
        missing -= known.team[block] != 0
        known.visitor[block] = author
    if missing:
        reserve(known.away, author, size + 2 * missing)
        end = places[author, START] + size
        for other in blocks:
            if (known.visitor[other] != author) & (other != author >> 6):
                pool[np.uintp(end)], pool[np.uintp(end + 1)] = other, known.team[other]
                end += 2
        places[author, SIZE] = size + 2 * missing
    return familiar
