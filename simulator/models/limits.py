"""The limits past which a run counts as failed. They bound its time and memory."""

from collections.abc import Callable
from typing import NamedTuple

from simulator.model import MAX_PAPERS, LimitError


class Limits(NamedTuple):
    # Potential authors: all that arrive, and those that have to be placed on the circle.
    arrivals: int
    nodes: int
    authorships: int
    citations: int
    # Sums of the squares and of the cubes of the team sizes. Measuring takes memory in proportion to the first if
    # teams are scattered, and time in proportion to the second.
    squares: int
    cubes: int
    # Words of memory for who has written with whom, and the points or papers examined in searches.
    pairs: int
    work: int


def limits_for(papers: int | None) -> Limits:
    """Limits grow with the papers wanted, up to a ceiling, which is what a run of so many steps gets."""
    scale = max(papers or MAX_PAPERS, 10_000)
    return Limits(
        arrivals=min(5_000 * scale, 500_000_000),
        nodes=min(400 * scale, 100_000_000),
        authorships=min(100 * scale, 100_000_000),
        citations=min(100 * scale, 100_000_000),
        squares=min(1_000 * scale, 250_000_000),
        cubes=250**2 * min(100 * scale, 100_000_000),
        pairs=min(100 * scale, 50_000_000),
        work=min(5_000 * scale, 5_000_000_000),
    )


def with_room[Found](attempt: Callable[[int], Found | None], guess: int, limit: int, excess: str) -> Found:
    """Call `attempt(room)` with ever more room, until it no longer runs out and returns None.

    Kernels' draws are addressed by counters, so each attempt repeats the last exactly.
    """
    room = min(guess, limit)
    while True:
        found = attempt(room)
        if found is not None:
            return found
        if room == limit:
            raise LimitError(excess)
        room = min(4 * room, limit)
