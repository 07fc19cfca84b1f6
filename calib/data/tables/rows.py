"""Rows of text in, fields out: finding the header, and holding each row to it."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import polars as pl

from calib.data.kinds import TableFormat, cleaned, heading
from calib.data.records import RecordError

type Rows = Iterable[tuple[int, list[str]]]  # each with its line or row number
HEADER_WITHIN = 50  # rows; titles and notes may come first
_NO_RECORD_STARTS = {"", "total", "total:", "totals", "grand total", "sum"}
_BATCH = 2_000  # rows that are held as Python objects at a time
_QUOTE_CELLS = "Put quotation marks round each cell that holds the separator."


def recognise(row: Sequence[str], formats: Sequence[TableFormat]) -> TableFormat | None:
    """The format that this row is the header of."""
    headings = {heading(cell) for cell in row if len(cell) < 100}
    for form in formats:
        if any(headings.issuperset(signature.split()) for signature in form.signatures):
            return form
    return None


def positions(form: TableFormat, header: Sequence[str], number: int) -> dict[str, int]:
    """The column of each field that has one. `number` is the header's line."""
    headings = list(map(heading, header))
    unknown = set(headings).difference(*map(str.split, form.columns.values()))
    found = {}
    for field, names in form.columns.items():
        name = next((name for name in names.split() if name in headings), None)
        if name and headings.count(name) > 1:
            raise RecordError(number, f"two columns are named '{name}'. Rename or delete one.")
        if name:
            found[field] = headings.index(name)
        elif form.typed:
            for near in get_close_matches(names.split()[0], unknown, n=1, cutoff=0.75):
                raise RecordError(number, f"is column '{near}' meant as '{names.split()[0]}'? Rename it, or delete it.")
    return found


def read_rows(rows: Rows, formats: Sequence[TableFormat]) -> list[pl.DataFrame]:
    """What the rows below each header hold. A further header starts a further table."""
    tables: list[_Table] = []
    table = None
    for number, row in rows:
        # The cheap tests spare ordinary rows from being tried as headers.
        ordinary = table and len(row) == table.width and table.first_heading not in row[0]
        form = None if ordinary or not "".join(row).strip() else recognise(row, formats)
        if form:
            table = _Table(form, row, number)
            tables.append(table)
        elif table:
            table.add(number, row)
    return [table.records() for table in tables]


class _Table:
    def __init__(self, form: TableFormat, header: list[str], number: int) -> None:
        self.form = form
        self.positions = positions(form, header, number)
        self.headings = list(map(heading, header))
        while not self.headings[-1]:
            self.headings.pop()
        self.first_heading = header[0].strip('\ufeff" ') or "\0"
        self.width = len(header)
        self.rows: list[list[str]] = []
        self.numbers: list[int] = []
        self.short_rows: list[int] = []
        self.long_rows: list[int] = []
        self.batches: list[pl.DataFrame] = []

    def add(self, number: int, row: list[str]) -> None:
        if len(row) != len(self.headings) or row[0].strip().lower() in _NO_RECORD_STARTS:
            if not "".join(row).strip():
                return
            row = self._fitted(number, row)
        self.rows.append(row)
        self.numbers.append(number)
        if len(self.rows) == _BATCH:
            self._store()

    def records(self) -> pl.DataFrame:
        if 0 < len(self.long_rows) < len(self.numbers):
            raise RecordError(self.long_rows[0], f"one cell more than the header and other rows have. {_QUOTE_CELLS}")
        if self.short_rows and self.short_rows == self.numbers[-1:]:
            raise RecordError(self.numbers[-1], "the last row lacks a cell. Is the file cut short?")
        self._store()
        fields = pl.concat(self.batches, rechunk=True).with_columns(number=pl.Series(self.numbers, dtype=pl.Int64))
        self.batches.clear()
        return self.form.build(cleaned(fields, self.form.columns))

    def _store(self) -> None:
        columns = {field: [row[position] for row in self.rows] for field, position in self.positions.items()}
        self.batches.append(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)))
        self.rows.clear()

    def _fitted(self, number: int, row: list[str]) -> list[str]:
        width = len(self.headings)
        if row[0].strip() and row[0].strip().lower() in _NO_RECORD_STARTS and "" in row:
            raise RecordError(number, "this is a row of totals, not a record. Delete it.")
        if self.form.typed and len(row) > self.width and row[self.width - 1].strip():
            self.long_rows.append(number)
        if len(row) >= width and not "".join(row[width:]).strip():
            return row
        if len(row) > width and self.form.realign:
            row = self.form.realign(self.headings, row)
        if len(row) == width - 1 > 1 and self.form.typed:
            self.short_rows.append(number)
            return [*row, ""]
        if len(row) > width:
            raise RecordError(number, f"{len(row)} cells under a header of {width}. {_QUOTE_CELLS}")
        if len(row) < width:
            raise RecordError(
                number,
                f"only {len(row)} of the header's {width} cells. The file is cut short, a quotation mark is "
                "not closed, or this line is a note: export the file again, or mend the line.",
            )
        return row
