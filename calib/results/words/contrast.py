"""A contrast in sentences."""

from calib.formatting import rounded
from calib.results.contrast import Contrast, Contrasted, Side
from calib.results.difference import SURE

RULE = f"A quantity differs if one sign of B − A has a posterior probability of at least {SURE:.1%}."


def subtitle(found: Contrast) -> str:
    return f"The {found.model} model. A is {_side(found.a)}, and B is {_side(found.b)}."


def remark(row: Contrasted) -> str:
    return "differs" if row.differs else "" if row.identified else "not identified"


def findings(found: Contrast) -> list[str]:
    """How many quantities differ, and then each of those."""
    rows = found.parameters
    differing = {name: row for name, row in rows.items() if row.differs}
    opening = f"{len(differing)} of the {len(rows)} quantities {'differs' if len(differing) == 1 else 'differ'}."
    if differing:
        opening += f" Chance alone would flag about one in {1 / (2 * (1 - SURE)):.0f}."
    else:
        opening += " That does not show them to be the same: see how wide their intervals are."
    return [opening, *(_difference(name, row, found) for name, row in differing.items())]


def _side(side: Side) -> str:
    history = f", after {side.history:,} earlier ones" if side.history else ""
    return f"{side.label} ({side.papers:,} papers{history})"


def _difference(name: str, row: Contrasted, found: Contrast) -> str:
    (before, after), (middle, low, high) = rounded(row.a.q50, row.b.q50), rounded(row.q50, row.q05, row.q95)
    direction = "higher" if row.probability_greater > row.probability_less else "lower"
    return (
        f"{name}{f' ({row.meaning})' if row.meaning else ''} is {direction} in {found.b.label}: {after} against "
        f"{before}, a difference of {middle} ({low} to {high})."
        + ("" if row.identified else " One side does not identify it, so this leans on the prior.")
    )
