"""Grow corpora from a fit: as null models, for a what-if, or for a forecast."""

import sys
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Sequence
from typing import Any

import calib
from calib.cli import command


def main(arguments: Sequence[str] | None = None) -> int:
    epilog = "The same command resumes a prediction that was stopped, and reuses a fit already made."
    parser = ArgumentParser("calib predict", description=__doc__, epilog=epilog)
    horizon = parser.add_mutually_exclusive_group()
    horizon.add_argument("--years", type=int, metavar="N", help="forecast so many years ahead")
    horizon.add_argument("--papers", type=int, metavar="N", help="forecast so many further papers")
    command.add_set_option(parser, "a what-if, set beside the unchanged run on the same seeds")
    parser.add_argument("--backtest", type=int, metavar="YEAR", help="fit up to YEAR, and score a forecast of the rest")
    parser.add_argument("--draws", type=int, default=SUPPRESS, metavar="N", help="draws to simulate; default: 200")
    parser.add_argument("--corpora", type=int, default=0, metavar="N", help="write the corpora of so many draws")
    parser.add_argument("--graphml", action="store_true", help="write their networks too")
    command.add_model_options(parser)
    command.add_fit_options(
        parser, "a fit's folder; or a study or corpus files, which are fitted unless they have been"
    )
    return command.run(parser, _predict, arguments)


def _predict(settings: Sequence[str], **options: Any) -> None:
    calib.predict_study(settings=command.parsed_settings(settings), **options)


if __name__ == "__main__":
    sys.exit(main())
