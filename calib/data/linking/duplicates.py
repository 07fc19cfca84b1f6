"""Which records are one paper."""

from typing import NamedTuple

import polars as pl

from calib.data.names import folded, parse_names
from calib.data.records import SCHEMA, Database
from calib.errors import InputError

_PAPER = pl.col("paper")
_CONTENT = pl.concat_str(
    [pl.col(name).list.join(";") if kind == pl.List else pl.col(name) for name, kind in SCHEMA.items()],
    separator="\t",
    ignore_nulls=True,
)


class Papers(NamedTuple):
    """Records with the number of their `paper`, in an order that the files' order does not affect."""

    fullest: pl.DataFrame  # one for each paper, in the papers' order
    copies: pl.DataFrame  # those, and then all the others


def merge_duplicates(records: pl.DataFrame) -> Papers:
    """Number the papers. A database is trusted on its own ids: chapters or abstracts that share a DOI stay apart.

    Args:
        records: The columns of `SCHEMA`, and each record's `file` and `format`.
    """
    records = records.with_row_index("paper")
    records = records.with_columns(key=_keys(records))
    if records["key"].n_unique() < len(records):
        records = records.with_columns(_PAPER.first().over("database", "key"))
    # Without ids, one database's formats describe a paper differently, as two databases do.
    form = pl.when(pl.col("id").is_null()).then("format")
    if len(records.select("database", form).unique()) > 1:
        records = records.with_columns(origin=pl.concat_str("database", form, ignore_nulls=True))
        records = _join(_join(records, pl.col("doi")), _title_key(records))
    shared = records["paper"].is_duplicated()
    fullest, others = records, records.clear()
    if shared.any():
        repeated = _fullest_first(records.filter(shared))
        fullest = pl.concat([records.filter(~shared), repeated.filter(_PAPER.is_first_distinct())])
        others = repeated.filter(~_PAPER.is_first_distinct())
    # Shorter ids first, so that p9 comes before p10.
    fullest = fullest.sort(pl.col("id").str.len_chars().fill_null(0), "key", "database")
    numbers = pl.int_range(len(fullest), dtype=pl.UInt32, eager=True)
    if not others.is_empty():
        others = others.with_columns(_PAPER.replace_strict(fullest["paper"], numbers))
    fullest = fullest.with_columns(paper=numbers)
    return Papers(fullest, pl.concat([fullest, others]))


def _keys(records: pl.DataFrame) -> pl.Series:
    """Each record's id or, without one, what describes it."""
    bare = records.filter(pl.col("id").is_null())
    if bare.is_empty():
        return records["id"]
    described = ["year", folded(pl.col("first_author")), folded(pl.col("title")), "doi", "volume", "page"]
    untitled = pl.when(pl.col("title").is_null()).then(_CONTENT)
    key = pl.coalesce(untitled, pl.concat_str(described, separator="\t", ignore_nulls=True))
    return records["id"].clone().scatter(bare["paper"], bare.select(key).to_series())


def _title_key(records: pl.DataFrame) -> pl.Expr:
    title, surname = folded(pl.col("title")), parse_names(records["first_author"])["surname"]
    key = pl.concat_str(title, "year", surname, separator="\t", ignore_nulls=True)
    return pl.when(title.str.len_chars() >= 20).then(key)


def _join(records: pl.DataFrame, key: pl.Expr) -> pl.DataFrame:
    """Join the papers that share a key, unless two come from one database or have different DOIs."""
    keyed = records.select("paper", "origin", "doi", shared=key).with_columns(pl.col("shared").min().over("paper"))
    groups = (
        keyed.drop_nulls("shared")
        .group_by("shared")
        .agg(
            first=_PAPER.min(),
            origins=pl.col("origin").n_unique(),
            sources=pl.struct("paper", "origin").n_unique(),
            dois=pl.col("doi").drop_nulls().n_unique(),
        )
    )
    groups = groups.filter(pl.col("origins") == pl.col("sources"), pl.col("dois") <= 1)
    first = keyed.join(groups, on="shared", how="left", maintain_order="left")["first"]
    return records.with_columns(paper=pl.coalesce(first, _PAPER))


def _fullest_first(copies: pl.DataFrame) -> pl.DataFrame:
    """Differing copies: whole author lists first, then databases that have author ids, then the final version."""
    columns = copies.columns
    copies = copies.with_columns(content=_CONTENT).unique(["paper", "content"], keep="first", maintain_order=True)
    rows = copies.filter(pl.col("database") == Database.TABLE)
    for file, paper in rows.filter(~pl.col("id").is_first_distinct()).select("file", "id").head(1).iter_rows():
        raise InputError(
            f"{file}: id '{paper}' is given to two rows that differ, in this table or in it and an earlier one. "
            "Give each paper one row, with an id of its own."
        )
    team = pl.col("authors").list.len().fill_null(0)
    incomplete = pl.col("authors_cut") | (team == 0)
    detail = pl.col("authors").list.join("").str.len_chars()
    has_ids = pl.col("author_ids").list.first().is_not_null()
    ranked = copies.sort(
        [incomplete, "database", has_ids, "year", team, detail, "content"],
        descending=[False, False, True, True, True, True, False],
        nulls_last=True,
    )
    return ranked.with_columns(pl.col("year").fill_null(pl.col("year").max().over("paper"))).select(columns)
