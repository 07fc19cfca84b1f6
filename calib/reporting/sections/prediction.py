"""The report of a prediction."""

from functools import partial

from calib.reporting.document import Document, LinkList, Picture, Section, Table
from calib.reporting.plots.prediction import changes
from calib.results.finding import Finding, before_publishing
from calib.results.prediction import Prediction
from calib.results.words.prediction import columns, findings, subtitle


def document(found: Prediction) -> Document:
    opening, *rest = findings(found)
    caption = "Medians and 90% intervals, " + (
        "of the data moved by the model's change, with the forecast's own model error."
        if found.further_papers
        else "of the model's own corpora, with no model error."
    )
    if found.settings:
        caption += " P(higher) is the share of draws in which the what-if is above the unchanged run on the same seed."
    if found.backtest:
        caption += " The naive forecast carries on each summary's trend over the last five years."
    scale = " Zero is today's observed value. For counts and quantiles, 0.1 is about 10% more."
    figure = Picture("prediction", "Each summary against today's", caption + scale, partial(changes, found))
    values = columns(found)
    rows = zip(found.summaries, *values.values(), strict=True)
    table = Table.of("prediction", "Predicted summaries", f"{subtitle(found)} {caption}", ["summary", *values], rows)
    fit = LinkList("The fit", {found.study: f"{found.fit}/report.html"})
    sections = [
        Section.of("verdict", "Findings", Finding("note", opening, details=rest), before_publishing(found.warnings)),
        Section.of("prediction", "The prediction", figure, table, fit),
    ]
    return Document(found.study, subtitle(found), sections)
