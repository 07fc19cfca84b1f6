"""What is particular to each format, and to archives of them."""

import csv
import gzip
import io
import json

import pandas as pd
import pytest

from calib.data.limits import SizeLimits
from calib.data.read import read_corpus
from calib.errors import InputError
from tests.calib.data import export_samples as samples
from tests.calib.data.export_samples import (
    EXPECTED,
    PAPERS,
    WRITERS,
    WRITERS_WITHOUT_REFERENCES,
    as_csv,
    as_workbook,
    as_zip,
    grid,
    read,
    shape,
    warned,
    works,
    wos_plain,
)

COAUTHORSHIP = (EXPECTED[0], [[]] * 4, EXPECTED[2])
EVERY_WRITER = WRITERS | WRITERS_WITHOUT_REFERENCES
TABLES = ["scopus_new", "openalex_csv", "openalex_website", "lens", "dimensions", "pubmed_csv", "bibliometrix_wos"]


@pytest.mark.parametrize("name", WRITERS_WITHOUT_REFERENCES)
def test_format_without_references_gives_coauthorship_and_its_own_advice(tmp_path, name):
    write = WRITERS_WITHOUT_REFERENCES[name]
    reading = read(tmp_path, write(PAPERS))
    assert shape(reading) == COAUTHORSHIP
    assert warned(reading, {"wos_ris": "not Excel or RIS", "openalex_text": "from OpenAlex with"}.get(name, "PubMed's"))
    pasted = write(PAPERS[:3]) + "\ufeff" + write(PAPERS[1:])
    assert shape(read(tmp_path, pasted.replace("\n", "\r\n").encode("utf-16"))) == COAUTHORSHIP


@pytest.mark.parametrize("name", ["wos_ris", "wos_bibtex", "scopus_ris", "scopus_bibtex", "medline", "dimensions"])
def test_another_form_of_the_same_records_adds_nothing(tmp_path, name):
    reading = read(tmp_path, WRITERS["scopus_new"](PAPERS), EVERY_WRITER[name](PAPERS))
    assert (shape(reading), reading.account.duplicates) == (EXPECTED, 4)
    assert not warned(reading, "No cited references")


@pytest.mark.parametrize("name", TABLES)
def test_table_as_a_spreadsheet_saves_it(tmp_path, name):
    clean = EVERY_WRITER[name](PAPERS)
    header, *rows = csv.reader(io.StringIO(clean))
    rows = [["About the data: mine"], [], [cell.upper() for cell in header], *rows[:2], [""] * len(header), *rows[2:]]
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(rows)
    for saved in (text.getvalue().encode("utf-16"), as_workbook(sheet=rows)):
        assert shape(read(tmp_path, saved)) == shape(read(tmp_path, clean))
    assert shape(read_corpus([pd.read_csv(io.StringIO(clean))])) == shape(read(tmp_path, clean))


@pytest.mark.parametrize("name", [*TABLES, "bibliometrix_scopus", "wos_tab", "table_csv"])
def test_header_alone_holds_no_records(tmp_path, name):
    with pytest.raises(InputError, match="no records"):
        read(tmp_path, EVERY_WRITER[name](PAPERS).partition("\n")[0])


def test_text_and_excel_export_of_the_same_records_raise_no_alarm(tmp_path):
    header = ["Author Full Names", "Publication Year", "UT (Unique WOS ID)"]
    workbook = as_workbook(savedrecs=[header, *(["; ".join(p.authors), p.year, f"WOS:00{p.number}"] for p in PAPERS)])
    reading = read(tmp_path, wos_plain(), workbook)
    assert shape(reading) == EXPECTED
    assert not warned(reading, "missing")
    assert warned(read(tmp_path, wos_plain(PAPERS[:3]), workbook), "for 1 papers that no other file has")


@pytest.mark.parametrize("as_file", [as_csv, lambda rows: as_workbook(one=[["Title"], *grid(rows)])])
def test_unknown_table_is_refused_with_its_columns_and_ours(tmp_path, as_file):
    with pytest.raises(InputError, match="found: 'Key', 'Writers', 'When'.*id, year, authors and references"):
        read(tmp_path, as_file([{"Key": 1, "Writers": "Ann", "When": 2007}]))


def test_openalex_default_columns_have_no_id_and_cites_may_be_a_count(tmp_path):
    rows = samples.openalex_website_rows()
    default = as_csv([{name: row[name] for name in ("Title", "Author", "Year", "Citation count")} for row in rows])
    assert shape(read(tmp_path, default, default)) == COAUTHORSHIP
    assert shape(read(tmp_path, default, samples.openalex_text())) == COAUTHORSHIP
    counted = read(tmp_path, as_csv([row | {"Cites": 2} for row in rows]))
    assert (shape(counted), counted.account.references) == (COAUTHORSHIP, 0)


def test_openalex_text_tells_namesakes_apart_by_their_ids(tmp_path):
    assert read(tmp_path, samples.openalex_text().replace("/A12", "/A77", 1)).corpus.author_count == 5


@pytest.mark.parametrize("to_frame", [pd.DataFrame, pd.json_normalize])
def test_openalex_works_in_a_data_frame_and_what_it_saves(tmp_path, to_frame):
    frame = to_frame([work | {"primary_location": {"source": {"display_name": "Things"}}} for work in works()])
    assert shape(read_corpus([frame])) == EXPECTED
    for saved in (frame.to_parquet(), frame.to_csv()):
        assert shape(read(tmp_path, saved, journals="Things")) == EXPECTED
    assert shape(read_corpus([pd.read_parquet(io.BytesIO(frame.to_parquet()))])) == EXPECTED


def test_openalex_flat_columns_that_hold_real_lists():
    frame = pd.DataFrame(samples.openalex_rows(works()))
    lists = {name: frame[name].str.split("|") for name in frame.columns[2:]}
    assert shape(read_corpus([frame.assign(**lists)])) == EXPECTED


def test_openalex_expansion_pack_is_left_out_unless_asked_for(tmp_path):
    text = json.dumps([work | {"is_xpac": work["publication_year"] == 2002} for work in works()])
    reading = read(tmp_path, text)
    assert (reading.corpus.paper_count, reading.account.left_out) == (3, {"OpenAlex's expansion pack": 1})
    assert warned(reading, "is_xpac: 1")
    assert shape(read(tmp_path, text, include_xpac=True)) == EXPECTED


@pytest.mark.parametrize("columns", [["DB"], []], ids=["as saved", "without the database"])
def test_bibliometrix_references_with_no_space_between_them(tmp_path, columns):
    rows = [{tag: row[tag] for tag in row if tag != "DB" or columns} for row in samples.bibliometrix_rows()]
    rows[0] |= {"CR": "none", "DI": "10.1002/(SICI)1:6<391::AID>3.0.CO;2-9"}
    rows[1]["CR"] = f"X, 1990, Y, DOI {rows[0]['DI']};NOE A, 1980, ACTA ALIA"
    reading = read(tmp_path, as_csv(rows))
    assert (shape(reading), reading.account.references) == (EXPECTED, 7)


def test_bibliometrix_table_of_two_databases(tmp_path):
    rows = samples.bibliometrix_rows(PAPERS[:2]) + samples.bibliometrix_rows(PAPERS[2:], database="SCOPUS")
    assert shape(read_corpus([pd.DataFrame(rows)])) == EXPECTED


def scopus_with_lists_of(lengths):
    papers = [PAPERS[3]._replace(number=10 + number, cites=[1]) for number in range(len(lengths))]
    rows = samples.scopus_rows([PAPERS[0], *papers])
    for row, length in zip(rows[1:], lengths, strict=True):
        row["References"] += "; Noe A., A book (1980)" * (length - 1)
    return as_csv(rows)


def test_scopus_lists_cut_at_ten_are_not_fitted(tmp_path):
    cut = scopus_with_lists_of([10] * 12 + [3, 9])
    reading = read(tmp_path, cut)
    assert (reading.account.citations, len(reading.corpus.references.items)) == (14, 0)
    assert warned(reading, "cut at 10 in 12 papers")
    assert len(read(tmp_path, cut, include_cut_references=True).corpus.references.items) == 14
    mended = read(tmp_path, cut, scopus_with_lists_of([30] * 12))
    assert (len(mended.corpus.references.items), mended.account.reference_lists_cut) == (14, 0)


@pytest.mark.parametrize("lengths", [[10] * 4, [10] * 6 + [25], [8, 9, 10] * 6])
def test_whole_scopus_lists_are_not_taken_for_cut(tmp_path, lengths):
    assert len(read(tmp_path, scopus_with_lists_of(lengths)).corpus.references.items) == len(lengths)


def test_scopus_author_id_that_a_spreadsheet_rounded(tmp_path):
    with pytest.raises(InputError, match="line 3: a spreadsheet has rounded"):
        read(tmp_path, as_csv(samples.scopus_rows(ids=True)).replace(",12;,", ",5.72E+10,"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (samples.scopus_ris().replace("ER  - \n", "", 1), "record 1: it lacks its TY or ER"),
        (samples.wos_ris().replace("\nTY  - JOUR", "", 1), "record 2: it lacks its TY or ER"),
        (samples.wos_bibtex().replace("More things", "More {things"), "record 2: .*braces"),
        (samples.wos_bibtex().replace("More things", "More} things"), "record 2: .*braces"),
        (samples.medline()[:-90], "record 4: .*cut short"),
    ],
    ids=["RIS without ER", "RIS without TY", "open brace", "closing brace", "MEDLINE cut short"],
)
def test_record_that_the_parser_would_lose_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_bibtex_with_a_repeated_field_and_medline_with_blank_lines_anywhere(tmp_path):
    assert shape(read(tmp_path, samples.scopus_bibtex().replace("source =", "note={a},note={b},source ="))) == EXPECTED
    for blank in ("\n", "\n\n"):
        assert shape(read(tmp_path, samples.medline().replace("\n\n", "\n").replace("\n", blank))) == COAUTHORSHIP


def test_tagged_text_after_an_editor_and_a_row_of_dashes(tmp_path):
    for text in (
        samples.scopus_ris().replace(" ", "\xa0"),
        samples.scopus_ris().replace("N1  -", "N1  –").replace("AU  -", "AU -"),
        samples.wos_bibtex().replace("\n", "  \n"),
        samples.wos_tab() + "\t".join("-" * 13),
    ):
        assert shape(read(tmp_path, text)) == EXPECTED


def test_pubmed_group_before_its_members(tmp_path):
    rows = [row | {"Authors": f"Things Trial Group; {row['Authors']}"} for row in samples.pubmed_rows()]
    assert shape(read(tmp_path, as_csv(rows))) == COAUTHORSHIP


def test_entries_from_a_reference_manager(tmp_path):
    entries = [(p.number, {"author": " and ".join(p.authors), "title": p.title, "year": p.year}) for p in PAPERS]
    for text in (samples.bibtex(entries), samples.ris(PAPERS, lambda paper: [])):
        assert shape(read(tmp_path, text)) == COAUTHORSHIP


def test_zip_of_exports(tmp_path):
    files = {
        "exports/": "",
        "exports/first.txt": wos_plain(PAPERS[:2]),
        "exports/second.bib.gz": gzip.compress(samples.wos_bibtex(PAPERS[1:3]).encode()),
        "third.xlsx": as_workbook(one=grid([{k: "; ".join(v) for k, v in samples.wos_fields(PAPERS[3]).items()}])),
        "README.md": "Mine",
        "__MACOSX/exports/._first.txt": b"\0\5\x16\7\xff",
    }
    reading = read(tmp_path, as_zip(files))
    assert shape(reading) == EXPECTED
    assert [file.records for file in reading.account.files] == [2, 2, 1]
    assert [path.name for path in tmp_path.iterdir()] == ["file0"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (as_zip({"a.txt": wos_plain(), "b.csv": "x,y\n1,2\n"}), "file0/b.csv: not a known export"),
        (as_zip({"README": "Mine"}), "holds no export"),
        (as_zip({"a.zip": as_zip({"a.txt": wos_plain()})}), "unpack the outer one"),
        (as_zip({"a.txt": wos_plain()})[:-30], "cut short"),
        (as_zip({f"{number}.txt": wos_plain() for number in range(9)}), "GiB a file"),
        (as_zip({"a.gz": gzip.compress(wos_plain().encode() * 9)}), "GiB a file"),
    ],
    ids=["unknown file", "no export", "nested", "cut short", "too large in all", "too large within"],
)
def test_wrong_archive(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, limits=SizeLimits(bytes=10_000))
