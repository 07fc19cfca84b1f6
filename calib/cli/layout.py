"""Sentences and tables, laid out for a terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence
from io import StringIO
from itertools import zip_longest

from rich.console import Console
from rich.table import Table

from calib.results.finding import Level

# One screen.
LINES, _COLUMNS = 40, 100
_MARGIN = 12
# The gravest first.
MARKS: dict[Level, str] = {"bad": "Problem", "caution": "Warning", "note": "Note", "good": "Good"}


def wrapped(text: str, margin: int = 0) -> list[str]:
    width = min(shutil.get_terminal_size((_COLUMNS, LINES)).columns, _COLUMNS)
    return textwrap.wrap(text, max(width - margin, _MARGIN), break_on_hyphens=False, break_long_words=False)


def labelled(label: str, *paragraphs: str) -> list[str]:
    """The label goes in the margin, a word to a line."""
    lines = [line for paragraph in "\n".join(paragraphs).splitlines() for line in wrapped(paragraph, _MARGIN)]
    return [f"{word:{_MARGIN}}{line}".rstrip() for word, line in zip_longest(label.split(), lines, fillvalue="")]


def text_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Columns with nothing in them are left out, and a table with no rows is no text."""
    columns = [column for column in zip(headers, *rows, strict=True) if any(column[1:])]
    table = Table(box=None, pad_edge=False, collapse_padding=True)
    for index, (header, *_) in enumerate(columns):
        table.add_column(header, justify="right" if index else "left", overflow="fold")
    for row in list(zip(*columns, strict=True))[1:]:
        table.add_row(*row)
    text = StringIO()
    Console(file=text, force_jupyter=False, markup=False, emoji=False, highlight=False).print(table)
    return text.getvalue() if columns else ""
