"""Communities by the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008)."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import kernel, step
from simulator.kernels.lists import gather, owners_of

Weights = NDArray[np.int64]


def louvain(links: Lists) -> tuple[Indices, float]:
    """Each node's community, and their modularity. `links` has every link from both ends, and at least one.

    Nodes move to their neighbours' communities, the communities become nodes, and so on until nothing moves.
    """
    weights, strengths = np.ones(len(links.items), np.int64), links.lengths().astype(np.int64)
    membership, total = np.arange(len(strengths), dtype=np.uint32), len(links.items)
    while True:
        labels, communities = np.unique(_move_nodes(links, weights, strengths, total), return_inverse=True)
        if len(labels) == len(strengths):
            return membership, float(1 - weights.sum() / total - np.square(strengths / total).sum())
        membership = gather(communities.astype(np.uint32), membership)
        links, weights = _links_between(links, weights, communities.astype(np.uint32), len(labels))
        strengths = np.bincount(communities, strengths).astype(np.int64)


def _links_between(links: Lists, weights: Weights, communities: Indices, count: int) -> tuple[Lists, Weights]:
    """The graph of the communities. The links inside one live on only in its strength."""
    from scipy.sparse import csr_array

    near, far = gather(communities, owners_of(links)), gather(communities, links.items)
    across = np.flatnonzero(near != far)
    merged = csr_array((weights[across], (near[across], far[across])), (count, count))
    return Lists(merged.indptr.astype(np.uint32), merged.indices.astype(np.uint32)), merged.data


@kernel
def _move_nodes(links: Lists, weights: Weights, strengths: Weights, total: int) -> Indices:
    """Move each node to its best community. A move puts the neighbours that it leaves behind back in the queue."""
    nodes = len(strengths)
    communities, queue, volumes = np.empty(nodes, np.uint32), np.empty(nodes, np.uint32), np.empty(nodes, np.int64)
    queued, pull = np.empty(nodes, np.uint32), np.empty(nodes, np.int64)
    for node in range(nodes):
        communities[node], queue[node], volumes[node], queued[node], pull[node] = node, node, strengths[node], 1, 0
    head, waiting = 0, nodes
    while waiting:
        mover = queue[head]
        head, waiting, queued[mover], home = (head + 1) % nodes, waiting - 1, 0, communities[mover]
        volumes[home] -= strengths[mover]
        best = _best_community(links, weights, communities, volumes, pull, mover, strengths[mover], total)
        volumes[best] += strengths[mover]
        if best != home:
            communities[mover] = best
            for link in range(links.starts[mover], links.starts[mover + 1]):
                other = links.items[link]
                if communities[other] != best and not queued[other]:
                    queue[(head + waiting) % nodes], queued[other] = other, 1
                    waiting += 1
    return communities


@step
def _best_community(
    links: Lists,
    weights: Weights,
    communities: Indices,
    volumes: Weights,
    pull: Weights,
    node: int,
    strength: int,
    total: int,
) -> int:
    """Gains are whole numbers, so that rounding cannot make a node move for ever. `pull` is left all zero."""
    span = range(links.starts[node], links.starts[node + 1])
    for link in span:
        pull[communities[links.items[link]]] += weights[link]
    best = communities[node]
    most = pull[best] * total - volumes[best] * strength
    for link in span:
        community = communities[links.items[link]]
        gain = pull[community] * total - volumes[community] * strength
        if gain > most:
            best, most = community, gain
        pull[community] = 0
    return best
