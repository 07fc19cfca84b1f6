"""Web of Science: plain text, tab-delimited and Excel exports."""

from collections.abc import Iterator, Mapping
from typing import TextIO

import polars as pl

from calib.data.kinds import TableFormat, TextFormat, cleaned
from calib.data.records import Database, RecordError, as_records, items, refuse

# Each field's tag, and its heading in the Excel export.
_FIELDS = {
    "id": ("UT", "utuniquewosid"),
    "authors": ("AU", "authors"),
    "full_names": ("AF", "authorfullnames"),
    "year": ("PY", "publicationyear"),
    "early_access": ("EA", "earlyaccessdate"),
    "references": ("CR", "citedreferences"),
    "doi": ("DI", "doi"),
    "title": ("TI", "articletitle"),
    "types": ("DT", "documenttype"),
    "source": ("SO", "sourcetitle"),
    "abbreviation": ("J9", "journalabbreviation"),
    "iso_abbreviation": ("JI", "journalisoabbreviation"),
    "issn": ("SN", "issn"),
    "eissn": ("EI", "eissn"),
    "volume": ("VL", "volume"),
    "page": ("BP", "startpage"),
    "article_number": ("AR", "articlenumber"),
}
TAGS = {field: tag for field, (tag, _) in _FIELDS.items()}


def records(fields: pl.DataFrame, between_names: str, between_references: str) -> pl.DataFrame:
    """Records from the fields of `TAGS`, in any of Web of Science's forms."""
    return as_records(
        fields,
        Database.WOS,
        id=pl.col("id").str.to_uppercase().str.replace("^ISI:", "WOS:"),
        year=pl.coalesce("year", pl.col("early_access").str.extract("[0-9]{4}", 0)),
        authors=items(pl.coalesce("full_names", "authors"), between_names),
        first_author=pl.col("authors").str.extract(f"^[^{between_names}]+", 0),
        references=items("references", between_references),
        article_number=pl.col("article_number").str.extract(r"\S+$", 0),
    )


def spaced_references(fields: pl.DataFrame) -> pl.DataFrame:
    """Join references by `; `, as the databases do, where another program has left the space out."""
    references = fields["references"]
    if references.str.contains("; ", literal=True).sum() >= references.str.contains(r";[^\s0-9]").sum():
        return fields
    # Many an older DOI ends like `3.0.CO;2-9`.
    return fields.with_columns(references.str.replace_all(";", "; ").str.replace_all(r"(?i)(CO;) (2-)", "$1$2"))


def table_records(fields: pl.DataFrame) -> pl.DataFrame:
    return records(spaced_references(fields), ";", "; ")


def tagged_fields(text: TextIO, tags: Mapping[str, str]) -> pl.DataFrame:
    """The fields with these tags. A field is a line that starts with its tag, and the indented lines after it."""
    number, tag = pl.col("number"), pl.col("tag")
    lines = pl.concat(_tagged_lines(block, ["PT", "ER", *tags.values()]) for block in _blocks(text))
    lines = lines.with_columns(number=(tag == "ER").cum_sum() + (tag != "ER"))
    fields = lines.filter(tag == "ER").select(number)
    unclosed = lines.filter(number > len(fields))
    if len(unclosed):
        problem = "no closing ER line, so the file is cut short. Export it again, or delete that record."
        raise RecordError(len(fields) + 1, problem, "".join(unclosed.filter(tag == "TI")["text"])[:60])
    names = {code: name for name, code in tags.items()}
    for (code,), values in lines.partition_by("tag", as_dict=True, include_key=False).items():
        refuse(values, number.diff() == 0, "it runs into the next record without a closing ER line. Export it again.")
        if len(values) < len(fields):
            values = fields.select(number).join(values, on="number", how="left", maintain_order="left")
        fields = fields.with_columns(values["text"].alias(names.get(code, code)))
    return cleaned(fields, tags).with_columns(pl.col("title", "types", "source").str.replace_all("\r", " "))


def _blocks(text: TextIO) -> Iterator[str]:
    """The text in pieces that each end with a record."""
    block = text.read(2**22)
    while block:
        rest = [text.readline()]
        for line in iter(text.readline, ""):
            rest.append(line)
            if line.rstrip() == "ER":
                break
        yield block + "".join(rest)
        block = text.read(2**22)


def _tagged_lines(block: str, tags: list[str]) -> pl.DataFrame:
    """Each field's `tag` and `text`, in which a carriage return stands for a line break."""
    line = pl.col("line")
    lines = pl.select(line=pl.lit(block).str.replace_all(r"\n+[ \t]+", "\r").str.split("\n").explode())
    tag = line.str.head(3).str.strip_chars_end().cast(pl.Enum(tags), strict=False)
    return lines.with_columns(tag=tag).drop_nulls().select("tag", text=line.str.slice(3))


TEXT = TextFormat(
    "Web of Science plain text",
    r"\A\s*FN .*\s+VR |^PT [A-Z] *\n+[A-Z][A-Z\d]\b",
    lambda text: records(tagged_fields(text, TAGS), "\r", "\r"),
)
TAGGED = TableFormat(
    "Web of Science table",
    ["pt au", "ut au", "ut af"],
    {field: tag.lower() for field, tag in TAGS.items()},
    table_records,
    quoted=False,
)
EXCEL = TableFormat(
    "Web of Science Excel export",
    ["utuniquewosid", "authorfullnames publicationyear"],
    {field: heading for field, (_, heading) in _FIELDS.items()},
    table_records,
)
