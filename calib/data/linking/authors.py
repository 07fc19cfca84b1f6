"""Which names and ids are one person."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from calib.data.account import AuthorCounts
from calib.data.linking.matching import first_rows
from calib.data.linking.namesakes import merge_namesakes
from calib.data.names import parse_names
from calib.data.records import MISSING, aligned

_PLACEHOLDER = (
    r"(?i)^(?:\[?anonymous\]?|anon\.?|\[no author name available\]|unknown(?: author)?|et al\.?|(?-i:NA,? NA))$"
)
_ID, _NAME = pl.col("id"), pl.col("name")


def identify_authors(
    papers: pl.DataFrame, by: str, aliases: Mapping[str, str]
) -> tuple[pl.DataFrame, pl.Series, AuthorCounts]:
    """Number the people on these papers by their first appearance.

    Args:
        papers: Each `paper`'s `authors` and `author_ids`.
        by: What tells people apart: `id`, `name` or `initials`.
        aliases: Names or ids, each with the one that it stands for.

    Returns:
        Each distinct `paper` and `author` in the order of listing, each author's first spelling, and the account.
    """
    listed, spellings = _spellings(papers)
    placeholder = (_NAME.str.contains(_PLACEHOLDER) | _NAME.is_in(MISSING)).fill_null(False)
    spellings = spellings.with_columns(placeholder=placeholder).with_columns(
        id=pl.when(~pl.col("placeholder") | (_ID != _NAME)).then(_ID),
        name=pl.when(~pl.col("placeholder")).then(_NAME),
    )
    without_id = spellings.select((_ID.is_null() & _NAME.is_not_null()).sum()).item()
    spellings, used = _apply_aliases(spellings, aliases, exact=by == "id")
    spellings = _with_people(spellings, by)
    matched = merged = ambiguous = 0
    if "surname" in spellings:
        spellings, matched, merged, ambiguous = merge_namesakes(spellings, listed, merge_initials=by != "initials")

    # Spellings are numbered by first appearance, so a person's first spelling gives their rank.
    first = first_rows(spellings.select("person")).set(spellings["person"].is_null(), None)
    is_first = (first == spellings["spelling"]).fill_null(False)
    author = (is_first.cum_sum() - 1).gather(first)
    named = listed.select("paper", author=author.gather(listed["spelling"])).drop_nulls()
    distinct = _without_repeats(named)
    counts = AuthorCounts(
        without_id=without_id,
        matched_to_an_id=matched,
        initials_merged=merged,
        initials_ambiguous=ambiguous,
        placeholders=len(listed) - len(named),
        repeated_on_a_paper=len(named) - len(distinct),
        aliases_used=len(used),
        aliases_unused=sorted(aliases.keys() - used),
    )
    return distinct, spellings.select(pl.coalesce(_NAME, _ID)).to_series().filter(is_first), counts


def _without_repeats(pairs: pl.DataFrame) -> pl.DataFrame:
    keys = pairs["paper"].to_numpy().astype(np.int64) << 32 | pairs["author"].to_numpy()
    order = np.argsort(keys, kind="stable")  # nearly sorted already, so much faster than hashing
    first = np.ones(len(keys), bool)
    first[order[1:]] = np.diff(keys[order]) > 0
    return pairs.filter(first)


def _spellings(papers: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each `paper` and `spelling` that is listed; and each distinct spelling's `id` and `name`."""
    teams = papers.select("paper", name="authors", id="author_ids").filter(_NAME.is_not_null() | _ID.is_not_null())
    if teams["id"].count():
        listed = aligned(teams, "name", "id").explode("name", "id")
    else:
        listed = teams.with_columns(id=pl.lit(None, pl.String)).explode("name")
    listed = listed.with_row_index("row")
    nameless = listed.filter(_ID.is_null(), _NAME.is_null())["row"]
    if len(nameless):  # they are called by their place, so that they merge with nobody
        listed = listed.with_columns(listed["name"].scatter(nameless, "#" + nameless.cast(pl.String)))
    names_suffice = listed["id"].count() == 0 or listed["id"].equals(listed["name"])
    first = first_rows(listed.select("name" if names_suffice else ["id", "name"]))
    is_first = first == listed["row"]
    spellings = listed.select("id", "name").filter(is_first).with_row_index("spelling")
    return listed.select("paper", spelling=(is_first.cum_sum() - 1).gather(first)), spellings


def _apply_aliases(
    spellings: pl.DataFrame, aliases: Mapping[str, str], *, exact: bool
) -> tuple[pl.DataFrame, set[str]]:
    """Respell each alias as its author, and return those met. If `exact`, a table's labels are not parsed."""
    if not aliases:
        return spellings, set()
    ids, names = spellings["id"].to_list(), spellings["name"].to_list()
    name_of = dict(zip(ids, names, strict=True))
    by_name = dict(zip(parse_names(pl.Series(list(aliases))).drop("initials").iter_rows(), aliases, strict=True))
    used = set()
    for position, parsed in enumerate(parse_names(spellings["name"]).drop("initials").iter_rows()):
        is_label = exact and ids[position] == names[position]
        alias = ids[position] if ids[position] in aliases or is_label else by_name.get(parsed)
        if alias is not None and alias in aliases:
            author = aliases[alias]
            ids[position] = author if is_label or author in name_of else None
            names[position] = name_of.get(author, author)
            used.add(alias)
    return spellings.with_columns(id=pl.Series(ids, dtype=pl.String), name=pl.Series(names, dtype=pl.String)), used


def _with_people(spellings: pl.DataFrame, by: str) -> pl.DataFrame:
    """Add each spelling's `person`, and the parts of its name if any person is known by name."""
    spellings = spellings.with_columns(has_id=_ID.is_not_null() & (_NAME.is_null() | (by == "id")))
    if spellings.select((pl.col("has_id") | _NAME.is_null()).all()).item():
        return spellings.with_columns(person=_ID)
    spellings = spellings.hstack(parse_names(spellings["name"]))
    name = pl.concat_str("surname", "initials" if by == "initials" else "given", separator="\t")
    return spellings.with_columns(person=pl.when("has_id").then(_ID).otherwise(name))
