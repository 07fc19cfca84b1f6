"""The plain table as people save it, wrong files, the limits, and writing."""

import gzip
import hashlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from calib.data.limits import SizeLimits
from calib.data.options import ReadOptions
from calib.data.read import read_corpus
from calib.data.write import write_table
from calib.errors import InputError
from simulator.corpus import Corpus
from tests.calib.data.export_samples import (
    EXPECTED,
    PAPERS,
    WRITERS,
    as_csv,
    as_workbook,
    grid,
    read,
    shape,
    table_rows,
)

CLEAN = as_csv(table_rows())
HEADER = "id,year,authors,references\n"
SAVED = {
    "semicolons": as_csv(table_rows(), delimiter=";"),
    "sep line": "sep=;\n" + as_csv(table_rows(), delimiter=";"),
    "header case and spacing": CLEAN.replace(HEADER, " ID , Year,AUTHORS ,References\n"),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "My corpus, as of May\n\n" + CLEAN,
    "years as floats": CLEAN.replace("1997", "1997.0").replace("1999", '"1999,0"'),
    "years as dates": CLEAN.replace("1997", "1997-03-01").replace("1999", "01/02/1999"),
    "spaces in lists": CLEAN.replace(";", " ; "),
    "closing separators": CLEAN.replace("p1;p2", "p1;p2;").replace("Karl", "Karl;"),
    "empty last cell left off": CLEAN.replace('",\n', '"\n'),
    "NA for no references": CLEAN.replace('",\n', '",NA\n'),
    "wrapped cell": CLEAN.replace("Doe, Jane;Roe", "Doe,\nJane;\nRoe"),
    "an item a line": CLEAN.replace("Max;Pöe", "Max\nPöe"),
    "invisible characters": CLEAN.replace("Karl", "Karl\u200b\0", 1).replace("ö", "o\u0308", 1),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "other columns first": as_csv([{"note": "x"} | row for row in table_rows()]),
    "workbook": as_workbook(notes=[["Read me"]], papers=[["My corpus"], [], *grid(table_rows())]),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_table_as_saved_equals_the_clean_one(tmp_path, content):
    assert shape(read(tmp_path, content)) == EXPECTED


@pytest.mark.parametrize("lists", [False, True])
def test_data_frame_and_what_it_saves(tmp_path, lists):
    frame = pd.DataFrame(table_rows()).astype({"year": float})
    if lists:
        frame = frame.assign(id=[1, 2, 3, 4], authors=[p.authors for p in PAPERS])
        frame["references"] = [paper.cites for paper in PAPERS]
    else:
        frame.loc[0, "references"] = None
    assert shape(read_corpus([frame])) == EXPECTED
    assert shape(read_corpus([frame.set_index("id")])) == EXPECTED
    assert shape(read(tmp_path, frame.to_parquet())) == EXPECTED
    assert shape(read(tmp_path, frame.to_csv())) == EXPECTED


def test_numbers_and_dois_as_ids(tmp_path):
    assert shape(read(tmp_path, HEADER + "1,1,a,\n2,2,b,1.0\n"))[1] == [[], [0]]
    assert shape(read(tmp_path, HEADER + "10.1/A,1,a,\n10.1/b,2,b,https://doi.org/10.1/a\n"))[1] == [[], [0]]


WRONG = [
    (b"", "empty"),
    (HEADER, "no records"),
    ("name,age\nAnn,3\n", "id, year, authors and references"),
    ('{"a": 1}', "not an OpenAlex work"),
    ('[{"id": "W1", "authorships": [3]}]', "not shaped like"),
    (b"%PDF-1.7\n\xe2\xe3\xcf", "not UTF-8"),
    (CLEAN.encode("cp1252"), "save it as UTF-8"),
    (gzip.compress(CLEAN.encode())[:-9], "cut short"),
    (SAVED["workbook"][:900], "not a workbook"),
    (b"PAR1 and no more", "cut short"),
    (CLEAN.replace("1999", "soon"), "line 3: 'soon' is not a year"),
    (CLEAN.replace("1999", "1999.5"), "line 3: '1999.5' is not a year"),
    (CLEAN.replace("p2,", ",", 1), "line 3: the id is empty"),
    (CLEAN.replace("p2,", "p1,", 1), "id 'p1' is given to two rows"),
    (CLEAN + "Total,7999,,\n", "line 6: this is a row of totals"),
    (CLEAN.replace("references", "refrences"), "'refrences' meant as 'references'"),
    (CLEAN.replace("year", "authors"), "two columns are named 'authors'"),
    (CLEAN.removesuffix(",p3\n"), "line 5: the last row lacks a cell"),
    ("id;year;authors;references\np1;1;a;b;p2\n", "line 2: 5 cells under a header of 4"),
    (HEADER + 'p1,1,a,"p2\np2,1,b,\n', "line 2: a quotation mark is never closed"),
    (HEADER + 'p1,1,"Jane Doe, Karl Roe",\n', "several authors"),
    (HEADER + "p1,1,a|b,\n", "several authors"),
    (HEADER + 'p1,1,a;b,\np2,1,a,\np3,2,b,"p1, p2"\n', "several references"),
]


@pytest.mark.parametrize(("content", "cause"), WRONG, ids=[cause for _, cause in WRONG])
def test_wrong_file_is_named_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"file0.*{cause}"):
        read(tmp_path, content)


def test_missing_file_and_folder(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read_corpus([path])


def test_too_many_rows_are_refused_before_any_is_parsed(tmp_path):
    with pytest.raises(InputError, match="limit of 5,000,000"):
        read(tmp_path, HEADER + "x\n" * 5_000_001)


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_limit_on_records(tmp_path, write):
    for files in ([PAPERS], [PAPERS[:2], PAPERS[2:]]):
        with pytest.raises(InputError, match="limit of 3 records"):
            read(tmp_path, *map(write, files), limits=SizeLimits(records=3))


def test_limit_on_bytes_counts_them_unpacked(tmp_path):
    for content in (CLEAN * 100, gzip.compress(CLEAN.encode() * 100), SAVED["workbook"]):
        with pytest.raises(InputError, match="GiB a file"):
            read(tmp_path, content, limits=SizeLimits(bytes=10_000))


@pytest.mark.parametrize("name", ["corpus.csv", "corpus.csv.gz"])
@pytest.mark.parametrize("by", ["id", "name", "initials"])
@pytest.mark.parametrize("dated", [True, False])
def test_written_table_reads_back(tmp_path, name, by, dated):
    rng = np.random.default_rng(0)
    teams, cited = ([rng.integers(0, 120, rng.integers(4)).tolist() for _ in range(120)] for _ in range(2))
    corpus = Corpus.from_lists(teams, cited, 1 + np.arange(120) // 30 * 1_000_000 if dated else None)
    write_table(corpus, tmp_path / name)
    reading = read_corpus([tmp_path / name], ReadOptions(authors=by))
    assert reading.corpus.authors.to_python() == corpus.authors.to_python()
    assert shape(reading)[1] == [sorted(row) for row in corpus.references.to_python()]
    assert np.array_equal(reading.corpus.years, corpus.years)
    written = (tmp_path / name).read_bytes()
    assert written.startswith(b"\x1f\x8b" if name.endswith(".gz") else HEADER.encode())
    assert reading.account.files[0].sha256 == hashlib.sha256(written).hexdigest()


def test_reading_text_loads_no_heavy_library(tmp_path):
    (tmp_path / "table.csv").write_text(CLEAN, encoding="utf-8")
    script = (
        "import sys; from calib.data.read import read_corpus; read_corpus(sys.argv[1:]); "
        "print({'jax', 'numba', 'pandas', 'pyarrow', 'httpx'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, tmp_path / "table.csv"]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[4], text=True).strip() == "set()"


def table(tmp_path, text):
    (tmp_path / "table.csv").write_text(text)
    return read_corpus([tmp_path / "table.csv"]).corpus


@pytest.mark.parametrize(
    "text",
    [
        'id,year,title,source title,authors,references\n1,2007,A,J,"Doe, Jane",\n2,2008,B,J,"Roe, Karl",1\n',
        HEADER + "1.0,2007,A,\n2.0,2008,B,1\n",
        HEADER + "1,2007,A;NA,\n2,2008,B;NA;-,1\n",
    ],
    ids=["columns that Scopus has too", "ids as floats", "missing values as authors"],
)
def test_two_papers_by_two_people_with_one_citation(tmp_path, text):
    corpus = table(tmp_path, text)
    assert (corpus.authors.to_python(), corpus.references.to_python()) == ([[0], [1]], [[], [0]])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('p4,2009,A,"p1,p2"', "looks like several references"),
        ('p4,2009,"A, B, C",', "looks like several authors"),
        ("p4,2009,Doe, Jane,", "one cell more"),
        ("p4,0,A,p1", "not a calendar year"),
        ("p4,20080315,A,p1", "not a calendar year"),
    ],
)
def test_one_malformed_row_among_good_ones_is_refused(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        table(tmp_path, f"{HEADER}p1,2007,A;B,\np2,2008,C,p1\np3,2008,C,p1;p2\n{row}\n")


@pytest.mark.parametrize(("full", "people"), [("Doe, Jane B.", 3), ("Doe, Jane A.", 1)])
def test_longer_initials_that_fit_nobody_make_shorter_ones_ambiguous(full, people):
    frame = pd.DataFrame({"id": ["x", "y", "z"], "authors": ["Doe, J", "Doe, JA", full]})
    assert read_corpus([frame], ReadOptions(authors="name")).corpus.author_count == people
