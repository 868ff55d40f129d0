"""The minimum that a run is measured against is a true one, wherever the run has gone."""

from itertools import product

import pytest

from descent_explorer import run

LOWEST_COSTS = {
    "(x^2+y-11)^2+(x+y^2-7)^2": 0,
    "(1-x)^2+100*(y-x^2)^2": 0,
    "x^4+abs(y)": 0,
    "x^6+x^2+3": 3,
}


@pytest.mark.parametrize(("expression", "lowest"), LOWEST_COSTS.items())
def test_a_run_that_blows_up_finds_no_false_minimum(expression, lowest):
    problem = {"kind": "formula", "expression": expression}
    for rate, steps in product((0.05, 3), (3, 7, 11)):
        minimum = run({"problem": problem, "optimizer": {"learning_rate": rate}, "steps": steps})["analysis"]["minimum"]
        assert minimum is None or minimum == pytest.approx(lowest, abs=1e-6), (rate, steps)
