"""Check my run: a program's log, as it was printed, gives the slip that made it."""

import numpy as np
import pytest
from playwright.sync_api import expect

from ...explorer import click, enter, figure, fragment, link, open_side, run_script, settle, state

X, Y, RATE = np.array([1.0, 2, 4, 5]), np.array([2.0, 3, 7, 8]), 0.03
EXPERIMENT = {
    "problem": {"kind": "regression", "table": {"x": X.tolist(), "y": Y.tolist()}, "scaling": "none"},
    "optimizer": {"learning_rate": RATE},
    "steps": 5,
}
THETA = ["0.8968", "1.4820"]
COMMAS = ["0,8968", "1,4820"]
LOGS = {
    "step 5: theta0 = 0.8968, theta1 = 1.4820": [(5, THETA)],
    "[0.8968 1.4820]": [(None, THETA)],
    "0.8968,1.4820": [(None, THETA)],
    "5,0.8968,1.4820": [(5, THETA)],
    "k\tθ₀\tθ₁\n5\t0,8968\t1,4820": [(5, COMMAS)],
    "itération 5 : 0,8968 ; 1,4820": [(5, COMMAS)],
    "(0,8968, 1,4820)": [(None, COMMAS)],
    "theta[0] = 0,8968\r\ntheta[1] = 1,4820": [(None, COMMAS)],
    "1,2": [(None, ["1", "2"])],
    "Epoch 5/100\n[[0.8968]\n [1.4820]]\nloss: 3.2": [(5, THETA)],
    "After 5 iterations: θ = array([0.8968, 1.4820]), cost = 12.5": [(5, THETA)],
    "i=5 lr=0.01 grad=[-3.1 4.2] theta=[np.float64(0.8968), np.float64(1.4820)]": [(5, THETA)],
    "5 tensor([0.8968, 1.4820], dtype=torch.float64, requires_grad=True)": [(5, THETA)],
    "Iteration 5: Cost 7.9e+04 dj_dw: -6.5e+02, dj_db: -4.0e+02 w: 1.4820, b: 0.8968": [(5, THETA)],
    "[1] 0.8968 1.4820": [(None, THETA)],
    "step 0: 0 0\nstep 1: −1.5e-03 +.5\nstep 2: nan -inf": [
        (0, ["0", "0"]),
        (1, ["-1.5e-03", "+.5"]),
        (2, ["nan", "-inf"]),
    ],
    "step 5: 0.1 0.2 0.3": [],
}


def descend(steps, sequential=False):
    """What a student's loop would print."""
    a = b = 0.0
    for step in range(1, steps + 1):
        new_a = a - RATE * 2 * np.mean(a + b * X - Y)
        b -= RATE * 2 * np.mean(((new_a if sequential else a) + b * X - Y) * X)
        a = new_a
        yield step, a, b


def log_of(run):
    return "\n".join(f"step {step}: theta0 = {a:.4f}, theta1 = {b:.4f}" for step, a, b in run)


@pytest.fixture
def page(open_page):
    return settle(open_page(link("mydata", EXPERIMENT, side="check")))


def submit(page, log, cause):
    page.fill("#check-log", log)
    page.press("#check-log", "Tab")
    expect(settle(page).locator("#check-verdict")).to_have_attribute("data-cause", cause)


def test_logs_are_read_as_programs_print_them(page):
    script = """const { readLog } = await load("features/check/log.js");
    return argument.map((log) => readLog(log, 2).records);"""
    read = [[(each["step"], each["theta"]) for each in records] for records in run_script(page, script, list(LOGS))]
    assert dict(zip(LOGS, read, strict=True)) == LOGS


def test_a_slip_is_named_shown_beside_the_right_values_and_drawn(page):
    wrong = list(descend(3, sequential=True))
    submit(page, log_of(wrong), "sequential_update")
    expect(page.locator(".checking .yours").first.locator("td")).to_have_text(["✗ yours", "0.3000", "1.0860"])
    expect(page.locator(".checking .right").first.locator("td")).to_have_text(["right", "0.3", "1.14"])
    (hers,) = [mark for mark in figure(page, "plot")["marks"] if (mark["type"], mark.get("color")) == ("dots", "fan")]
    assert np.array(hers["points"]) == pytest.approx(np.array(wrong)[:, 1:], abs=1e-4)

    page.reload()
    expect(page.locator("#check-verdict")).to_have_attribute("data-cause", "sequential_update")
    click(page, "[data-tab=rent]")
    open_side(page, "check")
    expect(page.locator("#check-log")).to_have_value("")


def test_trailing_zeros_are_held_against_her(page):
    *_, (_, a, b) = descend(5)
    submit(page, f"{a:.2f} {b:.2f}".replace(".", ","), "correct")
    submit(page, f"{a:.2f}000 {b:.2f}000", "unknown")


def test_lines_without_a_step_count_up_from_the_one_she_gives(page):
    submit(page, "\n".join(f"[{a:.5f} {b:.5f}]" for step, a, b in descend(4) if step > 1), "off_by_one")
    enter(page, "#check-first", "2")
    expect(page.locator("#check-verdict")).to_have_attribute("data-cause", "correct")


def test_a_long_log_is_thinned_and_what_was_skipped_is_said(page):
    submit(page, "1.5 2.5 3.5\n" + log_of(descend(500)) + "\nstep 501: nan nan", "correct")
    steps = [each["step"] for each in state(page)["slots"]["check"]["mydata"]]
    assert (steps[:3], steps[-1]) == ([1, 2, 3], 500)
    for words in ("Line 1 was skipped", "Step 501", "of your 500 steps"):
        expect(page.locator("#check-remark")).to_contain_text(words)


def test_a_hidden_verdict_cannot_be_had_by_checking(open_page):
    shot = {"tab": "mydata", "space": {"experiment": EXPERIMENT, "side": "check"}, "concealed": {"verdict": True}}
    expect(settle(open_page(fragment(shot))).locator("#side-tab-check")).to_be_hidden()


@pytest.mark.parametrize("slot", ["text", {"mydata": [None]}, {"mydata": [{"step": 1, "theta": [[1]]}]}])
def test_a_damaged_slot_is_ignored(open_page, slot):
    shot = {"tab": "mydata", "space": {"experiment": EXPERIMENT, "side": "check"}, "slots": {"check": slot}}
    expect(settle(open_page(fragment(shot))).locator("#check-verdict")).to_contain_text("paste its log")
