"""What `geometric-extended` adds to the paper's model. Each does nothing while its parameter is 0."""

from simulator.models.geometric.mechanisms.aging import AGING
from simulator.models.geometric.mechanisms.careers import CAREERS
from simulator.models.geometric.mechanisms.copying import COPYING
from simulator.models.geometric.mechanisms.fitness import FITNESS
from simulator.models.geometric.mechanisms.outsiders import OUTSIDERS
from simulator.models.geometric.mechanisms.repeat_teams import REPEAT_TEAMS
from simulator.models.geometric.mechanisms.self_citation import SELF_CITATION
from simulator.models.geometric.mechanisms.strays import STRAYS
from simulator.models.geometric.mechanisms.topics import TOPICS
from simulator.models.geometric.mechanisms.trends import REFERENCE_GROWTH, TEAM_GROWTH

MECHANISMS = (
    REPEAT_TEAMS,
    OUTSIDERS,
    CAREERS,
    TEAM_GROWTH,
    AGING,
    FITNESS,
    TOPICS,
    COPYING,
    SELF_CITATION,
    REFERENCE_GROWTH,
    STRAYS,
)
