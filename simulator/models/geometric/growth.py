"""Runs the four steps of the geometric model, and any mechanisms that are on."""

import math

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Corpus, Indices, Lists
from simulator.kernels.draws import new_key
from simulator.kernels.lists import gather, sort_order
from simulator.kernels.numbering import number_authors
from simulator.kernels.placement import merge, scatter
from simulator.kernels.zones import Points, Zones, half_widths, zones
from simulator.model import MAX_PAPERS, LimitError, Size, Values
from simulator.models.geometric.authorship import CIRCLE, Origins, all_teams, draw_origins, origins_around
from simulator.models.geometric.calendar import dates_of, steps_of
from simulator.models.geometric.citations import cite
from simulator.models.geometric.cross_teams import add_cross_teams
from simulator.models.geometric.further_references import Papers
from simulator.models.geometric.mechanisms import MECHANISMS
from simulator.models.geometric.nodes import Arrivals, Shortcuts, are_leaders, extend, no_arrivals
from simulator.models.geometric.teams import TeamRules, team_papers
from simulator.models.geometric.timeline import Timeline, timeline_of
from simulator.models.history import papers_shown, papers_to_grow, without_history
from simulator.models.laws import law
from simulator.models.limits import Limits, limits_for

_USUAL = Shortcuts()
_ALL_OFF = {parameter.name: 0.0 for mechanism in MECHANISMS for parameter in mechanism.parameters}


def grow(values: Values, size: Size, random: np.random.Generator, *, shortcuts: Shortcuts = _USUAL) -> Corpus:
    # The mechanisms draw from streams of their own, so with all of them off a seed gives the paper's model's corpus.
    values, (of_origins, of_teams, of_citations) = {**_ALL_OFF, **values}, random.spawn(3)
    wanted = papers_to_grow(values, size)
    limits = limits_for(wanted)
    origins = draw_origins(values, wanted or 1, of_origins)
    on_circle = wanted and int(np.count_nonzero(origins == CIRCLE))
    arrivals, timeline = _run_teams(values, on_circle, size.steps, limits, random, shortcuts)
    if wanted is None:
        origins = origins_around(values, len(timeline.steps), of_origins)
    steps = steps_of(timeline.steps, origins == CIRCLE)
    dates = dates_of(len(steps), papers_shown(len(steps), values, size), size)

    # Cross-team papers draw on those who have already published, so they will add no author.
    circle_teams, places = number_authors(timeline.teams, len(arrivals.nodes.angles))
    circle_teams = add_cross_teams(circle_teams, len(places), law(values, "cross"), limits, random)
    teams, authors = all_teams(circle_teams, len(places), origins, dates, values, limits, of_teams)
    sizes = teams.lengths().astype(np.int64)
    if np.sum(sizes * sizes * sizes) > limits.cubes:
        raise LimitError("the teams are too large")

    references = Lists(np.zeros_like(teams.starts), np.empty(0, np.uint32))
    if size.citations:
        first_authors = gather(places, gather(circle_teams.items, circle_teams.starts[:-1]))
        papers = Papers(teams, authors, steps, dates, *_placed(arrivals, first_authors, origins, of_citations))
        references = cite(papers, max(arrivals.steps, int(steps.max(initial=0))), values, limits, random, of_citations)
    return without_history(Corpus(teams, references, authors, steps.astype(np.int32)), values, size)


def _placed(
    arrivals: Arrivals, first_authors: Indices, origins: Origins, random: np.random.Generator
) -> tuple[NDArray[np.bool_], Points]:
    """Which papers are leaders', and all in order of angle. Those from the circle sit at their first authors' nodes."""
    numbers, order = np.flatnonzero(origins == CIRCLE).astype(np.uint32), sort_order(first_authors)
    by_angle = Points(gather(arrivals.nodes.angles, gather(first_authors, order)), gather(numbers, order), 0)
    by_leader = np.zeros(len(origins), bool)
    by_leader[numbers] = are_leaders(arrivals, first_authors)
    if len(numbers) < len(origins):
        by_angle = merge(by_angle, scatter(np.flatnonzero(origins).astype(np.uint32), 0, random))
    return by_leader, by_angle


def _run_teams(
    values: Values,
    wanted: int | None,
    steps: int | None,
    limits: Limits,
    random: np.random.Generator,
    shortcuts: Shortcuts,
) -> tuple[Arrivals, Timeline]:
    """Run steps 1 and 2 for so many `steps`, or until there are `wanted` papers.

    A run that falls short is extended, never drawn afresh, which would favour runs with many papers.
    """
    arrivals, sizes = no_arrivals(int(values["newcomers"])), law(values, "team")
    keys = new_key(random), new_key(random)
    most_steps = min(limits.arrivals // int(values["newcomers"]), MAX_PAPERS)
    steps = steps or shortcuts.first_steps or _likely_steps(values, wanted or 0, most_steps)
    while arrivals.steps < steps <= most_steps:
        rules = TeamRules(zones(values["alpha_1"], values["beta_1"], steps), values["p"], sizes, *keys)
        arrivals = extend(arrivals, values, rules.zones, steps, limits.nodes, random, shortcuts)
        if wanted is None:
            _refuse_too_many_papers(arrivals, values, rules.zones)
        teams = team_papers(arrivals, rules, limits, wanted or len(arrivals.nodes.angles) // 4)
        timeline = timeline_of(arrivals, teams, wanted or MAX_PAPERS + 1)
        if len(timeline.steps) > MAX_PAPERS:
            raise LimitError(f"these steps give more than {MAX_PAPERS:,} papers")
        if wanted is None or len(timeline.steps) == wanted:
            return arrivals, timeline
        steps = min(math.ceil(steps * min(_with_margin(wanted) / max(len(timeline.steps), 1), 2)), most_steps)
    raise LimitError(f"the run needs more than {most_steps:,} steps")


def _refuse_too_many_papers(arrivals: Arrivals, values: Values, zones: Zones) -> None:
    """Spare a run that is sure to pass the limit. Zones are taken at the last step, when they are narrowest."""
    leaders = arrivals.leaders[1:].astype(np.float64)
    writers = leaders + values["p"] * (values["newcomers"] - leaders)
    later_writers = writers.sum() - np.cumsum(writers)
    covering = 2 * leaders * half_widths(zones, np.arange(1, arrivals.steps + 1), arrivals.steps)
    if covering @ later_writers > 1.2 * MAX_PAPERS:
        cause = f"{round(covering.sum(), 1):,g} leaders' zones cover each late newcomer"
        cure = f"Lower alpha_1 (now {values['alpha_1']:g}), or give fewer steps"
        raise LimitError(f"these steps give more than {MAX_PAPERS:,} papers, because {cause}. {cure}")


def _likely_steps(values: Values, papers: int, most_steps: int) -> int:
    """Steps that nearly always give so many papers, from the mean number of leaders covering a newcomer."""
    beta, leaders = min(values["beta_1"], 1 - 1e-6), values["leaders"]
    steps = 1.02 ** np.arange(math.log(2 * most_steps + 2, 1.02))
    widths = ((steps - 0.5) ** (1 - beta) - 0.5 ** (1 - beta)) / (1 - beta) * steps ** (beta - 1)
    covering = leaders * np.minimum(min(values["alpha_1"], 1e12) / (2 * np.pi) * widths, steps)
    writers = leaders + values["p"] * (values["newcomers"] - leaders)
    rates = covering * writers + min(values["cross_teams"], 1e12)
    return math.ceil(np.interp(_with_margin(papers), np.cumsum(rates * steps * (1 - 1 / 1.02)), steps))


def _with_margin(papers: int) -> float:
    return 1.01 * papers + 4 * math.sqrt(papers)
