"""`explore` on frames, arrays and files. NumPy's least squares gives the expected fits."""

import io
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

from descent_explorer import RequestError, explore, run

RANDOM = np.random.default_rng(5)
X = RANDOM.normal([50, 3], [20, 1], (30, 2))
Y = X @ [12, -40] + 300 + RANDOM.normal(0, 5, 30)
COLUMNS = {"area": X[:, 0], "floor": X[:, 1], "price": Y}


def least_squares(features, target):
    return np.linalg.lstsq(np.column_stack([np.ones(len(target)), *features]), target)[0]


def fit_of(result):
    return [result.model["intercept"], *result.model["coefficients"]]


@pytest.mark.parametrize(
    "arguments",
    [
        (X, Y),
        (X.tolist(), Y.tolist()),
        (X, Y[:, None]),
        (np.column_stack([X, Y]),),
        (np.column_stack([np.ones(30), X]), Y),
        (io.StringIO(pd.DataFrame(COLUMNS).to_csv()),),
        (COLUMNS,),
        (pd.DataFrame(COLUMNS),),
        (pd.DataFrame(np.column_stack([X, Y])),),
        (pd.DataFrame(COLUMNS)[["price", "area", "floor"]], "price"),
        (pd.DataFrame(COLUMNS)[["area", "floor"]], pd.DataFrame(COLUMNS)[["price"]]),
        (pd.DataFrame(COLUMNS), pd.DataFrame(COLUMNS)["price"]),
        (pl.DataFrame(COLUMNS),),
        (pl.DataFrame(COLUMNS).lazy(),),
        (pl.DataFrame(COLUMNS).drop("price"), pl.Series("price", Y)),
    ],
)
def test_every_form_of_a_table_gives_the_same_fit(arguments):
    assert fit_of(explore(*arguments, method="newton")) == approx(least_squares(X.T, Y))


def test_a_file_is_read_by_its_path_or_its_name(tmp_path):
    file = tmp_path / "flats.csv"
    pd.DataFrame(COLUMNS).to_csv(file, sep=";", decimal=",")  # with pandas' column of row numbers
    for given in (file, str(file)):
        assert fit_of(explore(given, method="newton")) == approx(least_squares(X.T, Y))


def test_an_ambiguous_file_says_which_option_settles_it(tmp_path):
    file = tmp_path / "either.csv"
    file.write_text("x;y\n1;1,500\n2;2,500\n3;3,500\n")
    with pytest.raises(RequestError, match=r"^reading\.decimal: "):
        explore(file)
    assert fit_of(explore(file, reading={"decimal": "comma"})) == approx([0.5, 1])


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_columns_of_every_type(library):
    random = np.random.default_rng(6)
    towns, lifts = random.choice(["Nice", "Pau"], 30), random.random(30) > 0.5
    days, rooms = random.integers(1, 29, 30), random.integers(1, 6, 30)
    columns = {
        "id": list(range(30)),
        "owner": [f"owner {chr(65 + row)}" for row in range(30)],
        "town": towns.tolist(),
        "lift": [None, *lifts[1:].tolist()],
        "sold": [date(1970, 1, int(day)) for day in days],
        "rooms": [*rooms[:-1].tolist(), None],
        "area": [Decimal(f"{area:.2f}") for area in X[:, 0]],
        "note": [1.5, *[None] * 29],
        "price": Y,
    }
    if library == "pandas":
        frame = pd.DataFrame(columns).astype({"town": "category", "lift": "boolean", "rooms": "Int64"})
        frame["sold"] = pd.to_datetime(frame["sold"]).dt.tz_localize("UTC")
    else:
        frame = pl.DataFrame(columns).cast({"town": pl.Categorical})
    result = explore(frame, method="newton")
    features = np.array([towns == "Pau", lifts, days - 1, rooms, X[:, 0].round(2)])[:, 1:-1]
    expected = least_squares(features, Y[1:-1])
    assert result.parameters == ["intercept", "town=Pau", "lift", "sold", "rooms", "area"]
    assert fit_of(result) == approx(expected)
    assert result.predict(frame[1:-1]) == approx(expected[0] + expected[1:] @ features)
    assert "rows_dropped" in [finding.code for finding in result.findings]
    assert [name for name in columns if f"\n“{name}” " in repr(result)] == ["id", "owner", "note"]


def test_numbers_declared_as_categories_get_indicators():
    grades = np.tile([1, 2, 3], 10)
    result = explore(pd.DataFrame({"grade": pd.Categorical(grades), "price": Y}), method="newton")
    assert result.predict([1, 2, 3]) == approx([Y[grades == grade].mean() for grade in (1, 2, 3)])


def test_a_target_of_two_values_is_classified_unless_she_says_otherwise():
    random = np.random.default_rng(6)
    passed = Y + random.normal(0, 300, 30) > np.median(Y)
    chances = explore(X, passed).predict(X)
    assert ((chances > 0) & (chances < 1)).all() and chances.mean() == approx(passed.mean(), abs=1e-5)
    assert explore(X, np.where(passed, "yes", "no")).predict(X) == approx(chances)
    assert fit_of(explore(X, passed, model="linear", method="newton")) == approx(least_squares(X.T, passed))


def test_hidden_layers_make_a_network():
    random = np.random.default_rng(6)
    points = random.uniform(-1, 1, (90, 2))
    zones = np.array(["inner", "middle", "outer"])[np.digitize(np.hypot(*points.T), [0.55, 0.9])]
    result = explore(points, zones, hidden=[8, 8], method="adam", lr=0.05, steps=300)
    assert len(result.theta) == 3 * 8 + 9 * 8 + 9 * 3 and (result.predict(points) == zones).mean() > 0.95


def test_the_history_is_that_of_a_plain_loop_and_is_whole():
    design, theta = np.column_stack([np.ones(30), X]), np.zeros(3)
    history = [theta := theta - 1e-4 * 2 * design.T @ (design @ theta - Y) / 30 for _ in range(3000)]
    result = explore(X, Y, scaling="none", lr=1e-4, steps=3000)
    assert result.history[1:] == approx(np.array(history)) and result.theta == approx(theta)
    assert result.costs[-1] == approx(np.mean((design @ theta - Y) ** 2)) == result.cost
    for library in ("pandas", "polars"):
        frame = result.to_frame(library)
        assert list(frame.columns) == ["step", "cost", "gradient_norm", "intercept", "x₁", "x₂"]
        assert frame["x₂"].to_numpy() == approx(result.history[:, 2])


def test_changing_her_array_afterwards_changes_nothing():
    x, y = X[:, 0].copy(), Y.copy()
    result = explore(x, y, scaling="none", lr=1)
    x[:], y[:] = 1, 0
    assert fit_of(result.fixed()) == approx(least_squares([X[:, 0]], Y))


def test_the_keywords_make_the_request_of_the_api():
    result = explore(
        "rent", momentum=0.5, lr=np.float32(0.125), batch_size=2, epochs=3, validation=0.25, seed=4, schedule="cosine"
    )
    request = {
        "problem": {"kind": "regression", "dataset": "rent"},
        "optimizer": {"method": "momentum", "momentum": 0.5, "learning_rate": 0.125, "schedule": "cosine"},
        "batch": {"size": 2, "seed": 4},
        "validation": {"fraction": 0.25, "seed": 4},
        "epochs": 3,
    }
    assert result.answer == run(request) == explore(request).answer


def test_the_cures_can_be_chosen():
    result = explore("cars", scaling="none", learning_rate=0.1)
    assert [finding.code for finding in result.findings] == ["ill_conditioned", "learning_rate_too_large"]
    cured = result.fixed()
    assert cured.reached and cured.predict({"km": 100_000}) == approx([8499.60 - 2144.90], abs=0.01)
    assert result.fixed(1).learning_rate == result.fixed("learning_rate_too_large").learning_rate < 7.77e-11
    assert cured.fixed() is cured


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ((X,), {"target": "price"}, "target: There is no column “price”"),
        ((Y,), {}, "y: Give what to predict"),
        ((Y, X), {}, "y: The target is one column"),
        ((X.T, Y), {}, "Try X.T"),
        ((X, Y[1:]), {}, "they have 30 and 29"),
        (([[1, 2], [3]], [1, 2]), {}, "not all of the same length"),
        ((None,), {}, "data: Give a frame"),
        (({"x": [1, np.inf, 3], "y": [1, 2, 4]},), {}, "“x” is infinite at index 1"),
        (
            ({"x": [1, 2, 3], "y": ["1", "?", "4"]},),
            {},
            "target: “y” holds numbers stored as text, with cells such as “?”",
        ),
        ((pd.DataFrame(X, columns=["a", "a"]),), {}, "Two columns are called “a”"),
        (("rents",), {}, "data: There is no data set “rents”"),
        (("flats.csv",), {}, "There is no file “flats.csv”"),
        (("x^2 +",), {}, "formula: "),
        (("x^2",), {"scaling": "none"}, "scaling is not a setting of this kind of problem"),
        (("rent",), {"lr": -1}, "learning_rate: It must be greater than 0"),
        (("rent",), {"lr": 1, "learning_rate": 1}, "the same setting"),
        (("rent",), {"alpha": 0.01}, "The step size is called learning_rate"),
        (("rent",), {"max_iter": 10}, "Did you mean steps?"),
        (("rent",), {"scalling": "none"}, "Did you mean scaling?"),
        (("rent",), {"scaling": "zscore"}, "scaling: Choose one of"),
        (("rent",), {"method": "sgd"}, "set batch_size"),
        (("rent",), {"method": "adam", "momentum": 0.9}, "does not use momentum"),
        (("rent",), {"batch_size": 0}, "batch_size: It must be at least 1"),
        (("rent",), {"start": [0]}, "start needs 2 numbers"),
        (("rent",), {"lr": 0, "lang": "fr"}, "learning_rate: La valeur doit"),
    ],
)
def test_a_mistake_is_named(arguments, settings, message):
    with pytest.raises(RequestError) as refusal:
        explore(*arguments, **settings)
    assert message in str(refusal.value)
    assert len(refusal.traceback) <= 2
