"""The growth models, by name."""

from types import MappingProxyType

from simulator.models.geometric import GEOMETRIC, GEOMETRIC_EXTENDED, GEOMETRIC_SIMPLE
from simulator.models.hypergraph import HYPERGRAPH
from simulator.models.tarl import TARL, TARL_EXTENDED

MODELS = MappingProxyType(
    {model.name: model for model in (GEOMETRIC, GEOMETRIC_SIMPLE, GEOMETRIC_EXTENDED, TARL, TARL_EXTENDED, HYPERGRAPH)}
)
