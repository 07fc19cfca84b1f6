"""The peer of `calib summarize`: what a good user of pandas and igraph would write to print the same numbers.

python -m benchmarks.script TABLE
"""

import json
import sys

import numpy as np
import pandas

from benchmarks.baseline import indicators, networks
from simulator.corpus import Corpus


def quantiles(name: str, values) -> dict[str, float]:
    counts = np.bincount(np.ravel(values).astype(int))[1:]
    totals, levels = np.cumsum(counts), np.array([25, 50, 75, 90, 99])
    at = np.searchsorted(100 * totals, levels * totals[-1])
    found = at + 1.5 - (totals[at] - levels / 100 * totals[-1]) / counts[at]
    return {f"{name}.q{level}": value for level, value in zip(levels, found, strict=True)}


def summaries(path) -> dict[str, float]:
    table = pandas.read_csv(path, dtype={"id": str, "authors": str, "references": str})
    authors, references = (table[column].str.split(";").explode().dropna() for column in ("authors", "references"))
    cited = pandas.Index(table.id).get_indexer(references)
    corpus = Corpus.from_pairs(
        len(table),
        authorships=(authors.index, pandas.factorize(authors)[0]),
        citations=(references.index[cited >= 0], cited[cited >= 0]),
    )
    built = networks(corpus)
    made, got, years = built.cites.sum(axis=1), built.cites.sum(axis=0), table.year.to_numpy()
    boundary = np.sort(years)[len(years) // 4]
    older, tied = years < boundary, years == boundary
    oldest = older + tied * (len(years) / 4 - older.sum()) / tied.sum()
    found = indicators(corpus, built) | {
        "citation.nodes": len(table),
        "citation.transitivity": built.citations.transitivity_undirected(),
        "coauthor.transitivity": built.coauthors.transitivity_undirected(),
        "citation.mean_lag": years @ (made - got) / got.sum(),
        "citation.oldest_quarter_share": oldest @ got / got.sum(),
    }
    for name, values in {
        "team_size": built.wrote.sum(axis=1),
        "collaborators_per_author": built.coauthors.degree(),
        "papers_per_author": built.wrote.sum(axis=0),
        "citations_per_author": got @ built.wrote,
        "references_per_author": made @ built.wrote,
        "citations_per_paper": got,
        "references_per_paper": made,
    }.items():
        found |= quantiles(name, values)
    return {name: float(value) for name, value in found.items()}


if __name__ == "__main__":
    print(json.dumps(summaries(sys.argv[1]), indent=1))
