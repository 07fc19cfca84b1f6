"""Does the comparison pick the model that made the data, with probabilities that mean what they say?

python -m benchmarks.model_recovery [rivals] [nested] [nested_in_full] [copy] [pipeline]

All corpora have 2,000 papers. Finished trials are kept under runs/benchmarks and not run again.
"""

import sys
from functools import partial

import numpy as np

import calib
from benchmarks.fits import RUNS, remembered
from benchmarks.synthetic import drawn_corpus
from calib.data.write import write_table
from calib.runs.tree import read_tree

RIVALS = ("geometric", "tarl", "tarl-extended")
FOLDER, PAPERS = RUNS / "model-recovery", 2000


def corpus_file(model: str, number: int):
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_table(drawn_corpus(number, model, PAPERS)[0], path := FOLDER / f"{model}-{number}.csv")
    return path


def checked(name: str, models, trials: int) -> dict:
    study = corpus_file("geometric", 0)
    check = partial(calib.check_study, study, models=models, trials=trials, out=FOLDER / name, quiet=True)
    return remembered(FOLDER / f"{name}.json", check)


def compared(name: str, study, models) -> dict:
    compare = partial(calib.compare_models, study, models=models, out=FOLDER / name, quiet=True)
    return remembered(FOLDER / f"{name}.json", compare)["models"]


def rivals() -> None:
    found = checked("rivals", RIVALS, 20)
    right = sum(wins[model] for model, wins in found["confusion"].items())
    print(f"The right model wins {right} of 60, and a wrong one passes 0.99 in {found['confidently_wrong']}")
    print(found["confusion"])


def nested() -> None:
    found = checked("nested", ["geometric", "geometric-simple"], 40)
    chances = np.array([row["geometric"] for row in found["probabilities"].values()])
    error = np.sqrt(chances.var(axis=1, ddof=1).sum() / chances.shape[1]) / 2
    print(
        f"Mean probability of geometric: {chances.mean():.3f} ± {error:.3f}; {chances.mean(axis=1).round(2)} by truth"
    )
    sure = np.abs(chances - 0.5) + 0.5
    right = (chances > 0.5) == [[True], [False]]
    print(f"The winner's mean probability is {sure.mean():.2f}, and it is right in {right.mean():.2f} of the trials")
    print(found["confusion"], f"{found['confidently_wrong']} confidently wrong")


def nested_in_full() -> None:
    """Against a Savage-Dickey ratio, from the larger model's posterior where neither tail is likely to have a paper."""
    rows = compared("nested-0", corpus_file("geometric-simple", 0), ["geometric", "geometric-simple"])
    lead = rows["geometric"]["log_evidence"] - rows["geometric-simple"]["log_evidence"]
    tree = read_tree(FOLDER / "nested-0" / rows["geometric"]["fit"] / "posterior.nc")
    before, after = (
        np.mean(np.maximum(tree[group]["team_tail_share"].values, tree[group]["refs_tail_share"].values) < 0.5 / PAPERS)
        for group in ("prior", "posterior")
    )
    error = np.hypot(*(row["log_evidence_se"] for row in rows.values()))
    print(f"geometric leads by {lead:.1f} ± {error:.1f}, and by the Savage-Dickey ratio {np.log(before / after):.1f}")


def copy() -> None:
    rows = compared("copy", corpus_file("geometric", 0), ["geometric"] * 4).values()
    logs, errors = np.transpose([(row["log_evidence"], row["log_evidence_se"]) for row in rows])
    scores = np.abs((logs - logs[:, None]) / np.hypot(errors, errors[:, None]))[np.triu_indices(len(logs), 1)]
    print(f"Copies: {logs.round(1)} ± {errors.round(1)}. Pairs differ by {np.sort(scores).round(1)} stated errors")


def pipeline() -> None:
    for number in range(2):
        for model in RIVALS:
            rows = compared(f"{model}-{number}", corpus_file(model, number), RIVALS)
            leads = ", ".join(f"{name} {row['log_bayes_factor']:.1f}" for name, row in rows.items())
            print(f"Corpus {number} of {model}: {leads}", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rivals, nested, nested_in_full, copy, pipeline)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
