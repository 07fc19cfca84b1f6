"""Sizes, colours, margins and labels that all figures share."""

import math

from matplotlib.axis import Axis
from matplotlib.figure import Figure

WIDTH = 9.0
# Okabe and Ito's colours stay distinct under colour blindness.
BLUE, ORANGE, RED = "#0072B2", "#E69F00", "#D55E00"
COLOURS = BLUE, ORANGE, "#009E73", "#CC79A7", RED, "#56B4E9"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def margins(
    figure: Figure, *, left: float, top: float, bottom: float, across: float = 0, down: float = 0, right: float = 0.25
) -> Figure:
    """In inches, as are the gaps `across` and `down` between panels. This is much faster than solving a layout."""
    width, height = figure.get_size_inches()
    grid = figure.axes[0].get_gridspec()
    rows, columns = grid.get_geometry() if grid else (1, 1)
    figure.set_layout_engine("none")
    figure.subplots_adjust(
        left=left / width,
        right=1 - right / width,
        top=1 - top / height,
        bottom=bottom / height,
        wspace=across * columns / (width - left - right - across * (columns - 1)),
        hspace=down * rows / (height - top - bottom - down * (rows - 1)),
    )
    return figure


def place_label(axis: Axis, inches: float) -> None:
    """Put the axis's label this far from the panel. Left to itself, it measures every tick on every drawing."""
    box, (width, height) = axis.axes.get_position(), axis.axes.figure.get_size_inches()  # type: ignore[union-attr]
    if axis is axis.axes.xaxis:
        axis.set_label_coords(0.5, -inches / (box.height * height))
    else:
        axis.set_label_coords(-inches / (box.width * width), 0.5)


def log_ticks(low: float, high: float, *, most: int) -> list[float]:
    """The roundest numbers of which a log axis holds a few.

    >>> log_ticks(0.8, 30_000, most=3), log_ticks(2.5, 12, most=5)
    ([1.0, 100.0, 10000.0], [3.0, 5.0, 7.0, 10.0])
    """
    decades, spacing = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1), (high / low) ** (1 / most)
    for multiples in (1,), (1, 3), (1, 2, 5), range(1, 10), [tenths / 10 for tenths in range(10, 100)]:
        ticks: list[float] = []
        for tick in (times * 10.0**decade for decade in decades for times in multiples):
            if (ticks[-1] * spacing if ticks else low) <= tick <= high:
                ticks.append(tick)
        if len(ticks) > most // 2:
            return ticks
    return ticks or [math.sqrt(low * high)]


def tick_text(value: float) -> str:
    """Short, and without mathtext, which is slow.

    >>> tick_text(0.02), tick_text(1e-5), tick_text(3e6)
    ('0.02', '10⁻⁵', '3×10⁶')
    """
    if value == 0 or 0.001 <= abs(value) < 10_000:
        return f"{value:g}".replace("-", "−")
    exponent = math.floor(math.log10(abs(value)) + 1e-9)
    factor = f"{value / 10.0**exponent:.3g}×".replace("-", "−")
    return f"{'' if factor == '1×' else factor}10{str(exponent).translate(_SUPERSCRIPTS)}"


def shortened(text: str, width: int) -> str:
    """On one line. Both ends are kept, since names often differ only in their last letters.

    >>> shortened("a_very_long_name_1", 11)
    'a_ver…ame_1'
    """
    text, half = " ".join(text.split()), (width - 1) // 2
    return text if len(text) <= width else f"{text[:half]}…{text[-half:]}"
