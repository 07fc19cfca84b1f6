"""A study's records, cut by years."""

from collections.abc import Mapping, Sequence

from pydantic import TypeAdapter, ValidationError

from calib.data.options import Years
from calib.errors import InputError
from calib.study.loading import LoadedStudy
from calib.study.observed import observe
from calib.workflows.subjects import SavedFit

type Period = str | int | tuple[int, int]


def dated_study(source: LoadedStudy | SavedFit, option: str) -> tuple[LoadedStudy, Mapping[int, int]]:
    """The study, which `option` needs to have dated records, and its papers in each year."""
    if isinstance(source, SavedFit):
        raise InputError(f"{option}: {source.folder} holds a fit, but no records to cut by years. Give its study.")
    if source.study.data.published:
        raise source.origin.error((), f"{option} needs records, but this study has only published figures.")
    papers_per_year = observe(source, lambda _: None, ["citation.nodes"]).papers_per_year
    if not papers_per_year:
        raise source.origin.error((), f"{option} needs the papers' years, which these records lack.")
    return source, papers_per_year


def two_periods(source: LoadedStudy | SavedFit, periods: Sequence[Period]) -> dict[str, LoadedStudy]:
    """A study of each, by its years. What the records hold before a period is its hidden history."""
    if isinstance(periods, str) or len(periods) != 2:
        raise InputError("--periods: give two, such as 1990-2009 2010-2023.")
    spans = [_span(period) for period in periods]
    if max(first for first, _ in spans) <= min(last for _, last in spans):
        raise InputError("--periods: the two overlap, so their fits would share papers. Give each year to only one.")
    loaded, papers_per_year = dated_study(source, "--periods")
    earliest, latest = loaded.study.data.years or (-(2**31), 2**31)
    studies = {}
    for first, last in spans:
        if not any(first <= year <= last for year in papers_per_year):
            held = f"{min(papers_per_year)} to {max(papers_per_year)}"
            raise InputError(f"--periods {first}-{last}: no paper is of these years. The study's are of {held}.")
        years = max(first, earliest), min(last, latest)
        studies["-".join(map(str, years))] = loaded.within(*years)
    return studies


def _span(period: Period) -> tuple[int, int]:
    try:
        return TypeAdapter(Years).validate_python(period)
    except ValidationError:
        raise InputError(f"--periods {period}: write the first year and then the last, such as 2010-2023.") from None
