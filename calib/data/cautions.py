"""What a researcher should know before trusting a fit to this corpus."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from calib.data.account import Account, FileAccount
from calib.data.formats.scopus import CUT_AT
from calib.data.linking.filters import XPAC
from calib.data.linking.years import LABEL
from calib.data.options import MODEL_MAX_TEAM, ReadOptions
from calib.data.records import Database
from simulator.corpus import Corpus

FEWEST_PAPERS = 500
FEWEST_CITATIONS = 100
DOMINANT_SHARE = 0.1
LARGE_TEAM = 100

_HOW_TO_EXPORT = {
    Database.WOS: "export from Web of Science as plain text, tab-delimited or BibTeX, not Excel or RIS, choosing "
    "'Full Record and Cited References'",
    Database.SCOPUS: "tick 'Include references' in the Scopus export, as CSV",
    Database.OPENALEX: "download from OpenAlex with 'data: {openalex: ...}', or export its CSV with each work's id "
    "and the ids that it cites ('Work ID' and 'Cites', or referenced_works)",
    Database.LENS: "keep the field 'References' in the Lens export",
    Database.DIMENSIONS: "choose 'Export for bibliometric mapping' in Dimensions",
    Database.PUBMED: "export the same papers from OpenAlex, Scopus or Web of Science, as PubMed's exports have none",
    Database.OTHER: "export the papers from OpenAlex, Scopus or Web of Science, and give that file as it came",
    Database.TABLE: "list the ids that each paper cites in a column 'references', joined by ';'",
}


def about_files(files: Sequence[FileAccount], copies: pl.DataFrame) -> Iterator[str]:
    """`copies` are the records of the papers that were kept."""
    yield from (f"{file.name} holds no records." for file in files if not file.records)
    databases = sorted(copies["database"].unique())
    if len(databases) > 1:
        yield (
            f"The records come from {' and '.join(databases)}. One person may count twice where "
            "these give different ids or spellings; 'authors: name' or a file of aliases joins them."
        )
    if not copies["from_bare_file"].any():
        return
    bare = copies.filter(pl.col("from_bare_file").all().over("paper"))
    advice = "; ".join(_HOW_TO_EXPORT[database] for database in bare["database"].unique().sort())
    names = bare["file"].unique().sort()
    if len(bare) == len(copies):
        yield f"No cited references, so only coauthorship can be fitted. To get them, {advice}."
    elif len(bare):
        yield (
            f"No cited references in {', '.join(names[:5])}{' and others' if len(names) > 5 else ''}, for "
            f"{bare['paper'].n_unique():,} papers that no other file has, so citations may be missing. "
            f"To get them, {advice}."
        )


def about_size(papers: int) -> Iterator[str]:
    if papers < FEWEST_PAPERS:
        yield (
            f"With {papers:,} papers the corpus is too small to fit: below about {FEWEST_PAPERS}, "
            "expect most parameters to stay near their priors."
        )


def about_counts(account: Account, corpus: Corpus, options: ReadOptions) -> Iterator[str]:
    yield from about_size(account.papers)
    if XPAC in account.left_out:
        yield (
            f"Works marked is_xpac: {account.left_out[XPAC]:,}. They are left out, as OpenAlex's website and API leave "
            "them out, for their poorer data. Set 'include_xpac: true' to keep them."
        )
    left_out = account.citations > len(corpus.references.items)
    if account.reference_lists_cut:
        outcome = "Citations are missing, so only coauthorship is fitted" if left_out else "Citations are missing"
        yield (
            f"The lists of references are cut at {CUT_AT} in {account.reference_lists_cut:,} papers. {outcome}. Export "
            "them again from Scopus as CSV, and check that long lists are whole; "
            "or take the same papers from OpenAlex or Web of Science."
        )
    elif account.references and not account.citations:
        yield (
            f"None of the {account.references:,} references leads to a paper in the corpus, "
            "so only coauthorship can be fitted."
        )
    elif 0 < account.citations < FEWEST_CITATIONS:
        yield f"Citations within the corpus: only {account.citations}, too few to fit their parameters."
    if corpus.years is not None and account.papers_without_year:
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
            f"Papers with more than {options.max_team:,} authors: {account.teams_set_aside:,}. They stay in the "
            f"citation network without their authors, as the model's teams stop at {MODEL_MAX_TEAM}. "
            "Raise max_team to keep them."
        )
    unused = account.names.aliases_unused
    if unused:
        yield f"Aliases that fit no author: {len(unused):,}, such as '{unused[0]}'. Check their spelling."


def about_corpus(corpus: Corpus, papers: pl.DataFrame) -> Iterator[str]:
    teams = corpus.authors.lengths().astype(np.int64)
    if teams.max() <= 1:
        yield "No paper has two authors, so there is no coauthorship to fit. Check the column of authors."
    odd = papers.filter("authors_odd").select(LABEL).to_series()
    if len(odd):
        yield (
            f"Papers with an author who looks like several, but counts as one: {len(odd):,}, such as '{odd[0]}'. "
            "Join several with ';'. If it is one, end its cell with ';'."
        )
    large = int((teams >= LARGE_TEAM).sum())
    if large:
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
        share = links[top] / max(links.sum(), 1)
        if links[top] >= 20 and share > DOMINANT_SHARE:
            label = papers[top].select(LABEL).item()
            yield f"One paper ({label}) has {share:.0%} of all {what}, and dominates their summaries."
