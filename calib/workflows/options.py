"""What a command or a call may choose besides the study."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calib.inference.problem import MAX_BUDGET, MIN_BUDGET
from calib.study.document import Origin, Place
from calib.study.loading import expanded
from calib.study.schema import Inference
from calib.study.validation import check_name, validated


@dataclass(frozen=True)
class Options:
    """As `calib.run_study` describes them. Whatever is None is left to the study, or to its default."""

    method: str | None = None
    budget: int | None = None
    seed: int | None = None
    workers: int | None = None
    scheduler: str | None = None
    out: str | Path | None = None

    @property
    def inference(self) -> dict[str, Any]:
        return {"method": self.method, "budget": self.budget, "seed": self.seed}

    @property
    def folder(self) -> Path | None:
        return expanded(self.out) if self.out else None


def overridden(settings: Inference, overrides: Mapping[str, Any], origin: Origin, place: Place = ()) -> Inference:
    """The settings with those overrides that are not None, checked against what the engines take."""
    from calib.inference.engines import ENGINES  # they load JAX, which a prediction from a folder does not need

    given = {key: value for key, value in overrides.items() if value is not None}
    settings = validated(Inference, settings.model_dump() | given, origin)
    check_name(settings.method, ENGINES, "method", (*place, "method"), origin)
    if settings.budget is not None and not MIN_BUDGET <= settings.budget <= MAX_BUDGET:
        raise origin.error((*place, "budget"), f"this must be between {MIN_BUDGET} and {MAX_BUDGET:,}.")
    return settings
