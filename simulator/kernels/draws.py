"""Random numbers for kernels, addressed by a counter rather than taken from a stream.

The same key and counter always give the same number, so a decision does not depend on the order in which a
kernel meets it, and comes out the same when a run is extended.
"""

import numpy as np

from simulator.kernels.compiling import step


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
