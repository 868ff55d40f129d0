"""What a step is made of, against the textbook formulas."""

import numpy as np
import pytest

import descent_explorer

CURVATURES, START, RATE = np.array([2, 0.2]), [1, 2], 0.1
RENT = {"kind": "regression", "dataset": "rent"}


def details(method, **fields):
    experiment = {"problem": {"kind": "quadratic", "condition": 10}, "start": START, "steps": 12}
    optimizer = {"method": method, "learning_rate": RATE}
    answer = descent_explorer.run(experiment | {"optimizer": optimizer, "details": True, "arrows": True} | fields)
    return {name: np.array(value) for name, value in answer["details"].items() if "arrow" in name or name == "scales"}


def test_momentum_carries_over_a_share_of_the_last_step():
    found = details("momentum")
    assert found["momentum_arrow"][0].tolist() == [0, 0]
    assert found["momentum_arrow"][1:] == pytest.approx(0.9 * found["step_arrow"][:-1])
    assert found["pull_arrow"] == pytest.approx(-RATE * found["gradient_arrow"])


def test_adams_scales_are_those_of_its_paper():
    theta, mean, square, scales = np.array(START, dtype=float), 0, 0, []
    for k in range(1, 14):
        gradient = CURVATURES * theta
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        scales.append(RATE / (np.sqrt(square / (1 - 0.999**k)) + 1e-8))
        theta = theta - scales[-1] * mean / (1 - 0.9**k)
    assert details("adam")["scales"] == pytest.approx(np.array(scales))
    assert details("adam", at=[3, 11])["scales"] == pytest.approx(np.array(scales)[[3, 11]])


@pytest.mark.parametrize("method", ["momentum", "nesterov", "adagrad", "rmsprop", "adam"])
@pytest.mark.parametrize(
    "fields",
    [{}, {"problem": RENT, "batch": {"size": 3}}, {"problem": RENT | {"degree": 3}, "start": None}],
    ids=["valley", "batches", "a slice"],
)
def test_the_parts_add_up_to_the_step(method, fields):
    found = details(method, **fields)
    assert found["step_arrow"].shape == (13, 2)
    assert found["pull_arrow"] + found.get("momentum_arrow", 0) == pytest.approx(found["step_arrow"])


def test_a_plain_run_of_any_length_has_arrows_without_being_taken_again():
    found = details("gd", steps=10**12)
    assert found.keys() == {"gradient_arrow", "step_arrow"}
    assert found["step_arrow"][0] == pytest.approx(-RATE * CURVATURES * START)
