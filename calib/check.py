"""Test on simulated corpora of a study's size whether parameters, or models, can be recovered."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

import calib
from calib.cli import command


def main(arguments: Sequence[str] | None = None) -> int:
    epilog = "The same command takes up the simulations already made."
    parser = ArgumentParser("calib check", description=__doc__, epilog=epilog)
    parser.add_argument("--trials", type=int, default=100, metavar="N", help="corpora from each model; default: 100")
    parser.add_argument(
        "--models", "--model", nargs="+", metavar="M", help="one to calibrate, or several for a confusion matrix"
    )
    command.add_fit_options(parser)
    return command.run(parser, lambda **options: calib.check_study(**options), arguments)


if __name__ == "__main__":
    sys.exit(main())
