"""Web of Science: plain text, tab-delimited and Excel exports."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

from calib.data.record import Database, Record, RecordError, author_line, lines, parse_doi, parse_year
from calib.data.tables.layout import Layout
from calib.errors import InputError

# The field tags that matter here, each with its heading in the Excel export.
_HEADINGS = {
    "UT": "utuniquewosid",
    "AU": "authors",
    "AF": "authorfullnames",
    "PY": "publicationyear",
    "EA": "earlyaccessdate",
    "CR": "citedreferences",
    "DI": "doi",
    "TI": "articletitle",
    "DT": "documenttype",
    "SO": "sourcetitle",
    "J9": "journalabbreviation",
    "JI": "journalisoabbreviation",
    "SN": "issn",
    "EI": "eissn",
    "VL": "volume",
    "BP": "startpage",
    "AR": "articlenumber",
}
_LISTS = ("AU", "AF", "CR")
_FIELD = rf"\n(PT|{'|'.join(_HEADINGS)})\b(.*+(?:\n[ \t].*+|\n(?=\n|[ \t]))*+)"
_RECORD_END = r"\nER[ \t]*(?=\n)"


def _record(fields: dict[str, str]) -> Record:
    """From stripped fields, in which authors and references are one a line."""
    get = fields.get
    early_access = re.search(r"\d{4}", get("EA", ""))
    return Record(
        Database.WOS,
        re.sub("^(WOS|ISI):", "WOS:", get("UT", "")),
        parse_year(get("PY") or (early_access[0] if early_access else "")),
        "\n".join(map(author_line, (get("AF") or get("AU", "")).splitlines())),
        get("CR", ""),
        doi=parse_doi(get("DI", "")),
        title=_unwrapped(get("TI", "")),
        types=lines(_unwrapped(get("DT", "")).split(";")),
        journals=lines([_unwrapped(get("SO", "")), get("J9"), get("JI"), get("SN"), get("EI")]),
        volume=get("VL", ""),
        page=get("BP", ""),
        article_number=get("AR", "").rpartition(" ")[2],
        short_name=get("AU", "").partition("\n")[0],
    )


def _unwrapped(text: str) -> str:
    return " ".join(text.split())


def _row_record(fields: dict[str, str]) -> Record:
    # A DOI may hold a semicolon, but never one followed by a space.
    lists = {tag: fields[tag].replace("; " if tag == "CR" else ";", "\n") for tag in _LISTS if tag in fields}
    return _record(fields | lists)


TAGGED = Layout(
    "Web of Science table",
    [{"pt", "au"}, {"ut", "au"}, {"ut", "af"}],
    {tag: [tag.lower()] for tag in _HEADINGS},
    _row_record,
    quoted=False,
)
EXCEL = replace(
    TAGGED,
    name="Web of Science Excel export",
    signatures=[{"utuniquewosid"}, {"authorfullnames", "publicationyear"}],
    columns={tag: [heading] for tag, heading in _HEADINGS.items()},
    quoted=True,
)


def is_plain_text(head: str) -> bool:
    return re.search(r"\A\s*FN .*\s+VR |^PT [A-Z] *\n+[A-Z][A-Z\d]\b", head, re.MULTILINE) is not None


def read_plain_text(text: TextIO, name: str) -> Iterator[Record]:
    """Records are lines that start with a tag, or with spaces to go on with the field, down to `ER`."""
    record_end, field = re.compile(_RECORD_END), re.compile(_FIELD)
    rest, number = "\n", 0
    while block := text.read(2**20):
        line = text.readline().removesuffix("\n")
        *closed, rest = record_end.split(f"{rest}{block}{line}\n")
        for body in closed:
            number += 1
            try:
                yield _record(_fields(field.findall(body)))
            except RecordError as error:
                raise InputError(f"{name}, record {number}: {error}") from error
    if re.search(r"^(?!EF|FN|VR)[A-Z]", rest, re.MULTILINE):
        title = _unwrapped(dict(field.findall(rest)).get("TI", "no title yet"))
        raise InputError(
            f"{name}, record {number + 1} ({title[:60]}): no closing ER line, so the file is cut short. "
            "Export it again, or delete that record."
        )


def _fields(pairs: list[tuple[str, str]]) -> dict[str, str]:
    fields = {tag: value.strip() for tag, value in pairs}
    if len(fields) < len(pairs):
        raise RecordError("it runs into the next record without a closing ER line. Export the file again.")
    return fields
