"""C(k) and N(k): how clustered the authors of each degree are, and how well connected their coauthors."""

import numpy as np
from numpy.typing import NDArray

from simulator.analyses.curves import Curve, mean_by
from simulator.corpus import Indices
from simulator.kernels.bitsets import Words, empty_set
from simulator.kernels.compiling import loop
from simulator.kernels.instructions import lowest_bit
from simulator.summaries.circles import Circles, Sets, entries, overlap, spread


def neighbourhoods(circles: Circles) -> tuple[Curve, Curve]:
    """The mean local clustering coefficient from degree 2 up, and the mean degree of an author's coauthors."""
    degrees = circles.degrees.astype(np.int64)
    ordered_pairs = degrees * (degrees - 1)
    # The coauthors of someone with one paper are the rest of its team, who all know each other.
    team_sums = np.bincount(circles.owners, degrees[circles.teams.items], len(circles.sets.sketches))
    closed, sums = ordered_pairs.copy(), team_sums[circles.set_of].astype(np.int64) - degrees
    dense = empty_set(len(degrees))
    _visit_coauthors(circles.sets, circles.set_of, circles.degrees, circles.regulars, dense, closed, sums)
    eligible, linked = degrees > 1, degrees > 0
    return (
        mean_by(degrees[eligible], closed[eligible] / ordered_pairs[eligible]),
        mean_by(degrees[linked], sums[linked] / degrees[linked]),
    )


@loop
def _visit_coauthors(
    sets: Sets,
    set_of: Indices,
    degrees: Indices,
    authors: Indices,
    dense: Words,
    closed: NDArray[np.int64],
    sums: NDArray[np.int64],
) -> None:
    """Count each author's ordered pairs of linked coauthors, and add up the coauthors' degrees."""
    for author in authors:
        closed[author] = sums[author] = 0
        spread(sets, set_of[author], dense, -1)
        for entry in entries(sets, set_of[author]):
            word = sets.words[entry]
            while word:
                other = np.int64(sets.blocks[entry]) << 6 | lowest_bit(word)
                word &= word - 1
                if other != author:
                    closed[author] += overlap(sets, set_of[other], dense) - 2
                    sums[author] += degrees[other]
        spread(sets, set_of[author], dense, 0)
