"""What a report is made of. Every string is plain text: each output format escapes it in its own way."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Self

from matplotlib.figure import Figure

from calib.results.finding import Finding

type Cell = str | float | None


class Decimal(float):
    """A number that is shown to three decimals, where three digits would hide what matters."""


def decimals(*values: float | None) -> list[Cell]:
    return [None if value is None else Decimal(value) for value in values]


@dataclass(frozen=True)
class Text:
    text: str
    title: str = ""


@dataclass(frozen=True)
class Topics:
    """Sentences under the topics that they are about."""

    sentences: Mapping[str, Sequence[str]]
    caption: str


@dataclass(frozen=True)
class Listing:
    """Lines to keep as they are, such as BibTeX."""

    text: str
    title: str = ""


@dataclass(frozen=True)
class LinkList:
    """From each label to a path within the folder."""

    title: str
    paths: dict[str, str]


@dataclass(frozen=True)
class Picture:
    """`name` is that of its files, and never comes from a user."""

    name: str
    title: str
    caption: str
    draw: Callable[[], Figure]


def pages[Panel](name: str, panels: Iterable[Panel], most: int) -> dict[str, tuple[Panel, ...]]:
    """The name and the panels of each picture, where there may be too many for one."""
    batches = enumerate(batched(panels, most, strict=False), 1)
    return {f"{name}-{page}" if page > 1 else name: batch for page, batch in batches}


@dataclass(frozen=True)
class Table:
    """On the page, the first column of a `grouped` table becomes headings over its rows."""

    name: str
    title: str
    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    grouped: bool = False

    @classmethod
    def of(
        cls,
        name: str,
        title: str,
        caption: str,
        headers: Sequence[str],
        rows: Iterable[Sequence[Cell]],
        *,
        grouped: bool = False,
    ) -> Self | None:
        """Without the columns that are empty throughout, and None if there are no rows."""
        rows = list(rows)
        kept = [index for index in range(len(headers)) if any(row[index] not in (None, "") for row in rows)]
        cut = [[row[index] for index in kept] for row in rows]
        return cls(name, title, caption, [headers[index] for index in kept], cut, grouped) if rows else None

    def numeric(self) -> list[bool]:
        """Which columns hold only numbers."""
        return [not any(isinstance(cell, str) for cell in column) for column in zip(*self.rows, strict=True)]


type Block = Finding | Text | Topics | Listing | LinkList | Picture | Table


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: Sequence[Block]

    @classmethod
    def of(cls, name: str, title: str, *blocks: Block | None) -> Self:
        """Of the blocks that there are."""
        return cls(name, title, [block for block in blocks if block])


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]

    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]
