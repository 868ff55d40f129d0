"""One screen on a laptop, one column under a finger, and the same picture from both renderers."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from .explorer import click, fragment, line_of, run_script, settle, state

OVERFLOW = """[document.documentElement, ...document.querySelectorAll("#top, #toolbar, #controls, #readouts")]
  .filter((box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1).map((box) => box.id)"""


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_tab_fits_a_laptop_without_scrolling(open_page, lang):
    page = settle(open_page(f"?lang={lang}"))
    for _ in ("drawer closed", "drawer open"):
        for tab in ("valley", "rent", "cars", "formula"):
            click(page, f"[data-tab={tab}]")
            assert page.evaluate(OVERFLOW) == [], tab
        click(page, "#open-options")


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
