"""A user's table of authors who go by two names or ids."""

from pathlib import Path

import polars as pl

from calib.data import files
from calib.data.kinds import TableFormat
from calib.data.limits import SizeLimits
from calib.data.records import refuse
from calib.data.tables.reading import UnknownTableError, read_table
from calib.errors import InputError


def _pairs(fields: pl.DataFrame) -> pl.DataFrame:
    pair = pl.col("alias", "author")
    refuse(fields, pl.any_horizontal(pair.is_null()), "a cell is empty. Give both the alias and its author.")
    return fields.select(pair.str.strip_prefix("https://openalex.org/"))


_FORMAT = TableFormat("aliases", ["alias author", "alias name"], {"alias": "alias", "author": "author name"}, _pairs)


def read_aliases(path: Path, limits: SizeLimits) -> dict[str, str]:
    """Each alias, with the author at the end of its chain of aliases."""
    try:
        with files.named_errors(str(path)), path.open("rb") as file:
            members = files.unpacked(file, str(path), limits)
            pairs = pl.concat(read_table(content, name, [_FORMAT], limits)[1] for name, content in members)
    except UnknownTableError as found:
        raise InputError(f"{path}: a file of aliases starts with the line 'alias,author', not {found}.") from None
    direct: dict[str, str] = {}
    for alias, author in pairs.iter_rows():
        if alias != author and direct.setdefault(alias, author) != author:
            raise InputError(f"{path}: '{alias}' stands for both '{direct[alias]}' and '{author}'. Keep one.")
    return {alias: _follow(alias, direct, path) for alias in direct}


def _follow(alias: str, direct: dict[str, str], path: Path) -> str:
    author = alias
    for _ in direct:
        author = direct[author]
        if author not in direct:
            return author
    raise InputError(f"{path}: the aliases of '{alias}' go round in a circle. Delete one of their rows.")
