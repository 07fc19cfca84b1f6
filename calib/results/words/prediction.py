"""A prediction in sentences, and the columns of its table."""

import numpy as np

from calib.formatting import listed, number, rounded
from calib.results.prediction import Prediction, Score
from calib.results.words.summaries import summary_words

_MOST_NAMED = 4
# What a reader asks first: how large the field will be, how connected, and how unequal.
_HEADLINES = (
    "coauthor.nodes",
    "citation.edges",
    "coauthor.giant_share",
    "citations_per_paper.q99",
    "papers_per_author.q99",
)


def subtitle(found: Prediction) -> str:
    ahead = f"{found.further_papers:,} further papers" + (f", up to {max(found.years)}" if found.years else "")
    what = f"A {'backtest on' if found.backtest else 'forecast for'} {ahead}"
    if not found.further_papers:
        what = "Corpora of today's size"
    values = listed([f"{name} = {value:g}" for name, value in found.settings.items()])
    return f"{what}, from {found.draws} draws of the {found.model} model" + (f", with {values}." if values else ".")


def columns(found: Prediction) -> dict[str, list[float | None]]:
    """Those that this kind of prediction has."""
    rows = list(found.summaries.values())
    table: dict[str, list[float | None]] = {
        "now": [row.now for row in rows],
        "unchanged": [row.unchanged.q50 if row.unchanged else None for row in rows],
        "what-if" if found.settings else "median": [row.q50 for row in rows],
        "5%": [row.q05 for row in rows],
        "95%": [row.q95 for row in rows],
        "P(higher)": [row.effect.probability_greater if row.effect else None for row in rows],
        "observed": [row.observed for row in rows],
        "naive": [row.naive for row in rows],
    }
    return {name: values for name, values in table.items() if any(value is not None for value in values)}


def findings(found: Prediction) -> list[str]:
    """The main result, and then what goes with it."""
    if found.backtest:
        return _backtest(found.backtest)
    if found.settings:
        return _what_if(found)
    return _forecast(found) if found.further_papers else _null_model(found)


def _backtest(score: Score) -> list[str]:
    winner = "naive forecast" if score.naive_error < score.error else "model"
    tie = score.naive_error == score.error
    return [
        "The model and the naive forecast do equally well." if tie else f"The {winner} does better.",
        f"The median error on the scale g is {score.error:.3f} for the model, and {score.naive_error:.3f} for the "
        f"trend of the last five years, which is the closer for {len(score.naive_better_on)} of the {score.summaries} "
        "summaries.",
        f"The 90% intervals hold {score.covered} of them ({score.covered / score.summaries:.0%}).",
        "The model was told how many papers came. A trend that is told the same has a median error of "
        f"{score.naive_by_papers_error:.3f}"
        + (", and beats the model." if score.naive_by_papers_error < score.error else "."),
    ]


def _what_if(found: Prediction) -> list[str]:
    rows = found.summaries
    unchanged = found.changes(row.unchanged.q50 if row.unchanged else None for row in rows.values())
    sizes = dict(zip(rows, np.abs(found.changes(row.q50 for row in rows.values()) - unchanged), strict=True))
    moved = {name: row.effect for name, row in rows.items() if row.effect and row.effect.differs}
    sentences = [f"Had these values always held, {len(moved)} of the {len(rows)} summaries would clearly differ."]
    for name in sorted(moved, key=lambda name: -sizes[name])[:_MOST_NAMED]:
        effect = moved[name]
        middle, low, high = rounded(abs(effect.q50), *sorted((abs(effect.q05), abs(effect.q95))))
        sentences.append(
            f"{_named(name)} would be {'higher' if effect.q50 > 0 else 'lower'} by {middle} ({low} to {high})."
        )
    return [*sentences, "These effects are the model's, and hold only as far as it does."]


def _forecast(found: Prediction) -> list[str]:
    pace = ", at the pace of the last five years" if found.years else ""
    sentences = [
        f"The corpus is taken to grow from {found.papers:,} papers to {found.papers + found.further_papers:,}{pace}."
    ]
    for name in [name for name in _HEADLINES if name in found.summaries]:
        row = found.summaries[name]
        now, middle, low, high = map(number, (row.now, row.q50, row.q05, row.q95))
        sentences.append(f"{_named(name)} goes from {now} to {middle} ({low} to {high}).")
    return [*sentences, "Before you rely on this, see with --backtest how the same forecast did on earlier years."]


def _null_model(found: Prediction) -> list[str]:
    outside = sum(not row.q05 <= row.now <= row.q95 for row in found.summaries.values())
    return [
        f"The data lie outside these corpora's 90% interval for {outside} of the {len(found.summaries)} summaries.",
        "The intervals are the model's own, with no model error. For a forecast, give --years or --papers.",
    ]


def _named(name: str) -> str:
    """To open a sentence."""
    words = summary_words(name)
    return words if words == name else words[0].upper() + words[1:]
