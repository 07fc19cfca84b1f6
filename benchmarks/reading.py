"""How fast exports are read, and how the cost of a plain table grows with its size.

    python -m benchmarks.reading [--records 100000] [--papers 1000000] [--only formats|wos|table] [--formats NAME ...]

Needs the `bench` extra and 700 MB of scratch space. Times are the processor's, summed over threads, and leave out
imports and loading the compiled kernels. Ours and the yardstick take turns in one process.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from benchmarks.measuring import apart, peak_megabytes
from calib.data.read import read_corpus
from calib.data.write import write_table
from simulator.corpus import Corpus

FORMATS = [
    "table_csv",
    "parquet",
    "xlsx",
    "lens",
    "openalex_csv",
    "openalex_website",
    "wos_tab",
    "scopus_new",
    "scopus_old",
    "bibliometrix_wos",
    "bibliometrix_scopus",
    "dimensions",
    "pubmed_csv",
    "wos_plain",
    "openalex_array",
]
REFERENCES, INSIDE = 40, 4  # for each paper: all its references, and those to the corpus


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    papers: int
    citations: int


def random_corpus(papers: int) -> Corpus:
    """Teams of about five neighbours, and citations to earlier papers that favour the oldest."""
    rng = np.random.default_rng(0)
    written = np.repeat(np.arange(papers), 1 + rng.poisson(4, papers))
    author = 2 * written + rng.integers(0, 200, len(written))
    citing = np.repeat(np.arange(1, papers), INSIDE)
    cited = (citing * rng.random(len(citing)) ** 1.5).astype(int)
    years = 2000 + 20 * np.arange(papers) // papers
    return Corpus.from_pairs(papers, authorships=(written, author), citations=(citing, cited), years=years)


def make_table(path: Path, papers: int) -> None:
    write_table(random_corpus(papers), path)


def make_export(path: Path, papers: int) -> int:
    """Write records of a real export's size and shape, and return the number of citations in them."""
    corpus = random_corpus(papers)
    with path.open("w", encoding="utf-8-sig") as file:
        file.write("FN Clarivate Analytics Web of Science\nVR 1.0\n")
        file.writelines(wos_records(corpus))
        file.write("EF")
    return len(corpus.references.items)


def surname(number: int) -> str:
    return f"{ascii_uppercase[number % 26]}oe{number}".translate(str.maketrans("0123456789", "aeioubdklm"))


def wos_records(corpus: Corpus) -> Iterator[str]:
    rng = np.random.default_rng(1)
    teams, papers = corpus.authors.to_python(), corpus.paper_count
    surnames = [surname(author) for author in range(corpus.author_count)]
    prose = "words of the kind that titles, abstracts and addresses are made of"

    def place(paper: int) -> tuple[int, int, int]:
        return 2000 + 20 * (paper % papers) // papers, 1 + paper % papers // 500, 1 + paper % 500 * 9

    def reference(paper: int) -> str:
        """A quarter have no DOI. A third of those outside share year, volume and page with one inside."""
        year, volume, page = place(paper)
        author = surnames[teams[paper][0] if paper < papers else paper * 7 % len(surnames)]
        source = "J THINGS" if paper < papers else "ACTA ALIA"
        page += paper // papers % 3
        doi = f", DOI 10.1000/things.{year}.{paper}" if paper % 4 else ""
        return f"{author} JA, {year}, {source}, V{volume}, P{page}{doi}"

    for paper, cited in enumerate(corpus.references.to_python()):
        year, volume, page = place(paper)
        outside = rng.integers(papers, 30 * papers, REFERENCES - len(cited)).tolist()
        fields = {
            "PT": ["J"],
            "AU": [f"{surnames[author]}, JA" for author in teams[paper]],
            "AF": [f"{surnames[author]}, Jane A." for author in teams[paper]],
            "TI": [prose, f"number {paper}"],
            "SO": ["JOURNAL OF THINGS"],
            "DT": ["Article"],
            "AB": [prose * 18],
            "C1": [prose * 2] * 3,
            "FX": [prose] * 4,
            "CR": [reference(other) for other in cited + outside],
            **{tag: [prose[:20]] for tag in ("LA", "DE", "ID", "RP", "EM", "PU", "PI", "PA", "WC", "SC")},
            **{tag: ["12"] for tag in ("NR", "TC", "Z9", "U1", "U2", "IS", "EP", "PG", "GA")},
            "J9": ["J THINGS"],
            "PY": [str(year)],
            "VL": [str(volume)],
            "BP": [str(page)],
            "DI": [f"10.1000/things.{year}.{paper}"],
            "UT": [f"WOS:{paper:015}"],
        }
        yield "".join(f"{tag} " + "\n   ".join(values) + "\n" for tag, values in fields.items()) + "ER\n\n"


def read_and_summarize(path: Path) -> Cost:
    from simulator import summarize

    summarize(random_corpus(200))
    memory, start = peak_megabytes(), time.process_time()
    reading = read_corpus([path])
    summarize(reading.corpus)
    seconds = time.process_time() - start
    return Cost(seconds, peak_megabytes() - memory, reading.account.papers, reading.account.citations)


def parse(form: str, path: Path) -> object:
    """The standard parser, which only splits the file."""
    import pandas
    import wosfile

    with path.open(encoding="utf-8") as file:
        parsers = {
            "wos_plain": lambda: list(wosfile.records_from(str(path))),
            "wos_full": lambda: sum(1 for _ in wosfile.records_from(str(path))),
            "openalex_array": lambda: json.load(file),
            "parquet": lambda: pandas.read_parquet(path).values.tolist(),
            "xlsx": lambda: pandas.read_excel(path, engine="calamine"),
        }
        return parsers.get(form, lambda: list(csv.DictReader(file, delimiter="\t" if form == "wos_tab" else ",")))()


def processor_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare_with_parser(form: str, path: Path, records: int, citations: int) -> None:
    before = peak_megabytes()
    account = read_corpus([path]).account
    memory = peak_megabytes() - before
    if (account.papers, account.citations) != (records, citations * (form != "pubmed_csv")):
        sys.exit(f"{form}: {account.papers} papers and {account.citations} citations, not {records} and {citations}.")
    works = lambda: read_corpus([path]), lambda: parse(form, path)
    turns = [[processor_seconds(work) for work in works] for _ in range(3)]
    ours, theirs = map(median, zip(*turns, strict=True))
    size = path.stat().st_size / 1e6
    print(f"{form:20} {size:4.0f} MB: {ours:5.2f} s and {memory:4.0f} MB, parser {theirs:5.2f} s: {ours / theirs:.1f}")


def compare_formats(folder: Path, records: int, forms: list[str]) -> None:
    """Short records, which hold little but what is linked."""
    for form in forms:
        path = folder / form
        subprocess.run([sys.executable, "-m", "benchmarks.exports", form, str(records), path], check=True)
        apart(compare_with_parser, form, path, records, len(random_corpus(records).references.items))
        path.unlink()


def compare_sizes(folder: Path, papers: int) -> None:
    paths = {size: folder / f"{size}.csv" for size in (papers // 10, papers)}
    for size, path in paths.items():
        apart(make_table, path, size)
    # The sizes take turns, and each keeps its median time, because one busy spell can move a ratio by a quarter.
    turns = [[apart(read_and_summarize, path) for path in paths.values()] for _ in range(3)]
    small, large = (sorted(costs)[1] for costs in zip(*turns, strict=True))
    for cost in small, large:
        print(f"Table of {cost.papers:,} papers: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB")
    memory = f"{large.megabytes / small.megabytes:.1f}" if small.megabytes else "too small to measure"
    print(f"  ratio of time: {large.seconds / small.seconds:.1f}; of memory: {memory} (target: at most 12)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--papers", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["formats", "wos", "table"])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.only in (None, "formats"):
            compare_formats(Path(folder), arguments.records, arguments.formats)
        if arguments.only in (None, "wos"):
            path = Path(folder) / "savedrecs.txt"
            citations = apart(make_export, path, arguments.records)
            apart(compare_with_parser, "wos_full", path, arguments.records, citations)
        if arguments.only in (None, "table"):
            compare_sizes(Path(folder), arguments.papers)


if __name__ == "__main__":
    main()
