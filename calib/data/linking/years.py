"""Checking the papers' years, and estimating the few that are missing."""

from datetime import date

import numpy as np
import polars as pl

from calib.errors import InputError

MOST_UNDATED = 0.05  # beyond this share, estimated years would shape the dated summaries
_GAP = 10  # years without a paper
LABEL = pl.coalesce("id", pl.col("title").str.head(60))


def check_years(papers: pl.DataFrame, keep: pl.Series) -> list[str]:
    """Refuse a year that cannot be meant, and warn of one that lies far from the others.

    Among calendar years, one 0 or 2091 would dominate the mean lag. Simulation steps are spread wider, and pass.
    """
    year, years = pl.col("year"), papers["year"].drop_nulls()
    if years.is_empty() or years.is_between(1800, 2100).sum() < 0.75 * len(years):
        return []
    _refuse(papers.filter(~year.is_between(1000, 3000)), "is not a calendar year, as the others are")
    kept = papers.select("id", "title", "year").filter(keep).drop_nulls("year")
    if kept.is_empty():
        return []
    distinct = kept["year"].unique().sort().to_numpy()
    gaps = np.diff(distinct)
    # A forecast runs on into the future without a gap.
    future = distinct[1:][(gaps > _GAP) & (distinct[1:] > date.today().year + 2)]
    _refuse(kept.filter(year.is_in(future.tolist())), "lies in the future, far from the other years")
    lower, middle, upper = np.quantile(kept["year"].to_numpy(), [0.25, 0.5, 0.75], method="nearest")
    spell = np.append(0, np.cumsum(gaps > max(_GAP, 3 * (upper - lower))))
    main = distinct[spell == spell[distinct == middle]]
    far = kept.filter(~year.is_between(main[0], main[-1])).select(LABEL, year)
    if len(far) > max(1, 0.01 * len(kept)):  # an earlier literature, not slips
        return []
    return [
        f"Papers dated far from the others' {main[0]} to {main[-1]}: {len(far):,}, such as '{label}' in {stray}. "
        "They weigh on the lags of citations. Correct their years, or leave them out with the filter 'years'."
        for label, stray in far.head(1).iter_rows()
    ]


def _refuse(papers: pl.DataFrame, problem: str) -> None:
    for label, year in papers.select(LABEL, "year").head(1).iter_rows():
        raise InputError(f"paper '{label}': {year} {problem}. Correct it, or leave it empty.")


def fill_years(years: pl.Series, keep: pl.Series, citations: pl.DataFrame) -> pl.Series | None:
    """Date each undated paper like the latest that it cites, else the first to cite it, else the median.

    None if too many of the kept papers are undated.
    """
    known = years.filter(keep).drop_nulls().to_numpy()
    if years.filter(keep).null_count() > MOST_UNDATED * int(keep.sum()):
        return None
    if not years.has_nulls():
        return years
    dated = citations.with_columns(latest=years[citations["cited"]], first=years[citations["citing"]])
    table = years.to_frame().with_row_index("paper")
    for end, bound in (("citing", pl.col("latest").max()), ("cited", pl.col("first").min())):
        table = table.join(dated.group_by(paper=end).agg(bound), on="paper", how="left", maintain_order="left")
    estimate = pl.coalesce("year", "latest", "first", int(np.median(known)))
    return table.select(estimate.clip(known.min(), known.max())).to_series()
