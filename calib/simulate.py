"""Grow one corpus and write it as a plain CSV table."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from calib.cli import command
from calib.errors import InputError

if TYPE_CHECKING:
    from simulator.model import Model, Size


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("calib simulate", description=__doc__)
    parser.add_argument("model", help="geometric, geometric-simple, tarl, tarl-extended or hypergraph")
    parser.add_argument("--preset", help="such as xie-2017, the setting of that paper")
    parser.add_argument("--set", nargs="+", action="extend", default=[], metavar="NAME=VALUE", dest="settings")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--papers", type=int, metavar="N", help="stop at this many papers")
    size.add_argument("--steps", type=int, metavar="T", help="stop after this many steps; default: the model's own")
    size.add_argument(
        "--like", nargs="+", metavar="FILE", help="for hypergraph: follow the years of these corpus files, or a study's"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new .csv or .csv.gz file")
    parser.add_argument("--force", action="store_true", help="replace the file if it holds something else")
    return command.run(parser, _simulate, arguments)


def _simulate(options: Namespace) -> None:
    from calib.atomic import write_new
    from calib.data.write import write_table
    from calib.study.document import Origin
    from calib.study.validation import check_keys, check_name
    from simulator import MODELS, LimitError, grow

    origin, values = Origin("the options"), _values(options.settings)
    check_name(options.model, MODELS, "model", (), origin)
    model = MODELS[options.model]
    check_keys(values, model.settable(), "parameter", ("--set",), origin)
    if options.preset:
        check_name(options.preset, model.presets, "preset", ("--preset",), origin)
    if not options.out.name.lower().endswith((".csv", ".csv.gz")):
        raise origin.error(("--out",), "name a file that ends in .csv or .csv.gz.")
    if options.seed < 0:
        raise origin.error(("--seed",), "must be 0 or more.")
    try:
        values |= model.besides(model.presets.get(options.preset, {}), values)
        corpus = grow(model, values, _size(model, options), options.seed)
    except (ValueError, LimitError) as error:
        raise origin.error((), f"{error}.") from None
    if not corpus.paper_count:
        raise origin.error((), "these steps give no paper. Give more steps, or --papers.")
    write_new(options.out, lambda path: write_table(corpus, path), force=options.force)
    counts = f"{corpus.paper_count:,} papers, {corpus.author_count:,} authors"
    print(f"Wrote {counts} and {len(corpus.references.items):,} citations to {options.out}")


def _size(model: Model, options: Namespace) -> Size:
    from simulator.model import Size

    if options.like:
        return _size_like(model, options.like)
    return (
        model.default_size if options.papers is None and options.steps is None else Size(options.papers, options.steps)
    )


def _size_like(model: Model, files: Sequence[str]) -> Size:
    from calib.study.loading import load_study
    from calib.study.observed import observe
    from simulator.model import Schedule, Size

    if not model.scheduled:
        raise InputError(f"--like: {model.name} takes no schedule from a corpus. Give --papers or --steps.")
    corpus = observe(load_study(files), lambda line: print(line, file=sys.stderr), ["citation.nodes"]).corpus
    if corpus is None or corpus.years is None:
        raise InputError(f"--like {files[0]}: this holds no records with years. Give corpus files that have them.")
    return Size(corpus.paper_count, schedule=Schedule.of(corpus))


def _values(settings: Sequence[str]) -> dict[str, float]:
    values = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        try:
            values[name.strip()] = float(text)
        except ValueError:
            raise InputError(f"--set {setting}: write a name and a number, such as p=0.13.") from None
    return values


if __name__ == "__main__":
    sys.exit(main())
