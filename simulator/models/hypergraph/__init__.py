"""A reconstruction of the benefit-cost hypergraph model of Xie (2021), Scientometrics: its parameters."""

from simulator.model import Model, Parameter, Size
from simulator.models.hypergraph.growth import grow
from simulator.models.hypergraph.invented import STEPS

HYPERGRAPH = Model(
    name="hypergraph",
    family="hypergraph",
    version=1,
    parameters=(
        Parameter("alpha", "α", "strength of cumulative advantage", 1.43, high=20),
        Parameter("beta", "β", "how soon the advantage fades", 0.0016, high=1000),
        Parameter("gamma", "γ", "weight of papers, as against coauthors, in experience", 0.9, high=1),
        Parameter("pool", "ε", "potential authors for each first-time author", 9, low=1, high=1e6),
        Parameter("rewiring", "ρ", "chance of a long-range replacement, per author, in the last step", 0.108, high=1e6),
    ),
    grow=grow,
    outputs=frozenset({"authors"}),
    inputs=frozenset({"team_size"}),
    scheduled=True,
    at_last_step=frozenset({"rewiring"}),
    default_size=Size(steps=STEPS),
)
