"""What all commands share: their options, and that bad input exits with 2 and one message."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from io import TextIOWrapper

from calib.errors import InputError


def run(parser: ArgumentParser, action: Callable[..., object], arguments: Sequence[str] | None) -> int:
    """Call `action` with the options as keywords, print any text that it returns, and give the exit code."""
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a study's name may not fit the terminal's encoding
    try:
        from calib.cli.startup import quick_start

        with quick_start():
            text = action(**vars(options))
        if isinstance(text, str):
            show(text)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"\nStopped. {parser.epilog or ''}", file=sys.stderr, flush=True)
        os._exit(130)  # a normal exit would wait for threads that are compiling or sampling
    return 0


def show(text: str) -> None:
    """Print a result. A reader that has seen enough, as `head` has, is no error."""
    try:
        print(text, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would flush again at exit
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"standard output cannot be written ({error.strerror}).") from None


def say(line: str) -> None:
    print(line, file=sys.stderr)


def parsed_settings(texts: Sequence[str]) -> dict[str, float]:
    """What followed `--set`.

    >>> parsed_settings(["p=0.13"])
    {'p': 0.13}
    """
    settings = {}
    for text in texts:
        name, _, value = text.partition("=")
        try:
            settings[name.strip()] = float(value)
        except ValueError:
            raise InputError(f"--set {text}: write a name and a number, such as p=0.13.") from None
    return settings


def add_set_option(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--set", nargs="+", action="extend", default=[], metavar="NAME=VALUE", dest="settings", help=meaning
    )


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="such as tarl, or my_models:mine; default: the study's first, or geometric")
    parser.add_argument("--method", help="neural-likelihood (the default), abc-smc or npe")


def add_fit_options(
    parser: ArgumentParser, study: str = "a YAML study, a bundled study such as pnas, or corpus files"
) -> None:
    parser.add_argument("study", nargs="+", help=study)
    parser.add_argument("--budget", type=int, metavar="N", help="spend exactly this many simulations on each model")
    parser.add_argument("--seed", type=int, metavar="N", help="default: the study's, or 0")
    parser.add_argument("--workers", type=int, metavar="N", help="local threads or processes; default: all cores")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="simulate on this Dask cluster")
    parser.add_argument("--out", metavar="DIR", help="default: a folder under runs/")
