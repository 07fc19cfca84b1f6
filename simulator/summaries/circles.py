"""The coauthor graph as sparse bitsets, without ever listing its edges.

An author's circle is the author and all their coauthors. Someone with one paper has that paper's team as a
circle, so only the regulars, who have several papers, need a set of their own.
"""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Corpus, Indices, Lists, starts_of
from simulator.kernels.bitsets import Words, add_members, add_word, empty_set
from simulator.kernels.compiling import loop, step
from simulator.kernels.instructions import count_bits, prefetch
from simulator.kernels.lists import count_items, gather, owners_of, row, sort_order, take
from simulator.model import LimitError

_LARGE_TEAM = 12


class Sets(NamedTuple):
    """Set `i` is made of the `words` at `blocks`, from `starts[i]` up to `starts[i + 1]`.

    Its sketch has two bits for each block, one in each half of a word. See `may_meet`.
    """

    starts: Indices
    sketches: Words
    blocks: Indices
    words: Words


class Circles(NamedTuple):
    """`teams` are those of the `papers` that have authors, in order of first author, which keeps work local.

    `sets` has these teams, then the regulars' circles. `owners` gives the team of each of their items, and `written`
    lists each author's teams. `set_of`, `degrees` and `paper_counts` are by author, in the numbering of `teams`,
    which is not the corpus's.
    """

    papers: Indices
    teams: Lists
    owners: Indices
    written: Lists
    sets: Sets
    regulars: Indices
    set_of: Indices
    degrees: Indices
    paper_counts: Indices


def circles_of(corpus: Corpus) -> Circles:
    signed = np.flatnonzero(corpus.authors.lengths() > 0).astype(np.uint32)
    first_authors = gather(corpus.authors.items, gather(corpus.authors.starts, signed))
    papers = gather(signed, sort_order(first_authors))
    teams, authors = take(corpus.authors, papers), corpus.author_count
    _gather_large_teams(teams, authors)
    paper_counts = count_items(teams, authors)
    regulars = np.flatnonzero(paper_counts > 1).astype(np.uint32)
    written = Lists(starts_of(paper_counts), np.empty_like(teams.items))
    set_of, degrees = np.empty((2, authors), np.uint32)

    count, dense = len(papers) + len(regulars), empty_set(authors)
    sets = Sets(np.zeros(count + 1, np.uint32), np.empty(count, np.int64), *_room_for(len(teams.items)))
    circles = Circles(papers, teams, owners_of(teams), written, sets, regulars, set_of, degrees, paper_counts)
    room = _pack_teams(circles, written.starts[:-1].copy(), dense)
    if room >= 1 << 32:
        raise LimitError("the coauthor network is too large to measure")

    circles = circles._replace(sets=Sets(sets.starts, sets.sketches, *_room_for(room)))
    used = sets.starts[len(papers)]
    circles.sets.blocks[:used], circles.sets.words[:used] = sets.blocks[:used], sets.words[:used]
    _unite_teams(circles, dense)
    return circles


@step
def entries(sets: Sets, index: int) -> range:
    return range(sets.starts[np.uintp(index)], sets.starts[np.uintp(index + 1)])


@step
def spread(sets: Sets, index: int, dense: Words, keep: int) -> None:
    """Copy a set into an empty dense one if `keep` is -1, and empty it again if `keep` is 0."""
    for entry in entries(sets, index):
        dense[sets.blocks[entry]] = sets.words[entry] & keep


@step
def overlap(sets: Sets, index: int, dense: Words) -> int:
    """How many members of a set are in a dense one."""
    shared = 0
    for entry in entries(sets, index):
        shared += count_bits(dense[sets.blocks[entry]] & sets.words[entry])
    return shared


@step
def prefetch_set(sets: Sets, index: int) -> None:
    prefetch(sets.blocks, sets.starts[index])
    prefetch(sets.words, sets.starts[index])


@step
def may_meet(first: int, second: int) -> bool:
    """False only if the sets with these sketches have no member in common."""
    return bool(((first & second & 0xFFFFFFFF) != 0) & ((first & second) >> 32 != 0))


def _gather_large_teams(teams: Lists, authors: int) -> None:
    """Renumber the authors, in place, so that the members of large scattered teams sit together.

    Counting a team's triangles takes its size squared times its blocks, so these teams would cost the most.
    """
    large = np.flatnonzero(teams.lengths() >= _LARGE_TEAM).astype(np.uint32)
    large = large[np.argsort(teams.lengths()[large], kind="stable")[::-1]]
    _renumber(teams, large, np.full(authors, authors, np.uint32))


@loop
def _renumber(teams: Lists, large: Indices, numbers: Indices) -> None:
    """`numbers` starts as the number of authors throughout, which stands for none yet."""
    given = 0
    for index in large:
        team, jumps = row(teams, index), 0
        for place in range(1, len(team)):
            jumps += team[place] >> 6 != team[place - 1] >> 6
        if 4 * jumps > 3 * len(team):
            for author in team:
                if numbers[author] == len(numbers):
                    numbers[author] = given
                    given += 1
    if given:
        for author in range(len(numbers)):
            fresh = numbers[author] == len(numbers)
            numbers[author] = given if fresh else np.int64(numbers[author])
            given += fresh
        for place in range(len(teams.items)):
            teams.items[place] = numbers[teams.items[place]]


def _room_for(entries: int) -> tuple[Indices, Words]:
    return np.empty(entries + 1, np.uint32), np.empty(entries + 1, np.int64)


@step
def _store(sets: Sets, index: int, end: int, dense: Words) -> int:
    """Move the dense set, whose blocks are already listed up to `end`, into set `index`. Returns its size."""
    size, sketch, sets.starts[np.uintp(index + 1)] = 0, 0, end
    for entry in entries(sets, index):
        block = sets.blocks[entry]
        word = sets.words[entry] = dense[block]
        dense[block] = 0
        size += count_bits(word)
        sketch |= 1 << (block & 31) | 1 << (32 + (block >> 5 & 31))
    sets.sketches[np.uintp(index)] = sketch
    return size


@loop
def _pack_teams(circles: Circles, cursor: Indices, dense: Words) -> int:
    """Store the teams and list each author's. Returns the most entries that all the sets can take."""
    used = room = 0
    for index in range(len(circles.papers)):
        team, regulars, before = row(circles.teams, index), 0, used
        for author in team:
            circles.written.items[cursor[author]] = circles.set_of[author] = index
            cursor[author] += 1
            circles.degrees[author] = len(team) - 1
            regulars += circles.paper_counts[author] > 1
        used = add_members(dense, circles.sets.blocks, used, team)
        _store(circles.sets, index, used, dense)
        room += (used - before) * (regulars + 1)
    return room


@loop
def _unite_teams(circles: Circles, dense: Words) -> None:
    sets = circles.sets
    used = np.int64(sets.starts[len(circles.papers)])
    for rank, author in enumerate(circles.regulars):
        index = circles.set_of[author] = len(circles.papers) + rank
        for team in row(circles.written, author):
            for entry in entries(sets, team):
                used = add_word(dense, sets.blocks, used, sets.blocks[entry], sets.words[entry])
        circles.degrees[author] = _store(sets, index, used, dense) - 1
