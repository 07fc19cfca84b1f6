"""From a model's name and settings to one corpus on disk."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from calib.atomic import write_new
from calib.data.write import writers_for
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
    settings: Mapping[str, float],
    papers: int | None,
    steps: int | None,
    like: Sequence[str] | None,
    seed: int,
    out: Path,
    force: bool,
    say: Callable[[str], None],
) -> tuple[Corpus, list[Path]]:
    """The corpus, and the files that it is in."""
    check_name(name, MODELS, "model", (), OPTIONS)
    model, values = MODELS[name], dict(settings)
    check_keys(values, model.settable(), "parameter", ("--set",), OPTIONS)
    if preset:
        check_name(preset, model.presets, "preset", ("--preset",), OPTIONS)
        values |= model.besides(model.presets[preset], values)
    if not out.name.lower().endswith((".csv", ".csv.gz", ".graphml")):
        raise OPTIONS.error(("--out",), "name a file that ends in .csv, .csv.gz or .graphml.")
    if seed < 0:
        raise OPTIONS.error(("--seed",), "must be 0 or more.")
    size = _size_like(model, like, say) if like else model.default_size
    try:
        corpus = grow(model, values, size if papers is None and steps is None else Size(papers, steps), seed)
    except (ValueError, LimitError) as error:
        raise OPTIONS.error((), f"{error}.") from None
    if not corpus.paper_count:
        raise OPTIONS.error((), "these steps give no paper. Give more steps, or --papers.")
    writers = writers_for(corpus, expanded(out), citations="citations" in model.outputs)
    write_new(writers, force=force)
    return corpus, list(writers)


def _size_like(model: Model, files: Sequence[str], say: Callable[[str], None]) -> Size:
    if not model.scheduled:
        raise InputError(f"--like: {model.name} takes no schedule from a corpus. Give --papers or --steps.")
    corpus = observe(load_study(files), say, ["citation.nodes"]).corpus
    if corpus is None or corpus.years is None:
        raise InputError(f"--like {files[0]}: this holds no records with years. Give corpus files that have them.")
    return Size(corpus.paper_count, schedule=Schedule.of(corpus))
