"""Exports and tables in; one corpus, and the account of how it was made, out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from calib.data import cautions
from calib.data.account import Account, FileAccount
from calib.data.aliases import read_aliases
from calib.data.limits import SizeLimits
from calib.data.linking.authors import identify_authors
from calib.data.linking.duplicates import Papers, merge_duplicates
from calib.data.linking.filters import BEFORE, common_types, select
from calib.data.linking.references import RULES, match_references
from calib.data.linking.years import check_years, fill_years
from calib.data.options import ReadOptions
from calib.data.sources import Source, read_source
from calib.errors import InputError
from simulator.corpus import Corpus, Lists, starts_of

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_CUT = 0.01  # the share of papers whose lists of references may be cut, if citations are to be fitted
_LISTED = pl.col("references").list.len().fill_null(0)


@dataclass(frozen=True)
class Reading:
    corpus: Corpus
    history: float  # papers hidden before the years chosen, as a multiple of those kept
    account: Account


def read_corpus(
    sources: Sequence[Path | DataFrame], options: ReadOptions | None = None, *, limits: SizeLimits | None = None
) -> Reading:
    """Read files and data frames as one corpus, sorted by year and then by id.

    Args:
        sources: Exports, plain tables, zip archives of them, or pandas data frames, in any order.
        options: Which records to keep, and how to tell their authors apart.
        limits: The largest input to take.

    Raises:
        InputError: With the file, the place and the cure, if anything is unreadable or ambiguous.
    """
    options, limits = options or ReadOptions(), limits or SizeLimits()
    aliases = read_aliases(options.aliases, limits) if options.aliases else {}
    files, records = _read_sources(sources, limits)
    papers = merge_duplicates(records)
    keep, left_out = select(papers, options)
    year_warnings = check_years(papers.fullest, keep)
    matched = match_references(papers.copies)
    years = fill_years(papers.fullest["year"], keep, matched)

    order = keep.arg_true().to_numpy()
    if years is not None:
        order = order[np.argsort(years.to_numpy()[order], kind="stable")]
    kept = papers.fullest.drop("paper", "references")[order].with_row_index("paper")
    too_large = kept["authors"].list.len().fill_null(0) > options.max_team
    authorships, author_names, names = identify_authors(kept.filter(~too_large), options.authors, aliases)
    copies = papers.copies.filter(keep.gather(papers.copies["paper"]))
    listed = copies.select(_LISTED.sum()).item()
    citations, unused = _citations_among(order, matched, listed, papers)
    lists_cut = _reference_lists_cut(copies)
    fit_citations = options.include_cut_references or lists_cut <= _MOST_CUT * len(kept)
    corpus = Corpus(
        _lists(authorships, len(kept)),
        _lists(citations if fit_citations else citations.clear(), len(kept)),
        int(authorships["author"].to_numpy().astype(np.int64).max(initial=-1)) + 1,
        None if years is None else years.to_numpy()[order].astype(np.int32),
        author_names,
        kept.select(pl.coalesce("id", "doi", "title")).to_series(),
    )

    given_years = papers.fullest["year"].drop_nulls().to_numpy()
    account = Account(
        files=files,
        records=len(records),
        duplicates=len(records) - len(papers.fullest),
        left_out=left_out,
        papers=len(kept),
        papers_without_year=kept["year"].null_count(),
        papers_without_authors=int((corpus.authors.lengths() == 0).sum() - too_large.sum()),
        author_lists_cut=int(kept["authors_cut"].sum()),
        reference_lists_cut=lists_cut,
        teams_set_aside=int(too_large.sum()),
        authors=corpus.author_count,
        authors_by=options.authors,
        names=names,
        references=listed,
        citations=len(citations),
        citations_by_rule={rule: int((citations["rule"] == number).sum()) for number, rule in enumerate(RULES)},
        references_unused=unused,
        warnings=[],
        years=[int(given_years.min()), int(given_years.max())] if len(given_years) else [],
        types=common_types(papers),
        filters=options.filters(),
    )
    warnings = [
        *cautions.about_files(files, copies),
        *cautions.about_counts(account, corpus, options),
        *year_warnings,
        *cautions.about_corpus(corpus, kept),
    ]
    return Reading(corpus, left_out.get(BEFORE, 0) / len(kept), replace(account, warnings=warnings))


def _read_sources(sources: Sequence[Path | DataFrame], limits: SizeLimits) -> tuple[list[FileAccount], pl.DataFrame]:
    if not isinstance(sources, Sequence) or isinstance(sources, str):
        raise TypeError("give the files or data frames in a list, even if there is only one")
    read: list[Source] = []
    total = 0
    for position, given in enumerate(sources, 1):
        for source in read_source(given, position, limits):
            read.append(source)
            total += len(source.records)
            limits.check_records(total, f"the files up to {source.name}")
    if not total:
        names = ", ".join(source.name for source in read[:5]) or "no file given"
        raise InputError(f"{names}: no records. Give an export or a table that holds at least one paper.")
    files = [FileAccount(source.name, source.format, len(source.records), source.sha256) for source in read]
    return files, pl.concat(
        records.with_columns(file=pl.lit(name), format=pl.lit(form), from_bare_file=_LISTED.sum() == 0)
        for name, form, records, _ in read
    )


def _reference_lists_cut(copies: pl.DataFrame) -> int:
    """The papers whose list of references is cut in one file, and whole in none."""
    cut = copies.filter("references_cut").select("paper").unique()
    whole = copies.filter(~pl.col("references_cut"), _LISTED > 0) if len(cut) else cut
    return len(cut.join(whole, on="paper", how="anti"))


def _citations_among(
    order: np.ndarray, matched: pl.DataFrame, listed: int, papers: Papers
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The distinct citations among the kept papers, renumbered, and why their other references gave none."""
    position = np.full(len(papers.fullest), -1)
    position[order] = np.arange(len(order))
    citing, cited = position[matched["citing"].to_numpy()], position[matched["cited"].to_numpy()]
    inside = (citing >= 0) & (cited >= 0)
    # One number holds the pair and then the rule, so that sorting puts each pair's surest rule first.
    links = np.sort((citing << 35 | cited << 3 | matched["rule"].to_numpy())[inside & (citing != cited)])
    distinct = links[np.diff(links >> 3, prepend=-1) > 0]
    found, among = int((citing >= 0).sum()), int(inside.sum())
    unused = {
        "not in the records": listed - found,
        "to papers left out": found - among,
        "to the paper itself": among - len(links),
        "repeated": len(links) - len(distinct),
    }
    return pl.DataFrame({"citing": distinct >> 35, "cited": distinct >> 3 & 0xFFFFFFFF, "rule": distinct & 7}), unused


def _lists(pairs: pl.DataFrame, papers: int) -> Lists:
    """From distinct pairs, sorted by the paper in their first column."""
    owners, items = pairs.to_series(0).to_numpy(), pairs.to_series(1).to_numpy()
    return Lists(starts_of(np.bincount(owners, minlength=papers)), items.astype(np.uint32))
