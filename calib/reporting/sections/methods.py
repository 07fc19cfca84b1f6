"""Paragraphs to adapt for a paper, with the versions and the references that they cite."""

from collections.abc import Iterable, Mapping
from importlib.resources import files

from calib.data.account import Account
from calib.formatting import listed, number
from calib.reporting.document import Listing, Section, Text
from calib.reporting.sections.parameters import has_betas
from calib.results.matching import with_outcome
from calib.results.schema import ERROR_SCALE, Analyses, Comparison, Estimate, Fit, family_of
from calib.results.verdict import Verdict
from calib.results.words.mechanisms import needs
from calib.results.words.parameters import featured

_TITLE = "Methods and results"
_CITATIONS = {
    "Xie et al. (2017)": "xie2017coevolution",
    "Xie (2021)": "xie2021hypergraph",
    "Börner et al. (2004)": "borner2004simultaneous",
    "Blondel et al. (2008)": "blondel2008fast",
    "Kumar et al. (2019)": "kumar2019arviz",
}
_FAMILIES = {
    "geometric": "the geometric model of Xie et al. (2017)",
    "tarl": "the TARL model of Börner et al. (2004)",
    "hypergraph": "a reconstruction of the hypergraph model of Xie (2021)",
}
_ENGINES = {
    "neural-likelihood": "sequential Monte Carlo on a neural emulator of the summaries' distribution",
    "abc-smc": "approximate Bayesian computation by sequential Monte Carlo",
    "npe": "neural posterior estimation with conditional flows",
}
_ERROR_MODEL = (
    "On a log, logit or inverse hyperbolic tangent scale, each observed summary was taken to be the simulated one plus "
    "a Student-t model error, whose scale τ was inferred with the parameters."
)
_ANALYSES = (
    "The descriptive analyses follow Xie et al. (2017) and Xie (2021), with communities found by the method of "
    "Blondel et al. (2008)."
)
_MOST_QUOTED = 6


def of_fit(fit: Fit, analyses: Analyses, account: Account | None, verdict: Verdict) -> Section:
    return _section(_fit_methods(fit, analyses, account), _fit_results(fit, verdict), fit.summary.versions)


def of_corpus(analyses: Analyses) -> Section:
    published = "The figures are laid out as in Xie et al. (2017)."
    return _section([_ANALYSES if analyses.records else published], _corpus_results(analyses), analyses.versions)


def of_comparison(found: Comparison) -> Section:
    spent = [f"{model.simulations:,} for {name}" for name, model in found.models.items() if model.simulations]
    methods = [
        f"We compared {listed([_model(name) for name in found.models])} on the same {len(found.summaries)} summaries "
        f"of {found.study}.",
        _ERROR_MODEL,
        f"The evidence was estimated by {_ENGINES.get(found.method, found.method)}, with seed {found.seed}.",
        *[f"The simulations numbered {listed(spent)}."] * bool(spent),
    ]
    leader, *others = found.models.items()
    factors = [
        f"{'at most ' * model.is_bound}{number(model.log_bayes_factor)}"
        + (f" (standard error {number(model.log_bayes_factor_se)})" if model.log_bayes_factor_se else "")
        + f" for {name}"
        for name, model in others
    ]
    against = [f"Against {leader[0]}, the log Bayes factor was {listed(factors)}."] if factors else []
    return _section(methods, [found.verdict, *against], found.versions)


def _section(methods: list[str], results: list[str], versions: Mapping[str, str]) -> Section:
    if versions:
        methods = [*methods, f"The software was {listed([f'{name} {version}' for name, version in versions.items()])}."]
    paragraphs = Text(" ".join(methods), "Methods"), Text(" ".join(results), "Results") if results else None
    references = _bibtex(key for citation, key in _CITATIONS.items() if citation in " ".join(methods))
    return Section.of("methods", _TITLE, *paragraphs, Listing(references, "BibTeX") if references else None)


def _bibtex(keys: Iterable[str]) -> str:
    entries = files("calib.reporting").joinpath("templates/references.bib").read_text("utf-8").strip().split("\n\n")
    return "\n\n".join(entry for key in keys for entry in entries if f"{{{key}," in entry)


def _model(name: str) -> str:
    family = family_of(name)
    if family not in _FAMILIES:
        return f"the model {name}"
    return _FAMILIES[family] if name == family else f"the variant {name} of {_FAMILIES[family]}"


def _fit_methods(fit: Fit, analyses: Analyses, account: Account | None) -> list[str]:
    summary, job = fit.summary, fit.run.job
    source = f", taken from published figures ({analyses.source.rstrip('.')})" if analyses.source else ""
    priors = listed([f"{name} ~ {text}" for name, text in job.priors.items()])
    fixed = listed([f"{name} = {value:g}" for name, value in (job.fixed | summary.constants).items()])
    power = summary.diagnostics.get("likelihood_power") or 1  # only in folders of format 1
    stages = f", in {len(fit.run.budgets)} stages" if len(fit.run.budgets) > 1 else ""
    return [
        f"We calibrated {_model(summary.model)}, in version {job.model_version} of its code, to "
        f"{len(summary.summaries)} summaries of {summary.study} ({job.papers:,} papers){source}.",
        *([_records(account)] if account else []),
        *[_ERROR_MODEL] * (fit.summary.error_scale is not None),
        f"The posterior was found by {_ENGINES.get(summary.method, summary.method)}, from {summary.simulations:,} "
        f"simulations with seed {summary.seed}{stages}, and examined with ArviZ, by Kumar et al. (2019).",
        *[f"For the emulator's errors, the draws were widened by moves under its likelihood to the power {power:.2f}."]
        * (power < 1),
        f"The priors were {priors}.",
        *["A Switch prior is 0, where its mechanism is off, with probability ½."] * ("Switch" in priors),
        *[f"We fixed {fixed}."] * bool(fixed),
        *[_ANALYSES] * (analyses.records or analyses.predicted.corpora > 0),
    ]


def _records(account: Account) -> str:
    formats = listed(list(dict.fromkeys(file.format for file in account.files)))
    filters = listed([f"{name} ({values})" for name, values in account.filters.items()])
    return f"They came from {account.records:,} records ({formats})" + f", filtered by {filters}" * bool(filters) + "."


def _fit_results(fit: Fit, verdict: Verdict) -> list[str]:
    summary, rows = fit.summary, fit.summary.parameters
    scale, error = rows.get(ERROR_SCALE), summary.indicator_error
    loose = [name for name, row in rows.items() if row.prior and not row.identified]
    described = verdict.quality != "unusable"
    sharp = featured(summary)[:_MOST_QUOTED] if described else []
    missed = with_outcome(verdict.matches, "missed")
    held_out = {name: match for name, match in verdict.matches.items() if not match.fitted}
    close = len(with_outcome(held_out, "close"))
    sentences = [
        "The fit converged." if summary.converged else "The fit did not converge, so these numbers are provisional.",
        scale and f"The scale of the model error (posterior median and 90% interval) was τ = {_interval(scale)}.",
        error is not None and f"The mean error over {summary.indicators} network indicators was {error:.3f}.",
        summary.mechanisms and described and f"As to mechanisms, {'; '.join(needs(summary.mechanisms))}.",
        sharp and f"The estimates include {listed([f'{name} = {_interval(rows[name])}' for name in sharp])}.",
        has_betas(fit) and "The β parameters measure an advantage of age, not of accumulated success.",
        loose and f"The data did not identify {listed(loose)}.",
        missed and f"The model did not reach {listed(missed)}.",
        held_out and f"Of {len(held_out)} summaries that it was not fitted to, it predicted {close} closely.",
    ]
    return [sentence for sentence in sentences if isinstance(sentence, str)]


def _corpus_results(analyses: Analyses) -> list[str]:
    wordings = {
        "citation.nodes": "The corpus has {:,.0f} papers.",
        "coauthor.nodes": "They have {:,.0f} authors.",
        "coauthor.giant_share": "The giant component of the coauthor network holds {:.0%} of the authors.",
        "coauthor.one_paper_share": "Authors with a single paper make up {:.0%}.",
        "citation.edges": "The papers cite each other {:,.0f} times.",
        "citation.sc": "In {:.0%} of the citations the two papers share an author.",
    }
    found = analyses.observed.scalars
    return [wording.format(found[name]) for name, wording in wordings.items() if name in found]


def _interval(row: Estimate) -> str:
    return f"{number(row.q50)} ({number(row.q05)} to {number(row.q95)})"
