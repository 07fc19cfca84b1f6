"""A check's findings as tables on the terminal."""

from typing import Any

import numpy as np
from rich.console import Console

from calib.cli.terminal import table


def show_recovery(found: dict[str, Any], console: Console) -> None:
    rows = (
        [
            name,
            *(f"{share:.0%}" for share in (row["identified_share"], *row["coverage"].values())),
            ", ".join(row["informed_by"]),
        ]
        for name, row in found["parameters"].items()
    )
    console.print(table(["parameter", "identified", "covered,\nwith error", "covered,\nwithout", "informed by"], rows))
    console.print()
    for condition, share in found["coverage"].items():
        identified = found["coverage_of_identified"][condition]
        beside = "" if identified is None else f", and {identified:.1%} for the parameters that are usually identified"
        console.print(f"90% intervals cover {share:.1%} of true values {condition.replace('_', ' ')}{beside}")


def show_confusion(found: dict[str, Any], console: Console) -> None:
    rows = ([label, *map(str, wins.values())] for label, wins in found["confusion"].items())
    console.print(table(["true model \\ winner", *found["confusion"]], rows))
    rows = (
        [label, *(f"{np.mean(each):.2f}" for each in row.values())] for label, row in found["probabilities"].items()
    )
    console.print(table(["true model \\ mean probability", *found["confusion"]], rows))
    console.print()
