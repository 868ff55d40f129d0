"""The allowance is decided at the edge, from the request alone."""

import numpy as np
import pytest

from descent_explorer import RequestError, run
from descent_explorer.api import operations
from descent_explorer.api.allowance import Allowance, Context

SMALL = Context("en", Allowance(effort=50_000))
RNG = np.random.default_rng(0)
TABLE = {"a": RNG.normal(size=300), "b": RNG.normal(size=300), "y": RNG.integers(2, size=300)}
CRAWL = {"problem": {"kind": "regression", "table": TABLE, "model": "logistic"}, "optimizer": {"learning_rate": 1e-5}}


def test_a_warm_cache_does_not_move_the_limit():
    def admits(steps):
        try:
            return bool(operations.run.answer(CRAWL | {"steps": steps}, SMALL))
        except RequestError:
            return False

    lengths = range(5000, 0, -250)
    first = [admits(steps) for steps in lengths]
    assert first == [admits(steps) for steps in lengths] == sorted(first) and len(set(first)) == 2


def test_an_open_ended_run_stops_at_its_allowance():
    final = operations.run.answer(CRAWL, SMALL)["final"]
    assert final["stopped_by"] == "steps" and 0 < final["step"] < 5000


def test_many_steps_are_admitted_if_a_rule_ends_the_run_in_time():
    request = CRAWL | {"steps": 10**5, "stop": {"gradient_norm": 1e-3}}
    quick = operations.run.answer(request | {"optimizer": {}}, SMALL)
    assert quick["final"]["stopped_by"] == "gradient_norm"
    with pytest.raises(RequestError, match="run it in Python"):
        operations.run.answer(request, SMALL)


def test_the_python_call_has_no_allowance(client):
    request = {"problem": {"kind": "matrix", "a": np.eye(100).tolist()}, "steps": 9999, "max_points": 10_000}
    assert client.post("/api/v1/descent", json=request).status_code == 422
    assert len(run(request)["trajectory"]["step"]) == 10_000
