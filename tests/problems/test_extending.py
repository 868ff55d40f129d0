"""A problem and an update rule that the package has never heard of, added from outside it."""

from typing import Literal

import numpy as np
import pytest
from pytest import approx

from descent_explorer import RequestError, landscape, run, script, sweep
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.engine.optimizers.base import Stateless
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


class Sign(Stateless):
    def update(self, state, theta, gradient, rate):
        return None, theta - rate * np.sign(gradient)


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


def test_what_declares_no_source_has_no_script(sign):
    for request in ({"problem": CoshesSpec()}, {"problem": {"kind": "quadratic"}, "optimizer": sign}):
        with pytest.raises(RequestError, match="cannot be written as a script"):
            script(request | {"steps": 3})
