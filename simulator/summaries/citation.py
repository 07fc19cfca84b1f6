"""Summaries of the citation network."""

import numpy as np

from simulator.corpus import Indices, Lists
from simulator.kernels.bitsets import Words, bit
from simulator.kernels.compiling import loop
from simulator.kernels.instructions import prefetch
from simulator.kernels.lists import count_items, owners_of, row
from simulator.summaries.network import Forest, correlation, describe, find, forest, join


def citation_summaries(references: Lists, citing: Indices, citations: Indices) -> dict[str, float]:
    """`citing` is the paper that makes each citation, and `citations` counts those that each paper gets."""
    papers, cited = len(citations), references.items
    sums, earlier, later = _degree_sums(citing, cited, citations), references, citing
    if (cited > citing).any():
        # Each link of the simple undirected graph goes once in the list of its higher-numbered end.
        earlier = Lists.from_pairs(np.maximum(citing, cited), np.minimum(citing, cited), papers)
        later, citations = owners_of(earlier), count_items(earlier, papers)
    triangles, parents = np.zeros(papers, np.int64), forest(papers)
    _close_triangles(earlier, later, np.zeros(papers, np.int64), np.zeros(papers, np.uint32), triangles)
    _join_links(later, earlier.items, parents)
    return describe("citation", earlier.lengths() + citations, triangles, parents) | {
        "citation.edges": len(cited),
        "citation.assortativity": correlation(len(cited), *sums),
    }


@loop
def _degree_sums(citing: Indices, cited: Indices, citations: Indices) -> tuple[float, ...]:
    """Sums of the two in-degrees over the citations."""
    x = y = xx = yy = xy = 0.0
    for index in range(len(cited)):
        ours, theirs = float(citations[citing[index]]), float(citations[cited[index]])
        x, y, xx, yy, xy = x + ours, y + theirs, xx + ours * ours, yy + theirs * theirs, xy + ours * theirs
    return x, y, xx, yy, xy


@loop
def _join_links(later: Indices, earlier: Indices, parents: Forest) -> None:
    for index in range(len(earlier)):
        prefetch(parents, earlier[np.uintp(min(index + 16, len(earlier) - 1))])
        join(parents, find(parents, later[index]), earlier[index])


@loop
def _close_triangles(earlier: Lists, later: Indices, sketches: Words, linked_to: Indices, triangles: Words) -> None:
    """Find each triangle once, from its highest-numbered paper.

    A paper's sketch has a bit for each earlier paper that it is linked to. It rules out most links at a glance.
    """
    for index, paper in enumerate(later):
        sketches[paper] |= bit(earlier.items[index])
    marked = np.int64(0)
    for index, paper in enumerate(later):
        prefetch(sketches, earlier.items[np.uintp(min(index + 16, len(later) - 1))])
        middle, closed = earlier.items[index], 0
        if sketches[middle] & sketches[paper] == 0:
            continue
        if marked != paper:
            marked = np.int64(paper)
            for other in row(earlier, paper):
                linked_to[other] = paper
        for lowest in row(earlier, middle):
            if linked_to[lowest] == paper:
                triangles[lowest] += 1
                closed += 1
        triangles[middle] += closed
        triangles[paper] += closed
