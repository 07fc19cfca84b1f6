"""The geometric model, step by step as it is specified, with no regard for speed and no code from the package."""

import math
from collections import defaultdict

import numpy as np

from simulator.corpus import Corpus


def sampler(values, prefix, random):
    def part(name, weight):
        support = range(int(values[f"{name}_min"]), int(values[f"{name}_max"]) + 1)
        weights = np.array([weight(x) for x in support])
        cumulative = np.cumsum(weights / weights.sum())
        return lambda: support[np.searchsorted(cumulative, random.random() * cumulative[-1])]

    a, b = values[f"{prefix}_a"], values[f"{prefix}_b"]
    head = part(prefix, lambda x: a * math.exp((x - 1) * math.log(a + b * x) - a - b * x - math.lgamma(x + 1)))
    if f"{prefix}_q" not in values:
        return head
    tail = part(f"{prefix}_tail", lambda x: x ** -values[f"{prefix}_d"])
    return lambda: head() if random.random() < values[f"{prefix}_q"] else tail()


def distance(first, second):
    apart = np.abs(first - second)
    return np.minimum(apart, 2 * math.pi - apart)


def covering(zones, angle, t):
    """The owners of the zones, given as (owner, angle, step, alpha, beta) rows, that cover this angle at step t."""
    owners, centres, s, alpha, beta = zones.T
    return owners[distance(centres, angle) <= 0.5 * alpha * s**-beta * t ** (beta - 1)].astype(int).tolist()


def grow(values, seed, *, papers=None, steps=None):
    random = np.random.default_rng(seed)
    team_size, cross_size, reference_count = (sampler(values, law, random) for law in ("team", "cross", "refs"))
    angles, leaders, members, coauthors = [], set(), defaultdict(list), defaultdict(set)
    teams, references, dates = [], [], []
    leader_zones = paper_zones = np.empty((0, 5))
    hidden = round(values["history"] * papers) if papers else 0

    def whole(rate):
        return int(rate) + (random.random() < rate % 1)

    def zone(owner, angle, t, level):
        return [owner, angle, t, values[f"alpha_{level}"], values[f"beta_{level}"]]

    def write(team, t):
        teams.append(team)
        dates.append(t)
        for author in team:
            coauthors[author] |= set(team) - {author}

    t = 0
    while t != steps and not (papers and len(teams) >= papers + hidden):
        t += 1
        earlier = len(teams)
        new = range(len(angles), len(angles) + int(values["newcomers"]))
        angles += random.uniform(0, 2 * math.pi, len(new)).tolist()
        new_leaders = new[: whole(values["leaders"])]
        leaders.update(new_leaders)

        for i in new:
            for j in covering(leader_zones, angles[i], t):
                if i in leaders or random.random() < values["p"]:
                    m = min(team_size(), len(members[j]) + 2)
                    nearest = sorted(members[j], key=lambda k, i=i: distance(angles[k], angles[i]))
                    write([i] if m == 1 else [i, j, *nearest[: m - 2]], t)
                members[j].append(i)
        leader_zones = np.vstack([leader_zones, *(zone(j, angles[j], t, 1) for j in new_leaders)])

        for _ in range(whole(values["cross_teams"])):
            connected = [node for node, known in coauthors.items() if known]
            if connected:
                node = connected[random.integers(len(connected))]
                peers = [k for k in connected if k != node and len(coauthors[k]) == len(coauthors[node])]
                m = min(cross_size(), len(peers) + 1)
                write([node, *random.permutation(peers)[: m - 1].tolist()], t)

        opened = []
        for paper in range(earlier, len(teams)):
            first = teams[paper][0]
            cited, r = set(covering(paper_zones, angles[first], t)), reference_count()
            while len(cited) < min(r, earlier):
                cited.add(int(random.integers(earlier)))
            references.append(cited)
            opened.append(zone(paper, angles[first], t, 2 if first in leaders else 3))
        paper_zones = np.vstack([paper_zones, *opened])

    shown = slice(hidden, papers and papers + hidden)
    kept = [[paper - hidden for paper in cited if paper >= hidden] for cited in references[shown]]
    return Corpus.from_lists(teams[shown], kept, dates[shown])
