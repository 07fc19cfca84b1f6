"""Writes the corpora of posterior draws."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from calib.atomic import written_whole
from calib.data.write import writers_for
from calib.errors import InputError
from calib.runs.projections import seed_of
from simulator.core import grow
from simulator.model import LimitError, Model, Size, Values


def write_corpora(
    model: Model, size: Size, draws: Iterable[tuple[int, Values]], count: int, seed: int, folder: Path, *, graphml: bool
) -> None:
    """Write `count` corpora, each named after its draw. A file that is there already is left as it is.

    Args:
        model: The one that was fitted.
        size: That of each corpus.
        draws: The number and the values of each draw to try. One that passes a limit is passed over.
        count: How many to write.
        seed: The prediction's, so that these are the corpora that it measured.
        folder: Where they go.
        graphml: Whether to write their networks too.
    """
    folder.mkdir(exist_ok=True)
    written = 0
    for index, (draw, values) in enumerate(draws):
        with suppress(LimitError):
            corpus = grow(model, values, size, seed_of(seed, index))
            corpus = corpus if size.years else replace(corpus, years=None)  # steps must not pass for years
            for suffix in (".csv", ".graphml") if graphml else (".csv",):
                for path, write in writers_for(
                    corpus, folder / f"draw-{draw:04}{suffix}", citations=size.citations
                ).items():
                    if not path.exists():
                        with written_whole(path) as unfinished:
                            write(unfinished)
            written += 1
        if written == count:
            return
    raise InputError(
        f"--corpora {count}: only {written} draws stay within the simulator's limits. They are in {folder}."
    )
