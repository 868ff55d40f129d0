"""The exported program, run as it stands, ends where the engine does."""

import ast
import json
import random
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
import pytest

from descent_explorer import run, script
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.engine.optimizers.base import Rule

from ..sampling import draws

SCALINGS = ["none", "center", "standard", "standard_sample", "minmax", "mean_range", "max", "divide"]
SCHEDULES = ["constant", "inverse", "exponential", "cosine", {"kind": "step", "every": 3, "factor": 0.7}]
SCRIPTED = [name for name, rule in METHODS.items() if rule.script is not Rule.script]
PROBLEMS = [
    {"kind": "quadratic"},
    {"kind": "quadratic", "condition": 30, "lambda_max": 5, "angle": 25},
    {"kind": "matrix", "a": [[3, 1, 0], [1, 2, 0], [0, 0, 1]], "b": [1, -2, 0.5], "c": -4},
    {"kind": "matrix", "a": [[1, 0], [0, -0.2]]},
    {"kind": "formula", "expression": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"},
    {"kind": "formula", "expression": "x^4 - 3x + sin(x)"},
    {"kind": "formula", "expression": "x^2 + 3y^2 - x*y"},
    {"kind": "regression", "dataset": "cars", "scaling": "minmax"},
    {"kind": "regression", "dataset": "exam"},
    {"kind": "regression", "dataset": "collinear", "ridge": 2},
]


def printed(output):
    return {name: ast.literal_eval(value) for name, value in (line.split(" = ") for line in output.splitlines())}


def execute(program):
    with redirect_stdout(StringIO()) as output, np.errstate(all="ignore"):
        exec(program, {})
    return printed(output.getvalue())


def assert_same(experiment, tolerance=1e-7):
    result, final = execute(script(experiment)["numpy"]), run(experiment)["final"]
    size = max(np.abs(final["theta"]).max(), 1e-3)
    assert result["step"] == final["step"], experiment
    assert result["theta"] == pytest.approx(final["theta"], abs=tolerance * size), experiment
    assert result["cost"] == pytest.approx(final["cost"], rel=10 * tolerance, abs=1e-10), experiment
    return final


@pytest.mark.parametrize("method", SCRIPTED)
@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_method_on_every_kind_of_problem(method, problem):
    assert_same({"problem": problem, "optimizer": {"method": method}, "steps": 12})


def random_regression(rng):
    rows, logistic = rng.randint(20, 40), rng.random() < 0.3
    table = {name: [round(rng.gauss(1, 2), 2) for _ in range(rows)] for name in ("a", "b", "unused", "t")}
    if logistic:
        table["t"] = [(3, 7)[row % 2] for row in range(rows)]
    if rng.random() < 0.3:
        table["a"][2] = table["t"][5] = None
    method = rng.choice(SCRIPTED)
    problem = {
        "kind": "regression",
        "table": table,
        "features": rng.choice([["a"], ["b", "a"]]),
        "model": "logistic" if logistic else "linear",
        "scaling": rng.choice(SCALINGS),
        "target_scaling": "none" if logistic else rng.choice(SCALINGS),
        "divisor": 4,
        "loss": rng.choice(["mse", "half_mse", "sse", "half_sse"]),
        "intercept": rng.random() < 0.7,
        "degree": rng.choice([1, 1, 2, 3]),
        "ridge": rng.choice([0, 0.5]),
    }
    optimizer = {"method": method, "schedule": rng.choice(SCHEDULES), "momentum": 0.6, "eps": rng.choice([1e-3, 1e-5])}
    stop = rng.choice([{}, {"gradient_norm": 0.2}, {"relative_decrease": 0.01}])
    experiment = {"problem": problem, "optimizer": optimizer, rng.choice(["steps", "epochs"]): rng.randint(0, 9)}
    if rng.random() < 0.5:
        experiment["validation"] = {"fraction": 0.3, "seed": rng.randint(0, 99)}
        # Newton's method arrives at once, and rounding alone would then decide which cost is the lowest.
        stop |= {"patience": 2} if METHODS[method].takes_batches else {}
    if METHODS[method].takes_batches and rng.random() < 0.5:
        experiment["batch"] = {"size": rng.choice([1, 7, 99]), "shuffle": rng.random() < 0.7, "seed": rng.randint(0, 9)}
    # At zero, a centred table has a slope that is all rounding, which an adaptive method magnifies.
    size = len(problem["features"]) * problem["degree"] + problem["intercept"]
    spread = 1e-3 if logistic else 0.2  # from further off, Newton's method flies to where the Hessian is all rounding
    return experiment | {"stop": stop, "start": [rng.uniform(-spread, spread) for _ in range(size)]}


def test_regressions_with_every_option():
    rng = random.Random(5)
    endings = {assert_same(random_regression(rng), 1e-6)["stopped_by"] for _ in range(draws(250, 30))}
    assert endings == {"steps", "gradient_norm", "relative_decrease", "patience"}


@pytest.mark.parametrize("scaling", SCALINGS)
def test_a_constant_column_is_not_divided_by_zero(scaling):
    table = {"x": [1, 2, 4], "same": [0.1, 0.1, 0.1], "y": [3, 3, 3]}
    problem = {"kind": "regression", "table": table, "scaling": scaling, "target_scaling": scaling, "divisor": 2}
    assert_same({"problem": problem, "optimizer": {"learning_rate": 0.01}, "start": [1, 1, 1], "steps": 5})


@pytest.mark.parametrize(
    ("experiment", "ending"),
    [
        ({"problem": PROBLEMS[0]}, "reached"),
        ({"problem": PROBLEMS[4], "optimizer": {"schedule": "cosine"}}, "reached"),
        ({"problem": PROBLEMS[0], "optimizer": {"learning_rate": 3}, "steps": 5000}, "overflow"),
        ({"problem": {"kind": "formula", "expression": "sqrt(x)"}, "start": [1], "steps": 500}, "undefined"),
    ],
)
def test_a_run_that_the_engine_ends(experiment, ending):
    result, final = execute(script(experiment)["numpy"].rpartition('print("cost')[0]), run(experiment)["final"]
    assert (result["step"], ending) == (final["step"], final["stopped_by"])
    assert result["theta"] == pytest.approx(final["theta"], rel=1e-7, abs=1e-12)


@pytest.mark.parametrize(
    "experiment",
    [
        {"problem": {"kind": "regression", "dataset": "cars", "scaling": "none"}},
        {"problem": {"kind": "regression", "dataset": "rent", "scaling": "none"}},
        {
            "problem": {"kind": "regression", "table": {"a": [1, 2, 4], "b": [3, 6, 12], "y": [1, 5, 6]}},
            "steps": 10**12,
        },
        {"problem": {"kind": "quadratic", "condition": 1e9}, "optimizer": {"learning_rate": 0.3}, "steps": 10**9},
        {"problem": {"kind": "quadratic", "condition": 1e6}, "stop": {"gradient_norm": 1e-3}},
        {"problem": {"kind": "matrix", "a": [[2, 0], [0, 0]], "b": [1, 1]}, "steps": 10**7},
    ],
)
def test_a_very_long_run_is_not_looped(experiment):
    assert "while" not in script(experiment)["numpy"]
    assert_same(experiment, 1e-6)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_names_stay_text(lang):
    names = ["'); raise SystemExit #", 'a"\\', "{X} é\u202e", "cost(theta)"]
    table = {name: [i, 2 * i * i, 7 - i] for i, name in enumerate(names)}
    experiment = {"problem": {"kind": "regression", "table": table}, "steps": 3}
    program = script(experiment, lang)["numpy"]
    assert set(names) <= {node.value for node in ast.walk(ast.parse(program)) if isinstance(node, ast.Constant)}
    assert execute(program)["theta"] == pytest.approx(run(experiment)["final"]["theta"])


def test_a_large_table_is_read_from_the_saved_request(tmp_path, client):
    x = np.random.default_rng(0).normal(size=3000).tolist()
    table = {"é": [None, *x], "y": [1, *(3 * value + 1 for value in x)]}
    experiment = {"problem": {"kind": "regression", "table": table}, "optimizer": {"learning_rate": 0.1}, "steps": 5}
    answer = client.post("/api/v1/script", json=experiment).json()
    (tmp_path / answer["request_file"]).write_text(json.dumps(experiment))
    (tmp_path / "descent.py").write_text(answer["numpy"], encoding="utf-8")
    output = subprocess.check_output([sys.executable, "descent.py"], cwd=tmp_path, text=True)
    assert len(answer["numpy"].splitlines()) < 45
    assert printed(output)["theta"] == pytest.approx(run(experiment)["final"]["theta"])
