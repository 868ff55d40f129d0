"""Bad input, and a server that is slow, busy or gone."""

import re

from playwright.sync_api import expect

from ..explorer import enter, line_of, link, open_side, requests_of, run_script, settle

DESCENT = re.compile("api/v1/descent")


def type_rate(page, text):
    page.fill("#learning-rate-box", text)
    page.press("#learning-rate-box", "Enter")


def test_bad_input_is_explained_at_its_box_and_the_picture_stays(open_page):
    page = settle(open_page())
    path = line_of(page, "plot")
    box, error = page.locator("#condition-box"), page.locator("#problem .field-error")
    enter(page, "#condition-box", "ten")
    expect(error).to_contain_text("Type a number")
    expect(box).to_have_value("ten")
    enter(page, "#condition-box", "0,5", status="refused")
    expect(error).to_contain_text("1")
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(box).to_have_value("0,5")
    assert line_of(page, "plot") == path
    enter(page, "#condition-box", "4")
    expect(error).to_be_hidden()


def test_it_says_that_the_server_is_gone_and_recovers_by_itself(open_page):
    page = settle(open_page())
    page.route(DESCENT, lambda route: route.abort())
    type_rate(page, "1.234")
    expect(page.locator("[data-notice=delay]")).to_contain_text("cannot be reached")
    page.unroute(DESCENT)
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "diverge")
    expect(page.locator("[data-notice=delay]")).to_be_hidden()


def test_a_busy_server_is_asked_again(open_page):
    page = settle(open_page())
    page.route(DESCENT, lambda route: route.fulfill(status=503, headers={"retry-after": "1"}, json={}), times=1)
    type_rate(page, "1.234")
    expect(page.locator("[data-notice=delay]")).to_contain_text("busy")
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "diverge")


def test_slow_work_can_be_cancelled_and_tried_again(open_page):
    page = settle(open_page())
    page.route(DESCENT, lambda route: None, times=1)
    type_rate(page, "1.234")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "converge")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "diverge")


def test_a_slow_old_answer_neither_holds_up_nor_overwrites_a_newer_one(open_page):
    page = settle(open_page())
    held = []
    page.route(DESCENT, lambda route: held.append(route), times=1)
    with page.expect_request(DESCENT):
        type_rate(page, "1.234")
    enter(page, "#learning-rate-box", "0.123")
    held[0].continue_()
    expect(settle(page).locator("#verdict-message")).to_contain_text("0.123")


def test_a_large_table_is_sent_once_and_again_only_when_the_server_forgets_it(open_page):
    page = settle(open_page())
    sent = requests_of(page)
    run_script(
        page,
        """const x = Array.from({ length: 30000 }, (_, i) => i % 97);
        const experiment = { problem: { kind: "regression", table: { x, y: x.map((v) => 3 * v) } }, steps: 5 };
        (await load("core/store.js")).openSpace("rent", { experiment });""",
    )
    enter(settle(page), "#steps-box", "6")

    def uploads():
        return sum("table" in body.get("problem", {}) for _, body in sent)

    assert uploads() == 1
    page.route(DESCENT, lambda route: route.fulfill(status=409, json={"detail": []}), times=1)
    enter(page, "#steps-box", "7")
    assert uploads() == 2
    expect(page.locator("#step-shown")).to_have_text("step 7 of 7")


def test_a_columns_name_stays_text(open_page):
    table = {"<b>x</b>": [1, 2, 3, 5], "<img src=x>": [2, 1, 5, 4]}
    page = settle(open_page(link("rent", {"problem": {"kind": "regression", "table": table}})))
    page.wait_for_selector("[data-chart=fit].at-rest")
    expect(page.locator("[data-chart=fit]")).to_contain_text("<b>x</b>")
    open_side(page, "table")
    expect(page.locator("#side-table thead")).to_contain_text("<img src=x>")
    expect(page.locator("#explorer b, #explorer img")).to_have_count(0)
