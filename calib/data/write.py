"""Writes a corpus as the plain table."""

import gzip
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from simulator.corpus import Corpus, Lists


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
