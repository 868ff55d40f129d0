"""What the back row sees: a large picture, and no text that is cut, covered or scrolled."""

import pytest

from ...explorer import enter, figure, fragment, link, run_script, settle, state
from .test_present import deck_link, presenting, press
from .wall import EXAM, RENT, SCENES, UNREADABLE, VALLEY


def large_views(page):
    return page.get_attribute("#explorer", "data-main").split()


def show_scene(page, index):
    run_script(page, "(await load('features/present/deck.js')).showScene(argument);", index)
    for panel in settle(page).locator("#main-views > .panel").all():
        panel.locator(":is(text, td, .katex):visible").first.wait_for()
    page.evaluate("document.fonts.ready")
    if state(page)["space"]["basins"]:
        page.wait_for_selector("[data-chart=plot] text:text-matches('colour|couleur')", timeout=90_000)
    return settle(settle(page))


@pytest.mark.parametrize(("viewport", "lang"), [((1024, 768), "fr"), ((1280, 720), "en"), ((1920, 1080), "fr")])
def test_every_kind_of_scene_is_readable(open_page, viewport, lang):
    page = presenting(open_page(deck_link(*SCENES.items(), version=2).replace("?", f"?lang={lang}&"), viewport))
    faults = {title: show_scene(page, index).evaluate(UNREADABLE) for index, title in enumerate(SCENES)}
    assert {title: found for title, found in faults.items() if found} == {}


def test_covered_and_clipped_text_would_be_noticed(open_page):
    page = presenting(open_page("?mode=present"))
    page.evaluate("""() => {
      const [first, second] = [...document.querySelectorAll("[data-chart=plot] [role=img] text")];
      for (const name of "xy") second.setAttribute(name, first.getAttribute(name));
      document.getElementById("learning-rate-box").style.width = "1em";
      document.getElementById("verdict-title").style.marginLeft = "-50rem";
    }""")
    assert {fault.partition(":")[0] for fault in page.evaluate(UNREADABLE)} == {"overlap", "clipped", "scrolls"}


@pytest.mark.parametrize(("tab", "experiment", "chart"), [("valley", VALLEY, "plot"), ("mydata", EXAM, "scatter")])
def test_the_picture_takes_most_of_the_wall_beside_one_slider(open_page, tab, experiment, chart):
    page = presenting(open_page(f"?mode=present{link(tab, experiment)}", (1280, 720)))
    box = page.locator(f"[data-chart={chart}] > svg > .marks").first.evaluate(
        "(m) => [m.width, m.height].map((side) => side.baseVal.value)"
    )
    assert box[0] * box[1] >= 0.55 * 1280 * 720  # within its axes
    assert page.locator("input[type=range]:visible").count() == 1
    assert page.inner_text("#verdict") == page.inner_text("#verdict-title")


def test_keys_choose_the_views_and_the_slider_and_a_link_keeps_them(open_page):
    page, seen = presenting(open_page(f"?mode=present{link('rent', RENT)}")), []
    for key in "2cxc1":
        press(page, key)
        seen.append(large_views(page))
    assert seen == [["scatter"], ["scatter", "plot"], ["plot", "scatter"], ["plot", "cost"], ["plot"]]
    press(page, "c", "k")
    assert (page.is_visible("[data-scaling=none]"), page.is_visible("#learning-rate")) == (True, False)
    other = presenting(open_page("?mode=present" + fragment(state(page), version=2)))
    assert (large_views(other), other.is_visible("[data-scaling=none]")) == (["plot", "scatter"], True)


def test_a_letter_is_a_command_after_a_menu_or_a_number(open_page):
    page = presenting(open_page("?mode=present"))
    enter(page, "#learning-rate-box", "1.05")
    press(page, "v")
    assert (page.input_value("#learning-rate-box"), state(page)["concealed"]["verdict"]) == ("1.05", True)
    press(page, "e")
    page.click("#open-options")
    menu = page.locator("#options select").first
    menu.focus()
    menu.select_option("adam")
    press(page, "p")
    assert (menu.input_value(), state(page)["concealed"]["path"]) == ("adam", True)


def test_arrows_and_plain_cost_show_the_answers_numbers(open_page):
    adam = VALLEY | {"optimizer": {"method": "adam", "learning_rate": 0.5}}
    page = presenting(open_page(f"?mode=present{link('valley', adam, step=0)}"))
    press(page, "a", "c", "l")
    page.wait_for_selector("[data-chart=plot] text:has-text('gradient')")
    marks = figure(page, "plot")["marks"]
    step = next(mark for mark in marks if mark["type"] == "arrow" and mark["color"] == "path")
    assert step["to"] == pytest.approx([0.5, 1.5])  # Adam's first step is η along each axis
    texts = [mark.get("text") for mark in marks]
    assert {"step size for θ₁: 0.25", "step size for θ₂: 1.25"} <= set(texts)  # η over the slopes 2 and 0.4
    axis = figure(page, "cost")["y"]
    assert (axis["title"], axis.get("log")) == ("Cost J", None)
    press(page, "p")
    assert "arrow" not in {mark["type"] for mark in figure(page, "plot")["marks"]}


MOONS = {"problem": {"kind": "network", "dataset": "moons"}, "optimizer": {"method": "adam"}, "steps": 50}


def test_a_networks_controls_stay_on_a_phones_screen(open_page):
    page = presenting(open_page(f"?lang=fr&mode=present{link('network', MOONS)}", (390, 800)))
    press(page, "k")
    assert page.is_visible("#activation")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_hidden_network_has_no_last_cost(open_page):
    pins = [{"optimizer": {"method": "gd"}}]
    page = presenting(open_page(f"?mode=present{link('network', MOONS, pins=pins, main=['compare'])}"))
    costs = page.locator("#main-views tbody tr > :nth-child(3)")
    assert len({float(cost) for cost in costs.all_inner_texts()}) == 2
    press(page, "p")
    assert costs.all_inner_texts() == ["?", "?"]
