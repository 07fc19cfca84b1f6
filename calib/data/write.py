"""Writes a corpus as the plain table, or as its networks."""

import gzip
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from calib.data.graphml import write_graphml
from simulator.corpus import Corpus, Lists
from simulator.network import NetworkName


def writers_for(corpus: Corpus, path: Path, *, citations: bool) -> dict[Path, Callable[[Path], object]]:
    """Each file that a name stands for, and what writes it.

    Args:
        corpus: Real or simulated.
        path: `NAME.graphml` stands for `NAME-coauthor.graphml` and `NAME-citation.graphml`, and any other for a table.
        citations: Whether there is a citation network to write.
    """
    if not path.name.lower().endswith(".graphml"):
        return {path: partial(write_table, corpus)}
    names: list[NetworkName] = ["coauthor", "citation"] if citations else ["coauthor"]
    return {path.with_stem(f"{path.stem}-{name}"): partial(write_graphml, corpus.network(name)) for name in names}


def write_table(corpus: Corpus, path: Path) -> None:
    """Write the plain CSV.

    Args:
        corpus: Its papers are written as `p0`, `p1`, ... and its authors as `a0`, `a1`, ...
        path: Where to write. The file is gzipped if the name ends in `.gz`.
    """
    papers = _labels("p", corpus.paper_count)
    columns = {
        "id": papers,
        "year": pa.nulls(len(papers)) if corpus.years is None else corpus.years,
        "authors": _joined(corpus.authors, _labels("a", corpus.author_count)),
        "references": _joined(corpus.references, papers),
    }
    text = pa.BufferOutputStream()
    csv.write_csv(pa.table(columns), text, csv.WriteOptions(quoting_style="none", quoting_header="none"))
    content = text.getvalue()
    # No time in the gzip header, so that one corpus always gives one checksum.
    path.write_bytes(gzip.compress(content, 4, mtime=0) if path.suffix.lower() == ".gz" else content)


def _labels(letter: str, count: int) -> pa.Array:
    return pc.binary_join_element_wise(letter, pa.array(np.arange(count)).cast(pa.string()), "")


def _joined(lists: Lists, labels: pa.Array) -> pa.Array:
    return pc.binary_join(pa.ListArray.from_arrays(lists.starts.astype(np.int32), labels.take(lists.items)), ";")
