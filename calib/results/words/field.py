"""The findings: five to eight sentences about the field, from the data and from the fitted model."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from calib.formatting import listed, number, rounded
from calib.results.matching import with_outcome
from calib.results.schema import Analyses, Fit, Match
from calib.results.verdict import Verdict
from calib.results.words.mechanisms import needs, sizes
from calib.results.words.models import ADVANTAGE, AGING, CITATIONS, TEAMS, model_clauses
from calib.results.words.summaries import summary_words

# By topic, its sentences. One that is a list has a line for each clause.
type Findings = dict[str, list[str]]

_MECHANISMS, _MISSES = "Mechanisms", "Misses"
_MOST_CLAUSES, _MOST_MISSES = 2, 3


class _Fact(NamedTuple):
    """A summary as a clause. `formula` gives it a researcher's units."""

    name: str
    words: str
    formula: Callable[[float], float] = float
    unit: str = ""


def _share(name: str, words: str) -> _Fact:
    return _Fact(name, words, lambda share: 100 * share, "%")


def _doubling(name: str, words: str) -> _Fact:
    return _Fact(name, words, lambda exponent: 2**exponent)


# By topic: the question, and the facts that answer it, the most telling first.
_TOPICS: dict[str, tuple[str, *tuple[_Fact, ...]]] = {
    ADVANTAGE: (
        "how far success breeds success",
        _doubling("citation.attachment", "a paper with twice the citations gains {} times as many new ones"),
        _doubling("coauthor.attachment", "an author with twice the collaborators gains {} times as many new ones"),
        _Fact("citations_per_paper.q99", "the top 1% of cited papers have {} citations or more"),
        _Fact("collaborators_per_author.q99", "the top 1% of collaborating authors have {} collaborators or more"),
        _Fact("papers_per_author.q99", "the top 1% of authors have {} papers or more"),
    ),
    TEAMS: (
        "what teams look like",
        _Fact("team_size.q50", "the median paper has {} authors"),
        _share("teams.all_new", "in {} of teams no two have written together in an earlier year"),
        _share("coauthor.giant_share", "{} of the authors are linked in one network"),
    ),
    CITATIONS: (
        "how often authors cite themselves or their coauthors",
        _share("citation.sc", "{} of the citations within the field are self-citations"),
        _share("citation.sc2", "{} go to the authors' own papers or their coauthors'"),
    ),
    AGING: (
        "how fast papers age, which takes both citations and years",
        _Fact("citation.mean_lag", "a paper is {} years old on average when cited"),
        _share("citation.oldest_quarter_share", "the oldest quarter of the papers get {} of the citations"),
    ),
}


def findings_of(fit: Fit, analyses: Analyses | None, verdict: Verdict) -> Findings:
    """The parameters of a model that does not describe the data say nothing of the field, and are left out."""
    observed = {name: row.observed for name, row in fit.summary.summaries.items()}
    observed |= analyses.observed.scalars if analyses else {}
    findings: Findings = {}
    for topic, (question, *facts) in _TOPICS.items():
        told = [_clause(fact, observed[fact.name], verdict.matches) for fact in facts if fact.name in observed]
        findings[topic] = [_sentence(told[:_MOST_CLAUSES] or [f"these data do not tell {question}"])]
    if verdict.quality != "unusable":
        for topic, sentence in _of_the_model(fit):
            findings.setdefault(topic, []).append(sentence)
    return findings | {_MISSES: [_misses(verdict.matches, converged=fit.summary.converged)]}


def _clause(fact: _Fact, observed: float, matches: Mapping[str, Match]) -> str:
    match = matches.get(fact.name)
    if not match:
        return fact.words.format(rounded(fact.formula(observed))[0] + fact.unit)
    missed, values = match.outcome == "missed", (observed, match.median, match.low, match.high)
    data, median, low, high = (text + fact.unit for text in rounded(*map(fact.formula, values), apart=missed))
    return f"{fact.words.format(data)} ({'missed by the ' * missed}model: {median}, {low} to {high})"


def _of_the_model(fit: Fit) -> Iterator[tuple[str, str]]:
    """Each sentence with its topic."""
    mechanisms, converged = fit.summary.mechanisms, fit.summary.converged
    opening = "by the model, " if converged else "provisionally, "
    for topic, clauses in model_clauses(fit).items():
        if present := sorted(filter(None, clauses), key=lambda clause: not clause.told):
            lead = opening + "its mechanisms aside, " * bool(mechanisms) if present[0].told else ""
            yield topic, _sentence([clause.text for clause in present], lead)
    if mechanisms:
        yield _MECHANISMS, _sentence(needs(mechanisms), "" if converged else opening)
    if clauses_on_size := sizes(mechanisms):
        yield _MECHANISMS, _sentence(clauses_on_size, opening, ";\n")


def _misses(matches: Mapping[str, Match], *, converged: bool) -> str:
    if not matches:
        return "No simulation at the posterior succeeded, so there is nothing to set against the data."
    missed = with_outcome(matches, "missed")
    if not missed:
        return f"The model misses none of the {len(matches)} summaries: each is close, or within its own noise."
    # Quantiles of one distribution tell the same story.
    stories = {name.partition(".q")[0]: name for name in reversed(missed)}
    worst = [name for name in missed if name in stories.values()][:_MOST_MISSES]
    parts = []
    for name in worst:
        match = matches[name]
        numbers = map(number, (match.observed, match.median, match.low, match.high))
        parts.append("{} ({}; model: {}, {} to {})".format(summary_words(name), *numbers))
    opening = "The model cannot reproduce" if converged else "So far the model misses"
    if len(missed) == len(worst):
        return f"{opening} {listed(parts)}."
    return f"{opening} {len(missed)} of the {len(matches)} summaries, above all {listed(parts)}."


def _sentence(clauses: list[str], opening: str = "", between: str = "; ") -> str:
    text = opening + between.join(clauses)
    return f"{text[0].upper()}{text[1:]}."
