"""Many growing lists in one array. A list that outgrows its room moves to the free end."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.kernels.bitsets import Words
from simulator.kernels.compiling import step

START, SIZE, ROOM = range(3)


class GrowingLists(NamedTuple):
    """`places[i]` has the `START`, `SIZE` and `ROOM` of list `i` in `pool`, whose first `used[0]` are taken."""

    places: NDArray[np.uint32]
    pool: Words
    used: Words


def empty_lists(count: int, entries: int) -> GrowingLists:
    """Room at least doubles with each move, so four places an entry are enough. Only those used take memory."""
    return GrowingLists(np.zeros((count, 3), np.uint32), np.empty(4 * entries, np.int64), np.zeros(1, np.int64))


@step
def reserve(lists: GrowingLists, index: int, size: int) -> None:
    """Make room for list `index` to reach this size."""
    places, pool, used = lists
    if size > places[index, ROOM]:
        for offset in range(places[index, SIZE]):
            pool[np.uintp(used[0] + offset)] = pool[places[index, START] + offset]
        places[index, START], places[index, ROOM] = used[0], max(size, 2 * places[index, ROOM])
        used[0] += places[index, ROOM]
