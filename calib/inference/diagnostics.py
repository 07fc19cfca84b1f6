"""How far a posterior can be trusted: each diagnostic, what it must be, and its wording."""

from collections.abc import Callable
from types import MappingProxyType
from typing import NamedTuple


class Check(NamedTuple):
    """A diagnostic that does not apply to an engine is None."""

    residual_rms: float | None
    failure_rate: float | None
    r_hat: float | None = None
    effective_size: float | None = None
    tolerance_inflation: float | None = None
    summaries_outside: int | None = None
    simulations_per_parameter: float | None = None
    replica_gap: float | None = None

    def measured(self) -> dict[str, float]:
        return {name: value for name, value in self._asdict().items() if value is not None}

    def faults(self) -> list[str]:
        tests = ((DIAGNOSTICS[name], value) for name, value in self.measured().items())
        return [
            f"{test.fault.format(value)} ({test.right} is right)" for test, value in tests if not test.passes(value)
        ]


class Diagnostic(NamedTuple):
    """`label` is for the report, and `brief` for the terminal's last line, if it belongs there."""

    label: str
    brief: str
    fault: str
    right: str
    passes: Callable[[float], bool]


DIAGNOSTICS = MappingProxyType(
    {
        "residual_rms": Diagnostic(
            "RMS of the standardised residuals of fresh simulations",
            "residual RMS {:.2f}",
            "fresh simulations miss the network by {:.2f} of its standard deviations",
            "0.7 to 1.4",
            lambda x: 0.7 <= x <= 1.4,
        ),
        "failure_rate": Diagnostic(
            "share of fresh simulations that failed",
            "{:.0%} failed",
            "{:.0%} of fresh simulations fail",
            "under 5%",
            lambda x: x < 0.05,
        ),
        "r_hat": Diagnostic("largest R-hat", "R-hat {:.3f}", "R-hat is {:.3f}", "below 1.02", lambda x: x < 1.02),
        "effective_size": Diagnostic(
            "least effective sample size",
            "effective sample size {:,.0f}",
            "the effective sample size is {:.0f}",
            "above 400",
            lambda x: x > 400,
        ),
        "tolerance_inflation": Diagnostic(
            "most that a parameter is wider than the data allow",
            "tolerance inflation {:.2f}",
            "a parameter is {:.1f} times as wide as the data allow",
            "under 2",
            lambda x: x < 2,
        ),
        "summaries_outside": Diagnostic(
            "observed summaries outside all the simulations trained on",
            "",
            "{} observed summaries lie outside all the simulations trained on",
            "none",
            lambda x: x == 0,
        ),
        # With fewer, the emulator's own errors look like information, and fresh simulations cannot tell.
        "simulations_per_parameter": Diagnostic(
            "simulations for each parameter",
            "",
            "there are {:.0f} simulations for each parameter",
            "100 or more",
            lambda x: x >= 100,
        ),
        # The answer pools the two, so its own error is about half of this.
        "replica_gap": Diagnostic(
            "largest gap between the two replicas' posterior means, in standard deviations",
            "replica gap {:.2f}",
            "the two replicas disagree on a parameter by {:.2f} standard deviations",
            "under 0.6",
            lambda x: x < 0.6,
        ),
    }
)
