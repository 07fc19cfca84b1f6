"""How the ranking of models moves when one assumption changes."""

from collections.abc import Mapping

# By the kind of change and then by its case: one model's log evidences, or None where it has none.
Sensitivity = Mapping[str, Mapping[str, float | None]]
Factors = dict[tuple[str, str], dict[str, float | None]]

# The least lead, in log evidence, that counts in these rough estimates.
_CLEAR_LEAD = 1


def against_the_first(models: Mapping[str, Sensitivity]) -> Factors:
    """In each case, each other model's log Bayes factor against the first."""
    (_, first), *others = models.items()
    return {
        (change, case): {name: _difference(other.get(change, {}).get(case), own) for name, other in others}
        for change, cases in first.items()
        for case, own in cases.items()
        if others
    }


def upsets(factors: Factors) -> dict[tuple[str, str], list[str]]:
    """The cases in which other models clearly lead, each with those models, best first.

    >>> upsets({("prior", "half"): {"a": 2, "b": 5, "c": 0.5}, ("prior", "twice"): {"a": None, "b": -3, "c": 0}})
    {('prior', 'half'): ['b', 'a']}
    """
    leads = {
        case: {name: log for name, log in row.items() if log and log > _CLEAR_LEAD} for case, row in factors.items()
    }
    return {case: sorted(row, key=row.__getitem__, reverse=True) for case, row in leads.items() if row}


def _difference(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second
