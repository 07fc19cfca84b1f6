"""Redraw the report, figures and tables of a finished run."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from calib.cli import command


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("calib report", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder of any command's results but check's")
    return command.run(parser, _report, arguments)


def _report(folder: Path) -> str:
    from calib.reporting.page import write_report
    from calib.study.loading import expanded

    write_report(expanded(folder))
    return str(expanded(folder) / "report.html")


if __name__ == "__main__":
    sys.exit(main())
