"""Runs the manual's `sh` and `python` blocks, page by page, on a small export and with little effort."""

import glob
import os
import re
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest

import calib
import simulator
from benchmarks.reading import make_export
from calib.__main__ import main
from calib.study.loading import load_study

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
# The engines have tests of their own, and this one has nothing to compile.
QUICK = ["--budget", "200", "--method", "abc-smc"]
LITTLE = {
    "fit": QUICK,
    "compare": QUICK,
    "contrast": QUICK,
    "predict": [*QUICK, "--draws", "20"],
    "check": ["--budget", "200", "--trials", "2"],
    "simulate": ["--papers", "500"],
}
# These need a package index or a cluster. `.ci/run` has the first three.
NOT_RUN = "./install", "activate", "pytest", "--scheduler", "SLURMCluster"


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [(language, text) for language, text in found if language in languages]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One for all pages, so that they share their fits. Its study stands in for PNAS."""
    folder = tmp_path_factory.mktemp("manual")
    make_export(folder / "savedrecs.txt", 500)
    (_, study), *_ = blocks(ROOT / "docs/tutorial.md", "yaml")
    # The seed that the manual's call from Python names, so that it finds the same fit as the commands do.
    (folder / "study.yaml").write_text(study + "inference: {seed: 1}\n")
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("*.csv"))
    return folder


@pytest.fixture
def little_effort(monkeypatch):
    monkeypatch.setattr(calib, "run_study", partial(calib.run_study, budget=200, method="abc-smc"))
    # Other tests have the other cores, so a report would gain nothing from starting more interpreters.
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)


def run_command(line):
    name, *words = shlex.split(re.sub(r"^(python -m calib\.|calib )", "", line))
    words = [path for word in words for path in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
    with pytest.MonkeyPatch.context() as patch:
        if name in ("contrast", "predict"):  # the fits that they make would only draw more reports of the same kind
            patch.setattr("calib.workflows.fitting._report", lambda *_: None)
        assert main([name, *words, *LITTLE.get(name, [])]) == 0, line


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda page: page.name)
def test_the_commands_and_code_run(page, home, little_effort, monkeypatch):
    monkeypatch.chdir(home)
    monkeypatch.setattr(sys, "path", list(sys.path))
    names = {"Corpus": simulator.Corpus}
    for language, text in blocks(page, "sh", "python"):
        text = re.sub(r"studies/pnas\.yaml|\bpnas\b", "study.yaml", text)
        for part in re.split(r"\n| && ", text.strip()) if language == "sh" else [text]:
            if not any(word in part for word in NOT_RUN):
                run_command(part) if language == "sh" else exec(part, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_studies_are_valid_and_links_lead_somewhere(page, tmp_path):
    for _, text in blocks(page, "yaml"):
        (path := tmp_path / "study.yaml").write_text(text if "data:" in text else text + "data: {files: corpus.csv}")
        assert load_study(path).study.data
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
