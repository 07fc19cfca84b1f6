"""The account of what was read, merged, matched and left out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

_FILES_LISTED = 10


@dataclass(frozen=True)
class FileAccount:
    name: str
    format: str
    records: int
    sha256: str | None


@dataclass(frozen=True)
class AuthorCounts:
    without_id: int  # distinct spellings
    matched_to_an_id: int  # of those, the full names that exactly one id goes by
    initials_merged: int
    initials_ambiguous: int
    placeholders: int  # authorships such as [Anonymous]
    repeated_on_a_paper: int
    aliases_used: int
    aliases_unused: list[str]


@dataclass(frozen=True)
class Account:
    """`records` = `duplicates` + all `left_out` + `papers`, and `references` = `citations` + all `unused`."""

    files: list[FileAccount]
    records: int
    duplicates: int
    left_out: dict[str, int]
    papers: int
    papers_without_year: int
    papers_without_authors: int
    author_lists_cut: int
    teams_set_aside: int
    authors: int
    authors_by: str
    names: AuthorCounts
    references: int
    citations: int
    citations_by_rule: dict[str, int]
    references_unused: dict[str, int]
    warnings: list[str]
    # The first and last year and the commonest document types of all the papers, and the filters that then chose.
    years: list[int] = field(default_factory=list)
    types: dict[str, int] = field(default_factory=dict)
    filters: dict[str, str] = field(default_factory=dict)
    reference_lists_cut: int = 0

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def lines(self) -> list[str]:
        """The account in plain text, without the warnings."""
        names = self.names
        records = {"duplicates merged": self.duplicates} | {
            f"left out ({reason})": count for reason, count in self.left_out.items()
        }
        papers = {
            "without a year": self.papers_without_year,
            "without authors": self.papers_without_authors,
            "author list perhaps cut": self.author_lists_cut,
            "list of references cut": self.reference_lists_cut,
            "team too large and set aside": self.teams_set_aside,
        }
        authors = {
            "spellings of a name that had no id": names.without_id,
            "names matched to an id": names.matched_to_an_id,
            "initials merged into a full name": names.initials_merged,
            "initials ambiguous and left apart": names.initials_ambiguous,
            "placeholders such as [Anonymous] left out": names.placeholders,
            "listed twice on a paper and counted once": names.repeated_on_a_paper,
            "aliases used": names.aliases_used,
        }
        rules = {f"by {rule.replace('_', ' ')}": count for rule, count in self.citations_by_rule.items()}
        return [
            *self._file_lines(),
            _line("Records", self.records, records),
            *[f"Their years: {' to '.join(map(str, self.years))}"] * bool(self.years),
            *["Their types: " + "; ".join(f"{kind}: {count:,}" for kind, count in self.types.items())]
            * bool(self.types),
            _line("Papers", self.papers, papers),
            _line("Authors" + f", by {self.authors_by}" * (self.authors_by != "id"), self.authors, authors),
            _line("References", self.references, self.references_unused),
            _line("Citations", self.citations, rules),
        ]

    def _file_lines(self) -> list[str]:
        listed = [
            f"{file.name}: {file.format}, {file.records:,} records"
            + (f", SHA-256 {file.sha256[:12]}" if file.sha256 else "")
            for file in self.files[:_FILES_LISTED]
        ]
        more = len(self.files) - len(listed)
        return [*listed, f"and {more:,} more files"] if more else listed


def _line(subject: str, total: int, details: Mapping[str, int]) -> str:
    return "; ".join([f"{subject}: {total:,}", *(f"{what}: {count:,}" for what, count in details.items() if count)])
