"""Students' programs, slips included, written as they write them."""

import random

import numpy as np
import pytest

from descent_explorer import RequestError, check

from ...sampling import draws

X, Y = np.array([1.0, 2, 4, 7, 9]), np.array([2.0, 3, 7, 9, 15])
PROBLEM = {"kind": "regression", "table": {"x": X, "y": Y}, "loss": "half_mse"}
EXPERIMENT = {"problem": PROBLEM, "optimizer": {"learning_rate": 0.1}}


def program(steps, slip=None):
    x = (X - X.mean()) / X.std(ddof=int(slip == "sample"))
    if slip in ("minmax", "sequential"):
        x = (X - X.min()) / np.ptp(X)
    t0 = t1 = g0 = g1 = 0
    for _ in range(steps + (slip == "one more")):
        errors = (t0 + t1 * x - Y) * {"flipped": -1, "twice": 2}.get(slip, 1)
        g0 = errors.mean() + (g0 if slip == "kept" else 0)
        t0 -= 0.1 * g0
        errors = t0 + t1 * x - Y if slip == "sequential" else errors
        g1 = (errors * x).mean() + (g1 if slip == "kept" else 0)
        t1 -= 0.1 * g1
    return {
        "swapped": [t1, t0],
        "converted": [t0 - t1 * X.mean() / X.std(), t1 / X.std()],
        "half converted": [t0, t1 / X.std()],
        "other": [t0 + 0.3, t1],
    }.get(slip, [t0, t1])


def checked(theta, step=6, experiment=EXPERIMENT, **fields):
    return check({"experiment": experiment, "observed": [{"step": step, "theta": theta}], **fields})


SLIPS = [
    (None, "correct"),
    ("converted", "correct"),
    ("twice", "other_loss"),
    ("sequential", "sequential_update"),
    ("flipped", "flipped_sign"),
    ("kept", "accumulator_not_reset"),
    ("sample", "other_scaling"),
    ("minmax", "other_scaling"),
    ("half converted", "other_scaling"),
    ("one more", "off_by_one"),
    ("swapped", "swapped_parameters"),
    ("other", "unknown"),
]
FORMATS = [float, lambda value: round(value, 3), lambda value: f"{value:.4f}".replace(".", ",")]


@pytest.mark.parametrize(
    ("slip", "cause", "shown"),
    [(*each, shown) for seed, each in enumerate(SLIPS) for shown in random.Random(seed).sample(FORMATS, draws(3, 1))],
)
def test_each_slip_is_recognised_at_the_precision_typed(slip, cause, shown):
    # On centred columns the order of the updates makes no difference.
    experiment = EXPERIMENT | {"problem": PROBLEM | {"scaling": "minmax"}} if slip == "sequential" else EXPERIMENT
    answer = checked([shown(value) for value in program(6, slip)], experiment=experiment)
    assert answer["cause"] == cause


def test_a_wrong_last_digit_is_not_right_unless_fewer_decimals_are_claimed():
    theta = [round(value, 3) + 0.002 for value in program(6)]
    assert checked([f"{value:.3f}" for value in theta])["cause"] == "unknown"
    assert checked(theta, decimals=2)["cause"] == "correct"


def test_several_causes_are_listed_and_none_is_chosen():
    answer = checked(program(1, "twice"), step=1, decimals=0)
    assert answer["cause"] == "unknown" and answer["status"] == "unclear" and len(answer["causes"]) > 1


@pytest.mark.parametrize("method", random.Random(0).sample(["line_search", "newton"], draws(2, 1)))
def test_a_method_that_searches_is_answered_when_nothing_fits(method):
    experiment = EXPERIMENT | {"optimizer": {"method": method}}
    assert checked([0.8968, 1.4827], experiment=experiment)["status"] == "unclear"


def test_single_precision_is_right_and_said():
    answer = checked([float(np.float32(value)) for value in program(6)])
    assert answer["cause"] == "correct" and "32-bit" in answer["message"]


@pytest.mark.parametrize("theta", [["nan", "1"], ["1e999", "1"], ["one", "1"], [1.0]])
def test_bad_numbers_are_refused_by_place(theta):
    with pytest.raises(RequestError, match=r"observed\.0\.theta"):
        checked(theta)
