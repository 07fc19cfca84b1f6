"""The report of a contrast."""

from collections.abc import Iterable
from functools import partial

from calib.formatting import left_out_lines
from calib.reporting.document import Cell, Document, LinkList, Picture, Section, Table, Text, decimals
from calib.reporting.plots.contrast import side_by_side
from calib.results.contrast import Contrast, Contrasted
from calib.results.finding import Finding, before_publishing
from calib.results.words.contrast import RULE, findings, remark, subtitle


def document(found: Contrast) -> Document:
    opening, *differences = findings(found)
    caption = (
        "Each quantity's posterior median and 90% interval in A and in B, and under them those of the difference. "
        f"The shaded ones differ, and the data do not identify the grey ones. {RULE}"
    )
    figure = Picture("contrast", "What differs", caption, partial(side_by_side, found))
    fits = LinkList("The two fits", {side.label: f"{side.fit}/report.html" for side in (found.a, found.b)})
    sections = [
        Section.of(
            "verdict", "Findings", Finding("note", opening, details=differences), before_publishing(found.warnings)
        ),
        Section.of("contrast", "The contrast", figure, _table(found), *map(Text, left_out_lines(found.left_out)), fits),
    ]
    return Document(found.study, subtitle(found), sections)


def _table(found: Contrast) -> Table | None:
    def chances(row: Contrasted) -> list[Cell]:
        return decimals(row.probability_greater, row.probability_less)

    rows: Iterable[list[Cell]] = (
        [name, row.meaning, row.a.q50, row.b.q50, row.q50, row.q05, row.q95, *chances(row), remark(row)]
        for name, row in found.parameters.items()
    )
    headers = ["quantity", "meaning", "A", "B", "B − A", "5%", "95%", "P(B > A)", "P(B < A)", "remark"]
    caption = f"{subtitle(found)} Posterior medians, and the 90% interval of the difference. {RULE}"
    return Table.of("contrast", "Differences", caption, headers, rows)
