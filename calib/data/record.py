"""One bibliographic record, as every reader hands it on."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

# How programs write an empty value. Case matters, because Na and Nan are names.
MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N", "-"})
_DOI = re.compile(r"(?:doi:? ?|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d+/\S+)")


class Database(StrEnum):
    OPENALEX = "OpenAlex"
    SCOPUS = "Scopus"
    WOS = "Web of Science"
    LENS = "Lens"
    TABLE = "plain table"


class Record(NamedTuple):
    """Lists are held as one string, an item a line, which takes a fraction of a list's memory.

    A line of `authors` is what `author_line` writes, or a plain table's label, which is both id and name.
    """

    database: Database
    id: str
    year: int | None
    authors: str
    references: str
    doi: str = ""
    title: str = ""
    types: str = ""
    journals: str = ""  # the name, its abbreviations and the ISSNs
    volume: str = ""
    page: str = ""
    article_number: str = ""
    short_name: str = ""  # the first author as references spell it, where the export says
    authors_cut: bool = False

    def first_author(self) -> str:
        return self.short_name or self.authors.partition("\n")[0].rpartition("\t")[2]


class RecordError(ValueError):
    """What is wrong with one record. Whoever knows the file and the line adds them."""


def author_line(name: str, author_id: str = "") -> str:
    return f"{author_id}\t{' '.join(name.split())}"


def lines(items: Iterable[str | None]) -> str:
    """The items that are not blank, one a line."""
    return "\n".join(filter(None, map(str.strip, filter(None, items))))


def parse_year(text: str) -> int | None:
    """A year or simulation step, also as spreadsheets write it: `2007.0`, `2,007`, or within a date."""
    if text.isdecimal() and len(text) < 10:
        return int(text)
    if text.casefold() in {"", "na", "n/a", "#n/a", "nan", "null", "none", "n.d.", "-", "\\n"}:
        return None
    if whole := re.fullmatch(r"'?([-+]?\d{1,9})(?:[.,]0{1,2})?", text):
        return int(whole[1])
    if grouped := re.fullmatch(r"([12])[,.'\s](\d{3})(?:[.,]0+)?", text):
        return int(grouped[1] + grouped[2])
    if date := re.fullmatch(r"(\d{4})([-/.])\d\d?\2\d\d?(?:[T ].*)?|\d\d?([-/.])\d\d?\3(\d{4})", text):
        return int(date[1] or date[4])
    raise RecordError(f"'{text[:40]}' is not a year. Write a whole number such as 2007, or leave it empty.")


def parse_doi(text: str) -> str:
    """The DOI in lower case, without a resolver in front; empty if the text is none."""
    found = _DOI.match(text.lower())
    return found[1] if found else ""
