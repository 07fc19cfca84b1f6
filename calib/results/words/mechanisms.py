"""Which mechanisms a field needs, in words."""

from collections.abc import Mapping

from calib.formatting import listed
from calib.results.identification import DECIDED
from calib.results.schema import MechanismEstimate

type Mechanisms = Mapping[str, MechanismEstimate]

_SENTENCES = {
    "needed": f"to match the data, the model must assume that {{}} (each with a probability over {DECIDED})",
    "not needed": f"the data speak against assuming that {{}} (probability under {1 - DECIDED:.1f})",
    "undecided": "the data do not tell whether {}",
    "forced on": "the study assumes that {}",
    "forced off": "the study rules out that {}",
}


def mechanism_words(names: list[str]) -> str:
    return listed([name.replace("_", " ") for name in names])


def needs(mechanisms: Mechanisms) -> list[str]:
    """A clause for each status that some mechanism has."""
    by_status = {status: [row.meaning for row in mechanisms.values() if row.status == status] for status in _SENTENCES}
    return [_SENTENCES[status].format(listed(meanings)) for status, meanings in by_status.items() if meanings]


def sizes(mechanisms: Mechanisms) -> list[str]:
    """A clause for each mechanism that is on and whose size the data tell, and one for the others that are on."""
    on = {name: row for name, row in mechanisms.items() if row.is_on}
    untold = mechanism_words([name for name, row in on.items() if not row.size])
    return [row.size for row in on.values() if row.size] + [f"the data do not tell the strength of {untold}"] * bool(
        untold
    )
