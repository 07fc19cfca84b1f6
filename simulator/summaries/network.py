"""The summaries that both networks have, from their degrees, triangles and components."""

import math

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices
from simulator.kernels.compiling import kernel, step

Forest = NDArray[np.int32]


def describe(prefix: str, degrees: Indices, triangles: NDArray[np.int64], parents: Forest) -> dict[str, float]:
    """`triangles` counts those through each node, and `parents` is the union-find forest of the components."""
    local, eligible, closed, wedges, components, giant = _tally(degrees, triangles, parents)
    return {
        f"{prefix}.gcc": ratio(local, eligible),
        f"{prefix}.transitivity": ratio(closed, wedges),
        f"{prefix}.giant_share": ratio(giant, len(degrees)),
        f"{prefix}.components": components,
    }


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def correlation(count: float, x: float, y: float, xx: float, yy: float, xy: float) -> float:
    """Pearson's r from sums of whole numbers, combined exactly so that nothing cancels."""
    count, x, y, xx, yy, xy = map(int, (count, x, y, xx, yy, xy))
    spread = (count * xx - x * x) * (count * yy - y * y)
    return (count * xy - x * y) / math.sqrt(spread) if spread > 0 else math.nan


def forest(nodes: int) -> Forest:
    """A union-find forest of lone nodes. A root holds minus the size of its component."""
    return np.full(nodes, -1, np.int32)


@step
def find(parents: Forest, node: int) -> np.uint32:
    root = np.uint32(node)
    while parents[root] >= 0:
        root = np.uint32(parents[root])
    parents[node] = root if parents[node] >= 0 else parents[node]
    return root


@step
def join(parents: Forest, root: int, node: int) -> int:
    """Join the component of `node` to the one whose root is `root`, and return the root of both."""
    other = find(parents, node)
    if other != root:
        if parents[other] < parents[root]:
            root, other = other, root
        parents[root] += parents[other]
        parents[other] = root
    return root


@kernel
def _tally(degrees: Indices, triangles: NDArray[np.int64], parents: Forest) -> tuple[float, ...]:
    local, eligible, closed, wedges, components, giant = 0.0, 0, 0, 0, 0, 0
    for node in range(len(degrees)):
        pairs = np.int64(degrees[node]) * (degrees[node] - 1) >> 1
        local += triangles[node] / max(pairs, 1)
        eligible += pairs > 0
        closed += triangles[node]
        wedges += pairs
        components += parents[node] < 0
        giant = max(giant, -parents[node])
    return local, eligible, closed, wedges, components, giant
