"""Both TARLs, step by step as they are specified, with no regard for speed and no code from the package."""

import math
import random as python_random
from collections import defaultdict

import numpy as np
from literal_geometric import sampler

from simulator.corpus import Corpus


def law(values, name, seed):
    return (lambda: int(values[name])) if name in values else sampler(values, name, np.random.default_rng(seed))


def choose_references(values, read, wanted, papers, t, random):
    candidates, level, slices = set(read), set(read), defaultdict(set)
    for _ in range(int(values["depth"])):
        for source in level:
            slices[papers[source]["date"]] |= papers[source]["references"]
        level = {cited for source in level for cited in papers[source]["references"]} - candidates
        candidates |= level
    wanted = min(wanted, len(candidates))
    if not values["aging"]:
        return set(random.sample(sorted(candidates), wanted))
    for candidate in candidates:
        slices[papers[candidate]["date"]].add(candidate)
    cited, scale, shape = set(), values["aging_scale"], values["aging_shape"]
    for _ in range(wanted):
        dates = [date for date in slices if slices[date] - cited]
        logs = [(shape - 1) * math.log(t - date) - ((t - date) / scale) ** shape for date in dates]
        [date] = random.choices(dates, [math.exp(log - max(logs)) for log in logs])
        cited.add(random.choice(sorted(slices[date] - cited)))
    return cited


def grow(values, seed, *, papers=None, steps=None):
    random, topics = python_random.Random(seed), int(values["topics"])
    team_size, reference_count = law(values, "team", [seed, 0]), law(values, "refs", [seed, 1])
    hidden = round(values["history"] * papers) if papers else 0
    homes = [random.randrange(topics) for _ in range(int(values["founders"]) or max(round(values["newcomers"]), 1))]
    active, written = list(range(len(homes))), []
    for _ in range(int(values["first_papers"])):
        topic = random.choice(homes)
        peers = [author for author in active if homes[author] == topic]
        team = random.sample(peers, min(team_size(), len(peers)))
        written.append({"date": 0, "topic": topic, "authors": team, "references": set()})

    t = 0
    while t != steps and not (papers and len(written) >= papers + hidden):
        t += 1
        if t > 1:
            active = [author for author in active if random.random() >= values["retirement"]]
            for _ in range(int(values["newcomers"]) + (random.random() < values["newcomers"] % 1)):
                active.append(len(homes))
                homes.append(random.randrange(topics))
        members, new = defaultdict(list), []
        for author in active:
            visits = random.random() < values.get("p_mix", 0)
            members[random.randrange(topics) if visits else homes[author]].append(author)
        for topic, waiting in members.items():
            random.shuffle(waiting)
            library = [number for number, paper in enumerate(written) if paper["topic"] == topic]
            while waiting:
                team = [waiting.pop() for _ in range(min(team_size(), len(waiting)))]
                for _ in range(int(values["papers_per_team"])):
                    read = [
                        random.randrange(len(written)) if random.random() < values.get("p_read", 0) else paper
                        for paper in random.sample(library, min(int(values["reads"]), len(library)))
                    ]
                    cited = choose_references(values, read, reference_count(), written, t, random)
                    new.append({"date": t, "topic": topic, "authors": team, "references": cited})
        random.shuffle(new)
        written += new

    shown = written[hidden : papers and papers + hidden]
    kept = [[cited - hidden for cited in paper["references"] if cited >= hidden] for paper in shown]
    return Corpus.from_lists([paper["authors"] for paper in shown], kept, [paper["date"] for paper in shown])
