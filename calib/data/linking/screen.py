"""Ruling out Web of Science references in bulk: there may be millions, and most lead outside the corpus."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from calib.data.linking.index import Index


def may_match(references: list[str], index: Index) -> NDArray[np.bool_]:
    """False for each reference of the usual shape whose DOI and place are both absent from the index.

    The usual shape is `Doe JA, 1997, J THINGS, V34, P347`, with or without one DOI after it.
    """
    lower = pc.ascii_lower(pa.array(references, pa.large_string()))
    split = pc.split_pattern(lower, ", ")
    parts, bounds = split.flatten(), split.offsets.to_numpy()
    last = parts.take(bounds[1:] - 1)
    page_at = bounds[1:] - 1 - np.asarray(pc.starts_with(last, "doi 10."))
    year, volume, page = (parts.take(np.maximum(page_at - back, 0)) for back in (3, 1, 0))
    letter, number = pc.utf8_slice_codeunits(lower, 0, 1), pc.ascii_ltrim(volume, "v0")
    usual = [
        page_at - bounds[:-1] >= 4,
        pc.string_is_ascii(lower),
        pc.ascii_is_alpha(letter),
        pc.ascii_is_decimal(year),
        pc.starts_with(volume, "v"),
        pc.ascii_is_decimal(number),
        pc.starts_with(page, "p"),
    ]
    space = pa.scalar(" ", pa.large_string())
    place = pc.binary_join_element_wise(letter, year, number, pc.ascii_ltrim(page, "p0"), space)
    known_place = pc.is_in(place, pa.array(list(index.places), pa.large_string()))
    known_doi = pc.is_in(pc.ascii_ltrim(last, "doi "), pa.array(list(index.dois), pa.large_string()))
    return ~np.all([np.asarray(test) for test in usual], axis=0) | np.asarray(pc.or_(known_place, known_doi))
