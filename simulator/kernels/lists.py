"""Kernels on lists laid end to end."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulator.corpus import Indices, Lists, starts_of
from simulator.kernels.compiling import kernel, loop, step, view
from simulator.kernels.instructions import prefetch


@view
def row(lists: Lists, index: int) -> Indices:
    return lists.items[lists.starts[np.uintp(index)] : lists.starts[np.uintp(index + 1)]]


@step
def first_reaching(rising: NDArray[np.float64], target: float) -> int:
    """The place of the first value that is at least `target`, or of the last, by bisection with no branch."""
    found, length = 0, len(rising)
    while length > 1:
        half = length >> 1
        found += half * (rising[np.uintp(found + half - 1)] < target)
        length -= half
    return found


def count_items(lists: Lists, size: int) -> Indices:
    """How many of the lists hold each of the items 0 to `size - 1`."""
    counts = np.zeros(size, np.uint32)
    _count(lists.items, counts)
    return counts


def owners_of(lists: Lists) -> Indices:
    """As `Lists.owners`, but faster. A flat loop over items and owners has no inner loop's end to mispredict."""
    owners = np.zeros(len(lists.items) + 1, np.uint32)
    _number_runs(lists.starts[1:], owners)
    return owners[:-1]


@kernel
def gather[Item: np.generic](values: NDArray[Item], places: Indices) -> NDArray[Item]:
    """`values[places]`, without numpy's conversion of the places to 64 bits."""
    found = np.empty(len(places), values.dtype)
    for index, place in enumerate(places):
        found[index] = values[place]
    return found


def sort_order(keys: Indices) -> Indices:
    """A stable argsort. Sorting keys packed with their places is several times faster than numpy's."""
    packed = keys.astype(np.int64) << 32 | np.arange(len(keys))
    packed.sort()
    return packed.astype(np.uint32)


def appended(lists: Lists, counts: NDArray[np.int64], items: ArrayLike) -> Lists:
    """Each list with so many of these `items`, taken in order, added at its end."""
    runs = np.column_stack([lists.lengths(), counts]).ravel()
    is_added = np.repeat(np.tile([False, True], len(counts)), runs)
    joined = np.empty(len(is_added), np.uint32)
    joined[~is_added], joined[is_added] = lists.items, items
    return Lists(lists.starts + starts_of(counts), joined)


def take(lists: Lists, order: Indices) -> Lists:
    """The lists that `order` names, in that order."""
    starts = starts_of(gather(lists.lengths(), order))
    # The spare places let `_copy` write four items at a time.
    taken = Lists(starts, np.empty(starts[-1] + 4, np.uint32))
    _copy(lists.items, gather(lists.starts, order), taken)
    return Lists(starts, taken.items[:-4])


@loop
def _count(items: Indices, counts: Indices) -> None:
    for item in items:
        counts[item] += 1


@loop
def _number_runs(ends: Indices, owners: Indices) -> None:
    _count(ends, owners)
    owner = 0
    for index in range(len(owners)):
        owner = owners[index] = owner + int(owners[index])


@loop
def _copy(items: Indices, sources: Indices, taken: Lists) -> None:
    for index in range(len(sources)):
        prefetch(items, sources[min(index + 16, len(sources) - 1)])
        source, target = np.uintp(sources[index]), np.uintp(taken.starts[index])
        while target < taken.starts[index + 1]:
            for _ in range(4):
                taken.items[target] = items[min(source, np.uintp(len(items) - 1))]
                source += np.uintp(1)
                target += np.uintp(1)
