import igraph
import networkx
import pandas
import pytest

import simulator
from calib.__main__ import main
from calib.data.read import read_corpus
from calib.data.write import writers_for

HOSTILE = ['</data><x a="1"/>', "A & B &amp; ]]>", "O'Neil\r\nJr", "{0} 李 😀", "=1+1", "007"]


def test_other_libraries_find_our_own_counts(tmp_path):
    assert main(["simulate", "geometric", "--papers", "300", "--out", str(tmp_path / "c.graphml")]) == 0
    corpus = simulator.grow(simulator.MODELS["geometric"], {}, simulator.Size(300), 0)
    ours = simulator.summarize(corpus)
    for name in "coauthor", "citation":
        path, expected = tmp_path / f"c-{name}.graphml", (ours[f"{name}.nodes"], ours[f"{name}.edges"])
        first, second = (
            igraph.Graph.Read_GraphML(str(path)),
            networkx.read_graphml(path, node_type=lambda n: int(n[1:])),
        )
        assert (first.vcount(), first.ecount()) == (len(second), second.size()) == expected
        assert first.is_directed() == second.is_directed() == (name == "citation")
        direct = corpus.to_networkx(name)
        assert (direct.nodes, direct.adj) == (second.nodes, second.adj)


def test_hostile_names_stay_text(tmp_path):
    corpus = simulator.Corpus.from_lists([HOSTILE, ["bell\x07"], []])
    ((path, write),) = writers_for(corpus, tmp_path / "c.graphml", citations=False).items()
    write(path)
    expected = [*HOSTILE, "bell\ufffd"]
    assert igraph.Graph.Read_GraphML(str(path)).vs["label"] == expected
    assert [label for _, label in networkx.read_graphml(path).nodes(data="label")] == expected


def test_a_real_corpus_keeps_its_names_even_in_part(tmp_path):
    table = pandas.DataFrame(
        {"id": ["z", "y", "x"], "year": [2000, 2001, 2002], "authors": ["Cy", "Bo;<Ann>", "<Ann>;Bo;Cy"]}
    ).assign(references=["", "z", "y"])
    corpus = read_corpus([table]).corpus
    named = networkx.relabel_nodes(graph := corpus.to_networkx(), dict(graph.nodes(data="label")))
    assert named.nodes["Cy"] == {"label": "Cy", "papers": 2, "debut": 2000}
    assert (named.edges["<Ann>", "Bo"]["weight"], named.edges["Bo", "Cy"]["weight"]) == (2, 1)
    later = corpus.subset(corpus.years == 2001)
    assert [label for _, label in later.to_networkx().nodes(data="label")] == ["Bo", "<Ann>"]
    with pytest.raises(ValueError, match="'coauthor' and 'citation'"):
        corpus.to_networkx("authors")

    table.to_csv(tmp_path / "c.csv", index=False)
    arguments = ["summarize", str(tmp_path / "c.csv"), "--networks", str(tmp_path / "c.graphml")]
    assert main(arguments) == 0
    cites = networkx.read_graphml(path := tmp_path / "c-citation.graphml")
    assert {(cites.nodes[a]["label"], cites.nodes[b]["label"]) for a, b in cites.edges} == {("y", "z"), ("x", "y")}
    path.write_text("mine")
    assert (main(arguments), path.read_text()) == (2, "mine")
