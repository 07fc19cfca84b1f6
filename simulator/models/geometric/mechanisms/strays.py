"""A journal or a search also holds papers from outside the field, which neither cite it nor are cited by it."""

import numpy as np

from simulator.corpus import Lists
from simulator.model import Mechanism, Parameter, Values

STRAYS = Mechanism(
    Parameter("strays", "s", "share of papers that have no part in the citations", 0.1, high=1, affects="citations"),
    prior="Beta(1, 3)",
    meaning="some papers lie outside the field",
    template="{}% of papers can neither cite the field nor be cited by it",
    size=lambda share: 100 * share,
    mends=("citation.components", "citation.giant_share"),
)


def without_strays(references: Lists, values: Values, random: np.random.Generator) -> Lists:
    """The citations that neither come from a stray nor go to one."""
    if not values["strays"]:
        return references
    belongs = random.random(len(references.starts) - 1) >= values["strays"]
    kept = np.repeat(belongs, references.lengths()) & belongs[references.items]
    return references.where(np.ones_like(belongs), kept)
