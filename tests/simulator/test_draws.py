import json

import numpy as np
import pandas
import pytest
import xarray

import simulator
from priors import prior_for
from simulator.draws import parameters_in

GEOMETRIC = simulator.MODELS["geometric"]


def drawn(model, fixed=None):
    """The values that a fit gives its model, and the draw that it reports for them."""
    prior = prior_for(model, fixed=fixed)
    (values,) = prior.settings(np.full((1, len(prior.distributions)), 0.6))
    quantities = model.quantities(values)
    return values, {parameter.name: quantities[parameter.name] for parameter in prior.reported()} | {"error_scale": 0.1}


@pytest.mark.parametrize("model", simulator.MODELS.values(), ids=simulator.MODELS)
def test_a_draw_gives_the_parameters_that_it_was_reported_for(model):
    values, draw = drawn(model)
    assert parameters_in(draw, model) == model.complete(values)
    row = pandas.Series({name: float(f"{value:.7g}") for name, value in draw.items()} | {"chain": 0, "draw": 3})
    assert parameters_in(row, model) == pytest.approx(model.complete(values), rel=1e-5)


def test_a_selection_from_a_tree_brings_the_values_that_were_fixed():
    fixed = {"history": 0.5, "beta_1": 0.9}
    values, draw = drawn(GEOMETRIC, fixed)
    posterior = {name: (("chain", "draw"), [[value]]) for name, value in draw.items()}
    tree = xarray.DataTree.from_dict({"posterior": xarray.Dataset(posterior, attrs={"fixed": json.dumps(fixed)})})
    selected = tree["posterior"].isel(chain=0, draw=0)
    grown, expected = (simulator.grow(GEOMETRIC, given, simulator.Size(100), 0) for given in (selected, values))
    assert grown.authors.to_python() == expected.authors.to_python()
    with pytest.raises(ValueError, match="add the values that its study fixed"):
        parameters_in(draw, GEOMETRIC)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"leaders": 20, "leader_share": 0.1}, "not both"),
        ({"beta_papers": 0.9}, "make it 0.44"),
        ({"q": 1}, "no param"),
    ],
)
def test_a_contradiction_is_refused(values, message):
    with pytest.raises(ValueError, match=message):
        simulator.grow(GEOMETRIC, values, simulator.Size(100), 0)
