"""Finding equal values among millions."""

import numpy as np
import polars as pl


def first_rows(table: pl.DataFrame) -> pl.Series:
    """For each row, the number of the first that equals it.

    Hashes are sorted, because a hash table that outgrows the processor's cache takes twice as long for each row.

    >>> first_rows(pl.DataFrame({"name": ["a", "b", "a"]})).to_list()
    [0, 1, 0]
    """
    bits, rows = len(table).bit_length(), np.arange(len(table), dtype=np.uint32)
    keys = np.sort(table.hash_rows().to_numpy() << bits | rows)
    order = (keys & (1 << bits) - 1).astype(np.uint32)
    keys >>= bits
    starts = np.where(keys != np.roll(keys, 1), rows, 0)
    first = np.empty_like(rows)
    first[order] = order[np.maximum.accumulate(starts)]
    # Rows that differ can share a hash.
    later = np.flatnonzero(first != rows)
    unequal = [column[later].ne_missing(column[first[later]]).to_numpy() for column in table]
    differing = later[np.any(unequal, axis=0)]
    rivals = table[differing].with_columns(_row=differing)
    first[differing] = rivals.select(pl.col("_row").first().over(table.columns)).to_series()
    return pl.Series(first)
