"""Lists that people joined in other ways, and ids that a spreadsheet changed."""

import pytest

from calib.errors import InputError
from tests.calib.data.export_samples import as_csv, read, shape, warned


def table(*rows):
    return as_csv([dict(zip(["id", "authors", "references"], row, strict=True)) for row in rows])


def teams(*cells):
    return table(*((f"p{number}", cell, "") for number, cell in enumerate(cells)))


@pytest.mark.parametrize(
    ("others", "cell"),
    [
        ("Ann Noe;Bo Loe", "Jane Doe;Karl Roe and Max Moe"),
        ("Ann Noe;Bo Loe", "Karl Roe and Max Moe"),
        ("Ann Noe;Bo Loe", "Karl Roe AND Max Moe"),
        ("Ann Noe;Bo Loe", "Karl Roe & Max Moe"),
        ("Ann Noe;Bo Loe", "Karl Roe|Max Moe"),
        ("Ann Noe;Bo Loe", "Karl Roe, Max Moe"),
        ("Ann Noe;Bo Loe", "Jane Doe;Karl Roe, Max Moe"),
        ("Ann Noe;Bo Loe", "Ann Noe, Plato"),
        ("Ann Noe;Bo Loe", "Ann Noe and the Study Group"),
        ("Noe, Ann;Loe, Bo", "Roe, Karl and Moe, Max"),
        ("Noe, Ann;Loe, Bo", "Roe, Karl, Moe, Max"),
        ("Noe, Ann;Loe, Bo", "Roe K., Moe M."),
        ("a1;a2", "a3, a4"),
        ("Noe;Loe", "Noe, Loe"),
    ],
)
def test_authors_joined_otherwise_are_refused(tmp_path, others, cell):
    with pytest.raises(InputError, match="line 4: .* looks like several authors"):
        read(tmp_path, teams(others, others, cell))


@pytest.mark.parametrize(
    "name",
    [
        "García Márquez, Gabriel José",
        "van der Roe, Karl A.",
        "Roe, Karl, Jr.",
        "Karl Roe, III",
        "Food and Drug Administration",
        "Johnson & Johnson;",
    ],
)
def test_one_author_with_a_comma_or_a_conjunction(tmp_path, name):
    reading = read(tmp_path, teams("Noe, Ann;Loe, Bo", name))
    assert shape(reading)[0] == [[0, 1], [2]]
    assert not warned(reading, "looks like several")


def test_rare_odd_name_gets_a_warning_unless_it_holds_a_known_author(tmp_path):
    others = ["Ann Noe;Bo Loe"] * 300
    assert warned(read(tmp_path, teams(*others, "Sports Club, Omsk, Russia")), "counts as one: 1, such as 'p300'")
    with pytest.raises(InputError, match="several authors"):
        read(tmp_path, teams(*others, "Ann Noe and Max Moe"))


@pytest.mark.parametrize("cell", ["p1;p2 and p3", "p1, elsewhere", "p1 p2", "p1|p2"])
def test_references_joined_otherwise_are_refused(tmp_path, cell):
    with pytest.raises(InputError, match="line 5: .* looks like several references"):
        read(tmp_path, table(("p1", "a", ""), ("p2", "a", ""), ("p3", "a", "p1;p2"), ("p4", "a", cell)))


@pytest.mark.parametrize("changed", ["6.40682E+11", "6,40682E+11", "6E+11", "1.2345678901234568e+17", "02-Jan"])
@pytest.mark.parametrize("column", range(3))
def test_id_whose_digits_are_lost_is_refused(tmp_path, changed, column):
    row = ["640682000002", "a", "640682000001"]
    row[column] = changed
    with pytest.raises(InputError, match="line 3: a spreadsheet has turned an id"):
        read(tmp_path, table(("640682000001", "a", ""), row))


@pytest.mark.parametrize(
    ("first", "saved"), [("0001", "1"), ("0704.0010", "704.001"), ("100000", "1e+05"), ("1234567", "1,234,567")]
)
def test_id_saved_as_a_number_is_still_cited(tmp_path, first, saved):
    rows = [(saved, "a", ""), ("x", "a", saved), ("y", "a", f"{first};x")]
    assert read(tmp_path, table(*rows)).account.citations == 3


def test_number_that_fits_two_ids_cites_neither(tmp_path):
    assert read(tmp_path, table(("01", "a", ""), ("001", "a", ""), ("x", "a", "1"))).account.citations == 0


def test_sole_author_gets_leading_zeros_back(tmp_path):
    assert shape(read(tmp_path, teams("007;008", "7", "9")))[0] == [[0, 1], [0], [2]]
    assert shape(read(tmp_path, teams("007;7", "7")))[0] == [[0, 1], [1]]
