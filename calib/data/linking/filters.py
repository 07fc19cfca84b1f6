"""Choosing the papers that a study asks for, and dating them."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calib.data.linking.duplicates import Copies
from calib.data.linking.references import Citations
from calib.data.names import fold
from calib.data.options import ReadOptions
from calib.data.record import Record
from calib.errors import InputError, suggestion

Mask = NDArray[np.bool_]
NO_YEAR = np.iinfo(np.int32).min
_TYPES_LISTED = 6
MOST_UNDATED = 0.05  # beyond this share, estimated years would shape the dated summaries


class Selection(NamedTuple):
    keep: Mask
    left_out: dict[str, int]  # each paper counts under its first reason
    before: int  # papers that only their earlier year keeps out


def years_of(papers: Sequence[Copies]) -> NDArray[np.int64]:
    def year(copies: Copies) -> int:
        for record in copies:
            if record.year is not None:
                return record.year
        return NO_YEAR

    years = np.fromiter(map(year, papers), np.int64, len(papers))
    _refuse_stray_years(papers, years)
    return years


def _refuse_stray_years(papers: Sequence[Copies], years: NDArray[np.int64]) -> None:
    """Among calendar years, one 0 or 20080315 would dominate the mean lag. Simulation steps are spread wider."""
    given = years != NO_YEAR
    stray = np.flatnonzero(given & ((years < 1000) | (years > 3000)))
    if len(stray) and np.count_nonzero((years >= 1800) & (years <= 2100)) >= 0.75 * given.sum():
        record = papers[stray[0]][0]
        raise InputError(
            f"paper '{record.id or record.title[:60]}': {years[stray[0]]} is not a calendar year, as the others are. "
            "Correct it, or leave it empty."
        )


def common_types(papers: Sequence[Copies]) -> dict[str, int]:
    """How many papers have each document type, as the filter `types` would name it."""
    counts: Counter[str] = Counter()
    for cell, count in Counter(copies[0].types for copies in papers).items():
        counts.update(dict.fromkeys(filter(None, map(str.strip, cell.lower().splitlines())), count))
    return dict(counts.most_common(_TYPES_LISTED))


def select(papers: Sequence[Copies], years: NDArray[np.int64], options: ReadOptions) -> Selection:
    reasons: dict[str, Mask] = {}
    if options.types:
        reasons["other document type"] = ~_any_of(papers, options.types, "types", lambda record: record.types)
    if options.journals:
        reasons["other journal"] = ~_any_of(papers, options.journals, "journals", lambda record: record.journals)
    if options.years:
        reasons["no year"] = years == NO_YEAR
        reasons["before the years chosen"] = years < options.years[0]
        reasons["after the years chosen"] = years > options.years[1]
    keep, left_out = np.ones(len(papers), bool), {}
    for reason, fails in reasons.items():
        if count := int((keep & fails).sum()):
            left_out[reason] = count
        keep &= ~fails
    if not keep.any():
        counts = ", ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
        raise InputError(f"the filters leave no paper ({counts}). Widen or remove years, types or journals.")
    return Selection(keep, left_out, left_out.get("before the years chosen", 0))


def _any_of(papers: Sequence[Copies], wanted: list[str], option: str, field: Callable[[Record], str]) -> Mask:
    """The papers that have one of the values. A value that none has is taken for a slip."""
    cells = {field(record) for copies in papers for record in copies}
    present = {fold(value): value.strip().lower() for cell in cells for value in cell.splitlines()}
    if not present:
        raise InputError(f"{option}: the records do not give any. Export that field, or remove the filter.")
    for value in wanted:
        if fold(value) not in present:
            hint = suggestion(value, sorted(present.values()))[:300]
            raise InputError(f"{option}: no record has '{value}'. {hint}")
    folded = set(map(fold, wanted))
    chosen = {cell for cell in cells if not folded.isdisjoint(map(fold, cell.splitlines()))}
    return np.array([not chosen.isdisjoint(map(field, copies)) for copies in papers])


def fill_years(years: NDArray[np.int64], keep: Mask, citations: Citations) -> NDArray[np.int64] | None:
    """Date each undated paper like the latest that it cites, else the first to cite it, else the median.

    None if too many of the kept papers are undated.
    """
    undated = years == NO_YEAR
    if undated[keep].mean() > MOST_UNDATED:
        return None
    if not undated.any():
        return years
    latest_cited, first_citing = np.full_like(years, NO_YEAR), np.full_like(years, -NO_YEAR)
    np.maximum.at(latest_cited, citations.citing, years[citations.cited])
    np.minimum.at(first_citing, citations.cited, np.where(undated, -NO_YEAR, years)[citations.citing])
    known = years[keep & ~undated]
    found = [~undated, latest_cited != NO_YEAR, first_citing != -NO_YEAR]
    estimate = np.select(found, [years, latest_cited, first_citing], int(np.median(known)))
    return np.clip(estimate, known.min(), known.max())
