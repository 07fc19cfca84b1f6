"""What the report needs of each saved file."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, model_validator

ANALYSES_FORMAT = 1
# How many years the figures show a whole network at.
SNAPSHOTS = 4
ERROR_SCALE = "error_scale"

Floats = NDArray[np.float64]


class Saved(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, protected_namespaces=())


class Versioned(Saved):
    format: int


class Columns(Saved):
    @model_validator(mode="after")
    def _equally_long(self) -> Self:
        if len({len(column) for _, column in self if isinstance(column, Sized) and column}) != 1:
            raise ValueError("the columns differ in length")
        return self


Column = Annotated[list[float], Field(min_length=1)]


class Points(Columns):
    x: Column
    y: Column


class Band(Columns):
    x: Column
    low: Column
    median: Column
    high: Column


class Range(Saved):
    low: float
    median: float
    high: float
    corpora: int


class Measured(Saved):
    scalars: dict[str, float] = {}
    curves: dict[str, Points] = {}


class Predicted(Saved):
    corpora: int = 0
    scalars: dict[str, Range] = {}
    curves: dict[str, Band] = {}


class Analyses(Saved):
    """`analyses.json`. `years` are the ends of the periods, and `snapshots` the few of them to show in full."""

    study: str = ""
    source: str = ""
    versions: dict[str, str] = {}
    records: bool = False
    warnings: list[str] = []
    hand_tuned_figures: dict[str, float] = {}
    cutoffs: dict[str, int] = {}
    years: list[int] = []
    snapshots: list[int] = []
    observed: Measured
    predicted: Predicted

    def has(self, name: str) -> bool:
        return any(name in part.scalars or name in part.curves for part in (self.observed, self.predicted))


class Job(Saved):
    model: str
    model_version: int | str
    priors: dict[str, str]
    fixed: dict[str, float] = {}
    papers: int


class Run(Saved):
    """A fit's `run.json`."""

    job: Job
    budgets: list[int | None] = []


class Estimate(Saved):
    q05: float
    q50: float
    q95: float
    identified: bool
    symbol: str = ""
    meaning: str = ""
    relative_width: float | None = None
    hand_tuned: float | None = None


class Prediction(Saved):
    observed: float
    q05: float | None
    q50: float | None
    q95: float | None


class Summary(Saved):
    """`summary.json`."""

    study: str
    model: str
    method: str
    seed: int
    simulations: int
    converged: bool
    diagnostics: dict[str, float | None] = {}
    indicator_error: float | None = None
    indicators: int = 0
    hand_tuned_indicator_error: float | None = None
    hand_tuned_figures: dict[str, float] = {}
    parameters: dict[str, Estimate]
    constants: dict[str, float] = {}
    summaries: dict[str, Prediction]
    cautions: list[str] = []
    faults: list[str] = []
    out_of_reach: list[str] = []
    versions: dict[str, str] = {}


@dataclass(frozen=True)
class Fit:
    """`posterior` draws are by chain and draw. `misses` is by fresh simulation and summary, on the g scale."""

    run: Run
    summary: Summary
    posterior: dict[str, Floats]
    prior: dict[str, Floats]
    misses: Floats

    @property
    def error_scale(self) -> float | None:
        """The posterior median of τ."""
        return self.summary.parameters[ERROR_SCALE].q50 if ERROR_SCALE in self.summary.parameters else None

    @property
    def sampled(self) -> list[str]:
        """The parameters that do not just follow from others."""
        return [name for name in self.summary.parameters if name in self.run.job.priors or name == ERROR_SCALE]

    @property
    def has_chains(self) -> bool:
        """The other engines give independent draws, which are only cut into chains."""
        return self.summary.method == "neural-likelihood"

    @property
    def is_geometric(self) -> bool:
        """Another model's `beta_1` need not be the paper's β₁."""
        return self.summary.model in ("geometric", "geometric-simple")


class FreshCheck(Saved):
    log_evidence: float | None = None
    log_evidence_se: float | None = None
    effective_size: float | None = None
    simulations: int | None = None
    degenerate: bool = False


class Contender(Saved):
    log_evidence: float
    log_evidence_se: float | None
    is_bound: bool = False
    simulations: int | None = None
    probability: float
    log_bayes_factor: float
    log_bayes_factor_se: float | None = None
    error_scale: float | None = None
    indicator_error: float | None = None
    converged: bool | None = None
    fit: str | None = None
    misses: dict[str, tuple[float | None, float | None, float | None]] | None = None
    fresh_check: FreshCheck | None = None
    sensitivity: dict[str, dict[str, float | None]] = {}


class Comparison(Saved):
    """`comparison.json`."""

    study: str
    method: str
    seed: int
    versions: dict[str, str] = {}
    verdict: str
    cautions: list[str] = []
    summaries: dict[str, float]
    left_out: dict[str, str] = {}
    tolerance: float | None = None
    models: Annotated[dict[str, Contender], Field(min_length=1)]

    def ranked(self) -> dict[str, Contender]:
        """The best first, and those with only a bound last."""
        return dict(sorted(self.models.items(), key=lambda entry: (entry[1].is_bound, -entry[1].log_evidence)))
