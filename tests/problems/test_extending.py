"""A problem and an update rule that the package has never heard of, added from outside it."""

from typing import Literal, NamedTuple

import numpy as np
import pytest
from pytest import approx

from descent_explorer import RequestError, landscape, run, script, sweep
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.engine.optimizers.base import Rule, Stateless
from descent_explorer.problems.base import Problem, Spec

BEST = np.linspace(-1, 2, 30)


class Coshes(Objective):
    """Σ cosh(θ − BEST): its Hessian at the minimum is the identity, so plain descent's limit there is 2."""

    dimension = 30

    def cost(self, theta):
        return np.cosh(theta - BEST).sum(axis=-1)

    def gradient(self, theta):
        return np.sinh(theta - BEST)


class CoshesSpec(Spec):
    kind: Literal["coshes"] = "coshes"

    def build(self, start, validation):
        return Problem(Coshes(), np.zeros(30) if start is None else start)


class Mean(NamedTuple):
    gradient: float = 0.0


class Sign(Stateless):
    def update(self, state, theta, gradient, rate):
        return None, theta - rate * np.sign(gradient)


class Lion(Rule):
    def init(self):
        return Mean()

    def update(self, state, theta, gradient, rate):
        step = np.sign(0.9 * state.gradient + 0.1 * gradient)
        return Mean(0.999 * state.gradient + 0.001 * gradient), theta - rate * step


@pytest.fixture
def sign(monkeypatch):
    monkeypatch.setitem(METHODS, "sign", Sign)
    return {"method": "sign", "learning_rate": 0.3}


@pytest.mark.parametrize("method", ["gd", "momentum", "adagrad", "newton", "line_search"])
def test_thirty_parameters_converge_with_the_defaults(method):
    answer = run({"problem": CoshesSpec(), "optimizer": {"method": method}, "details": True})
    assert (answer["verdict"]["outcome"], answer["final"]["reached"]) == ("converge", True)
    assert answer["final"]["theta"] == approx(BEST, abs=1e-4)
    assert answer["analysis"]["eigenvalues"] == approx(np.ones(30), abs=1e-6)


def test_they_can_be_swept_and_drawn():
    experiment = {"problem": CoshesSpec(), "steps": 200}
    assert sweep({"experiment": experiment, "values": [0.3, 2.5], "paths": True})["outcome"] == ["converge", "diverge"]
    assert landscape({"problem": CoshesSpec()})["levels"]


@pytest.mark.parametrize("problem", [{"kind": "quadratic"}, CoshesSpec()])
def test_sign_descent_inherits_no_theorem(sign, problem):
    # Plain descent converges at this step. Steps of a fixed length cannot.
    answer = run({"problem": problem, "optimizer": sign, "steps": 200})
    assert (answer["verdict"]["outcome"], answer["verdict"]["basis"]) == ("oscillate", "observed")
    assert answer["analysis"]["rho"] is None


@pytest.mark.parametrize("steps", [20, 20_001, None])
def test_a_rule_that_passes_through_the_minimum_has_not_converged(monkeypatch, steps):
    # From (1, 2), step 20,000 lands on the minimum. Every later step is as long as the first.
    monkeypatch.setitem(METHODS, "lion", Lion)
    request = {"problem": {"kind": "quadratic"}, "optimizer": {"method": "lion", "learning_rate": 1e-4}}
    assert run(request | {"steps": steps})["verdict"]["outcome"] != "converge"


def test_what_declares_no_source_has_no_script(sign):
    for request in ({"problem": CoshesSpec()}, {"problem": {"kind": "quadratic"}, "optimizer": sign}):
        with pytest.raises(RequestError, match="cannot be written as a script"):
            script(request | {"steps": 3})
