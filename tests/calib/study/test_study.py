import numpy as np
import pytest

from calib import InputError
from calib.results.indicator import indicator_error
from calib.runs.keys import posterior_key
from calib.study.loading import bundled_studies, load_study
from calib.study.published import curve_weights
from calib.study.scale import to_scale
from calib.workflows.planning import plan_jobs
from simulator.summaries.catalog import SUMMARIES

STUDY = """\
name: Example
data:
  published:
    figures:
      citation.nodes: 500
      citation.edges: 900
      coauthor.gcc: 0.8
      team_size.q50: 3.2
models:
  geometric:
    priors: {p: Uniform(0.01, 0.5), team_d: TruncatedNormal(3, 1, low=2, high=5)}
    fixed: {beta_3: 0.44, refs_tail_share: 1e-3}
summaries: {exclude: [team_size]}
inference: {method: neural-likelihood, budget: 3000, seed: 010}
"""


def job_for(source, **options):
    return plan_jobs(load_study([source]), [], options, lambda line: None)[0][0]


def saved(folder, text, encoding="utf-8"):
    (folder / "study.yaml").write_bytes(text.encode(encoding))
    return folder / "study.yaml"


def test_a_study_says_what_it_seems_to_say(tmp_path):
    job = job_for(saved(tmp_path, STUDY), budget=500)
    assert job.prior.texts["p"] == "Uniform(0.01, 0.5)"
    assert job.prior.texts["team_d"] == "TruncatedNormal(3, 1, low=2, high=5)"
    assert job.prior.fixed == {"beta_3": 0.44, "refs_tail_share": 0.001}
    assert job.names == ("citation.edges", "coauthor.gcc")
    assert (job.size.papers, job.inference.budget, job.inference.seed) == (500, 500, 10)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (STUDY, "utf-8-sig"),
        (STUDY.replace("\n", "\r\n"), "utf-16"),
        ("---\n" + STUDY.replace("\n", "  \n\n"), "utf-8"),
        (STUDY.replace("500", "'500.0'").replace("3000", "3000.0").replace("[team_size]", "team_size"), "utf-8"),
        (STUDY.replace("    fixed:", "    preset:\n    hand_tuned:\n    fixed:"), "utf-8"),
    ],
)
def test_a_study_as_people_save_it_is_the_same_study(tmp_path, text, encoding):
    clean = posterior_key(job_for(saved(tmp_path, STUDY)))
    assert posterior_key(job_for(saved(tmp_path, text, encoding))) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("models:", "modles:", "line 9, at modles: unknown key. Did you mean 'models'"),
        ("data:", "Data:", "line 2, at Data: unknown key. Did you mean 'data'"),
        ("figures:", "figure:", "line 4, .*Did you mean 'figures'"),
        ("fixed:", "fix:", "line 12, .*Did you mean 'fixed'"),
        ("geometric:", "geometrc:", "line 10, .*Did you mean 'geometric'"),
        ("beta_3", "beta3", "line 12, at models > geometric > fixed > beta3: .*Did you mean 'beta_3'"),
        ("coauthor.gcc", "coauthor.gc", "line 7, .*Did you mean 'coauthor.gcc'"),
        ("[team_size]", "[teamsize]", "line 13, .*Did you mean 'team_size'"),
        ("neural-likelihood", "neural_likelihood", "line 14, .*Did you mean 'neural-likelihood'"),
        ("0.01, 0.5", "0.01, 5", "line 11, at models > geometric > priors > p: .*outside 0 to 1"),
        ("0.8", ".nan", "line 7, .*not a finite number"),
        ("0.8", "NaN", "line 7, .*not a finite number"),
        ("0.8", "", "line 7, .*missing"),
        ("0.8", "80", "line 7, .*between 0 and 1"),
        ("0.8", "0,8", "line 7, .*point for decimals"),
        ("0.44", "0,44", "line 12, .*point for decimals"),
        ("900", "1,900", "line 6, .*thousands separator"),
        ("900", "1.900", "line 6, .*thousands separator"),
        ("900", "42.000", "line 6, .*thousands separator"),
        ("citation.edges", "citation.components", "line 6, .*cannot exceed citation.nodes"),
        ("coauthor.gcc: 0.8", "team_size.q25: 4", "line 7, .*cannot exceed team_size.q50"),
        ("500", "1.000", "give citation.nodes"),
        ("3000", "3.000", "line 14, .*200"),
        ("citation.edges: 900", "citation.nodes: 900", "line 6, .*given twice"),
        ("      citation.nodes: 500\n", "", "give citation.nodes"),
        ("team_size.q50", "citation.mean_lag", "needs papers_per_year"),
        ("    figures:", "\tfigures:", "line 4: not valid YAML"),
        ("  published:", "  files: a.csv\n  published:", "exactly one of"),
        ("  published:", "  years: [2000, 2001]\n  published:", "applies to records"),
        ("[team_size]", "[team_size, citation, coauthor]", "no summary to fit"),
        ("name: Example", "name: &a [*a]", "nested too deeply"),
        pytest.param("Example", "[" * 5000 + "]" * 5000, "nested too deeply", id="deep"),
        ("Example", "Ex\x07ample", "control character U.0007"),
        (STUDY[200:], "", "study.yaml"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        job_for(saved(tmp_path, STUDY.replace(old, new)))


def test_paths_are_relative_to_the_study_and_a_year_filter_sets_the_history(tmp_path):
    for part in range(2):
        rows = "".join(f"p{paper},{2000 + paper // 10},a{paper};b,p{paper - 1}\n" for paper in range(part, 40, 2))
        (tmp_path / f"part[{part}].csv").write_text(f"id,year,authors,references\n{rows}")
    job = job_for(saved(tmp_path, "data: {files: [part*.csv], years: [2003, 2003]}"))
    assert (job.size.papers, job.prior.fixed) == (10, {"history": 3})
    assert "citation.mean_lag" in job.names
    learned = "data: {files: 'part[0].csv', years: 2003}\nmodels: {geometric: {priors: {history: Uniform(0, 5)}}}"
    assert "history" in job_for(saved(tmp_path, learned)).prior.distributions
    with pytest.raises(InputError, match="line 1, at data > files > 0: no file matches 'absent"):
        job_for(saved(tmp_path, "data: {files: [absent*.csv]}"))


@pytest.mark.parametrize("name", bundled_studies())
def test_bundled_studies_are_valid(name):
    loaded = load_study([name])
    assert loaded.study.data.openalex or len(job_for(name).names) >= 13


@pytest.mark.parametrize(("name", "score"), [("pnas", 0.374), ("pre", 0.665)])
def test_the_hand_tuned_fits_score_as_published(name, score):
    job = job_for(name)
    assert indicator_error(job.hand_tuned.figures, job.observed.figures, all_ratios=True) == pytest.approx(
        score, abs=5e-4
    )


def test_the_published_curves_have_their_known_sums_and_errors():
    curves = load_study(["pnas"]).study.data.published.distributions
    sums = [curve_weights(curve).sum() for curve in curves.values()]
    assert sums == pytest.approx([1.005, 0.998, 1.003, 0.999, 1.007, 1.175], abs=6e-4)
    job = job_for("pnas")
    errors = dict(zip(job.names, job.problem().known_error, strict=True))
    assert (errors["citation.edges"], errors["team_size.q50"], errors["citations_per_paper.q50"]) == (0, 0.1, 0.03)
    assert errors["citation.gcc"] == pytest.approx(0.001 / 12**0.5 / (0.263 * 0.737), rel=1e-3)


def test_the_scale_is_finite_at_the_edges_and_as_specified():
    names = ["citation.edges", "citation.sc", "coauthor.assortativity", "team_size.q50", "citation.mean_lag"]
    assert [SUMMARIES[name].kind for name in names] == ["count", "share", "correlation", "quantile", "mean"]
    values = np.array([[0, 0, -1, 0.75, -3], [1e12, 1, 1, 1e4, 50], [9.5, 0.25, 0.5, 2, 1.5]])
    scaled = to_scale(values, [SUMMARIES[name] for name in names], {"citation.nodes": 7, "citation.edges": 4})
    assert np.isfinite(scaled).all()
    assert scaled[2] == pytest.approx([np.log(10), np.log(0.3 / 0.7), np.arctanh(0.5), np.log(2), np.log(2)])


def test_a_tilde_is_the_home_folder_or_else_part_of_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    saved(tmp_path, STUDY)
    assert load_study("~/study.yaml").name == "Example"
    (tmp_path / "~$papers.xlsx").touch()
    assert [path.name for path in load_study("~$papers.xlsx").files()] == ["~$papers.xlsx"]
