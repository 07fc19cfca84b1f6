"""Gives tickets independent uniform angles, producing the points in order of angle without a sort."""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import below, new_key, uniform
from simulator.kernels.instructions import prefetch
from simulator.kernels.zones import Angles, Points


class Arcs(NamedTuple):
    """Disjoint arcs of the circle, in order."""

    starts: Angles
    lengths: Angles


def union(centres: Angles, half_widths: Angles) -> Arcs:
    """The arcs that these intervals cover together."""
    left, right = centres - half_widths, centres + half_widths
    overhang = 1 + left.min(initial=0), right.max(initial=1) - 1
    left = np.sort(np.append(left, [overhang[0], 0]).clip(0, 1))
    right = np.sort(np.append(right, [1, overhang[1]]).clip(0, 1))
    gap = left[1:] > right[:-1]
    starts = left[np.append(True, gap)]
    return Arcs(starts, right[np.append(gap, True)] - starts)


def scatter(tickets: Indices, shift: int, random: np.random.Generator) -> Points:
    """Place these tickets, which it shuffles, on the whole circle.

    The gaps between sorted uniform angles are exponential draws, scaled to add up to 1.
    """
    _shuffle(tickets, new_key(random))
    gaps = np.empty(len(tickets) + 1)
    _fill_uniform(gaps, new_key(random))
    np.log(gaps, out=gaps)
    _accumulate(gaps, 1 / gaps.sum())
    return Points(gaps[:-1], tickets, shift)


def fold_into(arcs: Arcs, points: Points, span: float) -> Points:
    """Shrink the circle to the length `span`, and lay it along the arcs. Points past their end are dropped."""
    ends = np.cumsum(arcs.lengths)
    counts = np.diff(np.searchsorted(points.angles, ends / span), prepend=0)
    angles = np.repeat(arcs.starts - (ends - arcs.lengths), counts)
    angles += span * points.angles[: len(angles)]
    return Points(angles, points.tickets[: len(angles)], points.shift)


def merge(first: Points, second: Points) -> Points:
    if not len(first.angles):
        return second
    count = len(first.angles) + len(second.angles)
    merged = Points(np.empty(count), np.empty(count, np.uint32), first.shift)
    _merge(first, np.searchsorted(first.angles, 0.5), second, np.searchsorted(second.angles, 0.5), merged)
    return merged


@loop
def _shuffle(tickets: Indices, key: int) -> None:
    for place in range(len(tickets)):
        prefetch(tickets, below(key, place + 32, place + 33))
        other = np.uintp(below(key, place, place + 1))
        tickets[place], tickets[other] = tickets[other], tickets[place]


@loop
def _fill_uniform(out: Angles, key: int) -> None:
    for index in range(len(out)):
        out[index] = 1 - uniform(key, index)


@loop
def _accumulate(gaps: Angles, scale: float) -> None:
    total = 0.0
    for index in range(len(gaps)):
        total += gaps[index]
        gaps[index] = total * scale


@loop
def _merge(first: Points, first_half: int, second: Points, second_half: int, merged: Points) -> None:
    """Merge both halves of the circle in step: each comparison waits for the last, but the halves do not."""
    first_end, second_end = len(first.angles), len(second.angles)
    one, two, three, four = 0, 0, first_half, second_half
    while (one < first_half) & (two < second_half) & (three < first_end) & (four < second_end):
        one, two = _take_lower(first, one, second, two, merged)
        three, four = _take_lower(first, three, second, four, merged)
    for start, stop, other, other_stop in (
        (one, first_half, two, second_half),
        (three, first_end, four, second_end),
    ):
        while (start < stop) & (other < other_stop):
            start, other = _take_lower(first, start, second, other, merged)
        for rest in range(start, stop):
            merged.angles[rest + other], merged.tickets[rest + other] = (
                first.angles[rest],
                first.tickets[rest],
            )
        for rest in range(other, other_stop):
            merged.angles[start + rest], merged.tickets[start + rest] = (
                second.angles[rest],
                second.tickets[rest],
            )


@step
def _take_lower(first: Points, one: int, second: Points, two: int, merged: Points) -> tuple[int, int]:
    left, right, place = np.uintp(one), np.uintp(two), np.uintp(one + two)
    lower = 1 * (first.angles[left] < second.angles[right])
    merged.angles[place] = min(first.angles[left], second.angles[right])
    merged.tickets[place] = second.tickets[right] ^ ((first.tickets[left] ^ second.tickets[right]) & -lower)
    return one + lower, two + 1 - lower
