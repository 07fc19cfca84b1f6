"""What a study may say."""

import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from calib.data.options import Names, OpenAlexQuery, ReadOptions
from simulator.model import MAX_PAPERS


def _unambiguous(given: Any) -> Any:
    """`42.932` fails as a count because it is not whole, but `42.000` would pass as 42."""
    if isinstance(given, str) and re.fullmatch(r"([2-9]|[1-9]\d\d?)\.000", given):
        raise ValueError(f"write {given[:-4]} or {given.replace('.', '')}, with no thousands separator")
    return given


Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
PrintedFigure = Annotated[float, BeforeValidator(_unambiguous)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: Any) -> Any:
        """A section or a known key with nothing after it takes its default."""
        if not isinstance(given, dict):
            return {} if given is None else given
        return {key: value for key, value in given.items() if value is not None or key not in cls.model_fields}


class PublishedCurve(Settings):
    """A fitted distribution, in the form of Table 5 of Xie et al. (2017), on the values 1 to `max`."""

    a: Positive
    b: Annotated[float, Field(ge=0, le=1)]
    c: Positive
    d: Positive
    s: Positive
    B: NonNegative
    E: Positive
    max: Annotated[int, Field(ge=1, le=1_000_000)]
    error: NonNegative = 0.03

    @model_validator(mode="after")
    def _crossover_in_order(self) -> Self:
        if self.B >= self.E:
            raise ValueError("the cross-over must begin (B) before it ends (E)")
        return self


class Published(Settings):
    source: str = ""
    figures: dict[str, PrintedFigure]
    decimals: Annotated[int, Field(ge=0, le=15)] | None = None
    distributions: dict[str, PublishedCurve] = {}
    papers_per_year: dict[Annotated[int, Field(gt=-(2**31), lt=2**31)], Annotated[int, Field(ge=0)]] = {}
    history: Annotated[float, Field(ge=0, le=MAX_PAPERS)] = 0


class Data(Settings, ReadOptions):
    files: Names | None = None
    published: Published | None = None
    openalex: OpenAlexQuery | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(source is not None for source in (self.files, self.published, self.openalex)) != 1:
            raise ValueError("give exactly one of files, published and openalex")
        if self.published and (filters := sorted(self.model_fields_set & set(ReadOptions.model_fields))):
            raise ValueError(f"'{filters[0]}' applies to records, not to published figures; remove it")
        return self


class HandTuned(Settings):
    """An earlier fit by hand, to show beside this one."""

    parameters: dict[str, float] = {}
    figures: dict[str, PrintedFigure] = {}


class ModelSettings(Settings):
    preset: str | None = None
    priors: dict[str, str] = {}
    fixed: dict[str, float] = {}
    mechanisms: dict[str, bool] = {}
    hand_tuned: HandTuned = HandTuned()
    citations: bool = True


class Summaries(Settings):
    add: list[str] = []
    exclude: list[str] = []

    @field_validator("add", "exclude", mode="before")
    @classmethod
    def _one_is_a_list(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given


class Inference(Settings):
    method: str = "neural-likelihood"
    budget: int | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    adjust: bool = True


class Study(Settings):
    name: str = ""
    data: Data
    models: dict[str, ModelSettings] = {}
    summaries: Summaries = Summaries()
    inference: Inference = Inference()
