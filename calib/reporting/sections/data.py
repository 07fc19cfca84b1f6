"""Where the data came from, and their summaries."""

from calib.data.account import Account
from calib.reporting.document import Listing, Section, Table, Text
from calib.results.schema import Analyses
from simulator.summaries.catalog import DISTRIBUTIONS, LEVELS


def account(analyses: Analyses, read: Account | None) -> Section:
    if read:
        return Section.of("data", "The data", Listing("\n".join(read.lines()), "What was read, merged and left out"))
    source = f" Their source: {analyses.source.rstrip('.')}." if analyses.source else ""
    text = f"The study gives published figures, not records, so the analyses that need records have no data.{source}"
    return Section.of("data", "The data", None if analyses.records else Text(text))


def summaries(analyses: Analyses) -> Section:
    found = {name: [analyses.observed.scalars.get(f"{name}.{level}") for level in LEVELS] for name in DISTRIBUTIONS}
    rows = ([name, *values] for name, values in found.items() if any(values))
    caption = "Over the values from 1 up, interpolated between whole numbers. A fit uses these and the indicators."
    table = Table.of("quantiles", "Quantiles of the distributions", caption, ["distribution", *LEVELS], rows)
    return Section.of("quantiles", "Quantiles", table)
