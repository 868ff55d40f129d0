"""What the check says of programs that are written out here."""

import contextlib
import io
import random

import numpy as np
import pytest

from descent_explorer import RequestError, check
from descent_explorer.api.operations import script

from ...sampling import draws

X, Y = np.array([1.0, 2, 4, 5, 7, 8, 11]), np.array([3.0, 4, 9, 10, 15, 15, 24])
TABLE = {"problem": {"kind": "regression", "table": {"x": X.tolist(), "y": Y.tolist()}}}
UNIT = (X - X.min()) / np.ptp(X)


def descend(steps, x=UNIT, rate=0.1, slope=lambda error, x: error * x, start=(0.0, 0.0)):
    b, w = start
    for _ in range(steps):
        error = b + w * x - Y
        b, w = b - rate * error.mean(), w - rate * slope(error, x).mean()
        yield b, w, np.mean((b + w * x - Y) ** 2) / 2


def log_of(rows):
    return "\n".join(f"iter {k} w={w:.6f} b={b:.6f} cost={cost:.6f}" for k, (b, w, cost) in enumerate(rows))


def checked(log, experiment=TABLE, lang="en"):
    return check({"experiment": experiment, "log": log}, lang)


def test_every_convention_is_inferred_at_once():
    answer = checked(log_of(descend(6, rate=0.3, start=(1.0, -0.5))))
    settings = answer["settings"]
    assert (answer["status"], settings["problem"]["scaling"], settings["problem"]["loss"]) == (
        "right",
        "minmax",
        "half_mse",
    )
    assert settings["optimizer"]["learning_rate"] == 0.3
    assert [column["meaning"] for column in answer["reading"]["columns"]] == [
        "step",
        "θ₁ (x)",
        "θ₀ (intercept)",
        "cost",
    ]


def test_a_right_program_that_diverges_leads_with_its_cure():
    answer = checked(log_of(descend(6, x=X)) + "\niter 900 w=nan b=nan cost=nan")
    assert answer["status"] == "right" and answer["findings"][0]["fix"]
    assert answer["message"].startswith(answer["findings"][0]["message"])


def test_a_parameter_that_has_no_reason_to_move_is_not_frozen():
    x, y, rows, w = (X - X.mean()) / X.std(), (Y - Y.mean()) / Y.std(), [], 0
    for _ in range(6):
        w -= 0.1 * np.mean((w * x - y) * x)
        rows.append((0, w, np.mean((w * x - y) ** 2)))
    assert checked(log_of(rows))["status"] == "right"


def test_two_lines_of_anything_accuse_nobody():
    cars = {"problem": {"kind": "regression", "dataset": "cars"}}
    assert checked("i=0 t0=633.18 t1=58290252.5\ni=1 t0=-589093.5e6 t1=3", cars)["status"] == "unclear"


def test_a_nan_that_no_overflow_explains_is_not_passed():
    assert checked(log_of(descend(6)) + "\niter 6 w=nan b=nan cost=nan")["status"] == "unclear"


def test_one_wrong_line_deep_in_a_long_log_is_not_passed(monkeypatch):
    monkeypatch.setattr("descent_explorer.analysis.check.search.EFFORT", 600_000)
    rows = np.array(list(descend(3000, rate=0.002)))
    assert checked(log_of(rows))["status"] == "right"
    rows[2345, 1] += 1e-2
    assert checked(log_of(rows))["status"] != "right"


@pytest.mark.parametrize(
    ("slope", "factor"),
    [(lambda error, x: 2 * error * x, 2), (lambda error, x: error * x * x, (Y @ UNIT**2) / (Y @ UNIT))],
)
def test_an_unknown_bug_is_placed(slope, factor):
    answer = checked(log_of(descend(8, slope=slope)))
    assert (answer["status"], answer["cause"]) == ("wrong", "unknown")
    assert answer["departure"] == {"parameter": "x", "step": 0, "factor": pytest.approx(factor, rel=1e-3)}


def test_a_wrong_conversion_after_a_right_loop_is_found():
    rows = list(descend(8))
    b, w, _ = rows[-1]
    ending = "\nFinal w = {:.5f}, b = {:.5f}".format
    assert checked(log_of(rows) + ending(w / np.ptp(X), b - w / np.ptp(X) * X.min()))["status"] == "right"
    answer = checked(log_of(rows) + ending(w / np.ptp(X), b))
    assert (answer["status"], answer["cause"]) == ("wrong", "other_scaling")
    assert "b - w_real * shift" in answer["correction"]["right"]


def test_a_second_run_in_the_log_is_not_vouched_for():
    answer = checked(log_of(descend(6)) + "\n" + log_of(descend(6, rate=-0.1)))
    assert answer["status"] == "right" and "only the first run" in answer["message"]


def test_a_last_number_that_was_cut_and_not_rounded_is_still_right():
    log = "\n".join(f"iter {k} b={b:.6f} w={w:.6f}" for k, (b, w, _) in enumerate(descend(6)))
    assert [checked(log[:-cut])["status"] for cut in (2, 5, 7)] == ["right"] * 3


def test_an_intercept_printed_alone_is_not_taken_for_a_wrong_slope():
    log = "\n".join(f"t={k + 1} theta=[{b:.8f}" for k, (b, *_) in enumerate(descend(4, x=UNIT - UNIT.mean())))
    assert checked(log)["status"] == "unclear"


def test_the_first_line_alone_names_no_bug():
    assert checked(f"step 0: b=0.000000 w=0.000000 cost={np.mean((Y / Y.max()) ** 2):.6f}\n")["status"] != "wrong"


def test_a_zero_where_the_text_stops_may_be_any_small_number():
    b, w, _ = list(descend(10, rate=0.001))[-1]
    assert 0 < w < 1 and checked(f"after 10 steps: b = {b:.8f}, w = 0")["status"] != "wrong"


def test_settings_printed_at_each_step_are_not_a_theta_that_stands_still(monkeypatch):
    monkeypatch.setattr("descent_explorer.analysis.check.search.EFFORT", 400_000)
    log = "\n".join(f"iter {k} gpu 0 0 cost={cost:.6f}" for k, (*_, cost) in enumerate(descend(6)))
    assert checked(log)["status"] != "wrong"
    log = "".join(
        f"iter = {k}\ntheta =\n\ngpu 0 0\n{b:.4f}\n{w:.4f}\ngpu 0 0\n" for k, (b, w, _) in enumerate(descend(6))
    )
    assert checked(log)["status"] != "wrong"


def test_the_minimum_alone_does_not_pass_a_program():
    w, b = np.polyfit(X, Y, 1)
    answer = checked(f"after 100000 iterations: w = {w:.6f}, b = {b:.6f}", lang="fr")
    assert (answer["status"], answer["to_print"]) == ("unclear", "print(step, list(theta), cost)")


@pytest.mark.parametrize(("zeros", "cause"), [("0.0, 0.0", "never_updated"), ("0 0", "integer_truncation")])
def test_a_program_that_never_moves_is_wrong(zeros, cause, monkeypatch):
    monkeypatch.setattr("descent_explorer.analysis.check.search.EFFORT", 100_000)
    answer = checked("\n".join(f"{k} [{zeros}]" for k in range(0, 50, 10)))
    assert (answer["status"], answer["cause"]) == ("wrong", cause)


@pytest.mark.parametrize("columns", [slice(2), 2])
def test_a_history_of_theta_or_of_costs(columns):
    history = np.array(list(descend(20)))[:, columns]
    assert check({"experiment": TABLE, "history": history})["status"] == "right"


def test_observed_costs_need_no_theta():
    observed = [{"step": k + 1, "cost": f"{cost:.5f}"} for k, (*_, cost) in enumerate(descend(5))]
    assert check({"experiment": TABLE, "observed": observed})["status"] == "right"


EXPORTS = [
    ({"dataset": "rent", "target_scaling": "standard"}, {"optimizer": {"method": "adam", "learning_rate": 0.1}}),
    ({"dataset": "rent", "scaling": "minmax"}, {"optimizer": {"method": "line_search"}}),
    ({"dataset": "cars", "scaling": "max"}, {"batch": {"size": 5, "seed": 3}}),
    ({"dataset": "exam"}, {"optimizer": {"method": "nesterov", "schedule": "cosine"}}),
    ({"kind": "formula", "expression": "x^4 - 3x^2 + x + y^2 + x*y"}, {}),
]


@pytest.mark.parametrize(("problem", "fields"), random.Random(1).sample(EXPORTS, draws(len(EXPORTS), 2)))
def test_an_exported_script_is_right(problem, fields):
    experiment = {"problem": {"kind": "regression"} | problem, "steps": 10} | fields
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(script(experiment)["numpy"], {})
    assert checked(printed.getvalue(), experiment)["status"] == "right"


@pytest.mark.parametrize(
    "fields", [{}, {"log": "1", "history": [1]}, {"history": [[1], [1, 2]]}, {"observed": [{"step": 1}]}]
)
def test_a_request_needs_one_well_formed_source(fields):
    with pytest.raises(RequestError):
        check({"experiment": TABLE} | fields)
