"""Check my run: she pastes what her program printed, and sets nothing."""

import numpy as np
import pytest
from playwright.sync_api import expect

from ...explorer import click, figure, fragment, link, open_side, settle, state

X, Y, RATE = np.array([1.0, 2, 4, 5]), np.array([2.0, 3, 7, 8]), 0.03
EXPERIMENT = {"problem": {"kind": "regression", "table": {"x": X.tolist(), "y": Y.tolist()}}, "steps": 5}
SLOW = 30_000  # a check may take seconds on a busy machine


def descend(steps, sequential=False, rate=RATE):
    a = b = 0.0
    for step in range(1, steps + 1):
        new_a = a - rate * 2 * np.mean(a + b * X - Y)
        b -= rate * 2 * np.mean(((new_a if sequential else a) + b * X - Y) * X)
        a = new_a
        yield step, a, b


def log_of(run):
    return "\n".join(f"epoch {step}: w = {b:.5f}, b = {a:.5f}" for step, a, b in run)


@pytest.fixture
def page(open_page):
    return settle(open_page(link("mydata", EXPERIMENT, side="check")))


def submit(page, log, status):
    paste = """(box, text) => {
      box.value = text;
      for (const name of ["input", "change"]) box.dispatchEvent(new Event(name));
    }"""
    page.locator("#check-log").evaluate(paste, log)
    expect(settle(page).locator("#check-verdict")).to_have_attribute("data-status", status, timeout=SLOW)


def path_of(page, color):
    (mark,) = [mark for mark in figure(page, "plot")["marks"] if (mark["type"], mark.get("color")) == ("dots", color)]
    return np.array(mark["points"])


def test_a_slip_is_named_with_its_line_and_drawn_beside_the_right_path(page):
    wrong, right = np.array(list(descend(4, sequential=True))), np.array(list(descend(4)))
    submit(page, "Loaded 4 rows\n" + log_of(descend(4, sequential=True)), "wrong")
    expect(page.locator("#check-verdict")).to_have_attribute("data-cause", "sequential_update")
    expect(page.locator("#check-lines .right")).to_contain_text("db, dw =")
    expect(page.locator("#check-reading")).to_contain_text("Read 4 steps: epoch → step, w → θ₁ (x), b → θ₀ (intercept)")
    expect(page.locator(".checking tr.yours").first.locator("td")).to_have_text(["✗ yours", "0.3", "1.086"])
    expect(page.locator(".checking tr.right").first.locator("td")).to_have_text(["right", "0.3", "1.14"])
    # The explorer standardises x and she does not: her lines are drawn where they belong on its plane.
    to_standard = np.array([[1, 0], [X.mean(), X.std()]])
    assert path_of(page, "fan") == pytest.approx(wrong[:, 1:] @ to_standard, abs=1e-4)

    click(page, "#check-apply")
    expect(page.locator("#check-apply")).to_have_attribute("aria-disabled", "true")
    expect(page.locator("#learning-rate-box")).to_have_value("0.03")
    expect(page.locator(".checking .result")).not_to_have_attribute("aria-busy", "true", timeout=SLOW)
    assert path_of(settle(page), "good") == pytest.approx(right[:, 1:])

    page.reload()
    expect(settle(page).locator("#check-verdict")).to_have_attribute("data-cause", "sequential_update", timeout=SLOW)
    click(page, "[data-tab=rent]")
    open_side(page, "check")
    expect(page.locator("#check-log")).to_have_value("")


def test_a_right_program_that_diverges_is_right_and_its_settings_diverge(page):
    submit(page, log_of(descend(6, rate=0.2)), "right")
    click(page, "#check-apply")
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "diverge")


def test_numbers_that_cannot_tell_say_what_to_print(page):
    submit(page, "theta = 0.2, 1.6", "unclear")
    expect(page.locator("#check-print")).to_contain_text("print(step")


def test_a_long_log_outlives_a_reload_and_leaves_the_link_whole(page):
    submit(page, log_of(descend(3000, rate=0.001)), "right")
    page.wait_for_function("location.hash.length > 1000")
    assert state(page)["slots"]["check"]["mydata"]["log"].startswith("epoch 1:")
    page.reload()
    expect(settle(page).locator("#check-reading")).to_contain_text("3,000 steps", timeout=SLOW)


def test_a_new_file_takes_the_old_log_away(page):
    submit(page, log_of(descend(4)), "right")
    page.click("#open-table")
    page.set_input_files("#file", {"name": "new.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n2,5\n4,6\n"})
    page.get_by_role("button", name="Run and diagnose").click()
    expect(page.locator("#open-table")).to_be_focused()
    assert "check" not in state(settle(page))["slots"] or not state(page)["slots"]["check"]


def test_values_that_version_1_kept_still_open(open_page):
    kept = [
        {"step": step, "theta": [f"{a:.4f}".replace(".", ","), f"{b:.4f}".replace(".", ",")]}
        for step, a, b in descend(3)
    ]
    shot = {"tab": "mydata", "space": {"experiment": EXPERIMENT, "side": "check"}, "slots": {"check": {"mydata": kept}}}
    page = settle(open_page(fragment(shot, version=1)))
    expect(page.locator("#check-verdict")).to_have_attribute("data-status", "right", timeout=SLOW)
    expect(page.locator(".checking tr.yours")).to_have_count(3)


def test_a_hidden_verdict_cannot_be_had_by_checking(open_page):
    shot = {"tab": "mydata", "space": {"experiment": EXPERIMENT, "side": "check"}, "concealed": {"verdict": True}}
    expect(settle(open_page(fragment(shot))).locator("#side-tab-check")).to_be_hidden()


@pytest.mark.parametrize("slot", ["text", {"mydata": {"log": 3}}])
def test_a_damaged_slot_is_ignored(open_page, slot):
    shot = {"tab": "mydata", "space": {"experiment": EXPERIMENT, "side": "check"}, "slots": {"check": slot}}
    expect(settle(open_page(fragment(shot))).locator("#check-verdict")).to_contain_text("Paste whatever")
