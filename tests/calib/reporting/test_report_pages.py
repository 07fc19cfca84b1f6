"""Whole reports: their files, their figures, and their pages in Chromium."""

import csv
import json
import shutil
from base64 import b64decode
from functools import partial
from itertools import combinations

import pytest
from chromium_page import opened
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from report_folders import AWKWARD, STUDY, analyse, grown, observed_of, write_comparison, write_fit

from calib import report, summarize
from calib.reporting import writing
from calib.reporting.plots.predictive import predictive_check
from calib.results.reading import read_fit

KINDS = ("fit", "comparison", "corpus", "published")
ANALYSES = {"distributions", "correlations", "matthew", "hubs", "yearly", "degrees", "structure"}
FIGURES = {
    "fit": {"parameters", "other-parameters", "traces", "pairs", "predictive", *ANALYSES},
    "comparison": {"evidence", "predictions"},
    "corpus": ANALYSES - {"matthew", "yearly", "degrees"},
    "published": {"distributions"},
}
PRINTED_WIDTH = 680  # pixels of A4, less the margins


def labels_of(figure):
    """The text that is drawn, with its box."""
    renderer, texts = FigureCanvasAgg(figure).get_renderer(), [*figure.texts]
    figure.draw_without_rendering()
    texts += [text for legend in figure.legends for text in legend.texts]
    for axes in (axes for axes in figure.axes if axes.axison):
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label]
        for axis in axes.xaxis, axes.yaxis:
            low, high = sorted(axis.get_view_interval())
            texts += [tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
    return [
        (text.get_text(), text.get_window_extent(renderer)) for text in texts if text.get_visible() and text.get_text()
    ]


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """A folder of each kind, and the frame and the labels of every figure."""
    home, figures = tmp_path_factory.mktemp("reports"), []

    def watched(draw):
        figure = draw()
        figures.append((figure.bbox.frozen(), labels_of(figure)))
        return figure

    for kind in ("fit", "comparison"):
        (home / kind).mkdir()
    write_fit(home / "fit")
    analyse(home / "fit", observed_of(grown(9)), grown, 2)
    write_comparison(home / "comparison")
    (home / "papers.csv").write_text("id,authors,references\n1,Ann;Bo,\n2,Bo;Cy;Di,1\n3,Ann;Cy,1;2\n4,Ed,\n")
    (home / "study.yaml").write_text(json.dumps({"name": STUDY, "data": {"files": "papers.csv"}}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "spread", lambda rendered, draws: [rendered(partial(watched, draw)) for draw in draws])
        assert report.main([str(home / "fit")]) == report.main([str(home / "comparison")]) == 0
        assert summarize.main([str(home / "study.yaml"), "--out", str(home / "corpus")]) == 0
        assert summarize.main(["pnas", "--out", str(home / "published")]) == 0
    return home, figures


@pytest.fixture
def home(drawn):
    return drawn[0]


@pytest.mark.parametrize("kind", KINDS)
def test_every_figure_and_table_is_saved_in_both_formats(home, kind):
    figures, tables = ({path.name for path in (home / kind / part).iterdir()} for part in ("figures", "tables"))
    assert figures == {f"{name}.{suffix}" for name in FIGURES[kind] for suffix in ("png", "pdf")}
    assert tables == {f"{name[:-4]}.{suffix}" for name in tables for suffix in ("csv", "tex")} != set()
    for path in (home / kind / "figures").glob("*.pdf"):
        assert b"/Subtype /Image" not in path.read_bytes()
        assert b"/Subtype /Type3" not in path.read_bytes()


def test_no_label_overlaps_another_or_leaves_its_figure(drawn):
    assert len(drawn[1]) == sum(map(len, FIGURES.values()))
    for frame, labels in drawn[1]:
        assert [text for text, box in labels if not (frame.contains(*box.min) and frame.contains(*box.max))] == []
        assert [(a, b) for (a, first), (b, second) in combinations(labels, 2) if first.overlaps(second)] == []


def test_a_users_names_stay_text_in_plots_and_tables(drawn):
    home, figures = drawn
    assert AWKWARD in {text for _, labels in figures for text, _ in labels}
    with (home / "fit" / "tables" / "parameters.csv").open(encoding="utf-8-sig", newline="") as file:
        assert f"'{AWKWARD}" in [row["parameter"] for row in csv.DictReader(file)]
    assert r"=1+\$\textbackslash{}x\{\textless{}b" in (home / "fit" / "tables" / "parameters.tex").read_text("utf-8")


def test_each_miss_is_drawn_beside_its_own_summary(home):
    figures = []
    writing.rendered(lambda: figures.append(predictive_check(read_fit(home / "fit"))) or figures[0])
    axes = figures[0].axes[-1]
    labels = {label.get_position()[1]: label.get_text() for label in axes.get_yticklabels()}
    dots = [dot for marks in axes.collections if isinstance(marks, PathCollection) for dot in marks.get_offsets()]
    assert [labels[y] for x, y in dots if x > 0.25] == ["citation.gcc = 0.25"]
    assert labels[max(labels)] == "coauthor.edges = 5,000"


def test_redrawing_gives_the_same_files(home, tmp_path):
    for name in ("run.json", "comparison.json"):
        shutil.copy(home / "comparison" / name, tmp_path)
    assert report.main([str(tmp_path)]) == 0
    for name in ("report.html", "figures/evidence.pdf", "tables/evidence.csv"):
        assert (tmp_path / name).read_bytes() == (home / "comparison" / name).read_bytes()


def test_summarize_shares_a_study_only_of_records(home):
    assert (home / "corpus" / "study.yaml").exists()
    assert {path.name for path in (home / "published").iterdir()} == {
        "analyses.json",
        "report.html",
        "figures",
        "tables",
    }


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with opened(program, tmp_path_factory.mktemp("profile")) as tab:
        yield tab


def test_the_browser_would_notice_an_error_and_a_request(browser, tmp_path):
    (tmp_path / "bad.html").write_text("<img src='absent.png'><script>console.error('bad')</script>")
    browser.open(tmp_path / "bad.html")
    assert (tmp_path / "absent.png").as_uri() in browser.requests()
    assert browser.console()


@pytest.mark.parametrize("kind", KINDS)
def test_the_page_stands_alone_and_keeps_text_as_text(browser, home, kind, tmp_path):
    alone = shutil.copy(home / kind / "report.html", tmp_path / "report.html")
    browser.open(alone)
    assert (browser.console(), browser.requests()) == ([], [alone.as_uri()])
    assert browser.value("document.querySelector('h1').textContent") == (
        STUDY if kind != "published" else "PNAS 2007-2015"
    )
    assert browser.value("document.querySelectorAll('script, b, [onerror]').length") == 0
    assert set(browser.value("[...document.links].map(link => link.protocol)")) == {"file:"}
    assert browser.value("document.querySelector('section').id") == "verdict"
    assert browser.value("[...document.images].map(image => image.naturalWidth > 0)") == [True] * len(FIGURES[kind])
    assert (
        min(browser.value("[...document.querySelectorAll('figure')].map(f => f.lastElementChild.innerText.length)"))
        > 60
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("media", "width"), [("screen", 1280), ("print", PRINTED_WIDTH)])
def test_the_page_fits_a_laptop_and_paper(browser, home, kind, media, width):
    browser.call("Emulation.setEmulatedMedia", media=media)
    browser.call("Emulation.setDeviceMetricsOverride", width=width, height=720, deviceScaleFactor=1, mobile=False)
    browser.open(home / kind / "report.html")
    overflowing = "[...document.querySelectorAll('html, .table, pre')].filter(e => e.scrollWidth > e.clientWidth)"
    assert browser.value(f"{overflowing}.map(e => e.innerText.slice(0, 40))") == []
    assert browser.value("document.querySelector('section').getBoundingClientRect().bottom") < 720
    assert browser.value("parseFloat(getComputedStyle(document.querySelector('td')).fontSize)") > 10


def test_the_page_prints(browser, home):
    browser.open(home / "comparison" / "report.html")
    assert 1 < b64decode(browser.call("Page.printToPDF")["data"]).count(b"/Type /Page\n") < 6
