"""Print a corpus's summaries, and write its report and a study to share."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from calib.cli import command
from calib.formatting import number


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("calib summarize", description=__doc__)
    parser.add_argument("files", nargs="+", help="corpus files, a YAML study, or a bundled study such as pnas")
    parser.add_argument("--json", action="store_true", help="print one JSON object, from summary name to number")
    parser.add_argument("--costly", action="store_true", help="add modularity and the exact path length, which is slow")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write report.html, and a study.yaml with no records in it"
    )
    parser.add_argument("--force", action="store_true", help="replace those files if they hold something else")
    return command.run(parser, _summarize, arguments)


def _summarize(options: Namespace) -> None:
    from calib.study.loading import load_study
    from calib.study.observed import observe
    from simulator.summaries.catalog import DEFAULT_SUMMARIES, SUMMARIES

    def say(line: str) -> None:
        print(line, file=sys.stderr)

    loaded = load_study(options.files)
    if options.out and loaded.study.models:  # they go into the study to share
        from calib.runs.job import check_models

        check_models(loaded)
    added = loaded.study.summaries.add
    costly = [name for name, summary in SUMMARIES.items() if summary.costly and options.costly]
    observed = observe(loaded, say, [name for name in SUMMARIES if name in (*DEFAULT_SUMMARIES, *added, *costly)])
    for name in (name for name in added if name not in SUMMARIES):
        say(f"Warning: {name} is a summary of your own, and is left out. Only a fit of the records can use it.")
    for warning in observed.warnings:
        say(f"Warning: {warning}")
    figures = {
        name: int(value) if SUMMARIES[name].kind == "count" else value for name, value in observed.figures.items()
    }
    if options.out:
        from calib.workflows.summarizing import write_corpus_folder

        write_corpus_folder(options.out, loaded, observed, figures, force=options.force)
        say(f"Wrote {options.out / 'report.html'}" + (", and study.yaml to share" if observed.account else ""))
    if options.json:
        print(json.dumps(figures, indent=1))
    else:
        print("\n".join(f"{name:<32}{number(value):>12}" for name, value in figures.items()))


if __name__ == "__main__":
    sys.exit(main())
