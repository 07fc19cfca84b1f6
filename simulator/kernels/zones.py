"""Influence zones on the circle. Angles are in turns, from 0 to 1."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices
from simulator.kernels.compiling import step
from simulator.kernels.instructions import lowest_bit

Angles = NDArray[np.float64]


class Points(NamedTuple):
    """Points in order of angle. A point's ticket is its step, shifted left, plus its turn within the step."""

    angles: Angles
    tickets: Indices
    shift: int


class Zones(NamedTuple):
    """A zone opened at step s reaches `scale / (s * decay[s]) * decay[t]` to either side at step t."""

    scale: float
    beta: float
    decay: NDArray[np.float64]


def zones(alpha: float, beta: float, steps: int) -> Zones:
    """Half-widths of ½·α·s^(−β)·t^(β−1) radians, for steps up to one past the last."""
    decay = np.arange(steps + 2, dtype=np.float64)
    decay[1:] **= beta - 1
    return Zones(min(alpha, 1e30) / (4 * np.pi), beta, decay)


def half_widths(zones: Zones, opened: NDArray[np.integer], now: NDArray[np.integer] | int) -> Angles:
    return np.minimum(zones.scale / (opened * zones.decay[opened]) * zones.decay[now], 0.5)


@step
def covered(points: Points, owner: int, zones: Zones, found: Indices) -> tuple[int, int]:
    """List in `found` the later points that the zone of point `owner` covers, in order round the circle.

    Returns how many there are and how many were examined: a zone is widest when it opens, so only the points
    within that width are.
    """
    angles, total = points.angles, len(points.angles)
    centre, opened = angles[np.uintp(owner)], points.tickets[np.uintp(owner)] >> points.shift
    zone = Zones(zones.scale / (opened * zones.decay[np.uintp(opened)]), zones.beta, zones.decay)
    widest = zone.scale * zones.decay[np.uintp(opened + 1)]
    first = owner - _run_within(angles, owner - 1, -1, owner, centre, widest)
    last = owner + 1 + _run_within(angles, owner + 1, 1, total - owner - 1, centre, widest)
    if widest < centre < 1 - widest:
        return _select(points, first, last, centre, opened, zone, found, 0), last - first

    # The zone passes angle 0, and goes on from the other end of the points.
    low = _run_within(angles, 0, 1, first, centre - 1, widest)
    high = total - _run_within(angles, total - 1, -1, total - last, centre + 1, widest)
    count = 0
    for start, stop in ((0, low), (first, last), (high, total)):
        count = _select(points, start, stop, centre, opened, zone, found, count)
    return count, low + last - first + total - high


@step
def arc(first: float, second: float) -> float:
    apart = abs(first - second)
    return min(apart, 1 - apart)


@step
def _run_within(angles: Angles, start: int, direction: int, most: int, centre: float, width: float) -> int:
    """How many points in a row, from `start` on and at most `most`, lie within `width` of the centre."""
    count = 0
    while count + 32 < most and abs(angles[np.uintp(start + direction * (count + 32))] - centre) <= width:
        count += 32
    while count < most and abs(angles[np.uintp(start + direction * count)] - centre) <= width:
        count += 1
    return count


@step
def _select(
    points: Points, first: int, last: int, centre: float, opened: int, zone: Zones, found: Indices, count: int
) -> int:
    """Append the covered points of a range. They are tested 64 at a time, with no branch to mispredict."""
    for start in range(first, last, 64):
        hits = 0
        if last - start >= 64:
            candidates = _born_in_time(points, start, centre, opened, zone)
            while candidates:
                offset = lowest_bit(candidates)
                candidates &= candidates - 1
                hits |= _covers(points, start + offset, centre, opened, zone) << offset
        else:
            for offset in range(last - start):
                hits |= _covers(points, start + offset, centre, opened, zone) << offset
        while hits:
            found[np.uintp(count)] = start + lowest_bit(hits)
            hits &= hits - 1
            count += 1
    return count


@step
def _covers(points: Points, point: int, centre: float, opened: int, zone: Zones) -> int:
    born = points.tickets[np.uintp(point)] >> points.shift
    near = arc(points.angles[np.uintp(point)], centre) <= zone.scale * zone.decay[np.uintp(born)]
    return int(np.int64(near & (born > opened)))


@step
def _born_in_time(points: Points, start: int, centre: float, opened: int, zone: Zones) -> int:
    """A bit for each of 64 points, set if it came before the zone had shrunk past the nearest of them."""
    left, right = points.angles[np.uintp(start)], points.angles[np.uintp(start + 63)]
    nearest = 0.0 if left <= centre <= right else min(arc(left, centre), arc(right, centre))
    latest = float(len(zone.decay))
    if nearest > zone.scale * zone.decay[-1] and zone.beta < 0.999:
        latest = (zone.scale / nearest) ** (1 / (1 - zone.beta)) + 1
    after, before = (opened + 1) << points.shift, (int(latest) + 1) << points.shift
    candidates = np.int64(0)
    for offset in range(64):
        ticket = points.tickets[np.uintp(start + offset)]
        candidates |= np.int64((ticket >= after) & (ticket < before)) << offset
    return int(candidates)
