"""A user's table of authors who go by two names or ids."""

from pathlib import Path

from calib.data.record import RecordError
from calib.data.sources import read_table
from calib.data.tables.layout import Layout
from calib.errors import InputError


def _pair(fields: dict[str, str]) -> tuple[str, str]:
    alias, author = (fields[field].removeprefix("https://openalex.org/") for field in ("alias", "author"))
    if not alias or not author:
        raise RecordError("a cell is empty. Give both the alias and the author that it stands for.")
    return alias, author


_LAYOUT = Layout(
    "aliases",
    [{"alias", "author"}, {"alias", "name"}],
    {"alias": ["alias"], "author": ["author", "name"]},
    _pair,
)


def read_aliases(path: Path) -> dict[str, str]:
    """Each alias, with the author at the end of its chain of aliases."""
    found, pairs = read_table(path, [_LAYOUT])
    if not found:
        raise InputError(f"{path}: no header found. A file of aliases starts with the line 'alias,author'.")
    direct: dict[str, str] = {}
    for alias, author in pairs:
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
