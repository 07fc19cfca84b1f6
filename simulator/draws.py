"""Takes a model's parameters from a posterior draw, which holds more than a model needs."""

import json
import math

from simulator.model import Model, Values

# What a fit adds to a draw, and no model takes.
_BESIDE_THE_MODEL = frozenset({"error_scale", "chain", "draw"})
# Enough for a draw that has been through a text file with six digits.
_RELATIVE, _ABSOLUTE = 1e-4, 1e-6


def parameters_in(draw: Values, model: Model) -> dict[str, float]:
    """Every parameter's value, as `Model.complete` gives it.

    Args:
        draw: Values by name. It may repeat itself, with a parameter beside the rate that stands for it, or with what
            only follows from the others. A selection from a fit's tree also brings the values that the fit kept fixed.
        model: The one that was fitted.

    Raises:
        ValueError: If the repeats do not agree, or the model cannot take the values.
    """
    settable = model.settable()
    given = {name: float(value) for name, value in draw.items() if name in settable or name not in _BESIDE_THE_MODEL}
    given = json.loads(getattr(draw, "attrs", {}).get("fixed", "{}")) | given
    repeats = [
        derived
        for derived in model.derived
        if derived.parameter.name in given and (not derived.replaces or derived.replaces in given)
    ]
    stated = [given.pop(derived.parameter.name) for derived in repeats]
    values = model.complete(given)
    for derived, value in zip(repeats, stated, strict=True):
        name, implied = derived.parameter.name, derived.compute(values)
        if not math.isclose(value, implied, rel_tol=_RELATIVE, abs_tol=_ABSOLUTE):
            cure = f"Give {derived.replaces} or {name}, not both" if derived.replaces else "Leave it out"
            raise ValueError(
                f"{name} is {value:g}, but the other values make it {implied:g}. {cure}; or, if this is a posterior "
                "draw, add the values that its study fixed"
            )
    return values
