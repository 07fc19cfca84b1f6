"""A fit's parameters: those that the data tell, by mechanism, and an appendix with all of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from calib.reporting.document import Cell, Picture, Section, Table, Text, pages
from calib.reporting.plots import parameters as plots
from calib.results.identification import when_on
from calib.results.schema import Fit
from calib.results.words.parameters import parameter_groups, set_aside

AGE = (
    "The β measure an advantage of age, not of success: a leader's or a paper's zone is wider the earlier it appeared, "
    "whatever it has gained since. At β = 0 age gives no advantage, and at β = 1 the most. They say nothing of "
    "preferential attachment."
)


def has_betas(fit: Fit) -> bool:
    return fit.is_geometric and any(name.startswith("beta_") for name in fit.summary.parameters)


def section(fit: Fit) -> Section:
    groups, aside, found = parameter_groups(fit.summary), set_aside(fit.summary), fit.summary.parameters
    names = [name for name in groups if name not in aside]
    rows = (
        [groups[name], row.meaning, name, row.symbol * (row.symbol != name), row.q50, row.q05, row.q95, row.hand_tuned]
        for name, row in ((name, found[name]) for name in names)
    )
    headers = ["mechanism", "meaning", "parameter", "symbol", "median", "5%", "95%", "hand-tuned"]
    caption = "Posterior medians and 90% intervals of the parameters that the data identify. The appendix has the rest."
    table = Table.of("estimates", "Estimates", caption, headers, rows, grouped=True)
    age = Text(AGE) if has_betas(fit) else None
    return Section.of("parameters", "Parameters", table, age, *_densities(fit, "parameters", names))


def appendix(fit: Fit) -> Section:
    pictures = _densities(fit, "other-parameters", list(set_aside(fit.summary)))
    return Section.of("appendix", "Appendix", _all_estimates(fit), *pictures, _priors(fit))


def _densities(fit: Fit, name: str, names: Sequence[str]) -> list[Picture]:
    caption = (
        "Orange is the prior and blue the posterior: the narrower the blue, the more the data say. A star marks a "
        "parameter that they do not identify. Those that span decades are on log axes, and whole numbers are spread "
        "over their unit."
    )
    if any(row.hand_tuned is not None for row in fit.summary.parameters.values()):
        caption += " A dashed line is the hand-tuned value."
    if fit.summary.mechanisms:
        caption += " A mechanism's strength is drawn for the draws in which it is on."
    fit = _with_mechanisms_on(fit)
    return [
        Picture(name, "Prior against posterior", caption, partial(plots.prior_against_posterior, fit, page))
        for name, page in pages(name, plots.varying(fit, names), plots.MOST_PANELS).items()
    ]


def _with_mechanisms_on(fit: Fit) -> Fit:
    """A spike at 0 has no density. The other draws are repeated to fill its place, and too few leave a constant."""
    posterior, prior = (
        draws
        | {name: np.resize(when_on(draws[name]), draws[name].shape) for name in draws.keys() & fit.summary.mechanisms}
        for draws in (fit.posterior, fit.prior)
    )
    return replace(fit, posterior=posterior, prior=prior)


def _all_estimates(fit: Fit) -> Table | None:
    aside = set_aside(fit.summary)
    rows = (
        [
            *(name, row.symbol, row.meaning, row.q50, row.q05, row.q95, row.hand_tuned),
            *("yes" if row.identified else "no", aside.get(name, "")),
        ]
        for name, row in fit.summary.parameters.items()
    )
    headers = ["parameter", "symbol", "meaning", "median", "5%", "95%", "hand-tuned", "identified", "remark"]
    caption = (
        "Posterior medians and 90% intervals. The interval of a parameter that is not identified is mostly prior, so "
        "do not quote it. One that follows from a rate is identified only if the rate is."
    )
    return Table.of("parameters", "Every parameter", caption, headers, rows)


def _priors(fit: Fit) -> Table | None:
    job, widths = fit.run.job, {name: row.relative_width for name, row in fit.summary.parameters.items()}
    rows: list[list[Cell]] = [[name, text, widths.get(name)] for name, text in job.priors.items()]
    rows += [[name, f"fixed at {value:g}", None] for name, value in job.fixed.items()]
    rows += [[name, f"left at {value:g}", None] for name, value in fit.summary.constants.items()]
    caption = (
        "The other parameters follow from these. Relative width is the posterior's standard deviation over the "
        "prior's, on the prior's uniform scale: below 0.7, a parameter counts as identified."
    )
    return Table.of("priors", "Priors and fixed values", caption, ["parameter", "prior", "relative width"], rows)
