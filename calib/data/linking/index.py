"""Looking papers up by what references say of them. A key that fits two papers finds neither."""

from functools import cached_property

import numpy as np
import polars as pl

from calib.data.names import folded, parse_names
from calib.data.records import Database, bare_number

TITLE_START = 12  # letters; a shorter title identifies nothing
_LONG_TITLE = 40
_PLACE = ("year", "volume", "page")
_AUTHORS, _SURNAME = pl.col("authors"), pl.col("surname")


class PaperIndex:
    """Each table is built when first asked for. Each look-up gives the `reference` and `cited` paper of its matches."""

    def __init__(self, copies: pl.DataFrame) -> None:
        self._copies = copies.rename({"paper": "cited"})

    @cached_property
    def ids(self) -> pl.DataFrame:
        """PubMed's ids are left out: no export cites by them, and a plain table's may be the same numbers."""
        ids = self._copies.filter(pl.col("database") != Database.PUBMED).select("cited", key="id").drop_nulls()
        return ids if ids["key"].n_unique() == len(ids) else _unambiguous(ids, "key")

    @cached_property
    def numbers(self) -> pl.DataFrame:
        return _unambiguous(self.ids.select("cited", key=bare_number(pl.col("key"))), "key")

    @cached_property
    def dois(self) -> pl.DataFrame:
        return _unambiguous(self._copies.select("cited", key="doi"), "key")

    @cached_property
    def _entries(self) -> pl.DataFrame:
        entries = self._copies.select("cited", *_PLACE, "article_number", "journals", "title")
        return entries.hstack(parse_names(self._copies["first_author"].fill_null("")))

    @cached_property
    def _places(self) -> pl.DataFrame:
        # A column of numbers with gaps is saved as `34.0`.
        numbers = pl.col("volume", "page", "article_number").str.to_lowercase().str.strip_suffix(".0")
        entries = self._entries.with_columns(numbers, letter=_SURNAME.str.head(1))
        places = pl.concat([entries, entries.with_columns(page="article_number")]).drop_nulls("page")
        return _comparable(places).select("cited", *_PLACE, "letter", "surname", "initials", "journals")

    @cached_property
    def titles(self) -> pl.DataFrame:
        # Scopus puts the original of a translated title after it, in brackets.
        title = pl.col("title")
        translated = self._entries.filter(title.str.contains(" [", literal=True))
        entries = pl.concat([self._entries, translated.with_columns(title.str.replace(r" \[.*", ""))])
        entries = entries.select("cited", "surname", folded(title), published="year")
        return entries.filter(title.str.len_chars() >= TITLE_START)

    def by_place(self, said: pl.DataFrame, source: pl.Expr) -> pl.DataFrame:
        """Match each `reference` on its `authors`, `year`, `volume`, `page` and source, all in lower case.

        Most references lead elsewhere, so the source is worked out only for those whose place fits.
        """
        # The first letter keeps the pairs few where many sources share a place.
        odd_start = pl.when(~_AUTHORS.str.contains("^[a-z]")).then(_AUTHORS)
        letter = pl.coalesce(folded(odd_start), _AUTHORS).str.head(1)
        found = _comparable(said).with_columns(letter=letter).join(self._places, on=[*_PLACE, "letter"])
        found = found.with_columns(folded(_AUTHORS), source=source).filter(_AUTHORS.str.starts_with(_SURNAME))
        found = found.join(_other_sources(found), on=["source", "journals"], how="anti", nulls_equal=True)
        return _best(found, _AUTHORS.str.starts_with(_SURNAME + pl.col("initials")).cast(pl.Int64))

    def by_title(self, said: pl.DataFrame) -> pl.DataFrame:
        """Match each `reference` on its `year`, and its folded `authors` and `title`.

        Work by a group is often cited with no author at all, and then a long title must do. A paper is often cited by
        the year in which it came online, so with the right first author the year may be one off.
        """
        found = said.join(self.titles, on="title")
        gap, length = (pl.col("year") - pl.col("published")).abs(), pl.col("title").str.len_chars()
        among_authors = _AUTHORS.str.contains(_SURNAME, literal=True) | ((_AUTHORS == "") & (length >= _LONG_TITLE))
        first_author = (_SURNAME != "") & _AUTHORS.str.starts_with(_SURNAME)
        found = found.filter(((gap == 0) & among_authors) | ((gap == 1) & first_author))
        return _best(found, length - gap * 2**32)


def _comparable(places: pl.DataFrame) -> pl.DataFrame:
    """`v034` is volume 34, and `p0347` page or article 347."""
    volume = pl.col("volume").str.strip_chars_start("v0").fill_null("")
    return places.with_columns(volume, pl.col("page").str.strip_chars_start("p0"))


def _unambiguous(pairs: pl.DataFrame, key: str) -> pl.DataFrame:
    groups = pairs.drop_nulls().group_by(key).agg(pl.col("cited").min(), last=pl.col("cited").max())
    return groups.filter(pl.col("cited") == pl.col("last")).drop("last")


def _best(found: pl.DataFrame, score: pl.Expr) -> pl.DataFrame:
    """For each reference the paper with the best score, unless two share it."""
    references = found["reference"].to_numpy()
    alone = np.bincount(references)[references] == 1
    rivals = found.filter(~alone).filter(score == score.max().over("reference"))
    winners = _unambiguous(rivals.select("reference", "cited"), "reference")
    return pl.concat([found.select("reference", "cited").filter(alone), winners])


def _other_sources(found: pl.DataFrame) -> pl.DataFrame:
    """The pairs in which the `source` is none of the `journals`' names, and neither abbreviates the other."""
    pairs = found.select("source", "journals").unique()
    pairs = pairs.with_columns(one="source", other=pl.col("journals").str.split("\n")).explode("other")
    names = pairs.select(folded(pl.col(name).str.replace(r"(?i)^\s*the ", "")) for name in ("one", "other"))
    alike = pl.Series([_abbreviates(*pair) for pair in names.fill_null("").iter_rows()], dtype=pl.Boolean)
    return pairs.with_columns(alike=alike).filter(~pl.col("alike").any().over("source", "journals"))


def _abbreviates(one: str, other: str) -> bool:
    """Whether the shorter name starts like the longer, and takes its letters from it in order."""
    short, long = sorted((one, other), key=len)
    letters = iter(long)
    return bool(short) and short[0] == long[0] and all(letter in letters for letter in short)
