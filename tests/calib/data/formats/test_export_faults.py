"""Every reader on the sample corpus, and the faults that users of other tools have reported."""

import gzip
import json

import pytest

from calib.errors import InputError
from tests.calib.data.export_samples import (
    EXPECTED,
    PAPERS,
    WRITERS,
    as_csv,
    as_workbook,
    json_lines,
    openalex_rows,
    read,
    scopus_rows,
    shape,
    works,
    wos_plain,
    wos_tab,
)

every_format = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
wos_formats = pytest.mark.parametrize("write", [wos_plain, wos_tab])


@every_format
def test_format_is_recognised_from_the_content(tmp_path, write):
    assert shape(read(tmp_path, write(PAPERS))) == EXPECTED
    assert shape(read(tmp_path, gzip.compress(write(PAPERS).encode("utf-8-sig")))) == EXPECTED


@every_format
def test_utf16_with_bare_carriage_returns(tmp_path, write):
    assert shape(read(tmp_path, write(PAPERS).replace("\n", "\r").encode("utf-16"))) == EXPECTED


@every_format
def test_overlapping_batches_in_any_order(tmp_path, write):
    for batches in ([PAPERS[:3], PAPERS[1:]], [PAPERS[:0:-1], PAPERS[:3]]):
        reading = read(tmp_path, *map(write, batches))
        assert shape(reading) == EXPECTED
        assert (reading.account.records, reading.account.duplicates) == (6, 2)


@every_format
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_two_exports_pasted_into_one_file(tmp_path, write, mark):
    assert shape(read(tmp_path, mark + write(PAPERS[:2]) + mark + write(PAPERS[2:]))) == EXPECTED


@every_format
def test_truncated_file_is_refused(tmp_path, write):
    text = write(PAPERS)
    with pytest.raises(InputError, match=r"file0, (line|record) \d+.*cut short"):
        read(tmp_path, text[: text.upper().rindex("MOE") + 2])


@wos_formats
@pytest.mark.parametrize("spelling", ["Doe, JA, 1997", "DOE J. A., 1997", "Doe Jane, 1997"])
def test_first_author_as_references_spell_it(tmp_path, write, spelling):
    assert shape(read(tmp_path, write().replace("Doe J, 1997", spelling))) == EXPECTED


@pytest.mark.parametrize("ending", ["ARTN e147", "Pe147", "DOI ARTN E147", "DOI 10.1000/THINGS.1"])
def test_article_number_and_no_first_page(tmp_path, ending):
    text = wos_plain().replace("BP 147", "AR e147").replace("V31, P147", f"V31, {ending}")
    assert shape(read(tmp_path, text)) == EXPECTED


@pytest.mark.parametrize("line", ["ZZ new\n   and longer", "AB", "EA", "ERA 7", "PYX 1"])
def test_unknown_tag_or_tag_without_value(tmp_path, line):
    assert shape(read(tmp_path, wos_plain().replace("DT Article", line))) == EXPECTED


def test_rows_with_one_tab_more_than_the_header(tmp_path):
    header, rows = wos_tab().split("\n", 1)
    assert shape(read(tmp_path, header + "\n" + rows.replace("\n", "\t\n"))) == EXPECTED


def test_volume_and_page_as_a_spreadsheet_saves_them(tmp_path):
    assert shape(read(tmp_path, wos_tab().replace("\t31\t147\t", "\t31.0\t147.0\t"))) == EXPECTED


def test_no_closing_ef(tmp_path):
    assert shape(read(tmp_path, wos_plain().removesuffix("\n\nEF"))) == EXPECTED
    with pytest.raises(InputError, match=r"record 4 \(A last word"):
        read(tmp_path, wos_plain().removesuffix("ER\n\nEF"))


def test_record_that_runs_into_the_next(tmp_path):
    with pytest.raises(InputError, match="record 1: .*ER"):
        read(tmp_path, wos_plain().replace("ER\n", "", 1))


def test_export_without_cited_references(tmp_path):
    reading = read(tmp_path, wos_plain().replace("\nCR ", "\nZZ "))
    assert shape(reading) == (EXPECTED[0], [[]] * 4, EXPECTED[2])
    assert sum("Full Record and Cited References" in line for line in reading.account.warnings) == 1


def test_one_batch_without_cited_references_is_named(tmp_path):
    reading = read(tmp_path, wos_plain(PAPERS[:2]), wos_plain(PAPERS[2:]).replace("\nCR ", "\nZZ "))
    assert any("No cited references in" in line and "file1" in line for line in reading.account.warnings)


@pytest.mark.parametrize("name", ["{} {}.", "{}, {}."])
@pytest.mark.parametrize("between", [", ", "; "])
@pytest.mark.parametrize("new", [False, True])
def test_scopus_author_spellings(tmp_path, name, between, new):
    reading = read(tmp_path, as_csv(scopus_rows(name=name, between=between, new=new)))
    assert shape(reading) == EXPECTED
    assert reading.account.citations_by_rule["author_year_source_volume_page"] == 4


def test_scopus_author_ids_are_preferred(tmp_path):
    rows = scopus_rows(ids=True)
    rows[1]["Author(s) ID"] = "77;"
    assert read(tmp_path, as_csv(rows)).corpus.author_count == 5
    assert read(tmp_path, as_csv(rows), authors="name").corpus.author_count == 4


def test_scopus_rows_with_a_funding_text_more_than_the_header(tmp_path):
    assert shape(read(tmp_path, as_csv(scopus_rows()).replace("things.3,,", "things.3,a,b,"))) == EXPECTED


def test_anonymous_is_no_author_but_the_paper_stays(tmp_path):
    unsigned = [paper._replace(authors=["X, Y"]) for paper in PAPERS[2:]]
    for text in (
        wos_plain(PAPERS[:2] + unsigned).replace("X, Y", "[Anonymous]").replace("Pöe L", "[Anonymous]"),
        as_csv(scopus_rows(PAPERS[:2] + unsigned)).replace("X Y.", "[No author name available]"),
    ):
        reading = read(tmp_path, text)
        assert shape(reading)[0] == [[0, 1], [1], [], []]
        assert shape(reading)[1][2] == [0, 1]
        assert (reading.account.names.placeholders, reading.account.papers_without_authors) == (2, 2)


@pytest.mark.parametrize("no_id", [None, "https://openalex.org/A9999999999"])
def test_openalex_authors_without_an_id_stay_apart(tmp_path, no_id):
    items = works()
    for work, name in zip(items, ["Ann Noe", "Bo Loe", None, None], strict=True):
        work["authorships"] = [{"author": {"id": no_id, "display_name": None}, "raw_author_name": name}]
    reading = read(tmp_path, json.dumps(items))
    assert shape(reading)[0] == [[0], [1], [2], [3]]
    assert reading.account.names.without_id == 4


def test_openalex_author_lists_cut_with_or_without_a_flag(tmp_path):
    items = works()
    items[0]["authorships"] = [{"author": {"id": f"A{number}"}} for number in range(100)]
    items[1]["is_authors_truncated"] = True
    account = read(tmp_path, json_lines(items)).account
    assert account.author_lists_cut == 2
    assert any("cut at 100: 2" in line for line in account.warnings)


@every_format
@pytest.mark.parametrize("title", ['"An open quotation', "long " * 30_000], ids=["quotation", "long"])
def test_awkward_title(tmp_path, write, title):
    assert shape(read(tmp_path, write([*PAPERS[:1], PAPERS[1]._replace(title=title), *PAPERS[2:]]))) == EXPECTED


def test_wos_excel_export(tmp_path):
    header = ["Authors", "Author Full Names", "Cited References", "Publication Year", "UT (Unique WOS ID)"]
    rows = [["; ".join(p.short_names), "; ".join(p.authors), None, p.year, f"WOS:{p.number}"] for p in PAPERS]
    reading = read(tmp_path, as_workbook(savedrecs=[header, *rows]))
    assert shape(reading) == (EXPECTED[0], [[]] * 4, EXPECTED[2])
    assert any("plain text" in line and "not Excel" in line for line in reading.account.warnings)


def test_openalex_csv_equals_its_json(tmp_path):
    items = works()
    items[2]["authorships"][1]["author"] = {"id": None, "display_name": "Ann Noe"}
    from_csv = read(tmp_path, as_csv(openalex_rows(items)))
    assert shape(from_csv) == shape(read(tmp_path, json.dumps(items)))
    assert from_csv.corpus.author_count == 5
