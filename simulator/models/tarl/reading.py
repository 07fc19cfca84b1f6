"""A team reads papers of its topic and follows their references. What it meets are the candidates for citing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import step, view
from simulator.kernels.draws import below, uniform
from simulator.kernels.lists import row

# What a random number is for. Each purpose has its own run of counters, and each paper its own part of the run.
_READ, _STRAY, _STRANGER, PICK, SLICE = (purpose << 56 for purpose in range(5))
PAPER = 1 << 32


class ReadingRules(NamedTuple):
    reads: int
    depth: int
    p_read: float
    key: int


class Libraries(NamedTuple):
    """`shelves` has each topic's papers in order. A paper may read the first `sizes[paper]` of its topic's."""

    shelves: Lists
    topics: Indices
    sizes: Indices


class Scratch(NamedTuple):
    """Two lists of papers, each with a flag for every paper that is on it. No flag is set between papers.

    `shortlist` is for a draw without replacement.
    """

    candidates: Indices
    is_candidate: NDArray[np.bool_]
    shortlist: Indices
    is_listed: NDArray[np.bool_]


def empty_scratch(papers: int) -> Scratch:
    candidates, shortlist = np.empty((2, papers + 1), np.uint32)
    return Scratch(candidates, np.zeros(papers, bool), shortlist, np.zeros(papers, bool))


@step
def enlist(papers: Indices, flags: NDArray[np.bool_], count: int, paper: int) -> int:
    """Add a paper to a list, unless it is flagged, and return the list's length. The list needs a spare place."""
    papers[np.uintp(count)] = paper
    count += not flags[np.uintp(paper)]
    flags[np.uintp(paper)] = True
    return count


@step
def unflag(papers: Indices, flags: NDArray[np.bool_]) -> None:
    for paper in papers:
        flags[paper] = False


@view
def library_of(libraries: Libraries, paper: int) -> Indices:
    shelves, topics, sizes = libraries
    first = np.int64(shelves.starts[topics[np.uintp(paper)]])
    return shelves.items[first : first + sizes[np.uintp(paper)]]


@step
def drawn_place(rules: ReadingRules, library: Indices, paper: int, index: int) -> tuple[int, int]:
    """The place in the library that a paper's read number `index` draws, and the last that it could have drawn."""
    last = max(len(library) - rules.reads, 0) + index
    return below(rules.key, _READ + paper * PAPER + index, last + 1), last


@step
def read(rules: ReadingRules, library: Indices, earlier: int, paper: int, scratch: Scratch) -> int:
    """Make the papers read the first candidates, and return their number. `earlier` papers exist in all topics."""
    reads, count = min(rules.reads, len(library)), 0
    for index in range(reads):
        # Floyd's algorithm: a repeat gives way to the one paper that no earlier draw could reach.
        place, last = drawn_place(rules, library, paper, index)
        drawn = library[np.uintp(place)]
        enlist(
            scratch.shortlist,
            scratch.is_listed,
            index,
            library[np.uintp(last)] if scratch.is_listed[drawn] else drawn,
        )
    for index in range(reads):
        chosen, counter = np.int64(scratch.shortlist[index]), paper * PAPER + index
        scratch.is_listed[np.uintp(chosen)] = False
        if rules.p_read > 0 and uniform(rules.key, _STRAY + counter) < rules.p_read:
            chosen = below(rules.key, _STRANGER + counter, earlier)
        count = enlist(scratch.candidates, scratch.is_candidate, count, chosen)
    return count


@step
def follow(depth: int, references: Lists, count: int, scratch: Scratch) -> tuple[int, int, int]:
    """Add the papers up to `depth` references away from the first `count` candidates, level by level.

    Returns the number of candidates, how many of the first had their references followed, and the papers examined.
    """
    followed, examined = 0, count
    for _ in range(depth):
        level, followed = scratch.candidates[followed:count], count
        for source in level:
            cited = row(references, source)
            for paper in cited:
                count = enlist(scratch.candidates, scratch.is_candidate, count, paper)
            examined += len(cited)
        if followed == count:
            break
    return count, followed, examined
