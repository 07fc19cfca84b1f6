"""When the data count as having told a quantity."""

from types import MappingProxyType

import numpy as np

from calib.inference.problem import Floats

IDENTIFIED_BELOW = 0.7
# A posterior presses against a bound when this much of it lies in that much of the prior's mass there.
PRESSING_SHARE, EDGE = 0.1, 0.04
# A mechanism counts as on above this probability, and as off below its complement.
DECIDED = 0.9
_LEAST_ON = 20

# The rate that stands for each of the built-in models' parameters. A folder is read without its model.
RATES = MappingProxyType(
    {
        **{f"alpha_{level}": f"coverage_{level}" for level in (1, 2, 3)},
        **{f"{law}_a": f"{law}_mean" for law in ("team", "cross", "refs")},
        **{f"{law}_q": f"{law}_tail_share" for law in ("team", "refs")},
        "p": "writer_share",
        "leaders": "leader_share",
        "cross_teams": "cross_ratio",
        "newcomers": "pace",
        "retirement": "career",
    }
)


def relative_width(posterior: Floats, prior: Floats) -> float:
    """The posterior's standard deviation over the prior's, on the prior's uniform scale."""
    prior = np.sort(prior)
    after, before = (
        sum(np.searchsorted(prior, draws, side) for side in ("left", "right")) for draws in (posterior, prior)
    )
    return float(np.std(after) / np.std(before))


def when_on(strengths: Floats) -> Floats:
    """The draws in which a mechanism is on, or none if they are too few to describe."""
    on = strengths[strengths > 0]
    return on if len(on) >= _LEAST_ON else on[:0]


def relative_width_of_switch(posterior: Floats, prior: Floats) -> float:
    """To learn that a mechanism is on halves its prior, and tells nothing of its strength."""
    overall, after, before = relative_width(posterior, prior), when_on(posterior), when_on(prior)
    if np.mean(posterior > 0) < 1 - DECIDED or not after.size or not before.size:
        return overall
    return max(overall, relative_width(after, before))
