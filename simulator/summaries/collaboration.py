"""The scalars of Xie (2021), which a study can add to the summaries that it fits."""

from simulator.corpus import Corpus
from simulator.summaries.careers import Careers
from simulator.summaries.components import coauthor_components
from simulator.summaries.network import ratio
from simulator.summaries.patterns import patterns
from simulator.summaries.ranks import spearman


def collaboration_summaries(corpus: Corpus, careers: Careers) -> dict[str, float]:
    """The patterns leave out the first year, in which everything is new."""
    if not corpus.author_count:
        return {}
    circles, later = careers.circles, careers.years > careers.years.min()
    found = {
        "coauthor.spearman": spearman(circles.degrees, circles.paper_counts),
        "coauthor.one_paper_share": float((circles.paper_counts == 1).mean()),
        "teams.giant_share": float(coauthor_components(corpus)[1][circles.papers].mean()),
    }
    for group, counts in patterns(careers).items():
        totals = {name: int(count[later].sum()) for name, count in counts.items()}
        found |= {f"{group}.{name}": ratio(total, sum(totals.values())) for name, total in totals.items()}
    return found
