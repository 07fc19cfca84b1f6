"""Indicator error: one number for how far a fit's 13 network indicators are from the observed ones."""

import math
from collections.abc import Mapping

from simulator.summaries.catalog import SUMMARIES

INDICATORS = (
    *(f"citation.{name}" for name in ("edges", "gcc", "giant_share", "components", "assortativity", "sc", "sc2")),
    *(f"coauthor.{name}" for name in ("nodes", "edges", "gcc", "giant_share", "components", "assortativity")),
)
# Too costly to fit, and so a test of the model.
HELD_OUT = tuple(f"{net}.{measure}" for net in ("citation", "coauthor") for measure in ("path_length", "modularity"))


def indicator_error(
    predicted: Mapping[str, float | None], observed: Mapping[str, float], *, all_ratios: bool
) -> float | None:
    """The mean of |ln(predicted / observed)| over the indicators that both have, or None if it is not finite.

    Assortativities can be near zero or negative, so they enter as differences, unless `all_ratios` is set.
    """
    errors = []
    for name in (name for name in INDICATORS if name in predicted and name in observed):
        value, target = predicted[name], observed[name]
        if value is None:
            return None
        if SUMMARIES[name].kind == "correlation" and not all_ratios or value == target:
            errors.append(abs(value - target))
        elif value * target > 0:
            errors.append(abs(math.log(value / target)))
        else:
            return None
    return sum(errors) / len(errors) if errors else None
