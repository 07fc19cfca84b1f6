"""Names and titles, reduced to what stays the same between spellings."""

from functools import partial

import polars as pl

# Spaces, punctuation and Latin accents. Other scripts' combining marks tell letters apart, so they stay.
_IGNORED = r"[\x80-\xbf\u02b0-\u036f\u2000-\u206f\u2212\ufeff]+"
_IGNORED_ASCII = bytes(code for code in range(128) if not chr(code).isalnum())
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ß": "ss", "ς": "σ"}
_PARTICLE = "(?i:al|da|de|del|della|den|der|di|dos|du|el|la|le|van|von)"
_SUFFIX = r"[ ,](?:[JS]r\.?|JR\.|III)(?<after>[ ,]|$)"
_DOTTED_INITIALS = r"(?:[^ .-]{0,2}[-.])*[^ .-]{0,2}\.|\S"
_CAPITAL_INITIALS = r"\p{Lu}(?:[^\p{Ll} ]{0,2}|[^\p{Ll} AEIOUY]+)"


def folded(text: pl.Expr, keep: bytes = b"") -> pl.Expr:
    """Letters and digits alone, without case or accents. The ASCII punctuation in `keep` stays.

    >>> pl.select(folded(pl.lit("Müller-Doe, J."))).item()
    'mullerdoej'
    """
    accented = pl.when(text.str.len_bytes() > text.str.len_chars()).then(text)
    unaccented = accented.str.normalize("NFKD").str.to_lowercase().str.replace_many(_UNDECOMPOSED)
    letters = pl.coalesce(unaccented.str.replace_all(_IGNORED, ""), text).cast(pl.Binary)
    return letters.map_batches(partial(_fold_ascii, keep=keep), pl.String, is_elementwise=True)


def _fold_ascii(texts: pl.Series, keep: bytes) -> pl.Series:
    """In one pass over all the texts, which is several times as fast as a pattern. No UTF-8 has the byte 255."""
    joined = b"\xff".join(texts.fill_null(b"").to_list()).lower().translate(None, _IGNORED_ASCII.replace(keep, b""))
    return pl.Series(joined.split(b"\xff")[: len(texts)], dtype=pl.Binary).cast(pl.String).set(texts.is_null(), None)


def parse_names(names: pl.Series) -> pl.DataFrame:
    """Read `Doe, Jane A.`, `Jane A. Doe`, `Doe J.A.` or `Doe JA`. A label with a digit in it stays whole.

    Returns:
        For each name its folded `surname`, `given` names and `initials`.
    """
    name = pl.col("name")
    table = _split(names.rename("name").to_frame())
    given = _given_names(table["given"].unique())
    table = table.join(given, on="given", how="left", maintain_order="left")
    label = name.str.contains("[0-9]")
    return table.with_columns(folded(pl.col("surname"))).select(
        surname=pl.when(label | (pl.col("surname") == "")).then(name).otherwise("surname"),
        given=pl.when(~label).then("letters").fill_null(""),
        initials=pl.when(~label).then("initials").fill_null(""),
    )


def _split(table: pl.DataFrame) -> pl.DataFrame:
    """Add each name's `surname` and `given` names, as they are written."""
    text, given, surname = pl.col("text"), pl.col("given"), pl.col("surname")
    table = table.with_columns(pl.col("name").str.replace_all(r"\s\s+|[\s--\x20]", " "))
    table = table.with_columns(text=pl.col("name").str.replace_all(_SUFFIX, "$after").str.strip_chars(" ,"))
    table = table.with_columns(given=text.str.extract(",.*", 0))
    # In `JANE DOE` and `J. DOE`, capitals are no sign of initials.
    table = table.with_columns(in_capitals=pl.when(given.is_null()).then(text).str.contains(r"^[^\p{Ll} ]+ "))
    dotted = pl.when("in_capitals").then(text).str.extract(f"(?: (?:{_DOTTED_INITIALS}))+$", 0)
    either = (
        pl.when(~pl.col("in_capitals")).then(text).str.extract(f"(?: (?:{_DOTTED_INITIALS}|{_CAPITAL_INITIALS}))+$", 0)
    )
    table = table.with_columns(given=pl.coalesce(given, dotted, either))
    last_words = pl.when(given.is_null()).then(text).str.extract(f"(?: {_PARTICLE})* [^ ]+$", 0)
    table = table.with_columns(surname=pl.coalesce(text.str.strip_suffix(given), last_words, text))
    return table.select("name", surname, given=pl.coalesce(given, text.str.strip_suffix(surname)))


def _given_names(given: pl.Series) -> pl.DataFrame:
    word = pl.element()
    initial = pl.when(word.str.contains(f"^(?:{_CAPITAL_INITIALS})$")).then(word).otherwise(word.str.head(1))
    initials = pl.col("given").str.extract_all(r"[^\s_~.,‐-]+").list.eval(initial).list.join("")
    table = given.to_frame().with_columns(initials=initials)
    return table.with_columns(folded(pl.col("initials")), letters=folded(pl.col("given")))
