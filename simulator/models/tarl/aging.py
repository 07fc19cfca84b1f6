"""Citing with aging: first a time slice, by its age, then one of the candidates published or cited in it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import step
from simulator.kernels.draws import below, uniform
from simulator.kernels.lists import row
from simulator.models.tarl.reading import PAPER, PICK, SLICE, Scratch, enlist, unflag

# Below this total, weights that have underflowed might matter.
_FAINT = 1e-200


class Slices(NamedTuple):
    """`weights` and their `logs` are by lag. `dates` lists the slices that may still hold a candidate.

    The candidates of a date form a chain: `heads` gives the first one's place among the candidates, plus 1, and `links`
    the next one's likewise. `heads` is 0 between papers. `totals` has the running sum of the weights of the `dates`.
    """

    weights: NDArray[np.float64]
    logs: NDArray[np.float64]
    dates: Indices
    totals: NDArray[np.float64]
    heads: Indices
    links: Indices


def empty_slices(scale: float, shape: float, steps: int, papers: int) -> Slices:
    """The weight of a lag is the Weibull density, up to a factor. Lag 0 never occurs."""
    lags = np.maximum(np.arange(steps + 1), 1)
    logs = (shape - 1) * np.log(lags) - (lags / scale) ** shape
    dates, heads = np.zeros((2, steps + 1), np.uint32)
    return Slices(np.exp(logs - logs.max()), logs, dates, np.empty(steps + 1), heads, np.empty(papers, np.uint32))


@step
def cite_by_age(
    slices: Slices,
    scratch: Scratch,
    count: int,
    followed: int,
    steps: Indices,
    references: Lists,
    paper: int,
    key: int,
) -> int:
    """Fill in the paper's references from `count` candidates. Returns the number of papers and slices examined.

    A slice is listed only when it is drawn. One that turns out to be empty is dropped, and another is drawn.
    """
    cited, now = row(references, paper), np.int64(steps[paper])
    live = _chain(slices, scratch.candidates[:count], steps)
    _weigh(slices, live, now)
    made, examined, counter = 0, 0, paper * PAPER
    while made < len(cited):
        counter += 1
        place = _draw_slice(slices.totals[:live], uniform(key, SLICE + counter))
        members, met = _list_slice(slices, slices.dates[place], scratch, followed, references)
        examined += met + live
        if members:
            unflag(scratch.shortlist[:members], scratch.is_listed)
            # It stays flagged, which keeps it out of every slice.
            made = enlist(cited, scratch.is_listed, made, scratch.shortlist[below(key, PICK + counter, members)])
        else:
            live -= 1
            slices.heads[slices.dates[place]], slices.dates[place] = 0, slices.dates[live]
            _weigh(slices, live, now)
    unflag(cited, scratch.is_listed)
    for date in slices.dates[:live]:
        slices.heads[date] = 0
    return examined


@step
def _chain(slices: Slices, candidates: Indices, steps: Indices) -> int:
    """Chain the candidates by date, and return the number of dates."""
    live = 0
    for place, candidate in enumerate(candidates):
        date = slices.dates[np.uintp(live)] = steps[candidate]
        live += slices.heads[date] == 0
        slices.links[place], slices.heads[date] = slices.heads[date], place + 1
    return live


@step
def _weigh(slices: Slices, live: int, now: int) -> None:
    dates, total = slices.dates[:live], 0.0
    for place, date in enumerate(dates):
        total = slices.totals[place] = total + slices.weights[np.uintp(now - date)]
    if total < _FAINT:
        greatest, total = -math.inf, 0.0
        for date in dates:
            greatest = max(greatest, slices.logs[np.uintp(now - date)])
        for place, date in enumerate(dates):
            total = slices.totals[place] = total + math.exp(slices.logs[np.uintp(now - date)] - greatest)


@step
def _draw_slice(totals: NDArray[np.float64], chance: float) -> int:
    place, target = 0, chance * totals[len(totals) - 1]
    for index in range(len(totals) - 1):
        place += totals[index] <= target
    return place


@step
def _list_slice(slices: Slices, date: int, scratch: Scratch, followed: int, references: Lists) -> tuple[int, int]:
    """Shortlist the uncited candidates of a date, and those that their references led to.

    Returns how many there are, and how many were examined.
    """
    members, examined, link = 0, 0, slices.heads[date]
    while link:
        place = np.uintp(link - 1)
        members = enlist(scratch.shortlist, scratch.is_listed, members, scratch.candidates[place])
        if place < followed:
            cited = row(references, scratch.candidates[place])
            for paper in cited:
                members = enlist(scratch.shortlist, scratch.is_listed, members, paper)
            examined += len(cited)
        examined, link = examined + 1, slices.links[place]
    return members, examined
