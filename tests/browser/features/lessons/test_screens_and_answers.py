"""A step shows only what has been taught, and keeps what the student answered."""

import json
from pathlib import Path

from playwright.sync_api import expect

from descent_explorer.lessons.library import load

from ...explorer import click, offered_sides, run_script, settle, state
from .test_lessons import PROGRESS, at_step, checked, go_to

# As the explorer writes each, and as a lesson's text does.
SYMBOLS = {
    "∇": "∇",
    "λ": "λ",
    "λmax": "λ_{\\max}",
    "2/λmax": "2/λ_{\\max}",
    "κ": "κ",
    "ρ": "ρ",
    "η*": "η^*",
    "ρ²ᵏ": "ρ^{2k}",
    "J*": "J^*",
    "convex": "convex",
}


def test_no_symbol_is_on_screen_before_a_lesson_has_brought_it_in(open_page):
    page, read, early = settle(open_page()), "", []
    for lesson in load().values():
        for index, step in enumerate(lesson.view(0, "en")["steps"]):
            read += "".join(span["text"] for paragraph in step["text"] + step["proof"] for span in paragraph["spans"])
            untaught = [shown for shown, written in SYMBOLS.items() if written not in read]
            if not untaught:
                assert early == []
                return
            script = "await (await load('features/lessons/course.js')).goTo(argument);"
            run_script(page, script, {"id": lesson.id, "step": index})
            at_step(page, index)
            if step["question"]:
                page.click("#lesson-solve")
                page.wait_for_selector("#lesson-feedback[data-outcome=solution]")
            text = settle(page).inner_text("#explorer")
            early += [(lesson.id, index, symbol) for symbol in untaught if symbol in text]
    raise AssertionError(f"never taught: {untaught}")


def test_the_whole_explorer_is_one_click_away_and_comes_back_on_leaving(open_page):
    page = at_step(open_page("?lesson=downhill"), 0)
    assert page.locator("#explorer :is(input, select, [role=tab]):visible").count() == 1  # the step shown
    click(page, "#lesson-everything")
    expect(page.locator("#verdict-message")).to_be_visible()
    other = at_step(open_page(go_to(page, 1).url), 1)
    expect(other.locator("#learning-rate")).to_be_hidden()
    other.click("#lesson-close")
    expect(other.locator("#learning-rate")).to_be_visible()


def test_a_lesson_of_the_first_release_shows_what_it_showed(open_page, start_server):
    with start_server("--lessons", str(Path(__file__).parents[3] / "stored" / "lessons")) as (url, _):
        page = go_to(at_step(open_page(f"{url}/?lesson=bowl"), 0), 2)
        assert (page.get_attribute("#explorer", "data-main"), offered_sides(page)[0]) == ("plot", "fit")
        for part in ("#readouts", "#verdict-message", "[data-chart=cost]", "#learning-rate", "#steps", "#tools"):
            expect(page.locator(part)).to_be_visible()


def test_an_answered_step_opens_as_it_was_left_and_a_prediction_has_one_try(open_page):
    page = at_step(open_page("?lesson=step-size"), 0)
    page.get_by_label("It overshoots more and more").check()
    checked(page, "missed")
    go_to(page, 3).fill("#lesson-number", "0,5")
    checked(page, "wrong")
    go_to(page, 1).reload()
    go_to(at_step(page, 1), 0).click("#lesson-reset")
    expect(page.locator("#lesson-feedback")).to_have_attribute("data-outcome", "missed")
    expect(page.get_by_label("It overshoots more and more")).to_be_checked()
    expect(page.locator("#lesson-check")).to_be_hidden()
    expect(go_to(page, 3).locator("#lesson-number")).to_have_value("0,5")
    expect(page.locator("#lesson-feedback")).to_contain_text("second derivative")
    assert state(page)["concealed"]["verdict"]


def test_an_answer_sent_during_a_cut_is_marked_after_a_reload(open_page):
    page = go_to(at_step(open_page("?lesson=step-size"), 0), 5)
    for box in page.locator(".lesson-choice input").all()[:2]:
        box.check()
    page.route("**/lessons/*/mark*", lambda route: route.abort())
    page.click("#lesson-check")
    page.wait_for_selector("[data-notice=delay]")
    page.reload()
    at_step(page, 5).unroute("**/lessons/*/mark*")
    expect(page.locator("#lesson-feedback")).to_have_attribute("data-outcome", "right", timeout=30_000)
    expect(page.locator(".lesson-choice .right")).to_have_count(2)


def test_a_lesson_finished_in_the_first_release_is_still_done(open_page):
    page = settle(open_page())
    marks = {"0": "right", "3": "seen", "4": "right"}
    data = {"step-size": {"step": 0, "seed": 0, "marks": marks}, "cars": {"step": 1, "seed": 0, "marks": {"0": "seen"}}}
    page.evaluate(
        "([key, text]) => localStorage.setItem(key, text)", [PROGRESS, json.dumps({"version": 1, "data": data})]
    )
    page.click("[data-action=lessons]")
    expect(page.locator("[data-done]")).to_have_attribute("data-lesson", "step-size")
