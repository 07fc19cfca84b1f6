"""Matching each database's references to the papers of the corpus."""

from collections.abc import Callable

import numpy as np
import polars as pl

from calib.data.linking.index import TITLE_START, PaperIndex
from calib.data.linking.matching import first_rows
from calib.data.names import folded
from calib.data.records import DOI, Database, bare_number

type Matcher = Callable[[pl.DataFrame, PaperIndex], pl.DataFrame]
RULES = ("id", "doi", "author_year_source_volume_page", "title_and_year")  # the surest first
_BATCH = 500_000  # references, which bounds the memory
_TEXT, _PARTS = pl.col("text"), pl.col("parts")
_YEAR = r"\([0-9]{4}\)"


def match_references(copies: pl.DataFrame) -> pl.DataFrame:
    """The `citing` paper, the `cited` one and the number of the rule, for each reference that leads to a paper."""
    index = PaperIndex(copies)
    found = [pl.DataFrame(schema={"citing": pl.UInt32, "cited": pl.UInt32, "rule": pl.Int32})]
    lists = copies.select("database", citing="paper", text="references").drop_nulls()
    for (database,), part in lists.partition_by("database", as_dict=True).items():
        references = part.drop("database").explode("text")
        # Each batch hashes the index anew, so their number must not grow with the corpus.
        for batch in references.iter_slices(max(_BATCH, len(references) // 4 + 1)):
            found.append(_match_batch(batch, _MATCHERS.get(database, _BY_ID), index))
    return pl.concat(found)


def _match_batch(batch: pl.DataFrame, matchers: list[tuple[str, Matcher]], index: PaperIndex) -> pl.DataFrame:
    unmatched = batch.select("text").with_row_index("reference")
    first = unmatched["reference"]
    if matchers is not _BY_ID:  # taking a reference apart is costly, so each distinct one is done once
        first = first_rows(unmatched.select("text"))
        unmatched = unmatched.filter(pl.col("reference") == first)
    cited, rules = np.zeros(len(batch), np.uint32), np.full(len(batch), -1, np.int32)
    for rule, match in matchers:
        if not unmatched.is_empty():
            matches = match(unmatched, index)
            rows = matches["reference"].to_numpy()
            cited[rows], rules[rows] = matches["cited"], RULES.index(rule)
            unmatched = unmatched.filter(rules[unmatched["reference"].to_numpy()] < 0)
    rows = first.to_numpy()
    return pl.DataFrame({"citing": batch["citing"], "cited": cited[rows], "rule": rules[rows]}).filter(rules[rows] >= 0)


def _by_id(references: pl.DataFrame, index: PaperIndex) -> pl.DataFrame:
    ids = index.ids
    first = first_rows(pl.concat([ids["key"], references["text"]]).to_frame())[len(ids) :]
    known = first < len(ids)
    return pl.DataFrame(
        {"reference": references["reference"].filter(known), "cited": ids["cited"][first.filter(known)]}
    )


def _by_number(references: pl.DataFrame, index: PaperIndex) -> pl.DataFrame:
    """An id that a spreadsheet or a data frame took for a number, in its own cell or in the reference's."""
    numbers = references.filter(_TEXT.str.contains("^[0-9]")).select("reference", key=bare_number(_TEXT))
    return numbers.join(index.numbers if len(numbers) else index.ids.clear(), on="key")


def _by_doi(references: pl.DataFrame, index: PaperIndex) -> pl.DataFrame:
    """The first of a reference's DOIs that leads to a paper."""
    dois = references.select("reference", key=_TEXT.str.extract_all(DOI)).explode("key")
    found = dois.with_columns(pl.col("key").str.to_lowercase()).join(index.dois, on="key", maintain_order="left")
    return found.unique("reference", keep="first")


def _by_wos_place(references: pl.DataFrame, index: PaperIndex) -> pl.DataFrame:
    """`Doe JA, 1997, J THINGS, V34, P347, DOI 10.1/x`, where all after the source may be missing."""
    text = _TEXT.str.to_lowercase().str.replace(", doi artn ", ", artn ", literal=True)
    said = references.select("reference", parts=text.str.split(", doi ").list.first().str.split(", "))
    said = said.filter(_PARTS.list.len() >= 4)
    first, second, third, volume, page = (_PARTS.list.get(position) for position in (0, 1, 2, -2, -1))
    said = said.with_columns(year=second.cast(pl.Int64, strict=False), volume=volume, page=page)
    # There may be a comma after the surname.
    comma = pl.col("year").is_null()
    said = said.with_columns(
        authors=pl.coalesce(first + pl.when(comma).then(second), first),
        year=pl.coalesce("year", pl.when(comma).then(third).cast(pl.Int64, strict=False)),
        start=2 + comma,
        between=_PARTS.list.len().cast(pl.Int32) - 3 - comma,  # the parts between the year and the page
    )
    between, volume, page = pl.col("between"), pl.col("volume"), pl.col("page")
    has_volume = (between > 1) & volume.str.starts_with("v") & ~volume.str.contains("vol", literal=True)
    said = said.filter(page.str.contains("^(?:p|artn |unsp )"), between > 0).with_columns(
        volume=pl.when(has_volume).then(volume), page=page.str.strip_prefix("artn ").str.strip_prefix("unsp ")
    )
    return index.by_place(said, _PARTS.list.slice("start", between - (volume != "")).list.join(", "))


def _by_scopus_place(references: pl.DataFrame, index: PaperIndex) -> pl.DataFrame:
    """Two layouts, in which the title may be missing:

    Doe, J., Title (1997) J. Things, 34 (2), pp. 347-350
    Doe J., Title, J. Things, 34, 2, pp. 347-350, (1997)
    """
    page, volume = pl.col("page"), pl.col("volume")
    dated = _dated(references).with_columns(_TEXT.str.to_lowercase())
    pages = dated.with_columns(page=_TEXT.str.extract_all(r", (?:pp?|art\. no)\. \w+")).explode("page")
    pages = pages.select(
        "reference",
        "year",
        page.str.strip_prefix(", pp. ").str.strip_prefix(", p. ").str.strip_prefix(", art. no. "),
        authors=_TEXT.str.extract("^[^,]*(?:,[^,]{0,8},)?", 0),
        parts=_TEXT.str.split(page).list.first().str.split(", "),
    )
    # An issue and an article number may come between the volume and the page.
    said = pl.concat(
        pages.with_columns(
            volume=_PARTS.list.get(-back, null_on_oob=True), source=_PARTS.list.get(-back - 1, null_on_oob=True)
        )
        .drop("parts")
        .filter(volume.str.contains("^[0-9]"))
        for back in (1, 2, 3)
    )
    source = pl.col("source").str.replace(f".*{_YEAR}", "")
    return index.by_place(said.with_columns(volume.str.extract(r"^\w+", 0)), source)


def _by_title(references: pl.DataFrame, index: PaperIndex) -> pl.DataFrame:
    """Try each run of whole comma-separated parts that starts like a title. What precedes it is the authors."""
    marked = _TEXT.str.replace_all(f"{_YEAR}|; ", ",$0,")
    dated = _dated(references).with_columns(marked).with_columns(folded(_TEXT, keep=b",")).with_row_index("row")
    letters, size = pl.col("letters"), pl.element().str.len_chars().cast(pl.Int64)
    parts = dated.select("row", size=_TEXT.str.split(",").list.eval(size), letters=_TEXT.str.replace_all(",", ""))
    parts = (
        parts.explode("size").filter(pl.col("size") > 0).with_columns(offset=pl.col("size").cum_sum() - pl.col("size"))
    )
    start = pl.col("offset") - pl.when(pl.col("row").diff().ne_missing(0)).then("offset").forward_fill()
    parts = parts.with_columns(start=start).with_columns(end=pl.col("start") + pl.col("size"))
    openings = index.titles["title"].str.head(TITLE_START).implode()
    starts = parts.filter(letters.str.slice("start", TITLE_START).is_in(openings)).select("row", "letters", "start")
    runs = starts.join(parts.select("row", "end"), on="row").filter(pl.col("end") >= pl.col("start") + TITLE_START)
    said = runs.join(dated.select("row", "reference", "year"), on="row").select(
        "reference",
        "year",
        authors=letters.str.head("start").str.strip_chars_start("0123456789"),
        title=letters.str.slice("start", pl.col("end") - pl.col("start")),
    )
    return index.by_title(said)


def _dated(references: pl.DataFrame) -> pl.DataFrame:
    """A row for each number in brackets that may be the reference's year."""
    dated = references.select("reference", "text", year=_TEXT.str.extract_all(_YEAR)).explode("year")
    return dated.with_columns(pl.col("year").str.slice(1, 4).cast(pl.Int64))


_BY_ID: list[tuple[str, Matcher]] = [("id", _by_id), ("id", _by_number), ("doi", _by_doi)]
_MATCHERS: dict[Database, list[tuple[str, Matcher]]] = {
    Database.WOS: [("doi", _by_doi), (RULES[2], _by_wos_place)],
    Database.SCOPUS: [("doi", _by_doi), (RULES[2], _by_scopus_place), (RULES[3], _by_title)],
}
