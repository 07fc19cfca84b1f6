"""A corpus as flat arrays: the one shape that readers, models and summaries share."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulator.network import Network, NetworkName

if TYPE_CHECKING:
    from networkx import Graph

# Unsigned, because numba tests every signed index for being negative, which costs kernels a third of their time.
Indices = NDArray[np.uint32]
Years = NDArray[np.int32]


class Lists(NamedTuple):
    """Lists of indices laid end to end: list `i` is `items[starts[i]:starts[i + 1]]`."""

    starts: Indices
    items: Indices

    @classmethod
    def from_pairs(cls, owners: ArrayLike, items: ArrayLike, size: int) -> Self:
        """Gather `size` lists from (owner, item) pairs. Repeats go; items keep their order."""
        owners, items = np.asarray(owners, np.int64), np.asarray(items, np.int64)
        first = np.sort(np.unique(owners << 32 | items, return_index=True)[1])
        kept = first[np.argsort(owners[first], kind="stable")]
        return cls(starts_of(np.bincount(owners[kept], minlength=size)), items[kept].astype(np.uint32))

    def lengths(self) -> Indices:
        return self.starts[1:] - self.starts[:-1]

    def owners(self) -> Indices:
        """For each item, the list that it is in."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.uint32), self.lengths())

    def to_python(self) -> list[list[int]]:
        items, starts = self.items.tolist(), self.starts.tolist()
        return [items[start:stop] for start, stop in zip(starts, starts[1:], strict=False)]

    def where(self, lists: NDArray[np.bool_], items: NDArray[np.bool_]) -> Self:
        """Keep the chosen lists and, in them, the chosen items."""
        items = items & np.repeat(lists, self.lengths())
        before = starts_of(items)[self.starts]
        return type(self)(np.append(before[:-1][lists], before[-1]), self.items[items])


def starts_of(lengths: ArrayLike) -> Indices:
    """Where lists of these lengths start when laid end to end, and then their total."""
    lengths = np.asarray(lengths)
    starts = np.zeros(len(lengths) + 1, np.uint32)
    np.cumsum(lengths, dtype=np.uint32, out=starts[1:])
    return starts


@dataclass(frozen=True, eq=False)
class Corpus:
    """Papers, numbered from 0, with their authors, references and years.

    No paper lists an author or a reference twice, or cites itself. Authors are numbered from 0 and each has a
    paper. A paper may have no author, and may cite a later one. `from_lists` and `from_pairs` establish all
    this; the kernels rely on it. `author_names` and `paper_names` only label the networks, and need not be distinct.
    """

    authors: Lists
    references: Lists
    author_count: int
    years: Years | None = None
    author_names: ArrayLike | None = None
    paper_names: ArrayLike | None = None

    @property
    def paper_count(self) -> int:
        return len(self.authors.starts) - 1

    @classmethod
    def from_pairs(
        cls,
        papers: int,
        *,
        authorships: tuple[ArrayLike, ArrayLike],
        citations: tuple[ArrayLike, ArrayLike],
        years: ArrayLike | None = None,
    ) -> Self:
        """Build a corpus from (paper, author) and (citing, cited) index columns.

        Repeated pairs and papers that cite themselves are left out, and authors are numbered afresh.

        Args:
            papers: How many there are.
            authorships: The papers' numbers, and as many whole numbers that stand for their authors.
            citations: The numbers of the citing papers, and of those that they cite.
            years: One for each paper, if the corpus is dated.
        """
        written, author = (np.asarray(column, np.int64) for column in authorships)
        citing, cited = (np.asarray(column, np.int64) for column in citations)
        if any(((column < 0) | (column >= papers)).any() for column in (written, citing, cited)):
            raise ValueError(f"paper numbers must lie between 0 and {papers - 1}")
        if years is not None and np.shape(years) != (papers,):
            raise ValueError(f"there must be one year for each of the {papers} papers")
        distinct, author = np.unique(author, return_inverse=True)
        other = citing != cited
        return cls(
            Lists.from_pairs(written, author, papers),
            Lists.from_pairs(citing[other], cited[other], papers),
            len(distinct),
            None if years is None else np.asarray(years, np.int32),
        )

    @classmethod
    def from_lists(
        cls,
        authors: Sequence[Iterable[Hashable]],
        references: Sequence[Iterable[int]] = (),
        years: ArrayLike | None = None,
    ) -> Self:
        """Build a corpus paper by paper.

        Args:
            authors: Each paper's authors, by name or by anything else that tells them apart.
            references: For each paper, the numbers of those that it cites, counting from 0.
            years: One for each paper, if the corpus is dated.

        >>> Corpus.from_lists([["Ann", "Bo"], ["Bo"]], [[], [0]]).author_count
        2
        """
        numbers: dict[Hashable, int] = {}
        teams = [[numbers.setdefault(name, len(numbers)) for name in team] for team in authors]
        cited = [list(row) for row in references]
        corpus = cls.from_pairs(len(teams), authorships=_pairs(teams), citations=_pairs(cited), years=years)
        return replace(corpus, author_names=np.fromiter(numbers, object, len(numbers)))

    def subset(self, keep: NDArray[np.bool_]) -> Self:
        """The chosen papers, without the citations to the others or the authors who wrote only those."""
        authors = self.authors.where(keep, np.ones(len(self.authors.items), bool))
        references = self.references.where(keep, keep[self.references.items])
        active = np.zeros(self.author_count, bool)
        active[authors.items] = True
        return type(self)(
            Lists(authors.starts, starts_of(active)[authors.items]),
            Lists(references.starts, starts_of(keep)[references.items]),
            int(active.sum()),
            None if self.years is None else self.years[keep],
            None if self.author_names is None else np.asarray(self.author_names)[active],
            None if self.paper_names is None else np.asarray(self.paper_names)[keep],
        )

    def to_networkx(self, network: NetworkName = "coauthor") -> Graph:
        """One of the corpus's networks, with its nodes numbered from 0, isolated ones included.

        Args:
            network: `coauthor` gives a `Graph` of authors, each with a `label`, their number of `papers` and their
                `debut` year. A link's `weight` is the number of papers that the two share. `citation` gives a
                `DiGraph` of papers, each with a `label`, its number of `authors` and its `year`. A link runs from the
                citing paper to the cited one.

        >>> graph = Corpus.from_lists([["Ann", "Bo"], ["Bo", "Ann"]]).to_networkx()
        >>> graph.nodes[0], graph.edges[0, 1]
        ({'label': 'Ann', 'papers': 2}, {'weight': 2})
        """
        return self.network(network).to_networkx()

    def network(self, name: NetworkName) -> Network:
        """What `to_networkx` describes, as arrays."""
        if name not in ("coauthor", "citation"):
            raise ValueError(f"the networks are 'coauthor' and 'citation', not {name!r}")
        return _coauthor_network(self) if name == "coauthor" else _citation_network(self)


def _coauthor_network(corpus: Corpus) -> Network:
    from scipy import sparse  # slow to load, and a reader of files does not need it

    papers, authors, count = corpus.authors.owners(), corpus.authors.items, corpus.author_count
    wrote = sparse.csr_array((np.ones(len(authors), np.int32), (authors, papers)), (count, corpus.paper_count))
    shared = sparse.triu(wrote @ wrote.T, k=1, format="csr").tocoo()
    nodes = {"label": _labels(corpus.author_names, "a", count), "papers": np.bincount(authors, minlength=count)}
    if corpus.years is not None:
        nodes["debut"] = np.full(count, np.iinfo(np.int32).max)
        np.minimum.at(nodes["debut"], authors, corpus.years[papers])
    return Network(False, count, nodes, shared.row, shared.col, {"weight": shared.data})


def _citation_network(corpus: Corpus) -> Network:
    nodes = {"label": _labels(corpus.paper_names, "p", corpus.paper_count), "authors": corpus.authors.lengths()}
    if corpus.years is not None:
        nodes["year"] = corpus.years
    return Network(True, corpus.paper_count, nodes, corpus.references.owners(), corpus.references.items, {})


def _labels(names: ArrayLike | None, letter: str, count: int) -> NDArray:
    """Whoever has no name is called as in the plain table: `a0`, `a1`, ..."""
    given = [None] * count if names is None else np.asarray(names).tolist()
    return np.array([f"{letter}{number}" if name is None else str(name) for number, name in enumerate(given)], object)


def _pairs(rows: list[list[int]]) -> tuple[ArrayLike, ArrayLike]:
    return np.repeat(np.arange(len(rows)), [len(row) for row in rows]), list(chain.from_iterable(rows))
