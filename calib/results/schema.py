"""The schema of every saved result. Each file is written from it and read back through it."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from calib.inference.problem import Floats
from calib.results.identification import DECIDED, RATES

ANALYSES_FORMAT = 1
# How many years the figures show a whole network at.
SNAPSHOTS = 4
ERROR_SCALE = "error_scale"

type Outcome = Literal["close", "in doubt", "missed"]
# From best to worst.
type Grade = Literal["sound", "qualified", "rough", "unusable"]


def family_of(model: str) -> str:
    """A variant is named after its family. The user's own model, `module:function`, is of none.

    >>> family_of("tarl-extended"), family_of("tarl-mine:grow")
    ('tarl', '')
    """
    return "" if ":" in model else model.partition("-")[0]


class Saved(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, protected_namespaces=())


class Columns(Saved):
    @model_validator(mode="after")
    def _equally_long(self) -> Self:
        if len({len(column) for _, column in self if isinstance(column, Sized) and column}) != 1:
            raise ValueError("the columns differ in length")
        return self


Column = Annotated[list[float], Field(min_length=1)]


class Coordinates(Columns):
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
    curves: dict[str, Coordinates] = {}


class Predicted(Saved):
    corpora: int = 0
    scalars: dict[str, Range] = {}
    curves: dict[str, Band] = {}


class Analyses(Saved):
    """`analyses.json`. `years` are the ends of the periods, and `snapshots` the few of them to show in full."""

    format: int = ANALYSES_FORMAT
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


class FitSetup(Saved):
    model_version: int | str
    priors: dict[str, str]
    fixed: dict[str, float] = {}
    papers: int


class FitManifest(Saved):
    """What a report shows of a fit's `run.json`."""

    job: FitSetup
    budgets: list[int | None] = []


class Estimate(Saved):
    """`relative_width` is the posterior's standard deviation over the prior's, on the prior's uniform scale."""

    mean: float
    sd: float
    q05: float
    q50: float
    q95: float
    identified: bool
    relative_width: float | None = None
    symbol: str = ""
    meaning: str = ""
    prior: str | None = None
    hand_tuned: float | None = None


def _no_surer_than_their_rates(rows: dict[str, Estimate]) -> dict[str, Estimate]:
    """A parameter solved from a rate and from others narrows with those others, though nothing is learned of it."""
    unknown = {name for name, row in rows.items() if row.prior and not row.identified}
    return {
        name: row.model_copy(update={"identified": False}) if RATES.get(name) in unknown and not row.prior else row
        for name, row in rows.items()
    }


class Match(Saved):
    """A summary of the data beside the model's median, and its 90% interval or, if it was not `fitted`, its range."""

    observed: float
    median: float
    low: float
    high: float
    fitted: bool
    outcome: Outcome


class PredictedSummary(Saved):
    observed: float
    q05: float | None
    q50: float | None
    q95: float | None


class Mode(Saved):
    """One of a posterior's separate modes, with the medians there of the parameters that tell the modes apart."""

    share: float
    medians: dict[str, float]


class MechanismEstimate(Saved):
    """One that the study has `forced` on or off has no Bayes factor. The size is given if the data tell it.

    `size` is a clause, and the quantiles are of the number in it, over the draws in which the mechanism is on.
    """

    probability: float
    log_bayes_factor: float | None = None
    is_bound: bool = False
    forced: bool = False
    meaning: str = ""
    parameters: list[str] = []
    size: str | None = None
    q05: float | None = None
    q50: float | None = None
    q95: float | None = None

    @property
    def is_on(self) -> bool:
        return self.probability > DECIDED

    @property
    def status(self) -> str:
        if self.forced:
            return "forced on" if self.is_on else "forced off"
        return "needed" if self.is_on else "not needed" if self.probability < 1 - DECIDED else "undecided"


class FitSummary(Saved):
    """`summary.json`."""

    study: str
    model: str
    method: str
    seed: int
    simulations: int
    converged: bool
    faults: list[str] = []
    diagnostics: dict[str, float | None] = {}
    indicator_error: float | None = None
    indicators: int = 0
    hand_tuned_indicator_error: float | None = None
    hand_tuned_figures: dict[str, float] = {}
    parameters: Annotated[dict[str, Estimate], AfterValidator(_no_surer_than_their_rates)]
    constants: dict[str, float] = {}
    summaries: dict[str, PredictedSummary]
    out_of_reach: list[str] = []
    modes: list[Mode] = []
    grade: Grade | None = None
    verdict: str = ""
    missed: list[str] = []
    remedies: list[str] = []
    mechanisms: dict[str, MechanismEstimate] = {}
    warnings: list[str] = []
    cautions: list[str] = []
    versions: dict[str, str] = {}

    @property
    def error_scale(self) -> float | None:
        """The posterior median of τ."""
        return self.parameters[ERROR_SCALE].q50 if ERROR_SCALE in self.parameters else None


@dataclass(frozen=True)
class Fit:
    """`posterior` draws are by chain and draw. `misses` is by fresh simulation and summary, on the g scale."""

    run: FitManifest
    summary: FitSummary
    posterior: dict[str, Floats]
    prior: dict[str, Floats]
    misses: Floats

    @property
    def sampled(self) -> list[str]:
        """The parameters that do not just follow from others."""
        return [name for name in self.summary.parameters if name in self.run.job.priors or name == ERROR_SCALE]

    @property
    def has_chains(self) -> bool:
        """The other engines run none, though format 1 cut their draws into four."""
        return self.summary.method == "neural-likelihood"

    @property
    def is_geometric(self) -> bool:
        """Another model's `beta_1` need not be the paper's β₁."""
        return family_of(self.summary.model) == "geometric"


class FreshEvidence(Saved):
    log_evidence: float | None = None
    log_evidence_se: float | None = None
    effective_size: float | None = None
    simulations: int | None = None
    degenerate: bool = False


class ModelEvidence(Saved):
    """One model's. With no standard error it is an upper bound. What follows `simulations` needs a fit."""

    log_evidence: float
    log_evidence_se: float | None
    simulations: int | None = None
    sampler_se: float | None = None
    emulator_se: float | None = None
    error_scale: float | None = None
    indicator_error: float | None = None
    converged: bool | None = None
    fit: str | None = None
    misses: dict[str, tuple[float | None, float | None, float | None]] | None = None
    matches: dict[str, Match] = {}
    mechanisms: dict[str, MechanismEstimate] = {}
    fresh_check: FreshEvidence | None = None
    # By the kind of change to the assumptions, and then by its case.
    sensitivity: dict[str, dict[str, float | None]] = {}


class Contender(ModelEvidence):
    """A model set against the best one."""

    is_bound: bool = False
    probability: float
    log_bayes_factor: float
    log_bayes_factor_se: float | None = None


def best_first[Row: ModelEvidence](models: Mapping[str, Row]) -> dict[str, Row]:
    """Those with only a bound come last."""
    order = sorted(models, key=lambda name: (models[name].log_evidence_se is None, -models[name].log_evidence))
    return {name: models[name] for name in order}


class Comparison(Saved):
    """`comparison.json`."""

    study: str
    method: str
    seed: int
    tolerance: float | None = None
    verdict: str
    models: Annotated[dict[str, Contender], Field(min_length=1), AfterValidator(best_first)]
    warnings: list[str] = []
    cautions: list[str] = []
    summaries: dict[str, float]
    left_out: dict[str, str] = {}
    versions: dict[str, str] = {}
