"""Learn a model's parameters from a study or from corpus files."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

import calib
from calib.cli import command


def main(arguments: Sequence[str] | None = None) -> int:
    epilog = "The same command resumes a fit that was stopped. A larger --budget extends a finished one."
    parser = ArgumentParser("calib fit", description=__doc__, epilog=epilog)
    command.add_model_options(parser)
    command.add_fit_options(parser)
    parser.add_argument("--tables", action="store_true", help="print the full tables too")
    return command.run(parser, lambda **options: calib.run_study(**options), arguments)


if __name__ == "__main__":
    sys.exit(main())
