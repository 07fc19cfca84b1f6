"""BibTeX, from Web of Science, Scopus or a reference manager."""

import logging
import re
from collections.abc import Iterator
from itertools import count
from typing import TextIO

from calib.data.formats import entries
from calib.data.kinds import TextFormat
from calib.data.records import RecordError

_KEYS = {
    "id": "unique-id",
    "year": "year",
    "early_access": "earlyaccessdate",
    "title": "title",
    "source": "journal journaltitle booktitle",
    "abbreviation": "abbrev_source_title series",
    "iso_abbreviation": "journal-iso",
    "types": "type document_type",
    "page": "pages",
    "article_number": "article-number art_number",
    **{name: name for name in ("doi", "volume", "issn", "eissn")},
}
_ENTRY_START = r"^[ \t]*@(?!(?i:string|comment|preamble)\b)(\w+)[ \t]*\{[^=\n]*,"


def _parsed(text: TextIO) -> Iterator[dict[str, str]]:
    import bibtexparser
    from bibtexparser.model import DuplicateFieldKeyBlock, Entry, ImplicitComment, ParsingFailedBlock

    logging.getLogger("bibtexparser").addHandler(_UNHEARD)
    # The parser sets aside an entry whose key it has seen, and Scopus's keys, such as `Doe2007`, repeat.
    numbers = count()
    content = text.read().replace("\ufeff", "\n")
    content = re.sub(_ENTRY_START, lambda start: f"@{start[1]}{{{next(numbers)},", content, flags=re.MULTILINE)
    number = 0
    for block in bibtexparser.parse_string(content).blocks:
        entry = block.ignore_error_block if isinstance(block, DuplicateFieldKeyBlock) else block
        # One closing brace too many ends an entry early, and leaves its other fields as a comment.
        spilled = isinstance(block, ImplicitComment) and re.search(r"^[^%\n]*=\s*\{", block.comment, re.MULTILINE)
        if isinstance(entry, Entry):
            number += 1
            yield {field.key.lower(): _without_latex(str(field.value)) for field in entry.fields}
        elif spilled or isinstance(block, ParsingFailedBlock):
            problem = f"near line {(block.start_line or 0) + 1}, the braces do not pair or the file is cut short."
            raise RecordError(number + (not spilled), f"{problem} Mend the entry, or export the file again.")


def _without_latex(value: str) -> str:
    r"""Without LaTeX's marks. Accents go too, as they do when names are compared.

    >>> _without_latex(r"M{\"u}ller, Fran{\c c}ois \& {[}Anonymous]")
    'Muller, Francois & [Anonymous]'
    """
    return re.sub(r"""\\(?:[`'"^~=.]|[cvuHkrdb](?:\s|(?=\{)))?|[{}]""", "", value)


def _fields(entry: dict[str, str]) -> dict[str, str]:
    values = {field: next(filter(None, map(entry.get, keys.split())), "") for field, keys in _KEYS.items()}
    names = re.split(r"\s+(?:and|AND)\s+", entry.get("author", ""))
    return {field: " ".join(value.split()) for field, value in values.items()} | {
        "year": values["year"] or entry.get("date", "")[:4],
        "authors": ";".join(name for name in names if name != "others"),
        # Web of Science ends each of its lines with a full stop.
        "references": entry.get("references") or re.sub(r"(?m)\.[ \t]*$", "", entry.get("cited-references", "")),
        "origin": f"{entry.get('source')} {entry.get('url')}",
    }


_UNHEARD = logging.NullHandler()  # the parser logs what our own errors say
BIBTEX = TextFormat("BibTeX", _ENTRY_START, lambda text: entries.records(map(_fields, _parsed(text))))
