"""One screen on a laptop, one column under a finger, and the same picture from both renderers."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from ..explorer import (
    click,
    enter,
    figure,
    fragment,
    line_of,
    link,
    offered_sides,
    open_side,
    run_script,
    settle,
    state,
)

OVERFLOW = """[document.documentElement, ...document.querySelectorAll("#top, #toolbar, #controls, #readouts")]
  .filter((box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1).map((box) => box.id)"""
TOO_WIDE = """(selector) => [...document.querySelectorAll(selector)]
  .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 60))"""
RAW_RENT = {"kind": "regression", "dataset": "rent", "scaling": "none"}


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_tab_fits_a_laptop_without_scrolling(open_page, lang):
    page = settle(open_page(f"?lang={lang}"))
    for _ in ("drawer closed", "drawer open"):
        for tab in ("valley", "rent", "cars", "formula"):
            click(page, f"[data-tab={tab}]")
            assert page.evaluate(OVERFLOW) == [], tab
        click(page, "#open-options")


@pytest.mark.parametrize("width", [1366, 390])
def test_every_side_view_is_reached_from_one_row(open_page, width):
    experiment = {"problem": RAW_RENT, "optimizer": {"method": "momentum"}, "stop": {"gradient_norm": 1}, "steps": 9}
    space = {"experiment": experiment, "pins": [{"optimizer": {"learning_rate": 1e-4}}]}
    page = settle(open_page("?lang=fr" + fragment({"tab": "rent", "space": space, "options": True}), (width, 768)))
    if width < 860:
        click(page, "#close-options")
    sides = offered_sides(page)
    assert len(sides) == 10
    for side in sides:
        open_side(page, side)
        assert page.evaluate(TOO_WIDE, "#side > header, #side-compare .scroller") == [], side


def test_a_finding_shows_whole_or_waits_behind_a_button(open_page):
    experiment = {"problem": RAW_RENT, "optimizer": {"learning_rate": 2e-4}, "steps": 50}
    page = settle(
        open_page("?lang=fr" + fragment({"tab": "rent", "space": {"experiment": experiment}, "options": True}))
    )
    first, second = page.locator("#findings li").all()
    expect(first).to_be_in_viewport(ratio=0.99)
    expect(second).not_to_be_in_viewport()
    expect(page.locator("#more-findings")).to_have_text("1 autre remarque")
    first.get_by_role("button").press("Tab")
    expect(second).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("query", "width"), [("", 390), ("", 1024), ("?mode=present", 1024), ("?mode=embed", 800)])
def test_the_step_in_the_box_is_whole_and_on_the_same_side_of_the_limit(open_page, query, width):
    page = settle(open_page(query + link("cars", {"problem": {**RAW_RENT, "dataset": "cars"}}), (width, 768)))
    page.wait_for_selector("html:is([data-projecting], :not([data-mode=present]))")
    assert page.evaluate(TOO_WIDE, "#learning-rate-box") == []
    enter(page, "#learning-rate-box", page.input_value("#learning-rate-box") + " ")
    assert state(page)["space"]["experiment"]["optimizer"]["learning_rate"] == pytest.approx(7.768e-11, 1e-4, 0)
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "converge")


def test_a_pin_is_named_by_what_tells_it_from_the_current_run(open_page):
    def opened(optimizer):
        experiment = {"problem": {"kind": "quadratic"}, "optimizer": optimizer, "steps": 20}
        page = open_page(link("valley", experiment, pins=[{"optimizer": {"learning_rate": 0.9}}]))
        return page.locator("[data-chart=plot]")

    expect(opened({"method": "momentum"})).to_contain_text("Plain descent")
    expect(opened({"learning_rate": 0.3})).to_contain_text("η = 0.9")


def test_the_cost_chart_follows_a_run_that_blows_up_and_comes_back(open_page):
    page = settle(open_page())
    usual = figure(page, "cost")["y"]["range"]
    enter(page, "#learning-rate-box", "2")
    assert figure(page, "cost")["y"]["range"][1] > 9**20  # J = θ₁², and each step multiplies θ₁ by −3
    enter(page, "#learning-rate-box", "0.9")
    assert figure(page, "cost")["y"]["range"] == usual


def test_the_cost_axis_does_not_tell_the_fate_of_a_hidden_run(open_page):
    def axis(rate):
        experiment = {"problem": {"kind": "quadratic"}, "optimizer": {"learning_rate": rate}, "steps": 60}
        shot = {"tab": "valley", "space": {"experiment": experiment}, "concealed": {"verdict": True, "path": True}}
        return figure(settle(open_page(fragment(shot))), "cost")["y"]

    assert axis(0.9) == axis(2)


def test_a_finger_drags_the_start_on_a_phone(open_page):
    page = settle(open_page("?lang=fr", viewport=(390, 844), has_touch=True, is_mobile=True))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("#verdict-echo")).to_be_in_viewport()
    expect(page.locator("#learning-rate")).to_be_in_viewport()
    box = page.locator("#start").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch = page.context.new_cdp_session(page)
    for kind, shift in (("touchStart", 0), ("touchMove", 40), ("touchMove", 120)):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x - shift, "y": y + shift / 2}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    start = state(settle(page))["space"]["experiment"]["start"]
    assert start[0] < 0 < start[1] < 2
    assert page.evaluate("scrollY") == 0


def test_plotly_puts_each_step_where_the_light_layer_did(open_page):
    page = settle(open_page())
    page.wait_for_selector("[data-chart=plot].at-rest")
    gaps = run_script(
        page,
        """const chart = (await load("chart/chart.js")).charts.get("plot");
        const corner = chart.element.getBoundingClientRect();
        return [...chart.element.querySelectorAll(".point")].slice(0, argument.length).map((dot, i) => {
          const { x, y, width, height } = dot.getBoundingClientRect();
          const [across, down] = chart.toPixel(argument[i]);
          return Math.hypot(x + width / 2 - corner.x - across, y + height / 2 - corner.y - down);
        });""",
        line_of(page, "plot"),
    )
    assert len(gaps) == 21
    assert max(gaps) < 0.05


def test_the_dark_theme_is_remembered_and_an_export_can_still_be_light(open_page):
    page = settle(open_page())
    page.click("#theme")
    page.reload()
    expect(settle(page).locator("html")).to_have_css("color-scheme", "dark")
    svg = run_script(page, "return (await load('chart/chart.js')).charts.get('plot').toSvg({ theme: 'light' });")
    picture = ElementTree.fromstring(svg)
    assert picture.find("{*}rect").get("fill") == "rgb(255,255,255)"
    assert "minimum" in "".join(picture.itertext())


def test_a_concealed_verdict_and_path_give_nothing_away(open_page):
    page = settle(open_page(fragment({"tab": "valley", "space": {}, "concealed": {"verdict": True, "path": True}})))
    assert line_of(page, "plot") == [[1, 2]]
    text = page.inner_text("#explorer").lower()
    assert not [word for word in ("converge", "diverge", "zigzag", "0.82", "0.909") if word in text]
