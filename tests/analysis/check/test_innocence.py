"""Right programs whose logs a slip can imitate. None may be called wrong."""

import numpy as np
import pytest

from descent_explorer import check

from .test_answers import UNIT, X, Y, checked
from .test_fuzz import CASES

STANDARD = (X - X.mean()) / X.std()


def log_of(x, direction=lambda theta, gradient: gradient, rate=0.3, with_cost=True):
    design, theta, lines = np.column_stack([np.ones_like(x), x]), np.array([0.55, 0.86]), []
    for step in range(1, 9):
        theta = theta - rate * direction(theta, 2 * design.T @ (design @ theta - Y) / len(Y))
        cost = f" cost={np.mean((design @ theta - Y) ** 2):.6f}" * with_cost
        lines.append(f"step {step}: b={theta[0]:.8f} w={theta[1]:.8f}{cost}")
    return "\n".join(lines)


def test_a_few_smooth_costs_from_other_rows_name_no_slip():
    case = next(case for case in CASES if case["name"] == "sound, random split, minmax, rate 0.025, 12 steps")
    tail = "\n".join(case["log"].splitlines()[6:])
    assert check({"experiment": {"problem": case["problem"]}, "log": tail})["status"] == "unclear"


def test_steps_of_one_length_are_not_a_stale_gradient():
    log = log_of(STANDARD, lambda _, gradient: gradient / np.linalg.norm(gradient), with_cost=False)
    assert checked(log)["status"] != "wrong"


def test_a_stale_gradient_at_an_odd_rate_is_still_named():
    first = 2 * np.array([0.55 - Y.mean(), 0.86 - np.mean(STANDARD * Y)])
    assert checked(log_of(STANDARD, lambda *_: first, rate=0.01234567, with_cost=False))["cause"] == "stale_gradient"


def test_a_penalty_of_her_own_is_no_bug():
    log = log_of(UNIT, lambda theta, gradient: gradient + (0.5 * np.sign(theta) + 0.2 * theta) * [0, 1])
    assert checked(log)["status"] != "wrong"


def test_a_scale_of_her_own_is_no_bug():
    assert checked(log_of((X - X.mean()) / X.max(), with_cost=False))["status"] != "wrong"


@pytest.mark.parametrize("x", [X / np.linalg.norm(X) / 90, STANDARD / 90])
def test_the_minimum_under_a_scale_of_her_own_is_no_bug(x, monkeypatch):
    monkeypatch.setattr("descent_explorer.analysis.check.search.EFFORT", 100_000)
    w, b = np.polyfit(x, Y, 1)
    assert checked("".join(f"step {k}000: b={b:.8f} w={w:.8f}\n" for k in range(6, 10)))["status"] != "wrong"


def test_rows_in_an_order_of_her_own_are_no_bug():
    def epoch(start, _):
        theta = start
        for row in (6, 0, 5, 3, 2, 4, 1):
            features = np.array([1, UNIT[row]])
            theta = theta - 0.8 * (theta @ features - Y[row]) * features
        return start - theta

    assert checked(log_of(UNIT, epoch, rate=1))["status"] != "wrong"


@pytest.mark.parametrize("line", ["b={0:.3f} w={1:.3f} loss={2:.3f}", "b={0:.3f} w={1:.3f}", "loss={2:.4f}"])
def test_a_run_that_arrives_in_its_first_epoch_is_no_bug(line, monkeypatch):
    monkeypatch.setattr("descent_explorer.analysis.check.search.EFFORT", 300_000)
    x, y = np.tile(X, 9), np.tile(Y, 9)
    design, theta, lines = np.column_stack([np.ones(63), np.tile(STANDARD, 9)]), np.zeros(2), []
    order = np.random.default_rng(5).permutation(63)
    for epoch in range(1, 9):
        for row in order:
            theta = theta - 0.25 * (design[row] @ theta - y[row]) * design[row]
        lines.append(f"epoch {epoch}: " + line.format(*theta, np.mean((design @ theta - y) ** 2)))
    assert lines[0].partition(":")[2] == lines[-1].partition(":")[2]
    table = {"problem": {"kind": "regression", "table": {"x": x.tolist(), "y": y.tolist()}}}
    assert checked("\n".join(lines), table)["status"] == "unclear"


@pytest.mark.parametrize("line", ["b=0.0000 w=0.0000 cost=178.{}", "b=0.0 w=-0.0", "0.00 0.00"])
def test_steps_too_small_for_the_digits_printed_are_no_bug(line, monkeypatch):
    monkeypatch.setattr("descent_explorer.analysis.check.search.EFFORT", 200_000)
    assert checked("".join(f"step {k}: {line.format(99 - k)}\n" for k in range(12)))["status"] != "wrong"


def test_the_end_of_a_run_with_momentum_is_no_bug():
    theta, velocity, lines = np.array([-1.5, 0.5]), 0, []
    for step in range(16):
        x, y = theta
        velocity = 0.9 * velocity + 0.1 * np.array([4 * x**3 - 4 * x + y, 2 * y + x])
        theta = theta - 0.02 * velocity
        lines.append(f"step {step}: x={theta[0]:.5f} y={theta[1]:.5f}\n")
    formula = {"problem": {"kind": "formula", "expression": "x^4 - 2x^2 + y^2 + x*y"}}
    assert checked("".join(lines[-3:]), formula)["status"] != "wrong"


def test_a_line_whose_cost_fits_one_program_and_whose_theta_fits_another_is_answered():
    line = "{'step': 0, 'loss': 0.69315, 'bias': 1.0, 'weights': [-1.0, 1.0]}\n"
    case = next(case for case in CASES if case["log"].startswith(line) and not case["bug"])
    assert checked(line, {"problem": case["problem"]})["status"] == "unclear"
