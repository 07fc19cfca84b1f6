"""Writes a network as GraphML, line by line. networkx would first build a graph and a tree of a million links."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from simulator.network import Columns, Network

# XML cannot hold these at all, even escaped.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_graphml(network: Network, path: Path) -> None:
    """Write a file for Gephi, igraph or networkx.

    Args:
        network: Its nodes get the ids `n0`, `n1`, ... Names are attributes, and never part of the markup.
        path: Where to write.
    """
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_lines(network))


def _lines(network: Network) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, columns in ("node", network.nodes), ("edge", network.links):
        for name, column in columns.items():
            kind = "string" if column.dtype == object else "int"
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="{"directed" if network.directed else "undirected"}">\n'
    for number, data in enumerate(_data(network.nodes, network.node_count)):
        yield f'<node id="n{number}">{data}</node>\n'
    links = network.sources.tolist(), network.targets.tolist(), _data(network.links, len(network.sources))
    for source, target, data in zip(*links, strict=True):
        yield f'<edge source="n{source}" target="n{target}">{data}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(columns: Columns, count: int) -> Iterator[str]:
    """The attributes of each node or link."""
    cells = [
        map(f'<data key="{name}">{{}}</data>'.format, map(_text if column.dtype == object else str, column.tolist()))
        for name, column in columns.items()
    ]
    return map("".join, zip([""] * count, *cells, strict=True))


def _text(name: str) -> str:
    """A parser would read a bare carriage return as a line feed."""
    return escape(_FORBIDDEN.sub("\ufffd", name), {"\r": "&#13;"})
