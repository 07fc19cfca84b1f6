"""A fit's progress, and an estimate of the time left, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

# What a round of learning takes on a laptop, until one has been timed.
_LEARNING_SECONDS = 3.0
_LONGEST_SILENCE = 4.0


@dataclass
class _Work:
    """One kind of work. Its pace is a mean that favours what was timed last."""

    left: float = 0
    seconds: float = 0
    amount: float = 0

    def record(self, amount: float, seconds: float, memory: float) -> None:
        self.left -= amount
        self.seconds, self.amount = memory * self.seconds + seconds, memory * self.amount + amount

    def seconds_left(self, guess: float) -> float:
        return max(self.left, 0) * (self.seconds / self.amount if self.amount else guess)


@dataclass
class Tracker:
    """Draws a bar on a terminal, and writes elsewhere a line for each stage, again and again while it lasts."""

    display: Progress
    simulating: _Work = field(default_factory=_Work)
    learning: _Work = field(default_factory=_Work)
    last: float = field(default_factory=time.monotonic)
    last_said: float = field(default_factory=time.monotonic)
    timed: int = 0
    announced: bool = False

    def plan(self, simulations: int, learning: float) -> None:
        self.simulating.left, self.learning.left = simulations, learning

    def say(self, line: str) -> None:
        self.last_said = time.monotonic()
        self.display.console.print(line)

    def start(self, label: str) -> None:
        self.display.update(self.display.task_ids[0], description=label)
        if not self.display.console.is_terminal:
            left = self._refresh()
            self.say(f"{label} ({left})" if left else label)

    def simulated(self, count: int, *, stored: bool = False) -> None:
        # Stored simulations take no time, and the first new one waits for the compiler.
        if stored or not self.timed:
            self.simulating.left, self.last = self.simulating.left - count, time.monotonic()
        else:
            self._record(self.simulating, count, 0.998**count)
        self.timed += 0 if stored else count
        if not self.announced and (self.timed >= 40 or self.timed >= 6 and self.simulating.seconds > 5):
            self.announced = True
            self.say(f"At the pace so far: {self._refresh()}")

    def learned(self, amount: float) -> None:
        self._record(self.learning, amount, 0.3**amount)

    def _record(self, work: _Work, amount: float, memory: float) -> None:
        now = time.monotonic()
        work.record(amount, now - self.last, memory)
        self.last = now
        self._refresh()
        if now - self.last_said > _LONGEST_SILENCE:
            self.start(self.display.tasks[0].description)

    def _refresh(self) -> str:
        if not self.simulating.amount:
            return ""
        left = self.simulating.seconds_left(0) + self.learning.seconds_left(_LEARNING_SECONDS)
        words = f"about {_duration(left)} left"
        task = self.display.tasks[0]
        spent = task.elapsed or 0
        self.display.update(task.id, completed=spent, total=spent + left + 1, left=words)
        return words


def _duration(seconds: float) -> str:
    if seconds > 7200:
        return f"{seconds / 3600:.0f} hours"
    return f"{seconds / 60:.0f} min" if seconds > 90 else f"{max(round(seconds, -1), 10):.0f} s"


@contextmanager
def tracked(*, quiet: bool) -> Iterator[Tracker]:
    # Users' text is printed as it is, never as markup.
    console = Console(stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = (
        TextColumn("{task.description:<34}"),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[left]}"),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:
        display.add_task("starting", total=None, left="")
        yield Tracker(display)
