"""A reference is taken from the list of a paper that is already cited (Simkin and Roychowdhury 2003)."""

import numpy as np

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import step
from simulator.kernels.draws import Stream, next_below
from simulator.kernels.lists import row
from simulator.model import Mechanism, Parameter

COPYING = Mechanism(
    Parameter("copying", "κ", "chance that a further reference is copied", 0.2, high=1, affects="citations"),
    prior="Uniform(0, 1)",
    meaning="references are copied",
    template="{}% of searches for a reference to strangers start from a cited paper's own list",
    size=lambda chance: 100 * chance,
    mends=("citation.gcc", "citation.transitivity"),
)


@step
def copied_reference(references: Lists, so_far: Indices, stream: Stream) -> int:
    """A uniform reference of a uniform one of those cited `so_far`, or -1 if there is none."""
    if not len(so_far):
        return -1
    theirs = row(references, so_far[next_below(stream, len(so_far))])
    return int(np.int64(theirs[next_below(stream, len(theirs))])) if len(theirs) else -1
