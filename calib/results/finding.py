"""One point of a verdict, and the words for how well a model fits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from calib.results.schema import Grade

type Level = Literal["good", "caution", "bad", "note"]

LEVELS: dict[Grade, Level] = {"sound": "good", "qualified": "caution", "rough": "caution", "unusable": "bad"}

# Values of τ, the scale of the model's error.
CLOSE_FIT, POOR_FIT = 0.1, 0.3


@dataclass(frozen=True)
class Finding:
    """The report shows its `details` as a list, and `step` as what to do next. As text, it is a warning."""

    level: Level
    title: str
    text: str = ""
    step: str = ""
    details: Sequence[str] = ()

    @property
    def brief(self) -> str:
        """For the terminal, where only a problem has room for its details."""
        return str(
            self
            if self.level == "bad"
            else replace(
                self,
                details=(),
            )
        )

    def __str__(self) -> str:
        """
        >>> print(Finding("bad", "It failed.", "Do not publish.", "try again.", ["R-hat is 2", "it is late"]))
        It failed: R-hat is 2; it is late. Do not publish. Next: try again.
        """
        opening = f"{self.title.rstrip('.:')}: {'; '.join(self.details)}." if self.details else self.title
        return " ".join(filter(None, [opening, self.text, self.step and f"Next: {self.step}"]))


def before_publishing(cautions: Sequence[str]) -> Finding | None:
    return Finding("caution", "Before you publish:", details=cautions) if cautions else None


def typical_miss(error_scale: float) -> str:
    """
    >>> typical_miss(0.025), typical_miss(0.7)
    ('2.5%', 'a factor of 2.0')
    """
    if error_scale > POOR_FIT:
        return f"a factor of {math.exp(error_scale):.1f}"
    return f"{100 * math.expm1(error_scale):.2g}%"
