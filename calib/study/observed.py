"""A study's data as observed summaries, whatever their source."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from calib.data.account import Account
from calib.data.cautions import about_size
from calib.data.options import ReadOptions
from calib.data.read import Reading, read_corpus
from calib.study.loading import LoadedStudy, expanded
from calib.study.schema import Published
from simulator.corpus import Corpus
from simulator.model import LimitError
from simulator.summaries.catalog import DEFAULT_SUMMARIES, SUMMARIES, Summary
from simulator.summaries.measure import summarize


@dataclass(frozen=True)
class Observed:
    """`rounding` is the most that printing changed a figure, and `curve_error` the relative error of a curve."""

    figures: Mapping[str, float]
    papers_per_year: Mapping[int, int]
    history: float
    account: Account | None = None
    rounding: Mapping[str, float] = field(default_factory=dict)
    curve_error: Mapping[str, float] = field(default_factory=dict)
    corpus: Corpus | None = None
    published: Published | None = None

    @property
    def papers(self) -> int:
        return round(self.figures["citation.nodes"])

    @property
    def warnings(self) -> list[str]:
        return self.account.warnings if self.account else list(about_size(self.papers))

    def as_printed(self) -> dict[str, float]:
        """The figures, with counts as whole numbers."""
        return {name: int(value) if SUMMARIES[name].kind == "count" else value for name, value in self.figures.items()}


def observe(
    loaded: LoadedStudy, say: Callable[[str], None], names: Iterable[str | Summary] = DEFAULT_SUMMARIES
) -> Observed:
    """`say` gets the account of what was read, and the progress of a download."""
    if published := loaded.study.data.published:
        from calib.study.published import published_figures, rounding

        figures, curves = published_figures(published), published.distributions
        return Observed(
            figures,
            dict(sorted(published.papers_per_year.items())),
            published.history,
            rounding={name: rounding(published, name) for name in figures},
            curve_error={name: curves[group].error for name in figures if (group := SUMMARIES[name].group) in curves},
            published=published,
        )
    reading = _read(loaded, say)
    for line in reading.account.lines():
        say(line)
    years, counts = np.unique([] if reading.corpus.years is None else reading.corpus.years, return_counts=True)
    per_year = dict(zip(years.tolist(), counts.tolist(), strict=True))
    try:
        figures = summarize(reading.corpus, names)
    except LimitError as error:
        raise loaded.origin.error((), f"{error}. Use fewer years or journals.") from None
    return Observed(figures, per_year, reading.history, reading.account, corpus=reading.corpus)


def _read(loaded: LoadedStudy, say: Callable[[str], None]) -> Reading:
    data = loaded.study.data
    options = {name: getattr(data, name) for name in ReadOptions.model_fields}
    options["aliases"] = data.aliases and loaded.folder / expanded(data.aliases)
    if not data.openalex:
        return read_corpus(loaded.frames or loaded.files(), ReadOptions(**options))

    from calib.data.download.journal import download

    def report(fetched: int, total: int) -> None:
        if fetched % 2000 < 100 or fetched == total:
            say(f"OpenAlex: {fetched:,} of {total:,} works")

    return read_corpus(download(data.openalex, progress=report), ReadOptions(**options))
