"""A corpus's two networks as columns of nodes and links, for other software."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from networkx import Graph

type NetworkName = Literal["coauthor", "citation"]
type Columns = dict[str, NDArray[Any]]


class Network(NamedTuple):
    """Nodes are numbered from 0. Each column of `nodes` and of `links` is an attribute, of text or whole numbers."""

    directed: bool
    node_count: int
    nodes: Columns
    sources: NDArray[np.integer]
    targets: NDArray[np.integer]
    links: Columns

    def to_networkx(self) -> Graph:
        import networkx

        graph = networkx.DiGraph() if self.directed else networkx.Graph()
        graph.add_nodes_from(enumerate(_rows(self.nodes, self.node_count)))
        attributes = _rows(self.links, len(self.sources))
        graph.add_edges_from(zip(self.sources.tolist(), self.targets.tolist(), attributes, strict=True))
        return graph


def _rows(columns: Columns, count: int) -> list[dict[str, Any]]:
    lists = {name: column.tolist() for name, column in columns.items()}
    return [{name: values[row] for name, values in lists.items()} for row in range(count)]
