"""Writes a corpus as the plain table."""

import gzip
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Corpus, Indices, Lists, Years
from simulator.kernels.compiling import loop, step
from simulator.kernels.lists import row

Text = NDArray[np.uint8]

_PAPER, _AUTHOR, _COMMA, _SEMICOLON, _MINUS, _ZERO, _NEWLINE = b"pa,;-0\n"
# A number with its letter or sign, and a separator.
_MOST_BYTES = 12


def write_table(corpus: Corpus, path: Path) -> None:
    """Write the plain CSV, gzipped if the name ends in `.gz`. Papers are `p0`, ... and authors `a0`, ..."""
    numbers = 3 * corpus.paper_count + len(corpus.authors.items) + len(corpus.references.items)
    text, years = np.empty(_MOST_BYTES * numbers, np.uint8), np.empty(0) if corpus.years is None else corpus.years
    end = _write_rows(years.astype(np.int32), corpus.authors, corpus.references, text)
    content = b"id,year,authors,references\n" + text[:end].tobytes()
    # No time in the gzip header, so that one corpus always gives one checksum.
    path.write_bytes(gzip.compress(content, 4, mtime=0) if path.suffix.lower() == ".gz" else content)


@loop
def _write_rows(years: Years, authors: Lists, references: Lists, text: Text) -> int:
    end = 0
    for paper in range(len(authors.starts) - 1):
        end = _put(text, _put_number(text, _put(text, end, _PAPER), paper), _COMMA)
        if len(years):
            end = _put_number(text, _put(text, end, _MINUS) if years[paper] < 0 else end, abs(np.int64(years[paper])))
        end = _put_list(text, _put(text, end, _COMMA), _AUTHOR, row(authors, paper))
        end = _put(text, _put_list(text, _put(text, end, _COMMA), _PAPER, row(references, paper)), _NEWLINE)
    return end


@step
def _put_list(text: Text, end: int, letter: int, items: Indices) -> int:
    for index, item in enumerate(items):
        end = _put_number(text, _put(text, _put(text, end, _SEMICOLON) if index else end, letter), np.int64(item))
    return end


@step
def _put_number(text: Text, end: int, number: int) -> int:
    digits, above = 1, 10
    while number >= above:
        digits, above = digits + 1, 10 * above
    for place in range(end + digits - 1, end - 1, -1):
        text[place], number = _ZERO + number % 10, number // 10
    return end + digits


@step
def _put(text: Text, end: int, character: int) -> int:
    text[end] = character
    return end + 1
