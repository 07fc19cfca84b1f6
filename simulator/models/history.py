"""A corpus as a window on a longer run: earlier papers are grown first and then hidden."""

import numpy as np

from simulator.corpus import Corpus
from simulator.model import MAX_PAPERS, LimitError, Parameter, Size, Values

HISTORY = Parameter("history", "h", "papers grown first and hidden, as a multiple of the corpus", 0, high=1000)


def papers_to_grow(values: Values, size: Size) -> int | None:
    """The corpus and its history together. None for a run of so many steps."""
    if size.papers is None:
        return None
    wanted = size.papers + round(values["history"] * size.papers)
    if wanted > MAX_PAPERS:
        raise LimitError(f"the corpus and its history come to more than {MAX_PAPERS:,} papers")
    return wanted


def papers_shown(grown: int, values: Values, size: Size) -> int:
    return size.papers or round(grown / (1 + values["history"]))


def without_history(corpus: Corpus, values: Values, size: Size) -> Corpus:
    shown = papers_shown(corpus.paper_count, values, size)
    if shown == corpus.paper_count:
        return corpus
    return corpus.subset(np.arange(corpus.paper_count) >= corpus.paper_count - shown)
