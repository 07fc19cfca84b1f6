"""How well a model fits, in words, from the scale τ of its error."""

import math

from calib.inference.problem import USUAL_BUDGET

CLOSE_FIT, POOR_FIT = 0.1, 0.3


def typical_miss(error_scale: float) -> str:
    """
    >>> typical_miss(0.025), typical_miss(0.7)
    ('2.5%', 'a factor of 2.0')
    """
    if error_scale > POOR_FIT:
        return f"a factor of {math.exp(error_scale):.1f}"
    return f"{100 * math.expm1(error_scale):.2g}%"


def next_budget(simulations: int) -> str:
    """The step to take after a fit that has not converged."""
    return f"run again with --budget {max(2 * simulations, USUAL_BUDGET)}, which keeps the simulations so far."
