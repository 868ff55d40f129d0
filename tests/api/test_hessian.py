"""`analysis.hessian`, against second derivatives worked out by hand."""

import numpy as np
from pytest import approx

from descent_explorer import run


def hessian_of(problem, **more):
    return np.array(run({"problem": problem, **more})["analysis"]["hessian"])


def test_least_squares_on_columns_of_very_different_sizes():
    random = np.random.default_rng(3)
    x = random.uniform(1, 2, (40, 6)) * 10.0 ** np.arange(-2, 4)
    table = {f"x{index}": column for index, column in enumerate(x.T)} | {"y": random.normal(size=40)}
    design = np.column_stack([np.ones(40), x])
    expected = 2 * design.T @ design / 40
    assert hessian_of({"kind": "regression", "table": table, "scaling": "none"}, steps=1) == approx(expected, rel=1e-9)


def test_a_formula_at_its_minimum():
    rosenbrock = {"kind": "formula", "expression": "(1 - x)^2 + 100(y - x^2)^2"}
    assert hessian_of(rosenbrock, optimizer={"method": "newton"}) == approx(np.array([[802, -400], [-400, 200]]))
