"""Text tables: comma, tab, semicolon or bar, whichever shows a known header."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeVar

from calib.data.tables.layout import Layout, Rows, recognise
from calib.errors import InputError

T = TypeVar("T")
_END = "\0end"  # comes back as a row of its own unless a quotation is still open


def find_header(head: Iterable[str], layouts: Sequence[Layout[T]]) -> tuple[Layout[T], str] | None:
    """The layout and the separator of the first line that is a header."""
    for line in head:
        for separator in ",\t;|":
            if layout := recognise(line.split(separator), layouts):
                return layout, separator
    return None


def quoted_rows(lines: Iterable[str], separator: str, name: str) -> Rows:
    csv.field_size_limit(2**31 - 1)  # the module has no other way to take a long list of references
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    start = 1
    for row in reader:
        if row and row[-1].endswith(_END):
            if row == [_END]:
                return
            raise InputError(
                f"{name}, line {start}: a quotation mark is never closed. "
                "Close it or, if the file is cut short, export it again."
            )
        yield start, row
        start = reader.line_num + 1


def unquoted_rows(lines: Iterable[str], separator: str) -> Rows:
    """One row a line, whatever quotation marks it holds. Those that a spreadsheet put round a cell go."""
    for number, line in enumerate(lines, 1):
        row = line.rstrip("\n").split(separator)
        if '"' in line:
            row = [cell[1:-1].replace('""', '"') if cell[:1] == '"' == cell[-1:] else cell for cell in row]
        yield number, row
