"""A quantity that follows from a fit's parameters, as a clause that quotes it only if the data tell it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from calib.formatting import rounded
from calib.inference.problem import Floats
from calib.results.identification import EDGE, IDENTIFIED_BELOW, PRESSING_SHARE, relative_width
from calib.results.schema import Fit


class Clause(NamedTuple):
    """`told` is false if it only says that the fit has no answer."""

    text: str
    told: bool


def clause(
    fit: Fit,
    names: Sequence[str],
    answer: str,
    question: str,
    formula: Callable[..., Floats] = np.asarray,
    *,
    unit: str = "",
) -> Clause | None:
    """What the fit says of one quantity, or None if the fit lacks one of its parameters.

    Args:
        fit: Gives the draws, or the value of a parameter that was not learned.
        names: The parameters that the `formula` takes. One alone is told if it is identified. Of several, the result
            must be narrower than its own prior.
        answer: The clause, with {} for the median and the 90% interval.
        question: What the quantity would tell, to follow "the data do not tell".
        formula: From the parameters to a researcher's units.
        unit: Follows each number.
    """
    given = fit.summary.constants | fit.run.job.fixed
    if not all(name in fit.posterior or name in given for name in names):
        return None
    if not any(name in fit.posterior for name in names):
        return Clause(f"this fit takes as given {question}", False)
    posterior, prior = (
        formula(*(draws[name].ravel() if name in draws else given[name] for name in names))
        for draws in (fit.posterior, fit.prior)
    )
    if len(names) == 1:
        identified = fit.summary.parameters[names[0]].identified
    else:
        identified = bool(np.ptp(prior)) and relative_width(posterior, prior) < IDENTIFIED_BELOW
    if not identified:
        return Clause(f"the data do not tell {question}", False)
    return Clause(answer.format(estimate(posterior, prior, unit)), True)


def estimate(posterior: Floats, prior: Floats, unit: str) -> str:
    """Where the posterior presses against a bound, the prior sets that end, and only the other is quoted."""
    median, low, high = (text + unit for text in rounded(*np.quantile(posterior, [0.5, 0.05, 0.95])))
    least, most = np.quantile(prior, [EDGE, 1 - EDGE])
    if np.mean(posterior < least) > PRESSING_SHARE:
        return f"at most {high}"
    if np.mean(posterior > most) > PRESSING_SHARE:
        return f"at least {low}"
    return f"{median} ({low} to {high})"
