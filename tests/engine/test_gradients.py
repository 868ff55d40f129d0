"""Clipping, gradient noise and weight decay, against loops written by hand."""

import numpy as np
import pytest
from pytest import approx

from descent_explorer import RequestError, run, script, sweep

BOWL = {"kind": "formula", "expression": "x^2 + 3y^2"}
PASS = {"problem": {"kind": "formula", "expression": "x^2 - y^2 + y^4/4"}, "start": [2, 0], "steps": 200}


def test_noise_is_added_then_the_gradient_is_clipped():
    optimizer = {"learning_rate": 0.1, "gradient_noise": 0.5, "noise_seed": 3, "clip_norm": 2}
    request = {"problem": BOWL, "start": [4, 4], "optimizer": optimizer, "steps": 150}
    theta, generator = np.array([4.0, 4.0]), np.random.default_rng(3)
    for _ in range(150):
        gradient = [2, 6] * theta + 0.5 * generator.standard_normal(2)
        theta -= 0.1 * gradient * min(1, 2 / (np.hypot(*gradient) + 1e-6))
    assert run(request)["final"]["theta"] == approx(theta)
    assert sweep({"experiment": request, "values": [0.01, 0.1]})["final_theta"][1] == approx(theta)
    names = {}
    exec(script(request)["numpy"], names)
    assert names["theta"] == approx(theta)


def test_clipping_turns_a_divergence_into_a_bounce():
    request = {"problem": {"kind": "quadratic"}, "optimizer": {"learning_rate": 1.5}, "steps": 50}
    assert run(request)["verdict"]["outcome"] == "diverge"
    verdict = run(request | {"optimizer": {"learning_rate": 1.5, "clip_norm": 1}})["verdict"]
    assert (verdict["outcome"], verdict["basis"]) == ("oscillate", "observed")


@pytest.mark.parametrize("seed", range(3))
def test_noise_leaves_a_saddle(seed):
    assert run(PASS | {"optimizer": {"learning_rate": 0.1}})["final"]["point"] == "saddle"
    answer = run(PASS | {"optimizer": {"learning_rate": 0.1, "gradient_noise": 0.01, "noise_seed": seed}})
    assert abs(answer["final"]["theta"][1]) == approx(2**0.5, abs=0.01)


def test_noise_is_judged_as_mini_batches_are():
    answer = run(PASS | {"optimizer": {"learning_rate": 0.1, "gradient_noise": 0.05}})
    assert (answer["verdict"]["outcome"], answer["verdict"]["pattern"]) == ("oscillate", "noise")
    assert [finding["code"] for finding in answer["findings"]] == ["noise_floor"]


def test_weight_decay_alone_shrinks_by_a_fixed_share():
    optimizer = {"method": "adamw", "learning_rate": 0.1, "weight_decay": 0.5}
    request = {"problem": {"kind": "matrix", "a": [[1, 0], [0, 0]]}, "start": [1, 8], "optimizer": optimizer}
    assert run(request | {"steps": 10})["final"]["theta"][1] == approx(8 * 0.95**10)


def test_a_method_that_needs_the_true_gradient_refuses_noise():
    with pytest.raises(RequestError, match="cannot take noise"):
        run({"problem": BOWL, "optimizer": {"method": "newton", "gradient_noise": 1}})
