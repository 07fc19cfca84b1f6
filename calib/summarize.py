"""Print a corpus's summaries, and write its report and a study to share."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from calib.cli import command
from calib.formatting import number


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("calib summarize", description=__doc__)
    parser.add_argument("files", nargs="+", help="corpus files, a YAML study, or a bundled study such as pnas")
    parser.add_argument("--json", action="store_true", dest="as_json", help="print one flat JSON object")
    parser.add_argument("--costly", action="store_true", help="add modularity and the exact path length, which is slow")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write report.html, and a study.yaml with no records in it"
    )
    parser.add_argument("--networks", type=Path, metavar="NAME.graphml", help="write a GraphML file of each network")
    parser.add_argument("--force", action="store_true", help="replace those files if they hold something else")
    return command.run(parser, _summarize, arguments)


def _summarize(
    files: list[str], as_json: bool, costly: bool, out: Path | None, networks: Path | None, force: bool
) -> str:
    from calib.study.loading import expanded, load_study
    from calib.workflows.summarizing import summarize

    out, networks = (path and expanded(path) for path in (out, networks))
    figures = summarize(load_study(files), out, command.say, networks=networks, costly=costly, force=force)
    if as_json:
        return json.dumps(figures, indent=1)
    return "\n".join(f"{name:<32}{number(value):>12}" for name, value in figures.items())


if __name__ == "__main__":
    sys.exit(main())
