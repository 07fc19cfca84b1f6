"""RIS, from Web of Science, Scopus or a reference manager."""

import re
from typing import Any, TextIO

from calib.data.formats import entries
from calib.data.kinds import TextFormat
from calib.data.records import RecordError

_TAGS = {
    "id": "AN",
    "title": "TI T1",
    "source": "T2 JF JO",
    "abbreviation": "J9 J2 JA",
    "iso_abbreviation": "JI",
    "doi": "DO",
    "volume": "VL",
    "page": "SP",
    "article_number": "C7",
    "early_access": "C6",
    "types": "M3",
    "year": "PY Y1",
}
_LISTS = ["AU", "A1", "SN", "CR", "UR", "DB", "RF"]
_READ = ["TY", *_LISTS, *" ".join(_TAGS.values()).split()]


def _parsed(text: TextIO) -> list[dict[str, Any]]:
    import rispy

    content = text.read().replace("\ufeff", "").replace("\xa0", " ")
    content = re.sub(r"\n([A-Z]\w)(?: -|  ?–)(?=\s)", r"\n\1  -", f"\n{content}")  # tags as editors respell them
    # Scopus's references are one note among several, and go on for many lines: they get a tag of their own.
    content = re.sub("\nN1  - +References:", "\nRF  -", content)
    # In silence, the parser would drop an unclosed last record, and join one that runs into the next.
    marks = "".join(re.findall(r"^(?:TY|ER)(?=  -)", content, re.MULTILINE))
    unpaired = re.sub("^(?:TYER)+", "", marks)
    if unpaired:
        number = (len(marks) - len(unpaired)) // 4 + 1
        raise RecordError(number, "it lacks its TY or ER line. Is the file cut short? Export it again.")
    tags = {tag: tag for tag in _READ}
    return rispy.loads(content, mapping=tags, list_tags=_LISTS, delimiter_tags_mapping={}, skip_unknown_tags=True)


def _fields(entry: dict[str, Any]) -> dict[str, str | None]:
    fields = {field: next(filter(None, map(entry.get, tags.split())), None) for field, tags in _TAGS.items()}
    return fields | {
        "year": (fields["year"] or "").partition("/")[0],
        "authors": ";".join(entry.get("AU") or entry.get("A1", ())),
        "references": "\n".join(entry.get("RF") or entry.get("CR", ())),
        "issn": ";".join(entry.get("SN", ())).replace(" (ISSN)", ""),
        "origin": " ".join([*entry.get("DB", ()), *entry.get("UR", ())]),
    }


RIS = TextFormat("RIS", r"^TY\s\s?[-–]\s", lambda text: entries.records(map(_fields, _parsed(text))))
