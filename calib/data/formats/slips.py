"""What typing and spreadsheets do to a plain table, which would lose links in silence."""

import polars as pl

from calib.data.records import bare_number, items, refuse

_MOST_ODD = 0.005  # names that look like several people, for each row
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# R writes round numbers as 1e+05, which loses nothing. A spreadsheet's 6.40682E+11 has lost six digits.
_ROUNDED = r"[0-9](?:[.,][0-9]+)?(?:E\+[0-9]+|e\+(?:1[5-9]|[2-9][0-9]))|[0-9][.,][0-9]+e\+1[1-4]"
_DAMAGED = f"^(?:{_ROUNDED}|[0-9]{{1,2}}-{_MONTH}|{_MONTH}-[0-9]{{2}})$"
_CONJUNCTION = r"(?i:,? (?:and|&|/) )|\|"
_SUFFIX = r"(?i),? (?:Jr|Sr|II|III|IV|2nd|3rd|Ph\.?D|MD)\b\.?"
_ORGANISATION = (
    r"(?i)\b(?:of|for|the|on|inc|ltd|group|team|board|bank|staff|office|agency|council|committee|commission|"
    r"consortium|network|society|cent(?:er|re)s?|investigators|(?:collabor|associ|administr|organi[sz]|found)ation|"
    r"institut\w*|universit\w*|department|division|project)\b"
)


def with_numbers_restored(fields: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet takes a cell with one id for a number, and leaves those with several as they are.

    Digits that it rounded away are refused. Authors get their leading zeros back here, and papers when linked.
    """
    for column in ("id", "authors", "references"):
        problem = (
            f"a spreadsheet has turned an id into '{{{column}}}', so links to it are lost. "
            "Go back to the original file, and import its columns as text."
        )
        refuse(fields, pl.col(column).str.contains(_DAMAGED), problem)
    authors = pl.col("authors")
    if not fields["authors"].str.contains(r"^[0-9][0-9.,e+]*$").any():
        return fields
    listed = fields.filter(authors.str.contains(";")).select(items(authors).explode().unique())
    listed = listed.with_columns(bare=bare_number(authors)).drop_nulls().unique("bare", keep="none")
    restored = bare_number(authors).replace_strict(listed["bare"], listed["authors"], default=None)
    return fields.with_columns(authors=pl.coalesce(restored, authors))


def joined_authors(fields: pl.DataFrame, teams: pl.Series) -> pl.Expr:
    """Refuse an item that is several people, unless its cell ends in a semicolon.

    Real tables have a few odd names that only look so. The rows with those are returned, for a warning.
    """
    cell, item, parts, part = pl.col("authors"), pl.col("item"), pl.col("parts"), pl.element()
    if not fields["authors"].str.contains(f",|{_CONJUNCTION}").any():
        return pl.lit(False)
    # `Doe, Jane A.` is by far the commonest, and is two people only if Doe is someone on their own.
    inverted = cell.str.contains(r"^(?: ?[^\s,;|0-9]+,[^,;|&/]*(?:;|$))+$") & ~cell.str.contains("(?i) and ")
    cells = fields.select("number", "authors", item=teams, inverted=inverted)
    joined = item.str.contains(f",|{_CONJUNCTION}")
    known = cells.filter(~pl.col("inverted"))["item"].explode().to_frame().filter(~joined)["item"].unique()
    mononyms = known.filter(~known.str.contains(" ")) + ","
    has_mononym = cell.str.contains_any(mononyms.to_list()) if len(mononyms) else False
    suspects = cells.filter(~pl.col("inverted") | has_mononym, ~cell.str.ends_with(";"))
    suspects = suspects.explode("item").filter(joined)
    surname_first = cells["inverted"].sum() > cells.select(cell.str.contains(",").sum()).item() / 4
    suspects = suspects.with_columns(
        parts=items(item.str.replace_all(_SUFFIX, "").str.replace_all(_CONJUNCTION, ","), ",")
    )
    full_name = part.str.contains(r"[0-9]|\S \S") & ~part.str.contains(r"^(?:\p{Lu}[-. ]*)+$")
    with_initials = part.str.contains(r"[0-9]|\p{Ll} (?:\p{Lu}[-.]*)+$|^(?:\p{Lu}\.[- ]?)+\p{Lu}\p{Ll}")
    by_shape = (
        item.str.contains(_CONJUNCTION)
        | (parts.list.len() > 2)
        | parts.list.eval(with_initials if surname_first else full_name).list.all()
    )
    suspects = suspects.filter(parts.list.len() > 1)
    refuse(suspects, parts.list.eval(part.is_in(known.implode()) & full_name).list.any(), _joined_otherwise("authors"))
    odd = suspects.filter(
        parts.list.eval(part.is_in(known.implode())).list.all() | (by_shape & ~item.str.contains(_ORGANISATION))
    )
    refuse(odd, pl.len() > _MOST_ODD * len(fields), _joined_otherwise("authors"))
    return pl.col("number").is_in(odd["number"].implode())


def refuse_joined_references(fields: pl.DataFrame, references: pl.Series) -> None:
    """Refuse an item that is no id, but is made of ids."""
    if not fields["references"].str.contains(r"[,| ]").any():
        return
    item, ids = pl.col("item"), fields["id"].implode()
    listed = fields.select("number", "references", item=references).explode("item")
    suspects = listed.filter(item.str.contains(r"[,|\s]") & ~item.is_in(ids) & ~pl.col("references").str.ends_with(";"))
    parts = item.str.replace_all(_CONJUNCTION, ",").str.extract_all(r"[^,\s]+")
    # Where other rows have semicolons, the item may be free text that holds an id by chance.
    least = 0.5 if fields["references"].str.contains(";").any() else 0.01
    several = parts.list.eval(pl.element().is_in(ids)).list.mean() >= least
    refuse(suspects, several & bare_number(item).is_null(), _joined_otherwise("references"))


def _joined_otherwise(column: str) -> str:
    return (
        f"'{{item:.60}}' looks like several {column}, joined by something else than a semicolon. "
        "Join them with ';'. If it is one, end its cell with ';'."
    )
