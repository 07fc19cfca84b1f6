"""Properties over the whole parameter space. `test_bounds.py` runs them with numba's bounds checking on."""

import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import simulator
from simulator import MODELS, Corpus, LimitError, Size
from simulator.kernels.lists import count_items
from simulator.model import Schedule
from simulator.models import limits

SIZES = st.builds(Size, st.integers(1, 300)) | st.builds(Size, st.none(), st.integers(1, 12))
THOROUGH = settings(max_examples=150, suppress_health_check=[HealthCheck.too_slow])


@pytest.fixture(autouse=True, scope="module")
def low_ceilings():
    """A run of so many steps gets the limits of a small corpus, so that failing takes no seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_PAPERS", 10_000)
        yield


def values_of(parameter):
    """Both ends of its range, anything between, and modest values, which most often give a corpus."""
    if parameter.name == "history":
        return st.sampled_from([0, 0.3, 2])
    low, high = parameter.low, min(parameter.high, 1e300)
    between = st.integers if parameter.discrete else st.floats
    return st.sampled_from([low, high]) | between(low, high) | between(low, min(low + 8, high))


@st.composite
def settings_of(draw, model):
    """Anything from one parameter to all of them away from the examples, as far as the model accepts them."""
    settable, chosen = model.settable(), {}
    for name in draw(st.permutations(list(settable)))[: draw(st.integers(1, len(settable)))]:
        tried = chosen | {name: draw(values_of(settable[name]))}
        try:
            model.complete(tried)
        except ValueError:
            continue
        chosen = tried
    return chosen


def grown(model, parameters, size, seed):
    """The corpus, once it is found valid. None past a limit."""
    try:
        corpus = simulator.grow(model, parameters, size, seed)
    except LimitError:
        return None
    assert size.papers in (None, corpus.paper_count)
    assert np.array_equal(np.unique(corpus.authors.items), np.arange(corpus.author_count))
    assert size.schedule or corpus.authors.lengths().all()
    for lists in (corpus.authors, corpus.references):
        assert len(np.unique(lists.owners().astype(np.int64) << 32 | lists.items)) == len(lists.items)
    assert (np.diff(corpus.years) >= 0).all()
    assert (corpus.years[corpus.references.items] < corpus.years[corpus.references.owners()]).all()
    assert simulator.summarize(corpus).get("coauthor.nodes", 0) == corpus.author_count
    return corpus


def test_bounds_are_being_checked():
    with pytest.raises(IndexError):
        count_items(Corpus.from_lists([["Ann", "Bo"]]).authors, 1)


@pytest.mark.parametrize("name", MODELS)
def test_any_parameters_give_a_valid_corpus_or_fail(name):
    finished = []

    @THOROUGH
    @given(settings_of(MODELS[name]), SIZES, st.integers(0, 9))
    def check(parameters, size, seed):
        assert all(map(math.isfinite, MODELS[name].complete(parameters).values()))
        finished.append(grown(MODELS[name], parameters, size, seed) is not None)

    check()
    assert np.mean(finished) > 1 / 3


def edges_and(low, high):
    return st.sampled_from([low, high]) | st.floats(low, high)


@settings(max_examples=80)
@given(
    st.fixed_dictionaries(
        {name: st.sampled_from([0, 1e-3, 0.1, 3, 1e3, 1e300]) for name in ("alpha_1", "alpha_2", "alpha_3")}
        | {name: edges_and(0, 1) for name in ("beta_1", "beta_2", "beta_3", "p", "team_b", "team_q", "refs_q")}
        | {name: edges_and(0, 300) for name in ("team_a", "cross_a", "refs_a")}
        | {"leaders": edges_and(0, 1), "newcomers": st.sampled_from([1, 2, 64, 100])}
        | {"cross_teams": st.sampled_from([0, 0.5, 40, 1e300]), "history": st.sampled_from([0, 2])}
    ),
    st.integers(1, 300),
)
def test_the_geometric_model_holds_with_every_rule_at_an_extreme(parameters, papers):
    parameters["leaders"] *= parameters["newcomers"]
    corpus = grown(MODELS["geometric"], parameters, Size(papers), 0)
    assert corpus is None or corpus.paper_count == papers


@st.composite
def corpora(draw):
    """Papers without authors, huge teams, citations of later papers, and years in any order."""
    papers = draw(st.integers(1, 30))
    teams = st.lists(st.integers(0, 200), max_size=6) | st.builds(range, st.integers(0, 100), st.integers(0, 300))
    columns = teams, st.lists(st.integers(0, papers - 1), max_size=6), st.integers(1998, 2004)
    return Corpus.from_lists(*(draw(st.lists(column, min_size=papers, max_size=papers)) for column in columns))


@THOROUGH
@given(corpora(), settings_of(MODELS["hypergraph"]))
def test_any_corpus_can_be_measured_and_followed(corpus, parameters):
    assert simulator.summarize(corpus)["citation.nodes"] == corpus.paper_count
    schedule = Schedule.of(corpus)
    copy = grown(MODELS["hypergraph"], parameters, Size(corpus.paper_count, schedule=schedule), 0)
    if copy is None:
        assert parameters.get("pool", 9) > 100
    else:
        assert np.array_equal(copy.authors.lengths(), schedule.team_sizes)
