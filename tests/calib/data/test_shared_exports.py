"""Real exports and corpora, against counts that were made independently."""

import json
from pathlib import Path

import pandas as pd
import pytest

from calib.data.read import read_corpus
from tests.calib.data.export_samples import shape

DATA = Path(__file__).parents[4] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the real data, ../shared/data, are absent")


def cases(folder):
    path = DATA / folder / "expected.json"
    expected = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return [pytest.param(name, counts, id=name) for name, counts in expected.items() if name[0] != "_"]


@pytest.mark.parametrize(("name", "expected"), cases("exports"))
def test_export(name, expected):
    account = read_corpus([DATA / "exports" / name]).account
    assert account.records == account.papers == expected["records"]
    assert account.reference_lists_cut == 0
    if name.startswith("wos"):
        assert account.references == expected["cited_reference_strings"]
        assert account.citations_by_rule["doi"] == expected["citations_by_doi"]
        assert account.citations >= expected["citations_either"]
    elif name.startswith("scopus"):  # the expected citations are a heuristic's, with false matches
        assert account.citations == pytest.approx(expected["citations_either"], rel=0.15)
        assert expected["distinct_author_ids"] in (None, account.authors)
    else:
        assert account.citations == expected["citations_by_id"]


def test_three_layouts_of_the_same_records():
    first, *others = (shape(read_corpus([path])) for path in DATA.glob("exports/wos_*/wosfile*"))
    assert others == [first, first]


@pytest.mark.parametrize(("name", "expected"), cases("corpora"))
def test_corpus(name, expected):
    corpus = read_corpus([DATA / "corpora" / f"{name}.csv.gz"]).corpus
    assert (corpus.paper_count, corpus.author_count) == (expected["papers"], expected["authors"])
    assert len(corpus.authors.items) == expected["authorships"]
    assert len(corpus.references.items) == (expected.get("citation") or {}).get("edges", 0)
    assert (corpus.years[0], corpus.years[-1]) == (expected["first_year"], expected["last_year"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("bibliometrix-wos", {"papers": 3, "authors": 3, "references": 5, "citations": 3}),
        ("bibliometrix-scopus", {"papers": 3, "authors": 3, "citations": 3}),
        ("scopus-ten-references", {"papers": 5, "citations": 4, "reference_lists_cut": 5}),
        ("scopus-online-first-year", {"citations": 2}),
        ("dimensions", {"papers": 3, "authors": 3, "references": 0}),
    ],
)
def test_reported_fault(name, expected):
    assert read_corpus([DATA / "reports" / f"{name}.csv"]).account.as_dict().items() >= expected.items()


def test_real_works_as_a_data_frame_and_as_parquet(tmp_path):
    path = DATA / "exports" / "openalex_json" / "works_array.json"
    frame = pd.read_json(path).drop(columns="abstract_inverted_index")
    frame.to_parquet(tmp_path / "works.parquet")
    for source in (frame, tmp_path / "works.parquet"):
        reading = read_corpus([source])
        assert (reading.account.authors, reading.account.references) == (272, 3206)
        assert shape(reading) == shape(read_corpus([path]))
