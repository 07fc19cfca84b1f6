"""What a study may say about how its records are fetched and read."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

# The model's team law ends here, and one paper of 3,000 authors adds 4.5 million coauthor links.
MODEL_MAX_TEAM = 250


def _as_span(value: object) -> object:
    """`2007`, `[2007]` and `2007-2015` are spans of years too."""
    span = re.fullmatch(r"\s*(\d+)(?:\s*(?:[-–,]|to)\s*(\d+))?\s*", value) if isinstance(value, str) else None
    if span:
        return span[1], span[2] or span[1]
    if isinstance(value, int | float):
        return value, value
    if isinstance(value, list | tuple) and len(value) == 1:
        return _as_span(value[0])
    if isinstance(value, list | tuple) and len(value) == 2:
        return value
    raise ValueError("give the first year and the last, such as [2007, 2015]")


def _in_order(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError(f"the first year comes after the last; write [{span[1]}, {span[0]}]")
    return span


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_issn(value: object) -> str:
    found = re.fullmatch(r"(\d{4})[-– ]?(\d{3}[\dX])", value.strip().upper()) if isinstance(value, str) else None
    if not found:
        raise ValueError(f"{value!r} is not an ISSN; write it with its hyphen, such as 0027-8424")
    digits = [10 if digit == "X" else int(digit) for digit in found[1] + found[2]]
    if sum(weight * digit for weight, digit in enumerate(reversed(digits), 1)) % 11:
        raise ValueError(f"{value!r} fails the ISSN's check digit; look for a typing slip")
    return f"{found[1]}-{found[2]}"


Years = Annotated[tuple[int, int], BeforeValidator(_as_span), AfterValidator(_in_order)]
Names = Annotated[list[str], BeforeValidator(_as_list), Field(min_length=1)]


class ReadOptions(BaseModel):
    """Which records to keep, and how to tell their authors apart.

    Attributes:
        years: The first year and the last. Earlier papers are the corpus's hidden history.
        types: Document types, as the export names them.
        journals: Names, or the abbreviations or ISSNs that the export gives.
        authors: What tells people apart.
        aliases: A table with the columns `alias,author`.
        max_team: A paper with more authors stays in the citation network without them.
        include_xpac: Keep the works that OpenAlex marks `is_xpac`, which its website and API leave out.
        include_cut_references: Keep the citations even where Scopus has cut the lists of references.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    years: Years | None = None
    types: Names | None = None
    journals: Names | None = None
    authors: Literal["id", "name", "initials"] = "id"
    aliases: Path | None = None
    max_team: int = Field(default=MODEL_MAX_TEAM, ge=1)
    include_xpac: bool = False
    include_cut_references: bool = False

    def filters(self) -> dict[str, str]:
        """Those that are set, in words."""
        found = {"years": " to ".join(map(str, self.years or ()))}
        found |= {"types": ", ".join(self.types or ()), "journals": ", ".join(self.journals or ())}
        return {name: values for name, values in found.items() if values}


class OpenAlexQuery(BaseModel):
    """One journal's works, from all years or from a span of them."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    issn: Annotated[str, BeforeValidator(_as_issn)]
    years: Years | None = None
