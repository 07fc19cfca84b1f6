"""What a report says, and what it refuses. Nothing here is drawn."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import xarray
import yaml
from report_folders import AWKWARD, analyse, contender, edit, grown, observed_of, write_comparison, write_fit

import simulator
from calib import report, summarize
from calib.reporting.contents import document_of
from calib.reporting.document import Decimal, Finding, Listing, Picture, Table, Text
from calib.reporting.sections import advantage
from calib.reporting.tables import as_csv, as_latex
from calib.results.bands import as_bands, as_points
from calib.results.schema import Analyses
from calib.runs.files import write_json
from calib.study.observed import Observed
from simulator.analyses.curves import Curve
from simulator.analyses.survey import Survey
from simulator.corpus import Corpus
from simulator.model import LimitError

SMALL = Corpus.from_lists(["AB", "BC", "CDE", "AF"], [[], [0], [0, 1], [2]], [1, 1, 2, 3])


@pytest.fixture
def fit(tmp_path):
    write_fit(tmp_path)
    return tmp_path


def blocks(folder, kind):
    return [block for block in document_of(folder).blocks() if isinstance(block, kind)]


def rows(folder, name):
    (table,) = (table for table in blocks(folder, Table) if table.name == name)
    return [dict(zip(table.headers, row, strict=True)) for row in table.rows]


def prose(folder):
    return " ".join(block.text for block in blocks(folder, Text | Listing))


def test_the_report_opens_with_the_verdict_and_the_findings_and_then_gives_the_grounds(fit):
    opening, grounds, *_, appendix = document_of(fit).sections
    verdict, findings = opening.blocks
    assert (verdict.title, appendix.name) == ("Verdict: rough.", "appendix")
    assert list(findings.sentences) == ["Cumulative advantage", "Teams", "Citations", "Aging", "Misses"]
    *_, reach, _, identified, others = grounds.blocks
    assert AWKWARD in identified.text
    assert reach.details == ["citation.gcc is 0.25 in the data and 0.5 in the model (-0.5 to 1)"]
    assert others.details == ["<script>alert('Ann')</script> has 90 papers."]
    assert [row["remark"] for row in rows(fit, "summaries")] == ["in doubt", "missed", "in doubt"]


def test_only_identified_parameters_are_quoted_outside_the_appendix(fit):
    assert [row["parameter"] for row in rows(fit, "estimates")] == ["beta_1", "draw_count", "constant", "error_scale"]
    assert AWKWARD in [row["parameter"] for row in rows(fit, "parameters")]
    summary = json.loads((fit / "summary.json").read_text())
    summary["parameters"]["beta_1"]["identified"] = False
    edit(fit / "summary.json", **summary)
    assert [(row["1 + 1/β"], row["remark"]) for row in rows(fit, "exponents")] == [
        (None, "β is not identified"),
        (3, ""),
    ]
    assert "beta_1 = " not in prose(fit)


def test_a_bad_fit_says_so_first(fit):
    summary = json.loads((fit / "summary.json").read_text())
    summary["parameters"]["error_scale"]["q50"] = 0.7
    edit(fit / "summary.json", **summary | {"converged": False, "faults": ["R-hat is 1.2"], "simulations": 3000})
    verdict, converged, quality, *_ = blocks(fit, Finding)
    assert (verdict.level, converged.level, converged.details) == ("bad", "bad", ["R-hat is 1.2"])
    assert converged.step.startswith("run again with --budget 6000")
    assert (quality.level, "a factor of 2.0" in quality.text) == ("bad", True)
    assert "did not converge" in prose(fit)
    assert "The estimates include" not in prose(fit)


def test_a_fit_that_has_not_converged_is_neither_praised_nor_held_against_the_model(fit):
    edit(fit / "summary.json", converged=False)
    assert [finding.level for finding in blocks(fit, Finding)] == ["bad", "bad", "caution", "caution"]
    assert blocks(fit, Finding)[2].text == "A converged fit may do better."


@pytest.mark.parametrize(("data", "model", "drawn"), [(3, 50, None), (10, 3, [False, True]), (10, 10, [True, True])])
def test_the_matthew_figure_draws_no_group_of_under_ten_authors(tmp_path, data, model, drawn):
    def corpus(tail):
        counts = {"matthew/1/papers/tail": tail, "matthew/1/papers/head": 100}
        curves = dict.fromkeys(counts, Curve(np.arange(2.0), np.ones(2)))
        return Survey({f"{name}/authors": count for name, count in counts.items()}, curves)

    found = {"observed": as_points(corpus(data)), "predicted": as_bands([corpus(model)])}
    (block,) = advantage.section(Analyses(records=True, cutoffs={"papers": 5}, years=[1, 2], **found)).blocks
    if drawn:
        (panel,) = block.draw.args[0]
        assert [bool(series.model) for series in panel.series] == drawn
    else:
        assert block.text.startswith("This figure is left out")


@pytest.mark.parametrize(("values", "exponent"), [(9, None), (10, 3.5)])
def test_a_tail_exponent_needs_ten_values(fit, values, exponent):
    scalars = {"law/collaborators_per_author/d": 3.5, "law/collaborators_per_author/tail": values}
    write_json(fit / "analyses.json", Analyses(observed={"scalars": scalars}, predicted={}))
    assert rows(fit, "exponents")[0].get("d of the data") == exponent


def test_the_methods_give_the_seed_priors_versions_and_only_the_references_cited(fit):
    for words in (
        "seed 7",
        "beta_1 ~ Uniform(0, 1)",
        "beta_2 = 0.5",
        "jax 0.10.2",
        "@article{xie2017",
        "advantage of age",
    ):
        assert words in prose(fit)
    assert "borner2004" not in prose(fit)


def test_the_tail_exponent_follows_from_beta(fit):
    beta = json.loads((fit / "summary.json").read_text())["parameters"]["beta_1"]
    learned, fixed = rows(fit, "exponents")
    assert [learned[key] for key in ("1 + 1/β", "5%", "95%")] == [1 + 1 / beta[key] for key in ("q50", "q95", "q05")]
    assert (fixed["1 + 1/β"], fixed["5%"]) == (3, None)


def test_another_model_and_engine_get_no_betas_and_no_traces(fit):
    edit(fit / "summary.json", model="mine:grow", method="abc-smc", diagnostics={})
    names = {block.name for block in blocks(fit, Table | Picture)}
    assert names.isdisjoint({"exponents", "traces", "mixing", "checks"})
    assert "pairs" in names
    assert "β" not in prose(fit)


def test_a_fit_whose_fresh_simulations_all_failed(fit):
    nothing = {"observed": 1, "q05": None, "q50": None, "q95": None}
    edit(fit / "summary.json", summaries=dict.fromkeys("abc", nothing), out_of_reach=[], cautions=[])
    misses = xarray.Dataset({"misses": (("simulation", "summary"), np.empty((0, 3)))})
    tree = xarray.load_datatree(fit / "posterior.nc", engine="h5netcdf")
    tree["constant_data"] = misses
    tree.to_netcdf(fit / "posterior.nc", engine="h5netcdf")
    assert [found.title for found in blocks(fit, Finding) if found.level == "bad"] == [
        "Verdict: unusable.",
        "Every fresh simulation failed.",
    ]
    assert "predictive" not in {picture.name for picture in blocks(fit, Picture)}


def test_table_3_sets_fitted_and_held_out_rows_beside_the_hand_tuned_ones(fit):
    analyse(fit, observed_of(SMALL), lambda _: Corpus.from_lists(["ABCD", "DE", "E", "A"], years=SMALL.years), 2)
    table = {(row["network"], row["symbol"]): row for row in rows(fit, "indicators")}
    assert len(table) == 18
    assert [table["coauthor", "NE"][key] for key in ("data", "model", "role")] == [5000, 10_000, "fitted"]
    assert [table["coauthor", "AP"][key] for key in ("data", "model", "role")] == [31 / 15, 1.3, "held out"]
    assert (table["coauthor", "MO"]["hand-tuned"], table["citation", "AP"]["model"]) == (0.948, None)
    (path,) = (row for row in rows(fit, "held-out") if row["summary"] == "coauthor.path_length")
    assert [path[key] for key in ("data", "model", "remark")] == [31 / 15, 1.3, "missed"]


def test_the_analyses_are_the_same_on_any_number_of_workers(tmp_path):
    def grow(index):
        return SMALL.subset(np.arange(4) != index)

    assert analyse(tmp_path, observed_of(SMALL), grow, 4, 1) == analyse(tmp_path, observed_of(SMALL), grow, 4, 3)


def test_predictions_skip_failures_and_never_take_steps_for_years(tmp_path):
    def grow(index):
        if index == 0:
            raise LimitError
        return grown(index)

    found = analyse(tmp_path, Observed({"citation.nodes": 600}, {}, 0), grow, 2)["predicted"]
    assert found["corpora"] == 1
    assert "snapshot/all/clustering" in found["curves"]
    assert not [name for name in found["curves"] if name.startswith(("yearly", "matthew"))]


def test_bands_count_an_empty_bin_as_zero_but_an_undefined_mean_as_missing():
    def surveys(elsewhere):
        curves = [[1, 2, 3], [4, 4, 4]], [[1, 2], [1, 2]], [[1], [7]]
        return [
            Survey({"x": y[0], "nan": np.nan}, {"c": Curve(np.array(x), np.array(y), elsewhere)}) for x, y in curves
        ]

    assert as_bands(surveys(0.0)).model_dump()["curves"]["c"] == {
        "x": [1, 2, 3],
        "low": [1, 0, 0],
        "median": [4, 2, 0],
        "high": [7, 4, 4],
    }
    band = as_bands(surveys(np.nan)).curves["c"]
    assert dict(band) == {
        "x": [1, 2],
        "low": [1, 2],
        "median": [4, 3],
        "high": [7, 4],
    }
    assert as_bands([surveys(np.nan)[0], Survey(), Survey()]).curves == {}
    scalars = as_bands(surveys(0.0)).model_dump()["scalars"]
    assert scalars == {"x": {"low": 1, "median": 4, "high": 7, "corpora": 3}}


@pytest.mark.parametrize(
    ("corpus", "absent"),
    [
        (Corpus.from_lists(["A"], years=[2000]), {"hubs", "yearly"}),
        (Corpus.from_lists(["", ""], [[], [0]], [1, 2]), {"hubs", "correlations", "structure"}),
        (Corpus.from_lists(["", "AB", "A"], years=[1, 2, 3]), set()),
        (replace(SMALL, years=None), {"matthew", "yearly", "degrees"}),
    ],
)
def test_a_corpus_gets_the_analyses_that_it_defines(tmp_path, corpus, absent):
    analyse(tmp_path, observed_of(corpus))
    names = {picture.name for picture in blocks(tmp_path, Picture)}
    assert "distributions" in names
    assert names.isdisjoint(absent)


def test_the_attachment_exponents_are_shown_observed_beside_predicted(tmp_path):
    names = ["citation.attachment", "coauthor.attachment"]
    analyse(tmp_path, observed_of(grown(0)), lambda index: grown(1), available=1)
    for column, seed in {"data": 0, "model": 1}.items():
        expected = list(simulator.summarize(grown(seed), names).values())
        assert [row[column] for row in rows(tmp_path, "attachment")] == pytest.approx(expected)


def test_a_comparison_is_ranked_and_its_sensitivity_is_against_the_leader(tmp_path):
    write_comparison(tmp_path)
    assert [row["model"] for row in rows(tmp_path, "evidence")] == ["geometric", AWKWARD, "tarl"]
    assert [(row[AWKWARD], row["tarl (at most)"]) for row in rows(tmp_path, "sensitivity")] == [(-3, -38), (1.5, -29)]
    assert blocks(tmp_path, Finding)[3].details == [f"Leaving out one group of summaries: citation ({AWKWARD})"]


def test_a_comparison_sets_each_model_beside_the_data(tmp_path):
    write_comparison(tmp_path)
    assert [list(row.values()) for row in rows(tmp_path, "predictions")] == [
        ["Held out", "the citation network's path length", 1, 1.1, 1.25, 3, ""],
        ["Fitted", "the citation network's clustering", 1, 1.1, 1.25, 3, "tarl"],
    ]


def test_a_comparison_by_abc_shows_only_its_evidence(tmp_path):
    write_comparison(tmp_path)
    bare = dict.fromkeys(["error_scale", "indicator_error", "converged", "fit", "misses", "fresh_check"])
    models = {
        name: contender(value, 0.5, 0, sensitivity={}, matches={}, **bare) for name, value in {"a": -2, "b": -3}.items()
    }
    edit(tmp_path / "comparison.json", method="abc-smc", tolerance=0.25, models=models)
    assert [section.name for section in document_of(tmp_path).sections] == ["verdict", "evidence", "data", "methods"]
    assert "tolerance of 0.25" in prose(tmp_path)


def test_cells_stay_text_and_numbers_stay_numbers():
    cells = ["=A1", " +1", "-x", "@y", "\tz", 'a,"b"\nc', -0.123456789, Decimal(1.00049), None]
    table = Table("name", "T", "50% of α₁", ["=h"], [[cell] for cell in [*cells, "[1]~^#|"]])
    found = [row[0] for row in csv.reader(io.StringIO(as_csv(table), newline=""))]
    assert found[:-1] == ["'=h", "'=A1", "' +1", "'-x", "'@y", "'\tz", 'a,"b"\nc', "-0.123456789", "1.00049", ""]
    for line in (
        r"\caption{T. 50\% of $\alpha$$_1$}",
        r"$-$0.123 \\",
        r"1.000 \\",
        r"{[}1{]}\textasciitilde{}\textasciicircum{}\#\textbar{} \\",
    ):
        assert line in as_latex(table).splitlines()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("run.json", '{"format": 3}', "run.json: format 3, but this release reads up to 2"),
        ("run.json", "[", "run.json: damaged"),
        ("run.json", None, "run.json: cannot be read"),
        ("summary.json", None, "has not finished"),
        ("summary.json", '{"study": 3}', "summary.json: damaged at study"),
        ("posterior.nc", "no", "posterior.nc: missing, damaged"),
        ("posterior.nc", None, "posterior.nc: missing, damaged"),
        ("analyses.json", '{"format": 9}', "analyses.json: format 9"),
        ("analyses.json", '{"format": 1, "observed": {"curves": {"c": {"x": [1], "y": [1, 2]}}}}', "differ in length"),
        ("account.json", "{}", "account.json: damaged"),
        ("comparison.json", "{}", "comparison.json: damaged"),
    ],
)
def test_a_damaged_folder_exits_with_2_and_one_message(fit, name, content, message, capsys):
    (fit / name).unlink() if content is None else (fit / name).write_text(content)
    assert report.main([str(fit)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (fit / "report.html").exists()


@pytest.mark.parametrize(("name", "message"), [("absent", "no such folder"), ("", "holds no results")])
def test_a_folder_with_no_run_exits_with_2(tmp_path, name, message, capsys):
    assert report.main([str(tmp_path / name)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "message"),
    [("report.html", "already exists"), ("analyses.json", "already exists"), ("run.json", "holds a run")],
)
def test_summarize_replaces_nothing_of_anothers(tmp_path, name, message, capsys):
    (tmp_path / name).write_text("mine")
    assert summarize.main(["pnas", "--out", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_refused_summarize_has_written_none_of_its_files(tmp_path, capsys):
    (tmp_path / "papers.csv").write_text("id,authors\n1,Ann;Bo\n2,Bo\n")
    (tmp_path / "analyses.json").write_text("mine")
    assert summarize.main([str(tmp_path / "papers.csv"), "--out", str(tmp_path)]) == 2
    assert "already exists" in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"papers.csv", "analyses.json"}


def test_a_shared_study_keeps_the_added_summaries_that_figures_can_give(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("calib.reporting.page.write_report", lambda _: None)
    (tmp_path / "papers.csv").write_text("id,authors\n1,Ann;Bo\n2,Bo\n")
    (tmp_path / "s.yaml").write_text("data: {files: papers.csv}\nsummaries: {add: [coauthor.one_paper_share, 'my:f']}")
    assert summarize.main([str(tmp_path / "s.yaml"), "--out", str(tmp_path / "out")]) == 0
    shared = yaml.safe_load((tmp_path / "out" / "study.yaml").read_text())
    assert shared["summaries"] == {"add": ["coauthor.one_paper_share"]}
    assert shared["data"]["published"]["figures"]["coauthor.one_paper_share"] == 0.5
    assert "my:f is a summary of your own" in capsys.readouterr().err


def test_drawing_a_report_loads_no_model():
    """ArviZ lists `jax` as a lazy module, so it is `jaxlib` that shows whether it was loaded."""
    code = "import sys, calib.reporting.page; sys.exit(bool({'simulator.models', 'jaxlib'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("tarl", "the TARL model of Börner et al. (2004)"),
        ("geometric-new", "the variant geometric-new of the geometric model of Xie et al. (2017)"),
        ("geometric-mine:grow", "the model geometric-mine:grow"),
    ],
)
def test_the_methods_credit_any_variant_to_its_family(fit, model, words):
    edit(fit / "summary.json", model=model)
    assert f"We calibrated {words}," in prose(fit)
