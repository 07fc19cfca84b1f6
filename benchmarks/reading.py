"""How fast exports are read, and how the cost of a plain table grows with its size.

    python -m benchmarks.reading [--records 100000] [--papers 1000000] [--only wos|table]

Needs the `bench` extra and 700 MB of scratch space. Each figure comes from a process of its own, and
leaves out the time and memory of imports and of loading the compiled kernels.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from benchmarks.measuring import apart, peak_megabytes
from calib.data.read import read_corpus
from calib.data.write import write_table
from simulator.corpus import Corpus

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
    memory, start = peak_megabytes(), time.perf_counter()
    reading = read_corpus([path])
    summarize(reading.corpus)
    seconds = time.perf_counter() - start
    return Cost(seconds, peak_megabytes() - memory, reading.account.papers, reading.account.citations)


def iterate_with_wosfile(path: Path) -> tuple[float, int]:
    import wosfile

    start = time.perf_counter()
    records = sum(1 for _ in wosfile.records_from(str(path)))
    return time.perf_counter() - start, records


def compare_with_wosfile(folder: Path, records: int) -> None:
    path = folder / "savedrecs.txt"
    citations = apart(make_export, path, records)
    theirs, seen = apart(iterate_with_wosfile, path)
    ours = apart(read_and_summarize, path)
    if (seen, ours.papers, ours.citations) != (records, records, citations):
        sys.exit(f"Expected {records} records and {citations} citations; wosfile saw {seen}, and we {ours}.")
    print(f"{records:,} Web of Science records, {path.stat().st_size / 1e6:.0f} MB, {citations:,} citations")
    print(f"  wosfile iterates:      {theirs:6.1f} s")
    print(f"  read and summarised:   {ours.seconds:6.1f} s, {ours.megabytes:.0f} MB")
    print(f"  ratio:                 {ours.seconds / theirs:6.2f} (target: at most 2)")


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
    print(f"  ratio of time: {large.seconds / small.seconds:.1f}; of memory: {memory} (target: at most 13)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--papers", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["wos", "table"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.only != "table":
            compare_with_wosfile(Path(folder), arguments.records)
        if arguments.only != "wos":
            compare_sizes(Path(folder), arguments.papers)


if __name__ == "__main__":
    main()
