"""Rows of text in, records out: finding the header, and holding each row to it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Generic, TypeVar

from calib.data.names import fold
from calib.data.record import RecordError
from calib.errors import InputError

T = TypeVar("T")
Rows = Iterable[tuple[int, list[str]]]  # each with its line or row number
HEADER_WITHIN = 50  # rows; titles and notes may come first
_TOTALS = {"total", "total:", "totals", "grand total", "sum"}


@dataclass(frozen=True)
class Layout(Generic[T]):
    """One kind of table. Its headings are compared without case, spaces or punctuation."""

    name: str
    signatures: Sequence[set[str]]  # sets of headings, any of which identifies the layout
    columns: Mapping[str, Sequence[str]]  # for each field, its headings, the preferred one first
    build: Callable[[dict[str, str]], T]
    quoted: bool = True  # whether a quotation mark opens a quoted cell
    typed: bool = False  # whether people write the header themselves, and so may misspell it
    realign: Callable[[list[str], list[str]], list[str]] | None = None  # mends a row with too many cells


def recognise(row: Sequence[str], layouts: Sequence[Layout[T]]) -> Layout[T] | None:
    """The layout that this row is the header of."""
    headings = {fold(cell) for cell in row if len(cell) < 100}
    return next((layout for layout in layouts if any(map(headings.issuperset, layout.signatures))), None)


def read_rows(rows: Rows, layouts: Sequence[Layout[T]], place: str) -> Iterator[T]:
    """What the rows below a header hold. A further header starts a further table."""
    table: _Table[T] | None = None
    for number, row in rows:
        try:
            if (table is None or table.may_end_at(row)) and (layout := recognise(row, layouts)):
                table = _Table(layout, row)
            elif table is not None and "".join(row).strip():
                yield table.read(number, row)
        except RecordError as error:
            raise InputError(f"{place} {number}: {error}") from error
    if table is not None and table.long_rows and table.exact_rows:
        raise InputError(
            f"{place} {table.long_rows[0]}: one cell more than the header and other rows have. "
            "Put quotation marks round each cell that holds the separator."
        )
    if table is not None and table.short_rows == [table.last_row]:
        raise InputError(f"{place} {table.last_row}: the last row lacks a cell. Is the file cut short?")


class _Table(Generic[T]):
    def __init__(self, layout: Layout[T], header: list[str]) -> None:
        self.layout = layout
        self.headings = [fold(cell) for cell in header]
        while not self.headings[-1]:
            self.headings.pop()
        self.first_heading = header[0].strip('\ufeff" ') or "\0"
        self.positions = _positions(layout, self.headings)
        self.short_rows: list[int] = []
        self.long_rows: list[int] = []
        self.width, self.exact_rows, self.last_row = len(header), 0, 0

    def may_end_at(self, row: list[str]) -> bool:
        """A cheap test that spares ordinary rows from being tried as headers."""
        return len(row) != len(self.headings) or self.first_heading in row[0]

    def read(self, number: int, row: list[str]) -> T:
        self.last_row = number
        if row[0].lower() in _TOTALS and "" in row:
            raise RecordError("this is a row of totals, not a record. Delete it.")
        self.exact_rows += len(row) == self.width
        if self.layout.typed and len(row) > self.width and row[self.width - 1].strip():
            self.long_rows.append(number)
        if len(row) != len(self.headings):
            row = self._fit(row)
        return self.layout.build({field: row[position].strip() for field, position in self.positions})

    def _fit(self, row: list[str]) -> list[str]:
        width = len(self.headings)
        if len(row) > width and not "".join(row[width:]).strip():
            return row
        if len(row) > width and self.layout.realign:
            row = self.layout.realign(self.headings, row)
        if len(row) == width - 1 > 1 and self.layout.typed:
            self.short_rows.append(self.last_row)
            return [*row, ""]
        if len(row) > width:
            raise RecordError(
                f"{len(row)} cells under a header of {width}. "
                "Put quotation marks round each cell that holds the separator."
            )
        if len(row) < width:
            raise RecordError(
                f"only {len(row)} of the header's {width} cells. The file is cut short, a quotation mark is "
                "not closed, or this line is a note: export the file again, or mend the line."
            )
        return row


def _positions(layout: Layout[T], headings: list[str]) -> list[tuple[str, int]]:
    known = {name for names in layout.columns.values() for name in names}
    unknown = [heading for heading in headings if heading not in known]
    positions = []
    for field, names in layout.columns.items():
        name = next((name for name in names if name in headings), None)
        if name and headings.count(name) > 1:
            raise RecordError(f"two columns are named '{name}'. Rename or delete one.")
        if name:
            positions.append((field, headings.index(name)))
        elif layout.typed and (near := get_close_matches(field, unknown, n=1, cutoff=0.75)):
            raise RecordError(f"is column '{near[0]}' meant as '{field}'? Rename it to that, or delete it.")
    return positions
