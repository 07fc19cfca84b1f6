"""The mechanisms of `geometric-extended` as the manual states them, with no regard for speed."""

import math
from itertools import count

import numpy as np
from literal_geometric import Paper, covering, paper_zones, sampler, window, written_papers


def pick(items, random, weights=None):
    """None if there are no items."""
    totals = np.cumsum(np.ones(len(items)) if weights is None else weights)
    return items[np.searchsorted(totals, random.random() * totals[-1])] if len(items) else None


def increase(values, prefix, rate, date, random):
    """Generalised Poisson, by inverting its distribution function."""
    a, b, level = values[f"{prefix}_a"] * math.expm1(rate * max(date, 0)), values[f"{prefix}_b"], random.random()
    x = -1
    while level > 0:
        x += 1
        level -= a * math.exp((x - 1) * math.log(a + b * x) - a - b * x - math.lgamma(x + 1)) if a else 1
    return x


def repeat_team(size, teams, productivity, newcomer, values, random):
    def established():
        return pick(list(productivity), random, list(productivity.values()))

    lead = established()
    last = next(team for team in reversed(teams) if lead in team)
    leaving = {
        each: (1 - values["repeat_kept"]) * math.exp(-values["repeat_loyalty"] * productivity[each]) for each in last
    }
    staying = [author for author in last if author != lead and random.random() >= leaving[author]]
    team = [lead, *random.permutation(staying).astype(int).tolist()[: size - 1]]
    while len(team) < size:
        author = established() if random.random() >= values["repeat_newcomers"] else None
        team.append(newcomer() if author is None or author in team else author)
    return team


def all_papers(values, dates, newcomer, random):
    """The circle's, with the outsiders' and the repeats among them."""
    origins = ["circle"]
    for date in dates[1:]:
        if random.random() < values["repeat_teams"]:
            young = values["repeat_onset"] and random.random() < math.exp((dates[0] - date) / values["repeat_onset"])
            origins.append("outsiders" if young else "repeat")
        else:
            origins.append("outsiders" if random.random() < values["outsiders"] else "circle")
    circle = iter(written_papers(values, random, origins.count("circle")))
    team_size, papers, productivity = sampler(values, "team", random), [], {}
    for origin, date in zip(origins, dates, strict=True):
        more = increase(values, "team", values["team_growth"], date, random)
        if origin == "circle":
            paper = next(circle)
            paper = paper._replace(team=[*paper.team, *(newcomer() for _ in range(more))])
        else:
            size, teams = team_size() + more, [paper.team for paper in papers]
            if origin == "repeat":
                team = repeat_team(size, teams, productivity, newcomer, values, random)
            else:
                team = [newcomer() for _ in range(size)]
            paper = Paper(team, papers[-1].step, random.uniform(0, 2 * math.pi), False)
        papers.append(paper)
        for author in paper.team:
            productivity.setdefault(
                author, random.gamma(values["repeat_spread"] ** -2, values["repeat_spread"] ** 2) + 1e-300
            )
    steps, stretch = [paper.step for paper in papers], len(papers) / origins.count("circle")
    elapsed = [step - steps[0] + steps[:number].count(step) / steps.count(step) for number, step in enumerate(steps)]
    return [paper._replace(step=int(steps[0] + stretch * time)) for paper, time in zip(papers, elapsed, strict=True)]


def with_successors(papers, dates, rate, newcomer, random):
    """Whoever holds a place stays through a pause of so many years with the chance exp(-rate * years)."""
    holders, last_seen, found = {}, {}, []
    for paper, date in zip(papers, dates, strict=True):
        for place in paper.team:
            if random.random() > math.exp(-rate * (date - last_seen.get(place, date))):
                holders[place] = newcomer()
            last_seen[place] = date
        found.append(paper._replace(team=[holders.get(place, place) for place in paper.team]))
    return found


def own_reference(paper, earlier, values, random):
    def by_an_author_of(team):
        return pick([number for author in team for number, each in enumerate(earlier) if author in each.team], random)

    own = by_an_author_of(paper.team)
    if own is not None and random.random() < values["coauthor_citation"]:
        return by_an_author_of(earlier[own].team)
    return own


def further_reference(paper, cited, earlier, references, pulls, values, random):
    def topic(each):
        return int(each.angle / (2 * math.pi) * values["topic_count"])

    found = None
    if random.random() < values["self_citation"]:
        found = own_reference(paper, earlier, values, random)
    elif random.random() < values["copying"] and cited:
        found = pick(references[pick(cited, random)], random)
    if found is None and random.random() < values["topics"]:
        on_topic = [number for number, each in enumerate(earlier) if topic(each) == topic(paper)]
        found = pick(on_topic, random, pulls[on_topic])
    return pick(range(len(earlier)), random, pulls) if found is None else found


def all_references(papers, dates, values, random):
    fitness = random.lognormal(-(values["fitness"] ** 2) / 2, values["fitness"], len(papers))
    zones, reference_count, references = paper_zones(papers, values), sampler(values, "refs", random), []
    zones[:, 3] *= fitness
    for paper, date in zip(papers, dates, strict=True):
        earlier = [each for each in papers if each.step < paper.step]
        fading = 0.5 ** (values["aging"] * (date - dates[: len(earlier)]))
        covered = covering(zones[: len(earlier)], paper.angle, paper.step)
        cited, misses = [number for number in covered if random.random() < fading[number]], 0
        wanted = reference_count() + increase(values, "refs", values["reference_growth"], date, random)
        while len(cited) < min(wanted, len(earlier)):
            if misses < 8:
                pulls = fitness[: len(earlier)] * fading
                found = further_reference(paper, cited, earlier, references, pulls, values, random)
            else:
                found = pick(range(len(earlier)), random)
            cited, misses = (cited, misses + 1) if found in cited else ([*cited, found], 0)
        references.append(cited)
    strays = {number for number in range(len(papers)) if random.random() < values["strays"]}
    return [set() if number in strays else set(cited) - strays for number, cited in enumerate(references)]


def grow(values, seed, papers):
    """An undated corpus, which counts as ten years."""
    random, hidden, names = np.random.default_rng(seed), round(values["history"] * papers), count(10**6)
    dates = np.arange(-hidden, papers) * 10 / papers
    written = all_papers(values, dates, names.__next__, random)
    written = with_successors(written, dates, values["careers"], names.__next__, random)
    return window(written, all_references(written, dates, values, random), hidden)
