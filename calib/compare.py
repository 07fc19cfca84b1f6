"""Compare models on a study by Bayes factors."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

import calib
from calib.cli import command


def main(arguments: Sequence[str] | None = None) -> int:
    epilog = "The same command resumes a comparison that was stopped, and reuses the fits already made."
    parser = ArgumentParser("calib compare", description=__doc__, epilog=epilog)
    parser.add_argument(
        "--models",
        nargs="+",
        metavar="M",
        help="default: the study's, or geometric, both TARLs and, given years, geometric-extended",
    )
    parser.add_argument("--method", help="neural-likelihood (the default) or abc-smc")
    command.add_fit_options(parser)
    parser.add_argument("--tables", action="store_true", help="print the full tables too")
    return command.run(parser, lambda **options: calib.compare_models(**options), arguments)


if __name__ == "__main__":
    sys.exit(main())
