"""`calib COMMAND ...`, the same as `python -m calib.COMMAND ...`."""

import sys
from argparse import REMAINDER, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib.metadata import version

from calib import check, compare, contrast, fit, predict, report, simulate, summarize

_MODULES = fit, compare, contrast, predict, check, summarize, simulate, report
_COMMANDS = {module.__name__.split(".")[1]: module for module in _MODULES}


def main(arguments: Sequence[str] | None = None) -> int:
    listing = "\n".join(f"  {name:<11}{command.__doc__}" for name, command in _COMMANDS.items())
    description = f"Calibrate growth models of coauthorship and citation.\n\n{listing}"
    parser = ArgumentParser("calib", description=description, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=_COMMANDS)
    parser.add_argument("arguments", nargs=REMAINDER, help="see calib COMMAND --help")
    parser.add_argument("--version", action="version", version=version("coevolution-calib"))
    options = parser.parse_args(arguments)
    return _COMMANDS[options.command].main(options.arguments)


if __name__ == "__main__":
    sys.exit(main())
