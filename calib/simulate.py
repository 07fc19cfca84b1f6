"""Grow one corpus and write it as a plain CSV table, or its networks as GraphML."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from calib.cli import command
from calib.formatting import listed


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("calib simulate", description=__doc__)
    parser.add_argument("name", metavar="model", help="geometric, tarl, hypergraph, or a variant of one")
    parser.add_argument("--preset", help="such as xie-2017, the setting of that paper")
    command.add_set_option(parser, "parameters that are left out take their example values")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--papers", type=int, metavar="N", help="stop at this many papers")
    size.add_argument("--steps", type=int, metavar="T", help="stop after this many steps; default: the model's own")
    size.add_argument(
        "--like", nargs="+", metavar="FILE", help="for hypergraph: follow the years of these corpus files, or a study's"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="a new .csv or .csv.gz file, or NAME.graphml for a file of each network",
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it holds something else")
    return command.run(parser, _simulate, arguments)


def _simulate(settings: Sequence[str], **options: Any) -> str:
    from calib.workflows.simulating import simulate

    corpus, files = simulate(**options, settings=command.parsed_settings(settings), say=command.say)
    counts = f"{corpus.paper_count:,} papers, {corpus.author_count:,} authors"
    return f"Wrote {counts} and {len(corpus.references.items):,} citations to {listed(list(map(str, files)))}"


if __name__ == "__main__":
    sys.exit(main())
