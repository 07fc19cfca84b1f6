"""Real exports and corpora, against counts that were made independently."""

import json
from pathlib import Path

import pytest
from export_samples import shape

from calib.data.linking import references
from calib.data.read import read_corpus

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
    if name.startswith("wos"):
        assert account.references == expected["cited_reference_strings"]
        assert account.citations_by_rule["doi"] == expected["citations_by_doi"]
        assert account.citations >= expected["citations_either"]
    elif name.startswith("scopus"):  # the expected citations are a heuristic's, with false matches
        assert account.citations == pytest.approx(expected["citations_either"], rel=0.15)
        assert expected["distinct_author_ids"] in (None, account.authors)
    else:
        assert account.citations == expected["citations_by_id"]


def test_screening_in_bulk_loses_no_citation(monkeypatch):
    found = []
    for threshold in (0, 10**9):
        monkeypatch.setattr(references, "_WORTH_SCREENING", threshold)
        found.append(shape(read_corpus(list(DATA.glob("exports/wos_*/*")))))
    assert found[0] == found[1]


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
