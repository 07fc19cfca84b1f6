"""Computes a corpus's summaries, sharing the work that they have in common."""

import math
from collections.abc import Iterable

from simulator.corpus import Corpus
from simulator.kernels.lists import count_items, owners_of
from simulator.summaries.catalog import DEFAULT_SUMMARIES, TRENDS, Summary, look_up
from simulator.summaries.circles import circles_of
from simulator.summaries.citation import citation_summaries
from simulator.summaries.coauthor import coauthor_summaries
from simulator.summaries.cohorts import cohort_summaries, trend_summaries
from simulator.summaries.costly import costly_summary
from simulator.summaries.dated import dated_summaries
from simulator.summaries.distributions import distributions, histogram, quantile_summaries
from simulator.summaries.self_citation import self_citation


def summarize(corpus: Corpus, names: Iterable[str | Summary] = DEFAULT_SUMMARIES) -> dict[str, float]:
    """Measure a corpus.

    Args:
        corpus: Real or simulated.
        names: Names from the catalogue, or summaries of the user's own. By default, those that a study fits.

    Returns:
        Each summary's value by name. Those that the corpus does not define are absent.

    >>> summarize(Corpus.from_lists([["Ann", "Bo"], ["Bo", "Cy"]]), ["coauthor.edges", "citation.sc"])
    {'coauthor.edges': 2.0}
    """
    wanted = look_up(names)
    circles, citations = circles_of(corpus), count_items(corpus.references, corpus.paper_count)
    found: dict[str, float] = {"citation.nodes": corpus.paper_count}
    if corpus.author_count:
        found |= coauthor_summaries(circles)
        if corpus.years is not None and any(summary.name.startswith("cohort.") for summary in wanted):
            found |= cohort_summaries(corpus.years, circles)
    if len(corpus.references.items) and any(summary.needs == "citations" for summary in wanted):
        citing = owners_of(corpus.references)
        found |= citation_summaries(corpus.references, citing, citations)
        if corpus.author_count:
            found |= self_citation(corpus, citing, circles)
        if corpus.years is not None and any(summary.dated for summary in wanted):
            found |= dated_summaries(corpus.years, corpus.references.lengths(), citations)
    for name, values in distributions(corpus, circles, citations).items():
        found |= quantile_summaries(name, histogram(values))
    if any(summary.name in TRENDS for summary in wanted):
        found |= trend_summaries(corpus)
    optional = [summary.name for summary in wanted if summary.optional and summary.name not in TRENDS]
    if optional:
        found |= _optional_summaries(corpus, optional)
    found |= {summary.name: costly_summary(corpus, summary.name) for summary in wanted if summary.costly}
    found |= {summary.name: summary.compute(corpus) for summary in wanted if summary.compute}
    values_wanted = ((summary.name, float(found.get(summary.name, math.nan))) for summary in wanted)
    return {name: value for name, value in values_wanted if not math.isnan(value)}


def _optional_summaries(corpus: Corpus, names: list[str]) -> dict[str, float]:
    # Imported here, because these need parts of SciPy that are slow to load.
    from simulator.summaries.attachment import attachment_exponents
    from simulator.summaries.careers import careers_of
    from simulator.summaries.collaboration import collaboration_summaries

    careers = careers_of(corpus)
    found = collaboration_summaries(corpus, careers)
    if any(name.endswith(".attachment") for name in names):
        found |= attachment_exponents(corpus, careers)
    return found
