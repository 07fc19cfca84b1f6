"""What each family of models says of a field, from its parameters. The manual's pages on the models give the rules."""

from collections.abc import Callable

import numpy as np

from calib.inference.problem import Floats
from calib.results.schema import Fit, family_of
from calib.results.words.parameters import featured
from calib.results.words.quantities import Clause, clause

ADVANTAGE, TEAMS, CITATIONS, AGING = "Cumulative advantage", "Teams", "Citations", "Aging"
_PARAMETERS = "Parameters"
_MOST_QUOTED = 4

# By topic, the clauses of one sentence.
type Clauses = dict[str, list[Clause | None]]


def model_clauses(fit: Fit) -> Clauses:
    families: dict[str, Callable[[Fit], Clauses]] = {"geometric": _geometric, "tarl": _tarl, "hypergraph": _hypergraph}
    return families.get(family_of(fit.summary.model), _own)(fit)


def _geometric(fit: Fit) -> Clauses:
    """A zone's width goes as s^(−β), so one opened at a tenth of the present step is 10^β times a new one.

    Steps give papers at a nearly even rate, so they measure the field's size, and not its age in years.
    """
    leaders = clause(
        fit,
        ["beta_1"],
        "a leader who began when the field was about a tenth of its size draws {} times as many newcomers as one who "
        "begins now",
        "how much an early start helps a team's leader",
        lambda beta: 10**beta,
    )
    papers = clause(
        fit,
        ["beta_papers"],
        "a paper from when the field was about a tenth of its size gets {} times a new paper's citations by topic",
        "how much an early start helps a paper",
        lambda beta: 10**beta,
    )
    if fit.summary.mechanisms:
        # They write teams and give citations too, so the rates below would tell only part of the story.
        return {ADVANTAGE: [leaders, papers]}
    across = clause(
        fit,
        ["cross_ratio"],
        "established authors write {} papers across teams, in the long run, for every 100 that newcomers write on "
        "joining a leader's team",
        "how often established authors write across teams",
        lambda ratio: 100 * ratio,
    )
    by_topic = clause(
        fit,
        ["coverage_2", "coverage_3"],
        "a paper on a random topic cites {} others for being near it in topic, in the long run, and draws the rest of "
        "its references at random",
        "how many citations follow from nearness in topic",
        np.add,
    )
    return {ADVANTAGE: [leaders, papers], TEAMS: [across], CITATIONS: [by_topic]}


def _tarl(fit: Fit) -> Clauses:
    topics = clause(fit, ["topics"], "teams form at random within {} topics", "into how many topics the field splits")
    career = clause(fit, ["career"], "a career lasts for {} teams on average", "how long a career lasts")
    reads = clause(fit, ["reads"], "a team reads {} papers for each that it writes", "how much a team reads")
    depth = clause(
        fit,
        ["depth"],
        "references are followed to a depth of {} to find papers to cite",
        "how far references are followed to find papers to cite",
    )
    return {TEAMS: [topics, career], CITATIONS: [reads, depth], AGING: [_tarl_aging(fit)]}


def _tarl_aging(fit: Fit) -> Clause | None:
    """A well-known pace would make the product look known too, so the scale must itself be identified."""
    answer, question = "a paper's pull peaks once about {} newer ones have appeared", "when a paper's pull peaks"
    if "aging_scale" not in fit.posterior:
        return None
    scale = clause(fit, ["aging_scale"], answer, question)
    if scale and not scale.told:
        return scale
    return clause(fit, ["aging_scale", "aging_shape", "pace"], answer, question, _papers_until_peak)


def _papers_until_peak(scale: Floats, shape: Floats, pace: Floats) -> Floats:
    """The mode of the Weibull curve, in steps, times the papers of a step."""
    return pace * scale * np.maximum(1 - 1 / shape, 0) ** (1 / shape)


def _hypergraph(fit: Fit) -> Clauses:
    """With as many papers as coauthors, an author's experience is that number whatever γ is."""
    leading = clause(
        fit,
        ["alpha", "beta"],
        "an author with 10 papers and 10 coauthors is {} times as likely to lead a paper as one with none",
        "how much experience helps an author to lead papers",
        lambda alpha, beta: 11 ** (alpha * np.exp(-10 * beta)),
    )
    rewiring = clause(
        fit,
        ["rewiring"],
        "leads choose near and experienced partners; by the last year, {} of pairs swap theirs for a distant one",
        "how often a team takes a distant partner",
        lambda chance: 100 * np.minimum(2 * chance, 1),
        unit="%",
    )
    return {ADVANTAGE: [leading], TEAMS: [rewiring]}


def _own(fit: Fit) -> Clauses:
    """Only its author knows what the parameters mean."""
    names = featured(fit.summary)[:_MOST_QUOTED]
    quoted = [clause(fit, [name], name.replace("{", "{{").replace("}", "}}") + " is {}", name) for name in names]
    return {_PARAMETERS: quoted or [Clause("the data do not tell any of this model's parameters", False)]}
