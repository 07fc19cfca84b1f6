"""Turns a figure into its files, in the house style."""

import io
import warnings
from collections.abc import Callable

from matplotlib import pyplot, style
from matplotlib.figure import Figure

from calib.reporting.plots.layout import COLOURS

# Users' text is never read as mathematics. Journals ask for TrueType fonts in a PDF.
_STYLE = {
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
    "axes.titley": 1.0,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
}
_FORMATS: dict[str, dict] = {"png": {"dpi": 160}, "pdf": {"metadata": {"CreationDate": None}}}


def rendered(draw: Callable[[], Figure]) -> dict[str, bytes]:
    """The figure as a `png` and as a vector `pdf`."""
    with style.context(["default", _STYLE]), pyplot.ioff(), warnings.catch_warnings():
        # A plot shows only some of the draws. The verdict has the effective size of them all.
        warnings.filterwarnings("ignore", "At least one parameter has an ESS below", UserWarning)
        # A user's name in a script that the font lacks is drawn as boxes. The tables have it in full.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing|Matplotlib currently does not support", UserWarning)
        figure = draw()
        try:
            return {kind: _saved(figure, kind) for kind in _FORMATS}
        finally:
            pyplot.close(figure)


def _saved(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind, **_FORMATS[kind])
    return file.getvalue()
