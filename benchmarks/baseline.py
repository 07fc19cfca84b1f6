"""The unit of time in these benchmarks: the 13 indicators of one Table 2 corpus, by SciPy and igraph."""

from typing import NamedTuple

import igraph
import numpy as np
from scipy import sparse

import simulator
from benchmarks.measuring import seconds
from simulator.corpus import Corpus

TABLE_2_STEPS = 4500


def table_2_corpus(seed: int) -> Corpus:
    model = simulator.MODELS["geometric"]
    return simulator.grow(model, model.presets["xie-2017"], simulator.Size(steps=TABLE_2_STEPS), seed)


class Networks(NamedTuple):
    wrote: sparse.csr_array
    cites: sparse.csr_array
    together: sparse.csr_array
    coauthors: igraph.Graph
    citations: igraph.Graph


def networks(corpus: Corpus) -> Networks:
    def matrix(lists, columns):
        ones = np.ones(len(lists.items), bool)
        return sparse.csr_array((ones, lists.items, lists.starts), (corpus.paper_count, columns), copy=True)

    def pairs(first, second):
        # igraph takes Python pairs nine times faster than an array.
        return zip(first.tolist(), second.tolist(), strict=True)

    wrote, cites = matrix(corpus.authors, corpus.author_count), matrix(corpus.references, corpus.paper_count)
    together = wrote.T @ wrote
    coauthors = igraph.Graph(corpus.author_count, pairs(*sparse.triu(together, 1).nonzero()))
    return Networks(wrote, cites, together, coauthors, igraph.Graph(corpus.paper_count, pairs(*cites.nonzero())))


def indicators(corpus: Corpus, built: Networks | None = None) -> dict[str, float]:
    """What a good user would write today."""

    def network(prefix, graph):
        sizes = graph.connected_components().sizes()
        return {
            f"{prefix}.edges": graph.ecount(),
            f"{prefix}.gcc": graph.transitivity_avglocal_undirected(),
            f"{prefix}.giant_share": max(sizes) / graph.vcount(),
            f"{prefix}.components": len(sizes),
        }

    wrote, cites, together, coauthors, citations = built or networks(corpus)
    citing, cited = cites.nonzero()
    in_degree = np.bincount(cited, minlength=corpus.paper_count)
    cited_teams = wrote[cited]
    return {
        **network("coauthor", coauthors),
        **network("citation", citations),
        "coauthor.nodes": coauthors.vcount(),
        "coauthor.assortativity": coauthors.assortativity_degree(directed=False),
        "citation.assortativity": np.corrcoef(in_degree[citing], in_degree[cited])[0, 1],
        "citation.sc": np.mean(wrote[citing].multiply(cited_teams).sum(axis=1) > 0),
        "citation.sc2": np.mean((wrote @ together)[citing].multiply(cited_teams).sum(axis=1) > 0),
    }


def baseline_seconds(repeats: int = 5) -> float:
    corpus = table_2_corpus(0)
    return float(np.median([seconds(lambda: indicators(corpus)) for _ in range(repeats)]))
