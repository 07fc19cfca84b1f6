"""Small folders like those that a fit and a comparison write, with awkward text wherever a user can put it."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import xarray

import simulator
from calib.runs.files import write_json
from calib.study.loading import load_study
from calib.study.observed import Observed
from calib.workflows.analyses import analyses_of

STUDY = "<img src=x onerror=alert(1)> $\\bad$ & 100% 研究"
AWKWARD = "=1+$\\x{<b>_"
YEARS = tuple((year, 150) for year in range(2001, 2005))
SUMMARIES = {"coauthor.edges": 5000.0, "citation.gcc": 0.25, f"{AWKWARD}:mine": -0.5}
_PRIORS = {
    "beta_1": lambda random, size: random.uniform(0, 1, size),
    AWKWARD: lambda random, size: random.normal(0, 1, size),
    "draw_count": lambda random, size: random.integers(1, 5, size).astype(float),
    "constant": lambda random, size: np.full(size, 0.1),
    "error_scale": lambda random, size: 10 ** random.uniform(-4, 0, size),
}


def grown(seed):
    return simulator.grow(simulator.MODELS["geometric"], {"refs_a": 2}, simulator.Size(600, years=YEARS), seed)


def observed_of(corpus):
    years, counts = np.unique([] if corpus.years is None else corpus.years, return_counts=True)
    return Observed(
        simulator.summarize(corpus), dict(zip(years.tolist(), counts.tolist(), strict=True)), 0, corpus=corpus
    )


def analyse(folder, observed, grow=None, available=0, workers=2):
    with ThreadPoolExecutor(workers) as pool:
        write_json(folder / "analyses.json", analyses_of(load_study("corpus.csv"), observed, grow, available, pool))
    return json.loads((folder / "analyses.json").read_text())


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def write_fit(folder):
    """All but the analyses."""
    random = np.random.default_rng(0)
    posterior = {
        "beta_1": random.uniform(0.25, 0.5, (4, 50)),
        AWKWARD: random.normal(0, 1, (4, 50)),
        "draw_count": np.full((4, 50), 3.0),
        "constant": np.full((4, 50), 0.1),
        "error_scale": random.uniform(0.04, 0.06, (4, 50)),
    }
    groups = {
        "posterior": {name: (("chain", "draw"), draws) for name, draws in posterior.items()},
        "prior": {name: (("chain", "draw"), draw(random, (1, 200))) for name, draw in _PRIORS.items()},
        "constant_data": {"misses": (("simulation", "summary"), random.normal([0, 0.5, 0], 0.05, (20, 3)))},
    }
    tree = xarray.DataTree.from_dict({name: xarray.Dataset(variables) for name, variables in groups.items()})
    tree.to_netcdf(folder / "posterior.nc", engine="h5netcdf")
    priors = {"beta_1": "Uniform(0, 1)", AWKWARD: "Normal(0, 1)", "draw_count": "DiscreteUniform(1, 4)"}
    job = {"model": "geometric", "model_version": 1, "priors": priors, "fixed": {"beta_2": 0.5}, "papers": 600}
    (folder / "run.json").write_text(json.dumps({"format": 1, "job": job, "budgets": [None]}))
    summary = {
        **{"study": STUDY, "model": "geometric", "method": "neural-likelihood", "seed": 7, "simulations": 2400},
        **{"converged": True, "faults": [], "diagnostics": {"r_hat": 1.004, "failure_rate": None, "new_check": 2}},
        "parameters": {name: _estimate(name, draws) | {"prior": priors.get(name)} for name, draws in posterior.items()},
        "summaries": {
            name: {"observed": x, "q05": x - 3 * abs(x), "q50": 2 * x, "q95": x + 3 * abs(x)}
            for name, x in SUMMARIES.items()
        },
        "hand_tuned_figures": {"coauthor.modularity": 0.948},
        "out_of_reach": ["citation.gcc"],
        "cautions": ["<script>alert('Ann')</script> has 90 papers."],
        "versions": {"jax": "0.10.2"},
    }
    (folder / "summary.json").write_text(json.dumps(summary))


def _estimate(name, draws):
    quantiles = dict(zip(("q05", "q50", "q95"), np.quantile(draws, [0.05, 0.5, 0.95]).tolist(), strict=True))
    described = {"symbol": "β₁", "meaning": "advantage of age", "hand_tuned": 0.42} if name == "beta_1" else {}
    return {"mean": draws.mean(), "sd": draws.std(), **quantiles, "identified": name != AWKWARD, **described}


def contender(evidence, probability, left_out, **others):
    miss = -evidence / 20
    return {
        **{"log_evidence": evidence, "log_evidence_se": 0.1, "is_bound": False, "probability": probability},
        **{"log_bayes_factor": evidence + 2, "log_bayes_factor_se": 0.14 * (evidence < -2), "error_scale": miss / 2},
        **{"indicator_error": miss, "converged": True, "fit": "fit"},
        "misses": {name: [miss - 0.1, miss, miss + 0.1] for name in SUMMARIES},
        "matches": {
            name: {"observed": 1, "median": 1 + miss, "low": 1, "high": 9, "fitted": fitted, "outcome": outcome}
            for name, fitted, outcome in [
                ("citation.gcc", True, "missed" if miss > 1 else "close"),
                ("citation.path_length", False, "close"),
            ]
        },
        "fresh_check": {"log_evidence": evidence, "log_evidence_se": 0.3, "effective_size": 40, "simulations": 160},
        "sensitivity": {"Leaving out one group of summaries": {"team_size": evidence + 10, "citation": left_out}},
    } | others


def write_comparison(folder):
    models = {
        "tarl": contender(-40.0, 0.0, -30.0, is_bound=True, log_evidence_se=None, log_bayes_factor_se=None),
        "geometric": contender(-2.0, 0.95, -1.0),
        AWKWARD: contender(-5.0, 0.05, 0.5, fit="javascript:alert(1)"),
    }
    content = {
        **{"study": STUDY, "method": "neural-likelihood", "seed": 0, "versions": {"jax": "0.10.2"}},
        **{"verdict": "The data favour geometric.", "cautions": ["A <b>warning</b>."], "summaries": SUMMARIES},
        **{"left_out": {"team_size.q50": "a model copies it"}, "tolerance": None, "models": models},
    }
    (folder / "run.json").write_text('{"format": 1}')
    (folder / "comparison.json").write_text(json.dumps(content))
