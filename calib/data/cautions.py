"""What a researcher should know before trusting a fit to this corpus."""

from collections.abc import Iterator, Sequence

import numpy as np

from calib.data.account import Account
from calib.data.options import MODEL_MAX_TEAM
from calib.data.record import Database, Record
from calib.data.sources import Source
from simulator.corpus import Corpus

FEWEST_PAPERS = 500
FEWEST_CITATIONS = 100
DOMINANT_SHARE = 0.1
LARGE_TEAM = 100

_HOW_TO_EXPORT = {
    Database.WOS: "export from Web of Science as a plain text or tab-delimited file, not Excel, choosing "
    "'Full Record and Cited References'",
    Database.SCOPUS: "tick 'Include references' in the Scopus export",
    Database.OPENALEX: "export from OpenAlex with referenced_works, or download with 'data: {openalex: ...}'",
    Database.LENS: "keep the field 'References' in the Lens export",
    Database.TABLE: "list the ids that each paper cites in a column 'references', joined by ';'",
}


def about_sources(sources: Sequence[Source]) -> Iterator[str]:
    for source in sources:
        if not source.records:
            yield f"{source.name} holds no records."
    databases = {record.database for source in sources for record in source.records}
    if len(databases) > 1:
        yield (
            f"The records come from {' and '.join(sorted(databases))}. One person may count twice where "
            "these give different ids or spellings; 'authors: name' or a file of aliases joins them."
        )
    bare = [source for source in sources if source.records and not any(r.references for r in source.records)]
    advice = "; ".join(sorted({_HOW_TO_EXPORT[source.records[0].database] for source in bare}))
    if len(bare) == sum(bool(source.records) for source in sources):
        yield f"No cited references, so only coauthorship can be fitted. To get them, {advice}."
    elif bare:
        yield (
            f"No cited references in {', '.join(source.name for source in bare[:5])}"
            f"{' and others' if len(bare) > 5 else ''}, though other files have them, so citations may be "
            f"missing. To get them, {advice}."
        )


def about_size(papers: int) -> Iterator[str]:
    if papers < FEWEST_PAPERS:
        yield (
            f"With {papers:,} papers the corpus is too small to fit: below about {FEWEST_PAPERS}, "
            "expect most parameters to stay near their priors."
        )


def about_counts(account: Account, *, dated: bool, max_team: int) -> Iterator[str]:
    yield from about_size(account.papers)
    if account.references and not account.citations:
        yield (
            f"None of the {account.references:,} references leads to a paper in the corpus, "
            "so only coauthorship can be fitted."
        )
    elif 0 < account.citations < FEWEST_CITATIONS:
        yield f"Citations within the corpus: only {account.citations}, too few to fit their parameters."
    if dated and account.papers_without_year:
        yield (
            f"Papers without a year: {account.papers_without_year:,}. They stay, each dated like the latest "
            "paper that it cites, else like the first that cites it, else at the median year."
        )
    elif 0 < account.papers_without_year < account.papers:
        yield (
            f"Papers without a year: {account.papers_without_year:,}, too many to estimate, so the corpus is "
            "treated as undated. Fill in the years, or filter on years to leave those papers out."
        )
    if account.author_lists_cut:
        yield (
            f"Author lists that OpenAlex may have cut at 100: {account.author_lists_cut:,}. "
            "A download with 'data: {openalex: ...}' fetches them in full."
        )
    if account.teams_set_aside:
        yield (
            f"Papers with more than {max_team:,} authors: {account.teams_set_aside:,}. They stay in the "
            f"citation network without their authors, as the model's teams stop at {MODEL_MAX_TEAM}. "
            "Raise max_team to keep them."
        )
    if unused := account.names.aliases_unused:
        yield f"Aliases that fit no author: {len(unused):,}, such as '{unused[0]}'. Check their spelling."


def about_corpus(corpus: Corpus, records: Sequence[Record]) -> Iterator[str]:
    teams = corpus.authors.lengths().astype(np.int64)
    if teams.max() <= 1:
        yield "No paper has two authors, so there is no coauthorship to fit. Check the column of authors."
    if large := int((teams >= LARGE_TEAM).sum()):
        yield (
            f"Teams of {LARGE_TEAM} authors or more: {large:,}, the largest of {teams.max():,}. The model "
            "does not describe such teams; lower max_team to set them aside."
        )
    for links, what in (
        (teams * (teams - 1) // 2, "pairs of coauthors"),
        (np.bincount(corpus.references.items, minlength=1), "citations received"),
        (corpus.references.lengths(), "citations made"),
    ):
        top = int(links.argmax())
        if links[top] >= 20 and (share := links[top] / links.sum()) > DOMINANT_SHARE:
            label = records[top].id or records[top].title[:60]
            yield f"One paper ({label}) has {share:.0%} of all {what}, and dominates their summaries."
