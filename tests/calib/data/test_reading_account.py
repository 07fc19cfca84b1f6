"""Options, filters, years, large teams, and the account of them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import ValidationError

from calib.data.options import OpenAlexQuery, ReadOptions
from calib.errors import InputError
from tests.calib.data.export_samples import EXPECTED, PAPERS, as_csv, lens_rows, read, shape, warned, wos_plain

MIXED = wos_plain(PAPERS[:1]).replace("DT Article", "DT Review; Early Access") + wos_plain(PAPERS[1:])


def chain_table(papers=600, **replaced):
    """Each paper cites the one before it and shares an author with it."""
    rows = {f"p{n}": f"{2000 + n // 100},a{n};a{n + 1},p{n - 1}" for n in range(papers)} | replaced
    return "id,year,authors,references\n" + "".join(f"{paper},{row}\n" for paper, row in rows.items())


def test_options_as_typed():
    assert ReadOptions(years="2007-2015", types="Article") == ReadOptions(years=(2007, 2015), types=["Article"])
    assert ReadOptions(years=2007).years == ReadOptions(years=[2007]).years == (2007, 2007)
    assert OpenAlexQuery(issn=" 2434561x").issn == "2434-561X"


@pytest.mark.parametrize("options", [{"years": [2015, 2007]}, {"years": [1, 2, 3]}, {"types": []}, {"year": 1}])
def test_wrong_options(options):
    with pytest.raises(ValidationError):
        ReadOptions(**options)


@pytest.mark.parametrize("issn", ["0027-8425", "0027-8424,is_oa:true", 278424])
def test_wrong_issn(issn):
    with pytest.raises(ValidationError, match="ISSN"):
        OpenAlexQuery(issn=issn)


def test_years_hide_history(tmp_path):
    reading = read(tmp_path, wos_plain(), years=(1999, 2001))
    assert shape(reading) == ([[0], [1, 2, 3]], [[], [0]], [1999, 2001])
    assert reading.history == 0.5
    assert reading.account.left_out == {"before the years chosen": 1, "after the years chosen": 1}
    assert read(tmp_path, wos_plain()).history == 0


def test_the_account_gives_the_years_and_types_of_all_the_records_and_the_filters(tmp_path):
    account = read(tmp_path, MIXED, years=(1999, 2001), types="Article").account
    assert account.years == [min(paper.year for paper in PAPERS), max(paper.year for paper in PAPERS)]
    assert account.types == {"article": len(PAPERS) - 1, "review": 1, "early access": 1}
    assert account.filters == {"years": "1999 to 2001", "types": "Article"}


def test_history_counts_only_papers_that_pass_the_other_filters(tmp_path):
    reading = read(tmp_path, MIXED, years=(2001, 2002), types="article")
    assert reading.history == 0.5
    assert reading.account.left_out == {"other document type": 1, "before the years chosen": 1}


def test_types_and_journals(tmp_path):
    assert read(tmp_path, MIXED, types="REVIEW").corpus.paper_count == 1
    assert shape(read(tmp_path, as_csv(lens_rows()), types="article")) == EXPECTED
    other = wos_plain().replace("SO JOURNAL OF THINGS", "SO ACTA\n   ALIA", 1)
    assert read(tmp_path, other, journals="Acta Alia").account.left_out == {"other journal": 3}
    assert shape(read(tmp_path, other, journals="J. Things")) == EXPECTED


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (MIXED, {"types": ["artcle", "review"]}, "Did you mean 'article'"),
        (MIXED, {"years": (1900, 1901)}, "leave no paper .after the years chosen: 4"),
        (chain_table(3), {"journals": "x"}, "journals: the records do not give any"),
    ],
    ids=["slip", "nothing left", "no such field"],
)
def test_filters_that_cannot_be_meant(tmp_path, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text, **options)


def test_a_few_undated_papers_stay(tmp_path):
    table = chain_table(p550=",a,p120;p310", p99=",b,", lone=",c,")
    reading = read(tmp_path, table)
    years = shape(reading)[2]
    assert [years.count(year) for year in range(2000, 2006)] == [99, 101, 101, 101, 100, 99]
    assert years == sorted(years)
    assert warned(reading, "without a year: 3")
    assert read(tmp_path, table, years=(2000, 2005)).account.left_out == {"no year": 3}


def test_many_undated_papers_make_the_corpus_undated(tmp_path):
    reading = read(tmp_path, chain_table(5, p2=",a,p1"))
    assert (reading.corpus.paper_count, reading.corpus.years) == (5, None)
    assert warned(reading, "treated as undated")


def test_huge_team_is_set_aside_and_its_paper_kept(tmp_path):
    table = chain_table(p5="2000," + ";".join(f"b{n}" for n in range(3000)) + ",p4")
    reading = read(tmp_path, table)
    assert (shape(reading)[0][5], shape(reading)[1][5:7]) == ([], [[4], [5]])
    assert (reading.account.teams_set_aside, reading.account.papers_without_authors) == (1, 0)
    assert warned(reading, "more than 250 authors: 1")
    kept = read(tmp_path, table, max_team=3000)
    assert len(shape(kept)[0][5]) == 3000
    assert warned(kept, "largest of 3,000")
    assert warned(kept, "One paper (p5) has 100% of all pairs")


def test_warnings_come_only_with_a_cause(tmp_path):
    assert read(tmp_path, chain_table()).account.warnings == []
    assert warned(read(tmp_path, chain_table(40)), "too small to fit")
    star = {f"q{n}": f"2006,c{n},p7" for n in range(200)}
    assert warned(read(tmp_path, chain_table(**star)), "(p7) has 25% of all citations received")


def test_account_adds_up(tmp_path):
    table = chain_table(300, p150="2001,a,p149;p149;p150;elsewhere")
    account = read(tmp_path, table, chain_table(10), years=(2001, 2002)).account
    assert (account.records, account.duplicates, account.papers) == (310, 10, 200)
    assert (account.references, account.citations) == (203, 199)
    assert list(account.references_unused.values()) == [1, 1, 1, 1]
    assert json.loads(json.dumps(account.as_dict()))["citations_by_rule"]["id"] == 199
    assert "Records: 310; duplicates merged: 10; left out (before the years chosen): 100" in account.lines()


def test_year_in_the_future_is_refused_unless_filtered_out_or_part_of_a_forecast(tmp_path):
    table = chain_table(p7="2091,a,p6")
    with pytest.raises(InputError, match="'p7': 2091 lies in the future"):
        read(tmp_path, table)
    assert read(tmp_path, table, years=(2000, 2005)).corpus.paper_count == 599
    forecast = chain_table(**{f"q{year}": f"{year},a,p6" for year in range(2006, 2092)})
    assert not warned(read(tmp_path, forecast), "dated far")


@pytest.mark.parametrize("year", [1902, 1200, 2020])
def test_year_far_from_the_others_is_named(tmp_path, year):
    assert warned(read(tmp_path, chain_table(p7=f"{year},a,p6")), f"2000 to 2005: 1, such as 'p7' in {year}")


def test_ctrl_c_still_ends_a_wait():
    """Importing polars would make the wait resume."""
    script = (
        "import signal, threading\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "import calib.data.read\n"
        "threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()\n"
        "threading.Event().wait()"
    )
    ended = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "KeyboardInterrupt" in ended.stderr
