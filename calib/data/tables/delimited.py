"""Text tables: comma, tab, semicolon or bar, whichever shows a known header."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain, islice, product

from calib.data.kinds import TableFormat
from calib.data.records import RecordError
from calib.data.tables.rows import HEADER_WITHIN, Rows, recognise

_SEPARATORS = ",\t;|"
_END = "\0end"  # comes back as a row of its own unless a quotation is still open


def split_lines(lines: Iterable[str], formats: Sequence[TableFormat]) -> Rows:
    """The lines as rows. If none is a header, the first few are split so that a message can show their cells."""
    head = list(islice(lines, HEADER_WITHIN))
    for line, separator in product(head, _SEPARATORS):
        form = recognise(line.split(separator), formats)
        if form:
            split = _quoted_rows if form.quoted or separator != "\t" else _unquoted_rows
            return split(chain(head, lines), separator)
    return _unquoted_rows(head[:5], max(_SEPARATORS, key=lambda mark: sum(mark in line for line in head)))


def _quoted_rows(lines: Iterable[str], separator: str) -> Rows:
    csv.field_size_limit(2**31 - 1)  # the module has no other way to take a long list of references
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    start = 1
    for row in reader:
        if row and row[-1].endswith(_END):
            if row == [_END]:
                return
            raise RecordError(
                start, "a quotation mark is never closed. Close it or, if the file is cut short, export it again."
            )
        yield start, row
        start = reader.line_num + 1


def _unquoted_rows(lines: Iterable[str], separator: str) -> Rows:
    """One row a line, whatever quotation marks it holds. Those that a spreadsheet put round a cell go."""
    for number, line in enumerate(lines, 1):
        row = line.rstrip("\n").split(separator)
        if '"' in line:
            row = [cell[1:-1].replace('""', '"') if cell[:1] == '"' == cell[-1:] else cell for cell in row]
        yield number, row
