import numpy as np
import polars as pl
import pytest

from calib.data.linking.matching import first_rows


@pytest.mark.parametrize("hashes", [2**60, 3, 1], ids=["distinct", "colliding", "all alike"])
@pytest.mark.parametrize("size", [0, 1, 256])
def test_first_rows_equal_a_plain_search(monkeypatch, hashes, size):
    hash_rows = pl.DataFrame.hash_rows
    monkeypatch.setattr(pl.DataFrame, "hash_rows", lambda table: hash_rows(table) % hashes)
    values = [None, "", "a", "b", "a long name that is not stored inline"]
    rows = [(values[one], values[other]) for one, other in np.random.default_rng(0).integers(5, size=(size, 2))]
    table = pl.DataFrame(rows, {"id": pl.String, "name": pl.String}, orient="row")
    assert first_rows(table).to_list() == list(map(rows.index, rows))
