"""Sets of authors as 64-bit words: author `a` is bit `a % 64` of block `a // 64`.

Authors who write together have nearby numbers, so a team or a neighbourhood fills few blocks, and one
instruction intersects 64 authors.
"""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices
from simulator.kernels.compiling import step

Words = NDArray[np.int64]


def empty_set(size: int) -> Words:
    """A dense set with room for the numbers below `size`."""
    return np.zeros((size >> 6) + 1, np.int64)


@step
def bit(member: int) -> int:
    return 1 << (member & 63)


@step
def add_word(dense: Words, blocks: Indices, used: int, block: int, word: int) -> int:
    """Add a word to a dense set, listing its block at `blocks[used]` if it was empty. Returns the new `used`.

    The block is written whether or not it is counted, so `blocks` needs one spare place.
    """
    blocks[np.uintp(used)] = block
    used += dense[block] == 0
    dense[block] |= word
    return used


@step
def add_members(dense: Words, blocks: Indices, used: int, members: Indices) -> int:
    """Add members to a dense set, as `add_word` does. There must be at least one."""
    block, word = members[0] >> 6, 0
    for member in members:
        if member >> 6 != block:
            used = add_word(dense, blocks, used, block, word)
            block, word = member >> 6, 0
        word |= bit(member)
    return add_word(dense, blocks, used, block, word)
