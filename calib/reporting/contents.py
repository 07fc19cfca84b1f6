"""Which sections each kind of folder gets, and in what order."""

from pathlib import Path

from calib.data.account import Account
from calib.errors import InputError
from calib.reporting.document import Document, Section, Topics
from calib.reporting.sections import (
    advantage,
    collaboration,
    comparison,
    contrast,
    data,
    distributions,
    indicators,
    mechanisms,
    methods,
    parameters,
    posterior,
    prediction,
)
from calib.results.contrast import Contrast
from calib.results.finding import before_publishing
from calib.results.prediction import Prediction
from calib.results.ranking import comparison_findings
from calib.results.reading import read_account, read_analyses, read_comparison, read_fit
from calib.results.schema import Analyses, Comparison, Fit, Measured, Predicted
from calib.results.verdict import corpus_findings, judge
from calib.results.words.field import findings_of
from calib.runs.files import read_json

_HOW_TO_READ = (
    "A number from the data is a plain description, with the model's median and 90% interval, or range, in brackets. "
    "What is said by the model has its posterior median and 90% interval, and holds only as far as the model does."
)


def document_of(folder: Path) -> Document:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Give the folder of a fit, a comparison or calib summarize --out.")
    if (folder / "comparison.json").exists():
        return _of_comparison(read_comparison(folder))
    if (folder / "contrast.json").exists():
        return contrast.document(read_json(folder / "contrast.json", Contrast))
    if (folder / "prediction.json").exists():
        return prediction.document(read_json(folder / "prediction.json", Prediction))
    if (folder / "check.json").exists():
        raise InputError(f"{folder}: holds a check, which has no report. Its results are check.json and figures/.")
    if (folder / "run.json").exists() or (folder / "summary.json").exists():
        fit = read_fit(folder)
        return _of_fit(fit, read_analyses(folder) or _bare_analyses(fit), read_account(folder))
    if analyses := read_analyses(folder):
        return _of_corpus(analyses, read_account(folder))
    raise InputError(f"{folder}: holds no results. Give the folder of a fit, a comparison or calib summarize --out.")


def _of_fit(fit: Fit, analyses: Analyses, account: Account | None) -> Document:
    summary, verdict = fit.summary, judge(fit.summary, analyses)
    findings = findings_of(fit, analyses, verdict)
    return _document(
        summary.study,
        f"The {summary.model} model, fitted to {fit.run.job.papers:,} papers by {summary.method} with "
        f"{summary.simulations:,} simulations",
        Section.of("verdict", "Findings", verdict.headline, Topics(findings, _HOW_TO_READ)),
        Section.of("grounds", "Grounds for the verdict", *verdict.grounds, before_publishing(summary.cautions)),
        mechanisms.section(summary.mechanisms),
        parameters.section(fit),
        posterior.predictive(fit, verdict.matches),
        *_analyses(analyses, fit),
        data.account(analyses, account),
        methods.of_fit(fit, analyses, account, verdict),
        posterior.diagnostics(fit),
        parameters.appendix(fit),
    )


def _of_corpus(analyses: Analyses, account: Account | None) -> Document:
    return _document(
        analyses.study,
        f"{'The corpus' if analyses.records else 'The published figures'}, with no model fitted",
        Section.of("verdict", "Overview", *corpus_findings(analyses)),
        *_analyses(analyses, None),
        data.summaries(analyses),
        data.account(analyses, account),
        methods.of_corpus(analyses),
    )


def _of_comparison(found: Comparison) -> Document:
    return _document(
        found.study,
        f"{len(found.models)} models, compared by {found.method}",
        Section.of("verdict", "Verdict", *comparison_findings(found)),
        comparison.evidence(found),
        mechanisms.section(next((model.mechanisms for model in found.models.values() if model.mechanisms), {})),
        comparison.predictions(found),
        comparison.sensitivity(found),
        comparison.summaries(found),
        methods.of_comparison(found),
    )


def _analyses(analyses: Analyses, fit: Fit | None) -> list[Section]:
    return [
        indicators.section(analyses, fit),
        distributions.section(analyses, fit),
        advantage.section(analyses),
        collaboration.section(analyses),
    ]


def _bare_analyses(fit: Fit) -> Analyses:
    """For a fit's folder with no `analyses.json`."""
    figures = {name: row.observed for name, row in fit.summary.summaries.items()}
    return Analyses(observed=Measured(scalars=figures | {"citation.nodes": fit.run.job.papers}), predicted=Predicted())


def _document(title: str, subtitle: str, *sections: Section) -> Document:
    return Document(title, subtitle, [section for section in sections if section.blocks])
