"""Choosing the papers that a study asks for."""

from collections import Counter

import polars as pl

from calib.data.linking.duplicates import Papers
from calib.data.names import folded
from calib.data.options import ReadOptions
from calib.errors import InputError, suggestion

BEFORE = "before the years chosen"
XPAC = "OpenAlex's expansion pack"
_TYPES_LISTED = 6


def select(papers: Papers, options: ReadOptions) -> tuple[pl.Series, dict[str, int]]:
    """Which papers to keep, and how many are left out for each reason. A paper counts under its first."""
    years = papers.fullest["year"]
    reasons = {} if options.include_xpac else {XPAC: papers.fullest["xpac"]}
    if options.types:
        reasons["other document type"] = ~_any_of(papers, "types", options.types)
    if options.journals:
        reasons["other journal"] = ~_any_of(papers, "journals", options.journals)
    if options.years:
        reasons["no year"] = years.is_null()
        reasons[BEFORE] = years < options.years[0]
        reasons["after the years chosen"] = years > options.years[1]
    keep, left_out = pl.repeat(True, len(years), eager=True), {}
    for reason, fails in reasons.items():
        left_out[reason] = int((keep & fails).sum())
        keep &= ~fails
    left_out = {reason: count for reason, count in left_out.items() if count}
    if not keep.any():
        counts = ", ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
        cure = "Set 'include_xpac: true'" if [*left_out] == [XPAC] else "Widen or remove years, types or journals"
        raise InputError(f"the filters leave no paper ({counts}). {cure}.")
    return keep, left_out


def common_types(papers: Papers) -> dict[str, int]:
    """How many papers have each document type, as the filter `types` would name it."""
    counts: Counter[str] = Counter()
    for cell, count in papers.fullest.drop_nulls("types").group_by("types", maintain_order=True).len().iter_rows():
        counts.update(dict.fromkeys(filter(None, cell.lower().splitlines()), count))
    return dict(counts.most_common(_TYPES_LISTED))


def _any_of(papers: Papers, column: str, wanted: list[str]) -> pl.Series:
    """The papers that have one of the values. A value that none has is taken for a slip."""
    value = pl.col("value")
    present = papers.copies.select(pl.col(column).unique()).with_columns(value=pl.col(column).str.split("\n"))
    present = present.explode("value").filter(value != "").with_columns(key=folded(value))
    if present.is_empty():
        raise InputError(f"{column}: the records do not give any. Export that field, or remove the filter.")
    asked = pl.DataFrame({"value": wanted}).with_columns(key=folded(value))
    for slip in asked.join(present, on="key", how="anti")["value"]:
        hint = suggestion(slip, present["value"].str.to_lowercase().unique().sort())[:300]
        raise InputError(f"{column}: no record has '{slip}'. {hint}")
    chosen = papers.copies.join(present.join(asked, on="key"), on=column, how="semi")
    return papers.fullest["paper"].is_in(chosen["paper"].implode())
