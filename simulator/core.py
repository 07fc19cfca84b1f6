"""The one function that executors call: a model, parameters, a size and a seed in, summaries out."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Corpus
from simulator.draws import parameters_in
from simulator.model import LimitError, Model, Size, Values
from simulator.summaries.catalog import DEFAULT_SUMMARIES, Summary, look_up
from simulator.summaries.measure import summarize

Seed = int | Sequence[int]


class Status(IntEnum):
    OK = 0
    LIMIT = 1
    UNDEFINED = 2


class Outcome(NamedTuple):
    """Summaries in the order asked for, NaN where there is none."""

    summaries: NDArray[np.float64]
    status: Status


def grow(model: Model, parameters: Values, size: Size, seed: Seed) -> Corpus:
    """Grow one corpus.

    Args:
        model: One of `MODELS`, or the user's own.
        parameters: Values by name, of parameters or of the rates that replace them. The rest take their examples.
            A posterior draw will do as it is, as a dict, a pandas row or a selection from a fit's tree.
        size: Where to stop, and the years to give the papers.
        seed: The same seed gives the same corpus.

    Raises:
        LimitError: If the run would pass a limit on time or memory.
        ValueError: If the model has no such parameter, or cannot take its value, or two values contradict each other.
    """
    corpus = model.grow(parameters_in(parameters, model), size, np.random.default_rng(seed))
    if not size.years:
        return corpus
    years, counts = zip(*size.years, strict=True)
    return replace(corpus, years=np.repeat(np.array(years, np.int32), counts))


def simulate(
    model: Model,
    parameters: Values,
    size: Size,
    seed: Seed,
    names: Sequence[str | Summary] | None = None,
    prefixes: Sequence[int] = (),
) -> Outcome:
    """Grow one corpus as `grow` does, and measure it. Safe to call from many threads at once.

    Args:
        names: The summaries to give. By default, those of `default_summaries`.
        prefixes: Also measure the corpus as it was at these numbers of papers. Their summaries come first.

    Returns:
        The summaries, and whether the run passed a limit or left one of them undefined.
    """
    wanted = look_up(default_summaries(model) if names is None else names)
    size = replace(size, citations=any(summary.needs == "citations" for summary in wanted))
    try:
        corpus = grow(model, parameters, size, seed)
        stages = [*(corpus.subset(np.arange(corpus.paper_count) < papers) for papers in prefixes), corpus]
        measured = [summarize(stage, wanted) for stage in stages]
    except LimitError:
        return Outcome(np.full((len(prefixes) + 1) * len(wanted), np.nan), Status.LIMIT)
    summaries = np.array([found.get(summary.name, np.nan) for found in measured for summary in wanted])
    return Outcome(summaries, Status.UNDEFINED if np.isnan(summaries).any() else Status.OK)


def default_summaries(model: Model) -> list[str]:
    """The default summaries that the model's outputs allow."""
    return [summary.name for summary in look_up(DEFAULT_SUMMARIES) if summary.needs in model.outputs]
