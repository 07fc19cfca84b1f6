"""Each mechanism's probability, Bayes factor and size."""

from collections.abc import Mapping

from calib.reporting.document import Cell, Section, Table, decimals
from calib.results.identification import DECIDED
from calib.results.schema import MechanismEstimate


def section(mechanisms: Mapping[str, MechanismEstimate]) -> Section:
    rows: list[list[Cell]] = [
        [
            *(name, row.meaning, row.status, *decimals(row.probability), row.log_bayes_factor),
            ("at least" if row.probability > 0.5 else "at most") * row.is_bound,
            row.size or "the data do not tell" * (row.is_on or row.status == "undecided"),
        ]
        for name, row in mechanisms.items()
    ]
    headers = ["mechanism", "meaning", "finding", "probability", "log Bayes factor", "bound", "size, if it is on"]
    caption = (
        f"The posterior probability that each mechanism is on: above {DECIDED}, the field needs it. The Bayes factor "
        "is the posterior odds over the prior odds, with the other mechanisms free to stand in for it. It is a bound "
        "where too few draws lie on one side. A size has its median and 90% interval."
    )
    return Section.of(
        "mechanisms", "Mechanisms", Table.of("mechanisms", "What the field needs", caption, headers, rows)
    )
