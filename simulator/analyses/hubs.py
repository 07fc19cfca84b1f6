"""What the hub authors hold: Figure 7 of Xie et al. (2017)."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices
from simulator.summaries.careers import Careers
from simulator.summaries.network import ratio


def hub_shares(careers: Careers, citations: Indices, cutoff: int) -> dict[str, float]:
    """The shares of the `hubs`, who have at least `cutoff` collaborators, and of their `circle`: they and those.

    `citations` counts those that each paper gets. `hubs/linked` is the share of hubs who wrote with another.
    """
    hubs = careers.circles.degrees >= cutoff
    present = careers.members_among(hubs)
    found = {"hubs/linked": ratio(int((hubs & _members_of(careers, present > 1)).sum()), int(hubs.sum()))}
    for group, chosen in {"hubs": hubs, "circle": _members_of(careers, present > 0)}.items():
        found |= {f"{group}/{name}": share for name, share in _shares(careers, citations, chosen).items()}
    return found


def _members_of(careers: Careers, teams: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.bincount(careers.authors[teams[careers.teams]], minlength=len(careers.debuts)) > 0


def _shares(careers: Careers, citations: Indices, chosen: NDArray[np.bool_]) -> dict[str, float]:
    """A paper, with its citations, is theirs if any of its authors is."""
    degrees, papers = careers.circles.degrees, careers.circles.papers[careers.members_among(chosen) > 0]
    return {
        "authors": float(chosen.mean()),
        "papers": len(papers) / len(citations),
        "citations": ratio(int(citations[papers].sum()), int(citations.sum())),
        "collaborators": ratio(int(degrees[chosen].sum()), int(degrees.sum())),
    }
