"""A student's first visit: the valley, the rents and the cars. The figures are the course's."""

import re

import pytest
from playwright.sync_api import expect

from ...explorer import click, drag, enter, figure, line_of, open_side, requests_of, run_script, settle, state


def test_it_opens_on_the_courses_zigzag(open_page):
    page = settle(open_page())
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "converge")
    expect(page.locator("#verdict")).to_contain_text("zigzag")
    expect(page.locator("#readouts dd")).to_have_text(["2", "0.2", "1", "0.909", "0.820", "2.0×10⁻⁴"])
    expect(page.locator("input[type=range]:visible:not(#scrub)")).to_have_count(3)
    path = line_of(page, "plot")
    assert path == [pytest.approx([(-0.8) ** k, 2 * 0.82**k]) for k in range(21)]
    expect(page.locator(".chart.at-rest .js-plotly-plot")).to_have_count(3)


def test_dragging_past_the_limit_diverges_without_a_request_or_a_moving_axis(open_page):
    page = settle(open_page())
    axes = [figure(page, chart)["y"] for chart in ("plot", "cost")]
    page.hover("#learning-rate")
    # The page may have fetched the stops already, while idle.
    page.wait_for_function("() => performance.getEntriesByType('resource').some(({ name }) => name.includes('sweep'))")
    settle(page)
    page.route(re.compile("api/v1/descent"), lambda route: None)  # no whole descent can answer
    drag(page, "#learning-rate", 0.72, 0.97, release=False)
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "diverge")
    rate = float(page.input_value("#learning-rate-box"))
    assert line_of(page, "plot")[1] == pytest.approx([1 - 2 * rate, 2 * (1 - 0.2 * rate)])
    assert [figure(page, chart)["y"] for chart in ("plot", "cost")] == axes


def test_the_slider_stops_exactly_on_the_best_step_and_the_limit(open_page):
    page = settle(open_page())
    page.press("#learning-rate", "ArrowRight")
    settle(page)
    assert state(page)["space"]["experiment"]["optimizer"]["learning_rate"] == pytest.approx(2 / 2.2, rel=1e-15)
    drag(page, "#learning-rate", 0.73, 0.79)
    expect(page.locator("#learning-rate")).to_have_attribute("aria-valuetext", "1")
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "oscillate")


def test_a_fix_button_cures_a_divergence(open_page):
    page = settle(open_page())
    enter(page, "#learning-rate-box", "1,1")
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "diverge")
    click(page, "#findings [data-code=learning_rate_too_large] button")
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "converge")


def test_the_limit_and_the_axes_do_not_move_with_kappa(open_page):
    page = settle(open_page())
    before = figure(page, "plot")
    drag(page, "#condition", 0.33, 1)
    expect(page.locator("#readout-lambda-min")).to_have_text("0.002")
    expect(page.locator("#readout-limit")).to_have_text("1")
    assert (figure(page, "plot")["x"], figure(page, "plot")["y"]) == (before["x"], before["y"])


def test_the_start_moves_by_mouse_and_by_keyboard(open_page):
    page = settle(open_page())
    page.hover("#start")
    page.mouse.down()
    page.mouse.move(200, 300, steps=4)
    page.mouse.up()
    x, y = state(settle(page))["space"]["experiment"]["start"]
    assert x < 0 < y < 2
    assert line_of(page, "plot")[:2] == [[x, y], pytest.approx([-0.8 * x, 0.82 * y])]
    page.press("#start", "ArrowUp")
    moved = state(settle(page))["space"]["experiment"]["start"]
    assert moved[0] == x
    assert moved[1] > y


def test_at_rest_the_plot_answers_a_hover_a_click_and_a_zoom(open_page):
    page = settle(open_page())

    def point_at(x, y):
        page.wait_for_selector("[data-chart=plot].at-rest")
        corner = page.locator("[data-chart=plot]").bounding_box()
        script = "return (await load('chart/chart.js')).charts.get('plot').toPixel(argument);"
        across, down = run_script(page, script, [x, y])
        page.mouse.move(corner["x"] + across, corner["y"] + down, steps=3)

    point_at(-0.8, 1.64)
    expect(page.locator("[data-chart=plot] .hovertext")).to_contain_text("(−0.8, 1.64)")
    point_at(-1.5, 1)
    page.mouse.down()
    page.mouse.up()
    assert state(settle(page))["space"]["experiment"]["start"] == pytest.approx([-1.5, 1], abs=0.02)
    point_at(-0.5, 0.5)
    page.mouse.down()
    point_at(0.5, -0.2)
    page.mouse.up()
    assert figure(settle(page), "plot")["x"]["range"] == pytest.approx([-0.5, 0.5], abs=0.03)
    click(page, "[data-tool=reframe]")
    assert figure(page, "plot")["x"]["range"][0] < -1.5


def test_raw_rent_has_a_kappa_of_44170_and_still_converges(open_page):
    page = settle(open_page())
    click(page, "[data-tab=rent]")
    expect(page.locator(".condition")).to_have_text("κ = 44,170 → 1")
    click(page, "[data-scaling=none]")
    expect(page.locator(".condition")).to_have_text("κ = 44,170")
    expect(page.locator("#readout-limit")).to_have_text("1.88×10⁻⁴")
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "converge")
    expect(page.locator("[data-chart=plot]")).to_contain_text("different scales")


def test_all_views_follow_the_step_shown(open_page):
    page = settle(open_page())
    click(page, "[data-tab=rent]")
    page.fill("#scrub", "0")
    expect(page.locator("#prediction")).to_have_text("0")
    click(page, "#step-forward")
    assert line_of(page, "plot") == [[0, 0], pytest.approx([380.5, 101.968], rel=1e-5)]
    assert len(line_of(page, "cost")) == 2
    surface, rent = line_of(page, "fit")[0]
    assert rent == pytest.approx(0.2 * (524.245 + 20.1573 * surface), rel=1e-5)
    open_side(page, "steps")
    expect(page.locator("#side-steps [aria-current]")).to_contain_text(re.compile(r"380\.5101\.968.*2,502,151\.3"))
    open_side(page, "formulas")
    expect(page.locator("#formula-current")).to_contain_text("101.97")
    open_side(page, "table")
    expect(page.locator("#side-table thead")).to_contain_text("(surface − 68.375) / 25.293")


def test_play_runs_from_the_start_and_pauses_on_a_step(open_page):
    page = settle(open_page())
    page.click("#play")
    expect(page.locator("#step-shown")).to_have_text(re.compile(r"step [1-9] of 20"))
    click(page, "#play")
    step = state(page)["space"]["step"]
    assert step in range(1, 20)
    assert len(line_of(page, "plot")) == step + 1


def test_each_direction_shows_its_factor(open_page):
    page = settle(open_page())
    open_side(page, "modes")
    expect(page.locator("[data-chart=modes]")).to_contain_text(re.compile(r"ηλ = −0\.8\D.*ηλ = 0\.82"))


def test_a_prediction_says_when_it_extrapolates(open_page):
    page = settle(open_page())
    click(page, "[data-tab=rent]")
    click(page, "#until-arrival")
    enter(page, "#predict-0", "100")
    expect(page.locator("#prediction")).to_have_text("2,540")
    expect(page.locator("#extrapolation")).to_be_hidden()
    enter(page, "#predict-0", "300")
    expect(page.locator("#extrapolation")).to_contain_text("110")


def test_raw_cars_never_read_as_arrived_and_overflow_at_a_usual_step(open_page):
    page = settle(open_page())
    click(page, "[data-tab=cars]")
    click(page, "[data-scaling=none]")
    expect(page.locator("#verdict-title")).to_have_text(re.compile(r"Converges, but needs 4(\.\d)?×10¹¹ steps"))
    expect(page.locator("#verdict")).to_have_attribute("data-mood", "slow")
    enter(page, "#steps-box", "1e12")
    expect(page.locator("#side-fit tbody tr").first).to_contain_text("8,499.68,499.6")
    enter(page, "#learning-rate-box", "0.01")
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "diverge")
    expect(page.locator("[data-chart=cost]")).to_contain_text("overflow")
    click(page, "#findings button >> nth=0")
    expect(page.locator("[data-scaling=standard]")).to_have_attribute("aria-pressed", "true")


def test_french_keeps_the_state_and_writes_its_own_numbers(open_page):
    page = settle(open_page())
    click(page, "[data-tab=rent]")
    enter(page, "#learning-rate-box", "0.25")
    page.click("#language")
    expect(page.locator("#verdict-message")).to_contain_text("0,25")
    expect(page.locator("#learning-rate-box")).to_have_value("0,25")
    expect(page.locator("[aria-current=page]")).to_have_text("Loyers")
    assert "44\u202f170" in page.text_content(".condition")
    page.reload()
    expect(page.locator("#learning-rate-box")).to_have_value("0,25")


def test_hidden_views_ask_for_nothing(open_page):
    page = settle(open_page())
    sent = requests_of(page)
    click(page, "[data-tab=rent]")
    assert sorted(name for name, _ in sent if name != "sweep") == ["data", "descent", "landscape"]
