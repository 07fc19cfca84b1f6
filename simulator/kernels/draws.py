"""Random numbers for kernels, addressed by a counter rather than taken from a stream.

The same key and counter always give the same number, so a decision does not depend on the order in which a
kernel meets it, and comes out the same when a run is extended.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.kernels.compiling import step
from simulator.kernels.lists import first_reaching


class Stream(NamedTuple):
    """A key and its counter, for a kernel that draws in a fixed order."""

    key: int
    used: NDArray[np.int64]


def new_stream(random: np.random.Generator) -> Stream:
    return Stream(new_key(random), np.zeros(1, np.int64))


def new_key(random: np.random.Generator) -> int:
    return int(random.integers(1 << 63))


@step
def uniform(key: int, counter: int) -> float:
    """Output number `counter` of the SplitMix64 generator seeded with `key`, as a number in [0, 1)."""
    bits = np.uint64(key) + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@step
def below(key: int, counter: int, bound: int) -> int:
    """A uniform whole number from 0 up to, but not including, `bound`."""
    return int(uniform(key, counter) * bound)


@step
def next_uniform(stream: Stream) -> float:
    stream.used[0] += 1
    return uniform(stream.key, stream.used[0] - 1)


@step
def next_below(stream: Stream, bound: int) -> int:
    return int(next_uniform(stream) * bound)


@step
def next_by_weight(stream: Stream, log_totals: NDArray[np.float64]) -> int:
    """A place drawn in proportion to its weight, given the logs of the weights' running totals."""
    return first_reaching(log_totals, log_totals[-1] + np.log(1 - next_uniform(stream)))
