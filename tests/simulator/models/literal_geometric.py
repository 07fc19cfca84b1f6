"""The geometric model, step by step as it is specified, with no regard for speed and no code from the package."""

import math
from collections import defaultdict, namedtuple

import numpy as np

from simulator.corpus import Corpus

Paper = namedtuple("Paper", "team step angle by_leader")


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


def written_papers(values, random, papers, steps=None):
    """Steps 1 to 3."""
    team_size, cross_size = (sampler(values, law, random) for law in ("team", "cross"))
    angles, leaders, members, coauthors = [], set(), defaultdict(list), defaultdict(set)
    written, leader_zones = [], np.empty((0, 5))

    def whole(rate):
        return int(rate) + (random.random() < rate % 1)

    def write(team, t):
        written.append(Paper(team, t, angles[team[0]], team[0] in leaders))
        for author in team:
            coauthors[author] |= set(team) - {author}

    t = 0
    while t != steps and not (papers and len(written) >= papers):
        t += 1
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
        leader_zones = np.vstack(
            [leader_zones, *([j, angles[j], t, values["alpha_1"], values["beta_1"]] for j in new_leaders)]
        )

        for _ in range(whole(values["cross_teams"])):
            connected = [node for node, known in coauthors.items() if known]
            if connected:
                node = connected[random.integers(len(connected))]
                peers = [k for k in connected if k != node and len(coauthors[k]) == len(coauthors[node])]
                m = min(cross_size(), len(peers) + 1)
                write([node, *random.permutation(peers)[: m - 1].tolist()], t)

    return written[:papers]


def paper_zones(papers, values):
    levels = [2 if paper.by_leader else 3 for paper in papers]
    return np.array(
        [
            [number, paper.angle, paper.step, values[f"alpha_{level}"], values[f"beta_{level}"]]
            for number, (paper, level) in enumerate(zip(papers, levels, strict=True))
        ]
    )


def window(papers, references, hidden):
    kept = [[paper - hidden for paper in cited if paper >= hidden] for cited in references[hidden:]]
    return Corpus.from_lists([paper.team for paper in papers[hidden:]], kept, [paper.step for paper in papers[hidden:]])


def grow(values, seed, *, papers=None, steps=None):
    random, hidden = np.random.default_rng(seed), round(values["history"] * papers) if papers else 0
    written = written_papers(values, random, papers and papers + hidden, steps)
    zones, reference_count, references = paper_zones(written, values), sampler(values, "refs", random), []
    for paper in written:
        earlier = zones[zones[:, 2] < paper.step]
        cited, r = set(covering(earlier, paper.angle, paper.step)), reference_count()
        while len(cited) < min(r, len(earlier)):
            cited.add(int(random.integers(len(earlier))))
        references.append(cited)
    return window(written, references, hidden)
