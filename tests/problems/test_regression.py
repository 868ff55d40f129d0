"""Text columns, products of features and scalings, against design matrices that are written out here."""

import io
from contextlib import redirect_stdout
from itertools import combinations_with_replacement

import numpy as np
import pytest

from descent_explorer import read_table, run, script
from descent_explorer.engine.objectives.terms import Factor, Terms

RANDOM = np.random.default_rng(0)
X, Z, Y = RANDOM.normal([[5], [-3], [0]], 2, (3, 60))
TOWNS = RANDOM.choice(["Pau", "Le Mans, 'centre'", "Dax\n"], 60)
MANS, PAU = (TOWNS == "Le Mans, 'centre'"), (TOWNS == "Pau")
TABLE = {"x": X.tolist(), "town": TOWNS.tolist(), "z": Z.tolist(), "y": Y.tolist()}


def experiment(table=TABLE, **problem):
    return {"problem": {"kind": "regression", "table": table, **problem}, "steps": 7}


def least_squares(*columns):
    return np.linalg.lstsq(np.column_stack([np.ones(len(Y)), *columns]), Y)[0]


def best(answer):
    return [answer["best_model"]["intercept"], *answer["best_model"]["coefficients"]]


def exported_theta(request):
    with redirect_stdout(io.StringIO()):
        exec(script(request)["numpy"], names := {})
    return names["theta"]


@pytest.mark.parametrize(
    ("settings", "terms"),
    [
        ({}, [X, MANS, PAU, Z]),
        ({"degree": 2}, [X, X**2, MANS, PAU, Z, Z**2]),
        ({"degree": 2, "interactions": True, "features": ["x", "town"]}, [X, MANS, PAU, X**2, X * MANS, X * PAU]),
        (
            {"degree": 4, "interactions": True, "features": ["x", "z"]},
            [np.prod(factors, axis=0) for n in range(1, 5) for factors in combinations_with_replacement([X, Z], n)],
        ),
    ],
)
def test_terms(settings, terms):
    request = experiment(**settings)
    answer = run(request)
    assert best(answer) == pytest.approx(least_squares(*terms), rel=1e-7)
    assert exported_theta(request) == pytest.approx(answer["final"]["theta"])


def test_terms_are_named():
    answer = run(experiment({"a": X, "g": np.where(Z > -3, "m", "f"), "y": Y}, degree=2, interactions=True))
    assert answer["parameters"][1:] == ["a", "g=m", "a²", "a·g=m"]


@pytest.mark.parametrize("interactions", [True, False])
def test_terms_can_be_counted_without_being_listed(interactions):
    factors = [Factor(0), Factor(1, 1), Factor(1, 2), Factor(2), Factor(3, 1)]
    for degree in range(1, 6):
        assert Terms.count(factors, degree, interactions) == len(Terms.of(factors, degree, interactions))


@pytest.mark.parametrize(("scaling", "scaled"), [("mean_range", (Z - Z.mean()) / np.ptp(Z)), ("max", Z / abs(Z).max())])
def test_scalings(scaling, scaled):
    answer = run(experiment(features=["z"], scaling=scaling) | {"steps": 100_000})
    assert answer["final"]["theta"] == pytest.approx(least_squares(scaled))


def test_a_text_target_is_two_classes_of_which_the_last_is_one():
    passed = Y + X > 5
    request = experiment({"x": X, "passed": np.where(passed, "Yes", "No")})
    numeric = run(experiment({"x": X, "passed": passed * 1.0}, model="logistic"))
    assert best(run(request)) == best(numeric)
    assert exported_theta(request) == pytest.approx(numeric["final"]["theta"])


def test_a_category_that_only_incomplete_rows_have_gets_no_term():
    table = {"g": ["a", "b", "c", "b", None, "c"], "name": list("uvwxyz"), "y": [None, 1, 5, 3, 9, 7]}
    answer = run(experiment(table) | {"predict": {"g": "c"}})
    assert (answer["parameters"][1:], best(answer)) == (["g=c"], pytest.approx([2, 4]))
    assert answer["prediction"]["best"] == pytest.approx(6)
    assert exported_theta(experiment(table)) == pytest.approx(answer["final"]["theta"])


def test_a_file_offers_its_categories(client):
    read = read_table(b"x,sold\n1,No\n2,Yes\n3,No\n4,Yes\n")
    assert (list(read["table"]), read["categories"]) == (["x"], {"sold": ["No", "Yes", "No", "Yes"]})
    problem = {"kind": "regression", "table": read["table"] | read["categories"]}
    target = client.post("/api/v1/data", json={"problem": problem}).json()["target"]
    assert (target["categories"], target["values"]) == (["No", "Yes"], [0, 1, 0, 1])


@pytest.mark.parametrize(
    ("request_", "loc", "words"),
    [
        (experiment({"x": [1, "two"], "y": [1, 2]}), ["problem", "table", "x", 1], "number"),
        (experiment({"x": ["one", 2], "y": [1, 2]}), ["problem", "table", "x", 1], "text"),
        (experiment({"x": ["1.5", "2"], "y": [1, 2]}), ["problem", "table", "x", 0], "without quotes"),
        (experiment(target="town"), ["problem", "target"], "has 3"),
        (experiment(target="town", model="linear"), ["problem", "target"], "3 categories"),
        (experiment({"id": [f"n{y}" for y in Y], "y": list(Y)}), ["problem", "features"], "60 different"),
        (experiment(degree=15, interactions=True), ["problem", "degree"], "parameters"),
        (experiment(features=["town"]) | {"predict": {"town": "Nice"}}, ["predict", "town"], "Pau"),
        (experiment(features=["x"]) | {"predict": {"x": "Nice"}}, ["predict", "x"], "a number"),
    ],
)
def test_refusals(client, request_, loc, words):
    (error,) = client.post("/api/v1/descent", json=request_).json()["detail"]
    assert error["loc"][-len(loc) :] == loc
    assert words in error["msg"]
