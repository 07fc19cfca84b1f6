"""Writes a random corpus as a database would export it, with the tests' writers.

python -m benchmarks.exports FORM PAPERS FILE
"""

import sys
from pathlib import Path
from unittest.mock import patch

import pandas

from benchmarks.reading import random_corpus, surname
from tests.calib.data import export_samples
from tests.calib.data.export_samples import WRITERS, WRITERS_WITHOUT_REFERENCES, Paper, table_rows


def write_export(form: str, count: int, path: Path) -> None:
    corpus = random_corpus(count)
    names = [f"{surname(author)}, Jane" for author in range(corpus.author_count)]
    rows = zip(corpus.years.tolist(), corpus.authors.to_python(), corpus.references.to_python(), strict=True)
    papers = [
        Paper(
            number,
            year,
            [names[author] for author in team],
            [1 + paper for paper in cited],
            f"{surname(number)} and how to count them",
        )
        for number, (year, team, cited) in enumerate(rows, 1)
    ]
    ids = {name: str(number) for number, name in enumerate(names, 11)}
    with patch.multiple(export_samples, PAPERS=papers, AUTHOR_IDS=ids), path.open("wb") as file:
        writers = WRITERS | WRITERS_WITHOUT_REFERENCES
        if form in writers:
            file.write(writers[form](papers).encode())
        else:
            frame = pandas.DataFrame(table_rows(papers))
            {"parquet": frame.to_parquet, "xlsx": frame.to_excel}[form](file, index=False)


if __name__ == "__main__":
    write_export(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
