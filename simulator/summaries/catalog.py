"""Every summary's name and nature. Light to import: it holds no kernel."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from simulator.corpus import Corpus
from simulator.model import Output

Kind = Literal["count", "quantile", "share", "correlation", "mean", "real"]

# Raised whenever the same corpus would get other summaries, so that stored simulations are not reused.
VERSION = 1

LEVELS = MappingProxyType({"q25": 0.25, "q50": 0.5, "q75": 0.75, "q90": 0.9, "q99": 0.99})
DISTRIBUTIONS: MappingProxyType[str, Output] = MappingProxyType(
    {
        "team_size": "authors",
        "collaborators_per_author": "authors",
        "papers_per_author": "authors",
        "citations_per_author": "citations",
        "references_per_author": "citations",
        "citations_per_paper": "citations",
        "references_per_paper": "citations",
    }
)


@dataclass(frozen=True)
class Summary:
    """A number that describes a corpus.

    Attributes:
        name: What studies and results call it.
        kind: Its range, which sets the scale on which model error adds to it.
        needs: The output of a model that it is computed from.
        out_of: For a share, the name of the count that it is a share of.
        group: For a quantile, its distribution.
        costly: Whether it is too slow to fit.
        dated: Whether it needs the papers' years.
        compute: For a summary of the user's own, its value for a corpus, or NaN where it is undefined.
        optional: Whether it is fitted only if a study adds it.
    """

    name: str
    kind: Kind
    needs: Output
    out_of: str | None = None
    group: str | None = None
    costly: bool = False
    dated: bool = False
    compute: Callable[[Corpus], float] | None = None
    optional: bool = False


def _network(prefix: str, needs: Output) -> tuple[Summary, ...]:
    nodes = f"{prefix}.nodes"
    return (
        Summary(nodes, "count", needs),
        Summary(f"{prefix}.edges", "count", needs),
        Summary(f"{prefix}.gcc", "share", needs, nodes),
        Summary(f"{prefix}.transitivity", "share", needs, nodes),
        Summary(f"{prefix}.giant_share", "share", needs, nodes),
        Summary(f"{prefix}.components", "count", needs),
        Summary(f"{prefix}.assortativity", "correlation", needs),
        Summary(f"{prefix}.path_length", "mean", needs, costly=True),
        Summary(f"{prefix}.modularity", "share", needs, nodes, costly=True),
    )


SUMMARIES = MappingProxyType(
    {
        summary.name: summary
        for summary in (
            *_network("citation", "citations"),
            Summary("citation.sc", "share", "citations", "citation.edges"),
            Summary("citation.sc2", "share", "citations", "citation.edges"),
            Summary("citation.mean_lag", "mean", "citations", dated=True),
            Summary("citation.oldest_quarter_share", "share", "citations", "citation.edges", dated=True),
            *_network("coauthor", "authors"),
            Summary("cohort.founder_papers", "mean", "authors", dated=True),
            Summary("cohort.founder_persistence", "share", "authors", "citation.nodes", dated=True),
            Summary("cohort.senior_founder_share", "share", "authors", "citation.nodes", dated=True),
            Summary("cohort.senior_recent_share", "share", "authors", "citation.nodes", dated=True),
            Summary("cohort.top_author_papers", "mean", "authors", dated=True),
            *(
                Summary(f"{group}.{level}", "quantile", needs, group=group)
                for group, needs in DISTRIBUTIONS.items()
                for level in LEVELS
            ),
            Summary("trend.authorships", "share", "authors", "citation.nodes", dated=True, optional=True),
            Summary("trend.references", "share", "citations", "citation.edges", dated=True, optional=True),
            Summary("coauthor.spearman", "correlation", "authors", optional=True),
            Summary("coauthor.one_paper_share", "share", "authors", "coauthor.nodes", optional=True),
            Summary("teams.giant_share", "share", "authors", "citation.nodes", optional=True),
            *(
                Summary(f"teams.{pattern}", "share", "authors", "citation.nodes", dated=True, optional=True)
                for pattern in ("all_new", "partly_new", "all_old")
            ),
            *(
                Summary(f"pairs.{pattern}", "share", "authors", "coauthor.edges", dated=True, optional=True)
                for pattern in ("new_new", "new_old", "old_first", "old_again")
            ),
            Summary("citation.attachment", "real", "citations", dated=True, optional=True),
            Summary("coauthor.attachment", "real", "authors", dated=True, optional=True),
        )
    }
)

DEFAULT_SUMMARIES = tuple(name for name, summary in SUMMARIES.items() if not (summary.costly or summary.optional))

# Fitted only by models with trends. Whoever shares a corpus's summaries must give these too.
TRENDS = tuple(name for name in SUMMARIES if name.startswith("trend."))


def look_up(summaries: Iterable[str | Summary]) -> list[Summary]:
    """Names from the catalogue, among summaries of the user's own."""
    return [SUMMARIES[summary] if isinstance(summary, str) else summary for summary in summaries]
