"""From a model's name and settings to one corpus in a file."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from calib.atomic import write_new
from calib.data.write import write_table
from calib.errors import InputError
from calib.study.document import OPTIONS
from calib.study.loading import expanded, load_study
from calib.study.observed import observe
from calib.study.validation import check_keys, check_name
from simulator.core import grow
from simulator.corpus import Corpus
from simulator.model import LimitError, Model, Schedule, Size
from simulator.models import MODELS


def simulate(
    name: str,
    *,
    preset: str | None,
    settings: Sequence[str],
    papers: int | None,
    steps: int | None,
    like: Sequence[str] | None,
    seed: int,
    out: Path,
    force: bool,
    say: Callable[[str], None],
) -> Corpus:
    check_name(name, MODELS, "model", (), OPTIONS)
    model, values = MODELS[name], dict(map(_setting, settings))
    check_keys(values, model.settable(), "parameter", ("--set",), OPTIONS)
    if preset:
        check_name(preset, model.presets, "preset", ("--preset",), OPTIONS)
        values |= model.besides(model.presets[preset], values)
    if not out.name.lower().endswith((".csv", ".csv.gz")):
        raise OPTIONS.error(("--out",), "name a file that ends in .csv or .csv.gz.")
    if seed < 0:
        raise OPTIONS.error(("--seed",), "must be 0 or more.")
    size = _size_like(model, like, say) if like else model.default_size
    try:
        corpus = grow(model, values, size if papers is None and steps is None else Size(papers, steps), seed)
    except (ValueError, LimitError) as error:
        raise OPTIONS.error((), f"{error}.") from None
    if not corpus.paper_count:
        raise OPTIONS.error((), "these steps give no paper. Give more steps, or --papers.")
    write_new({expanded(out): partial(write_table, corpus)}, force=force)
    return corpus


def _size_like(model: Model, files: Sequence[str], say: Callable[[str], None]) -> Size:
    if not model.scheduled:
        raise InputError(f"--like: {model.name} takes no schedule from a corpus. Give --papers or --steps.")
    corpus = observe(load_study(files), say, ["citation.nodes"]).corpus
    if corpus is None or corpus.years is None:
        raise InputError(f"--like {files[0]}: this holds no records with years. Give corpus files that have them.")
    return Size(corpus.paper_count, schedule=Schedule.of(corpus))


def _setting(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise InputError(f"--set {text}: write a name and a number, such as p=0.13.") from None
