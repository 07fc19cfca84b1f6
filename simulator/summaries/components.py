"""The sizes of the components, and which papers lie in the giant one."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from simulator.corpus import Corpus, Indices


def citation_components(corpus: Corpus) -> NDArray[np.int64]:
    """The number of papers in each."""
    return np.bincount(_labels(corpus.references.starts, corpus.references.items))


def coauthor_components(corpus: Corpus) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The number of authors in each, and whether each paper's authors are in the largest.

    Among equally large components the giant is the one with most papers, so that numbering plays no part.
    """
    papers, (starts, authors) = corpus.paper_count, corpus.authors
    # Authors join the papers as further nodes, which needs no list of the pairs.
    labels = _labels(np.pad(starts, (0, corpus.author_count), "edge"), authors + np.uint32(papers))
    sizes, written = (np.bincount(part, minlength=labels.max() + 1) for part in (labels[papers:], labels[:papers]))
    return sizes[sizes > 0], labels[:papers] == np.argmax(sizes * (papers + 1) + written)


def _labels(starts: Indices, items: Indices) -> NDArray[np.int32]:
    nodes = len(starts) - 1
    graph = csr_array((np.ones(len(items)), items.astype(np.int32), starts.astype(np.int32)), (nodes, nodes))
    return connected_components(graph, directed=False)[1]
