"""Find what differs between two corpora, or between two periods of one."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

import calib
from calib.cli import command


def main(arguments: Sequence[str] | None = None) -> int:
    epilog = "The same command resumes a contrast that was stopped, and reuses the fits already made."
    parser = ArgumentParser("calib contrast", description=__doc__, epilog=epilog)
    parser.add_argument("--periods", nargs=2, metavar=("A", "B"), help="cut one study, as in 1990-2009 2010-2023")
    command.add_model_options(parser)
    command.add_fit_options(parser, "A and B, each a study, a corpus file or a fit's folder; or what --periods cuts")
    return command.run(parser, _contrast, arguments)


def _contrast(study: list[str], periods: list[str] | None, **options: Any) -> None:
    if not periods and len(study) != 2:
        raise calib.InputError(
            f"Give two studies, not {len(study)}, or one with --periods. For a corpus of several files, write a study "
            "or put their pattern in quotes, as in 'early/*.txt'."
        )
    calib.contrast_studies(*[study] if periods else study, periods=periods, **options)


if __name__ == "__main__":
    sys.exit(main())
