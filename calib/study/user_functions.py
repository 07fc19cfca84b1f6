"""Models and summaries of the user's own: plain functions, named as `module:function`."""

import math
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from calib.errors import InputError, suggestion
from calib.study.document import Origin
from calib.study.schema import ModelSettings
from calib.study.user_code import function_digest, imported, module_digest
from simulator.corpus import Corpus
from simulator.model import LimitError, Model, Parameter, Size, Values
from simulator.models.history import HISTORY, papers_to_grow, without_history
from simulator.summaries.catalog import Summary

type ModelFunction = Callable[[dict[str, float], int, int], Corpus]
type ModelChoice = str | ModelFunction


def name_of(choice: ModelChoice) -> str:
    if isinstance(choice, str):
        return choice
    return f"{getattr(choice, '__module__', None) or 'python'}:{getattr(choice, '__name__', 'model')}"


def model(choice: ModelChoice, settings: ModelSettings, folder: Path, origin: Origin) -> Model:
    """Its parameters are whatever the study gives priors or values for. Its module is looked for in `folder`."""
    name = name_of(choice)
    function, version = _load(choice, folder, origin) if isinstance(choice, str) else (choice, function_digest(choice))
    # In a fixed order, because stored simulations are points with one axis for each.
    names = sorted({*settings.priors, *settings.fixed} - {HISTORY.name})
    whole = frozenset(name for name, text in settings.priors.items() if text.strip().startswith("DiscreteUniform"))
    whole |= {name for name, value in settings.fixed.items() if value.is_integer()}
    return Model(
        name=name,
        version=version,
        parameters=(*(Parameter(name, name, "", low=-math.inf, discrete=name in whole) for name in names), HISTORY),
        grow=partial(_grow, name, function, whole),
        outputs=frozenset({"authors", "citations"} if settings.citations else {"authors"}),
    )


def summary(name: str, folder: Path, origin: Origin) -> tuple[Summary, str]:
    """The summary and a digest of its code. A plain function may need citations, and may give any real number."""
    found, digest = _load(name, folder, origin)
    given = found if isinstance(found, Summary) else Summary(name, "real", "citations")
    return replace(given, name=name, compute=partial(_measure, name, given.compute or found)), digest


def _grow(
    name: str, function: ModelFunction, whole: frozenset[str], values: Values, size: Size, random: np.random.Generator
) -> Corpus:
    papers, seed = papers_to_grow(values, size) or 0, int(random.integers(1 << 32))
    parameters = {key: round(value) if key in whole else value for key, value in values.items() if key != HISTORY.name}
    with _blamed(f"{name}, for {papers} papers and the seed {seed},"):
        corpus = function(parameters, papers, seed)
        if not isinstance(corpus, Corpus) or corpus.paper_count != papers:
            raise TypeError(f"it must return a simulator.Corpus of {papers} papers")
        # Built again, because the kernels trust a corpus's indices.
        pairs = [(lists.owners(), lists.items) for lists in (corpus.authors, corpus.references)]
        corpus = Corpus.from_pairs(papers, authorships=pairs[0], citations=pairs[1], years=corpus.years)
    return without_history(corpus, values, size)


def _measure(name: str, function: Callable[[Corpus], float], corpus: Corpus) -> float:
    with _blamed(f"{name}, on a corpus of {corpus.paper_count} papers,"):
        value = float(function(corpus))
    return value if math.isfinite(value) else math.nan


@contextmanager
def _blamed(call: str) -> Iterator[None]:
    """The traceback goes in the message, which survives the way back from another process."""
    try:
        yield
    except LimitError, InputError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = str(Path(__file__).parent), "importlib"
        theirs = [frame for frame in frames if not any(part in frame.filename for part in ours)]
        lines = traceback.format_list(theirs) + traceback.format_exception_only(error)
        raise InputError(f"{call} failed:\n{''.join(lines)}".rstrip()) from error


def _load(reference: str, folder: Path, origin: Origin) -> tuple[Any, str]:
    """What the name refers to, and a digest of its code."""
    module_name, _, name = reference.partition(":")
    with _blamed(f"Importing {module_name} from {folder.resolve()} or from the installed packages"):
        module = imported(module_name, folder)
    found = getattr(module, name, None)
    if not (callable(found) or isinstance(found, Summary)):
        known = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        raise origin.error((), f"{module_name} has no function '{name}'. {suggestion(name, known)}")
    return found, module_digest(module)
