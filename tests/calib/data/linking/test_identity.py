"""Which names are one person, which records one paper, and which references lead to it."""

import json

import polars as pl
import pytest

from calib.data.names import parse_names
from calib.errors import InputError
from tests.calib.data.export_samples import EXPECTED, PAPERS, Paper, as_csv, read, scopus_rows, shape, works, wos_plain


def teams_of(folder, *teams, **options):
    papers = [Paper(number, 2000, team.split("; "), [], "T") for number, team in enumerate(teams)]
    reading = read(folder, wos_plain(papers), **options)
    return shape(reading)[0], reading.account.names


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        (["Doe, Jane A.", "Jane A. Doe", "DOE, JANE A", "Döe,  Jane A"], ("doe", "janea", "ja")),
        (
            ["Doe, JA", "Doe J.A.", "Doe, J. A.", "J.-A. Doe", "Doe JA", "Doe J.A", "DOE,_J_A", "Doe Jr., J.A."],
            ("doe", "ja", "ja"),
        ),
        (["van der Roe, Karl", "Karl van der Roe", "VanDerRoe, Karl"], ("vanderroe", "karl", "k")),
        (["Jane Doe 0001"], ("Jane Doe 0001", "", "")),
    ],
)
def test_spellings_of_one_name(spellings, name):
    assert set(parse_names(pl.Series(spellings)).iter_rows()) == {name}


@pytest.mark.parametrize(
    ("teams", "expected", "merged", "ambiguous"),
    [
        (["Doe, J", "Doe, Jane"], [[0], [0]], 1, 0),
        (["Doe, J", "Doe, JA", "Doe, Jane A."], [[0], [0], [0]], 2, 0),
        (["Doe, J", "Doe, Jane", "Doe, John A."], [[0], [1], [2]], 0, 1),
        (["Doe, JB", "Doe, Jane A."], [[0], [1]], 0, 0),
        (["Doe, J; Doe, Jane"], [[0, 1]], 0, 1),
        (["Doe, J; Doe, JA", "Doe, Jane A."], [[0, 1], [0]], 1, 1),
        (["Doe, Jo", "Doe, John"], [[0], [1]], 0, 0),
    ],
)
def test_initials_merge_where_exactly_one_full_name_fits(tmp_path, teams, expected, merged, ambiguous):
    found, counts = teams_of(tmp_path, *teams)
    assert (found, counts.initials_merged, counts.initials_ambiguous) == (expected, merged, ambiguous)


def test_surname_and_initials_option(tmp_path):
    found, counts = teams_of(tmp_path, "Doe, Jane; Doe, John", "Doe, J", "Doe, Jane A.", authors="initials")
    assert (found, counts.repeated_on_a_paper) == ([[0], [0], [1]], 1)


def test_table_labels_are_ids_unless_told_otherwise(tmp_path):
    table = 'id,authors\n1,"Doe, J;x"\n2,Jane Doe\n3,JANE DOE\n'
    assert read(tmp_path, table).corpus.author_count == 4
    assert read(tmp_path, table, authors="name").corpus.author_count == 2


def test_name_without_an_id_takes_the_only_id_that_goes_by_it(tmp_path):
    items = works()
    items[1]["authorships"][0]["author"]["id"] = None
    reading = read(tmp_path, json.dumps(items))
    assert (shape(reading), reading.account.names.matched_to_an_id) == (EXPECTED, 1)
    items[3]["authorships"][0]["author"] = {"id": "A77", "display_name": "Karl Roe"}
    assert read(tmp_path, json.dumps(items)).corpus.author_count == 6


def test_aliases_join_names_ids_and_labels(tmp_path):
    aliases = tmp_path / "aliases.csv"
    aliases.write_text('Alias,Author\nJane Noe,"Roe, Jane"\n"Roe, Jane","Doe, Jane"\nA14,A11\nx,y\n')
    found, counts = teams_of(tmp_path, "Noe, Jane", "Roe, Jane", "Doe, Jane", "Moe, Max", aliases=aliases)
    assert (found, counts.aliases_used, counts.aliases_unused) == ([[0], [0], [0], [1]], 2, ["A14", "x"])
    assert shape(read(tmp_path, json.dumps(works()), aliases=aliases))[0] == [[0, 1], [1], [2, 0], [0, 2]]
    assert shape(read(tmp_path, "id,authors\n1,x;X\n2,y\n", aliases=aliases))[0] == [[0, 1], [0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n", "alias,author"),
        ("alias,author\na,b\nb,a\n", "circle"),
        ("alias,author\na,b\na,c\n", "both 'b' and 'c'"),
        ("alias,author\na,\n", "line 2: a cell is empty"),
    ],
)
def test_wrong_aliases(tmp_path, text, cause):
    (tmp_path / "aliases.csv").write_text(text)
    with pytest.raises(InputError, match=f"aliases.csv.*{cause}"):
        read(tmp_path, wos_plain(), aliases=tmp_path / "aliases.csv")


@pytest.mark.parametrize("dois", [True, False])
def test_two_databases_form_one_corpus(tmp_path, dois):
    files = [wos_plain(PAPERS[:3]), as_csv(scopus_rows(PAPERS[1:], ids=True))]
    if not dois:
        files[0] = files[0].replace("\nDI ", "\nZZ ")
    for order in (files, files[::-1]):
        reading = read(tmp_path, *order)
        assert (shape(reading), reading.account.duplicates) == (EXPECTED, 2)


def test_records_of_one_database_that_share_a_doi_stay_apart(tmp_path):
    text = wos_plain().replace("things.2", "things.1").replace("V32, P247", "V32, P247, DOI 10.1000/things.1")
    assert shape(read(tmp_path, text)) == EXPECTED


def test_early_access_copy_gives_way_to_the_final_one(tmp_path):
    early = wos_plain(PAPERS[3:]).replace("PY 2002", "EA DEC 2001")
    assert shape(read(tmp_path, early))[2] == [2001]
    assert shape(read(tmp_path, early, wos_plain())) == EXPECTED


@pytest.mark.parametrize(
    ("reference", "matches"),
    [
        ("Poe L, 2001, JOURNAL OF THINGS, V33, P0347", True),
        ("Noe A, 2001, X, DOI [10.1/x, DOI 10.1000/THINGS.3]", True),
        ("Poe L, 2001, J THINGS, V33, P347, DOI 10.1/mistyped", True),
        ("Poe, L, 2001, J THINGS, V33, ARTN 347", True),
        ("Poe, L, 2001, J THINGS, V033, p347, DOI 10.1/x", True),
        ("Noe A, 2001, X, V1, P1, DOI 10.1000/THINGS.3", True),
        ("*POE L, 2001, J THINGS, V33, P347", True),
        ("Noe L, 2001, J THINGS, V33, P347", False),
        ("Poe L, 2000, J THINGS, V33, P347", False),
        ("Poe L, 2001, J OTHER, V33, P347", False),
        ("Poe L, 2001, J THINGS, V32, P347", False),
        ("Poe L, 2001, J THINGS, V33, P348", False),
        ("Poe L, 2001, J THINGS, V33", False),
    ],
)
def test_wos_reference(tmp_path, reference, matches):
    text = wos_plain().replace("Pöe L, 2001, J THINGS, V33, P347", reference)
    assert shape(read(tmp_path, text))[1][3] == ([2] if matches else [])


@pytest.mark.parametrize("source", ["P CONF THINGS", "VIS THINGS", "P CONF THINGS, VOL 1"])
def test_wos_reference_to_proceedings_without_a_volume(tmp_path, source):
    text = wos_plain().replace("VL 33\n", "").replace("J THINGS, V33", source)
    assert shape(read(tmp_path, text.replace("JOURNAL OF THINGS", source))) == EXPECTED


@pytest.mark.parametrize(
    ("reference", "rule"),
    [
        ("Poe, L., (2001) J. Things, 33, p. 347", "author_year_source_volume_page"),
        ("Poe, L., (2001) J. Things, 33 (2), art. no. 347", "author_year_source_volume_page"),
        ("Poe L.; Doe J., Things that were NOT counted, J. Things, (2001)", "title_and_year"),
        ("Someone, (2001) , https://doi.org/10.1000/things.3, PMID 1", "doi"),
        ("Poe L., Things that were not counted, J. Things, (2000)", "title_and_year"),
        ("Poe, L., Things that were not counted (2002) J. Things", "title_and_year"),
        ("Doe J., Poe L., Things that were not counted, J. Things, (2000)", None),
        ("Poe L., Things that were not counted twice, J. Things, (2001)", None),
        ("Poe L., Things that were not counted, J. Things, (2003)", None),
        ("Noe A., Things that were not counted, J. Things, (2001)", None),
        ("Noe A., Poe L., J. Things, 33, pp. 347-350, (2001)", None),
    ],
)
def test_scopus_reference(tmp_path, reference, rule):
    rows = scopus_rows(PAPERS[2:])
    rows[1]["References"] = f"Loe B., A book, (1990); {reference}"
    counts = read(tmp_path, as_csv(rows)).account.citations_by_rule
    assert [name for name, count in counts.items() if count] == ([rule] if rule else [])
