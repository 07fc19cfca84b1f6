"""The hypergraph model, step by step as it is specified, with no regard for speed and no code from the package."""

import numpy as np

from simulator.corpus import Corpus


def best_partners(positions, weights, lead, count):
    """The nodes of greatest worth to the lead, best first, by a scan of them all."""
    apart = np.abs(positions - positions[lead])
    others = np.delete(np.arange(len(positions)), lead)
    worths = weights[others] / np.minimum(apart, 1 - apart)[others]
    return others[np.argsort(-worths, kind="stable")[:count]].tolist()


def grow(values, seed, schedule):
    random, sizes = np.random.default_rng(seed), iter(schedule.team_sizes.tolist())
    positions, h, k = random.random(len(schedule.past_papers)), schedule.past_papers, schedule.past_coauthors
    coauthors, teams, years = {}, [], []
    for t, (year, papers, entrants) in enumerate(
        zip(schedule.years, schedule.papers, schedule.entrants, strict=True), 1
    ):
        added = round(values["pool"] * entrants)
        positions, h, k = np.append(positions, random.random(added)), np.pad(h, (0, added)), np.pad(k, (0, added))
        u = values["gamma"] * h + (1 - values["gamma"]) * k
        w = (u + 1) ** (values["alpha"] * np.exp(-values["beta"] * u))
        x = random.poisson(w)
        chances, new = x / x.sum() if x.sum() else w / w.sum(), []
        for _ in range(papers):
            size, lead = next(sizes), random.choice(len(w), p=chances)
            team = [lead, *best_partners(positions, w, lead, size - 1)] if size else []
            if size >= 2 and random.random() < values["rewiring"] * size * t / len(schedule.years) and u.any():
                reputed = random.choice(len(u), p=u / u.sum())
                guest = random.choice(sorted(coauthors.get(reputed) or [reputed]))
                team[-1] = team[-1] if guest in team else guest
            new.append(team)
        for team in new:
            for node in team:
                strangers = set(team) - {node} - coauthors.setdefault(node, set())
                coauthors[node] |= strangers
                h[node] += 1
                k[node] += len(strangers)
        teams += new
        years += [year] * papers
    return Corpus.from_lists(teams, years=years)
