"""The contract that every growth model meets."""

import hashlib
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Corpus

Values = Mapping[str, float]
Output = Literal["authors", "citations"]

MAX_PAPERS = 5_000_000


class LimitError(RuntimeError):
    """A simulation would pass a stated limit on time or memory, and so counts as failed."""


@dataclass(frozen=True)
class Parameter:
    """A named number that a model takes. `affects` is the first output that changes with it."""

    name: str
    symbol: str
    meaning: str
    example: float = math.nan
    low: float = 0.0
    high: float = math.inf
    discrete: bool = False
    affects: Output = "authors"

    def check(self, value: float) -> None:
        if not (self.low <= value <= self.high and math.isfinite(value)):
            bounds = f"between {self.low:g} and {self.high:g}" if self.high < math.inf else f"{self.low:g} or more"
            raise ValueError(f"{self.name} must be a finite number, {bounds}, not {value:g}")
        if self.discrete and value != round(value):
            raise ValueError(f"{self.name} must be a whole number, not {value:g}")


@dataclass(frozen=True)
class Derived:
    """A quantity that follows from the parameters.

    If it `replaces` a parameter it may be given in that one's stead, and `solve` then recovers the parameter
    from it and the rest. Derived quantities are solved in the order in which the model lists them.
    """

    parameter: Parameter
    compute: Callable[[Values], float]
    replaces: str | None = None
    solve: Callable[[Values], float] | None = None


@dataclass(frozen=True)
class Mechanism:
    """A part of a model that can be switched off.

    Attributes:
        parameter: Its strength, which names it. At 0 it is off.
        prior: The default prior of the strength if it is on, which starts at 0.
        meaning: What it says of a field, as a short clause.
        template: A clause about its size, with `{}` for the number.
        size: That number, from a strength above 0.
        mends: The summaries that a model without it tends to miss.
        details: Parameters that matter only while it is on, with their default priors.
        summaries: Optional summaries that it needs, which are fitted wherever the data define them.
    """

    parameter: Parameter
    prior: str
    meaning: str
    template: str
    size: Callable[[float], float]
    mends: tuple[str, ...]
    details: Mapping[Parameter, str] = field(default_factory=dict)
    summaries: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.parameter, *self.details


@dataclass(frozen=True, eq=False)
class Schedule:
    """What a model may copy from a corpus, with one step for each year that has papers.

    `years`, `papers` and `entrants`, the first-time authors, are by step. `team_sizes` is by paper, in order of step,
    and is 0 for a paper without authors. The last two describe those who published before the first step.
    """

    years: NDArray[np.int64]
    papers: NDArray[np.int64]
    entrants: NDArray[np.int64]
    team_sizes: NDArray[np.int64]
    past_papers: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    past_coauthors: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))

    def __post_init__(self) -> None:
        for column in fields(self):
            array = np.array(getattr(self, column.name), np.int64).ravel()
            array.flags.writeable = False
            object.__setattr__(self, column.name, array)
            if column.name != "years" and ((array < 0) | (array >= 1 << 31)).any():
                raise ValueError(f"a schedule's {column.name} must be counts, from 0 to {(1 << 31) - 1:,}")
        if not len(self.years) == len(self.papers) == len(self.entrants) or self.papers.sum() != len(self.team_sizes):
            raise ValueError("a schedule needs papers and entrants for each year, and a team size for each paper")
        if len(self.past_papers) != len(self.past_coauthors):
            raise ValueError("a schedule needs past papers and past coauthors for each earlier author")

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """The corpus's own schedule. Everyone enters in the year of their first paper in it.

        >>> Schedule.of(Corpus.from_lists([["Ann", "Bo"], ["Bo"], []], years=[2005, 2001, 2005])).entrants
        array([1, 1])
        """
        if corpus.years is None:
            raise ValueError("the corpus has no years, so it gives no schedule")
        years, steps, papers = np.unique(corpus.years, return_inverse=True, return_counts=True)
        first_steps = np.full(corpus.author_count, len(years) - 1)
        np.minimum.at(first_steps, corpus.authors.items, steps[corpus.authors.owners()])
        team_sizes = corpus.authors.lengths()[np.argsort(steps, kind="stable")].astype(np.int64)
        return cls(years.astype(np.int64), papers, np.bincount(first_steps, minlength=len(years)), team_sizes)

    def digest(self) -> str:
        """A name for the contents, the same on every machine."""
        arrays = [getattr(self, column.name) for column in fields(self)]
        numbers = np.concatenate([[len(array) for array in arrays], *arrays])
        return hashlib.sha256(numbers.astype("<i8").tobytes()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Schedule) and self.digest() == other.digest()

    def __hash__(self) -> int:
        return hash(self.digest())


@dataclass(frozen=True)
class Size:
    """Where a run stops: at a number of papers, or after a number of steps.

    Attributes:
        papers: Stop at this many papers.
        steps: Or else stop after this many steps.
        years: (year, papers) pairs in order. Simulated papers get these years by rank.
        citations: Whether they are wanted. If not, a model may leave them out.
        schedule: What a `scheduled` model follows.
    """

    papers: int | None = None
    steps: int | None = None
    years: tuple[tuple[int, int], ...] = ()
    citations: bool = True
    schedule: Schedule | None = None

    def __post_init__(self) -> None:
        given = [count for count in (self.papers, self.steps) if count is not None]
        if len(given) != 1:
            raise ValueError("give either a number of papers or a number of steps")
        if not isinstance(given[0], Integral):
            raise TypeError(f"the size must be an integer, not {given[0]!r}")
        if not 1 <= given[0] <= MAX_PAPERS:
            raise ValueError(f"the size must be between 1 and {MAX_PAPERS:,}, not {given[0]:,}")
        if self.years and sum(count for _, count in self.years) != self.papers:
            raise ValueError("the papers of each year must add up to the number of papers")
        if self.schedule and len(self.schedule.team_sizes) != self.papers:
            raise ValueError(f"the schedule has {len(self.schedule.team_sizes):,} papers, so the size must be that")


@dataclass(frozen=True)
class Model:
    """A growth model.

    Attributes:
        name: What studies and commands call it.
        version: Changes whenever the same seed would give another corpus.
        parameters: All that `grow` takes.
        grow: From every parameter's checked value, a size and a generator, the papers in the order written, with
            their steps as years. It raises `LimitError` past a limit.
        derived: Quantities that follow from the parameters, some of which may be given in their stead.
        outputs: What its corpora have.
        inputs: The summaries that it copies from the data, and that therefore say nothing about it.
        presets: Named sets of values.
        check: Raises `ValueError` for values that are valid alone but not together.
        scheduled: Whether it follows the schedule of its size, if that has one.
        at_last_step: The parameters that rise in proportion to the step of a schedule, and are given for its last.
        default_size: For a run that names none.
        family: Names the default priors, which a model shares with its variants.
        mechanisms: The parts that can be switched off. Their parameters are among the `parameters`.
    """

    name: str
    version: int | str
    parameters: tuple[Parameter, ...]
    grow: Callable[[Values, Size, np.random.Generator], Corpus]
    derived: tuple[Derived, ...] = ()
    outputs: frozenset[Output] = frozenset({"authors", "citations"})
    inputs: frozenset[str] = frozenset()
    presets: Mapping[str, Values] = field(default_factory=dict)
    check: Callable[[Values], None] = lambda values: None
    scheduled: bool = False
    at_last_step: frozenset[str] = frozenset()
    default_size: Size = Size(papers=10_000)
    family: str = ""
    mechanisms: tuple[Mechanism, ...] = ()

    def settable(self) -> dict[str, Parameter]:
        """Everything that can be given a value or a prior: the parameters and what may replace them."""
        substitutes = [derived.parameter for derived in self.derived if derived.replaces]
        return {parameter.name: parameter for parameter in (*self.parameters, *substitutes)}

    def twins(self) -> dict[str, str]:
        """Each parameter that something may replace, mapped to that, and the other way round."""
        pairs = {derived.replaces: derived.parameter.name for derived in self.derived if derived.replaces}
        return pairs | {substitute: name for name, substitute in pairs.items()}

    def besides[Default](self, defaults: Mapping[str, Default], chosen: Collection[str]) -> dict[str, Default]:
        """The `defaults`, less those of the `chosen` parameters and of their twins."""
        twins = self.twins()
        return {name: value for name, value in defaults.items() if name not in chosen and twins.get(name) not in chosen}

    def refuse_twins(self, names: Collection[str]) -> None:
        for name, twin in self.twins().items():
            if name in names and twin in names:
                raise ValueError(f"give {name} or {twin}, not both: each follows from the other")

    def quantities(self, given: Values) -> dict[str, float]:
        """Every parameter and every derived quantity."""
        values = self.complete(given)
        return values | {derived.parameter.name: derived.compute(values) for derived in self.derived}

    def complete(self, given: Values) -> dict[str, float]:
        """Every parameter's value: as given, solved from what replaces it, or else its example value."""
        settable = self.settable()
        self.refuse_twins(given)
        for name, value in given.items():
            if name not in settable:
                raise ValueError(f"{self.name} has no parameter {name!r}; it has {', '.join(settable)}")
            settable[name].check(value)
        values = {parameter.name: parameter.example for parameter in self.parameters} | dict(given)
        for derived in self.derived:
            if derived.replaces and derived.solve and derived.parameter.name in given:
                values[derived.replaces] = derived.solve(values)
                settable[derived.replaces].check(values[derived.replaces])
        self.check(values)
        return {parameter.name: float(values[parameter.name]) for parameter in self.parameters}
