"""Chooses each paper's references among its candidates, in order of step."""

import numpy as np

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import below, new_key, uniform
from simulator.kernels.instructions import prefetch
from simulator.kernels.lists import row
from simulator.model import LimitError, Values
from simulator.models.laws import Law, draw
from simulator.models.limits import Limits
from simulator.models.tarl.aging import Slices, cite_by_age, empty_slices
from simulator.models.tarl.reading import (
    PAPER,
    PICK,
    Libraries,
    ReadingRules,
    Scratch,
    drawn_place,
    empty_scratch,
    follow,
    library_of,
    read,
    unflag,
)
from simulator.models.tarl.teams import by_topic

_DONE, _NO_ROOM, _NO_TIME = range(3)

# Past this many papers they outgrow the cache, and it pays to fetch a paper's first few reads ahead.
_MANY_PAPERS, _FETCHED_READS = 100_000, 4


def cite(
    topics: Indices, steps: Indices, values: Values, counts: Law, limits: Limits, random: np.random.Generator
) -> Lists:
    """The references of papers with these topics and steps. `counts` is the law of how many a paper wants."""
    papers, shelves = len(steps), by_topic(topics, int(values["topics"]))
    wanted, library_sizes = np.empty((2, papers), np.uint32)
    _draw_counts(counts, new_key(random), wanted)
    _size_libraries(shelves, steps, library_sizes)
    rules = ReadingRules(int(values["reads"]), int(values["depth"]), values["p_read"], new_key(random))
    slices = empty_slices(values["aging_scale"], values["aging_shape"], int(steps[-1]), papers)
    room = min(int(wanted.sum()), limits.citations)
    references, scratch = Lists(np.zeros(papers + 1, np.uint32), np.empty(room, np.uint32)), empty_scratch(papers)
    aging, libraries = bool(values["aging"]), Libraries(shelves, topics, library_sizes * (wanted > 0))
    outcome = _cite(libraries, steps, wanted, rules, aging, slices, scratch, limits.work, references)
    if outcome != _DONE:
        raise LimitError("there are too many citations" if outcome == _NO_ROOM else "the teams read too much")
    return Lists(references.starts, references.items[: references.starts[-1]])


@loop
def _draw_counts(counts: Law, key: int, wanted: Indices) -> None:
    for paper in range(len(wanted)):
        wanted[paper] = draw(counts, uniform(key, paper))


@loop
def _size_libraries(shelves: Lists, steps: Indices, sizes: Indices) -> None:
    """For each paper, count the papers of its topic from earlier steps."""
    for topic in range(len(shelves.starts) - 1):
        shelf, earlier = row(shelves, topic), 0
        for place, paper in enumerate(shelf):
            earlier = sizes[paper] = place if steps[paper] > steps[shelf[earlier]] else earlier


@loop
def _cite(
    libraries: Libraries,
    steps: Indices,
    wanted: Indices,
    rules: ReadingRules,
    aging: bool,
    slices: Slices,
    scratch: Scratch,
    work: int,
    references: Lists,
) -> int:
    earlier = 0
    for paper in range(len(steps)):
        earlier = paper if steps[paper] > steps[earlier] else earlier
        if _MANY_PAPERS < paper < len(steps) - 8:
            _fetch_ahead(libraries, steps, rules, references, paper)
        library = library_of(libraries, paper)
        count, followed, examined = follow(
            rules.depth, references, read(rules, library, earlier, paper, scratch), scratch
        )
        unflag(scratch.candidates[:count], scratch.is_candidate)
        end = np.int64(references.starts[paper]) + min(np.int64(wanted[paper]), count)
        if end > len(references.items):
            return _NO_ROOM
        references.starts[paper + 1] = end
        if aging and wanted[paper] < count:
            examined += cite_by_age(slices, scratch, count, followed, steps, references, paper, rules.key)
        else:
            _cite_evenly(scratch.candidates[:count], row(references, paper), paper, rules.key)
        work -= examined
        if work < 0:
            return _NO_TIME
    return _DONE


@step
def _fetch_ahead(libraries: Libraries, steps: Indices, rules: ReadingRules, references: Lists, paper: int) -> None:
    """Four stages, each for a nearer paper, because each finds the addresses for the next."""
    for stage in range(4):
        coming = paper + 8 - 2 * stage
        library = library_of(libraries, coming)
        for index in range(min(rules.reads, len(library), _FETCHED_READS)):
            place, _ = drawn_place(rules, library, coming, index)
            if stage == 0:
                prefetch(library, place)
                continue
            source = library[np.uintp(place)]
            if stage == 1:
                prefetch(references.starts, source)
                prefetch(steps, source)
            elif stage == 2:
                prefetch(references.items, references.starts[source])
            elif source < paper:
                for cited in row(references, source)[:_FETCHED_READS]:
                    prefetch(steps, cited)


@step
def _cite_evenly(candidates: Indices, cited: Indices, paper: int, key: int) -> None:
    for index in range(len(cited)):
        place = np.uintp(index + below(key, PICK + paper * PAPER + index, len(candidates) - index))
        cited[index], candidates[place] = candidates[place], candidates[index]
