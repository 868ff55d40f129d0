"""Projector mode: giving a talk, and keeping its deck."""

import json

import pytest

from ...explorer import click, enter, fragment, line_of, link, settle, state
from .wall import UNREADABLE

LARGE_TABLE = {"x": [i**0.5 for i in range(12_000)], "y": [i**0.7 for i in range(12_000)]}


def valley(rate, **view):
    experiment = {"problem": {"kind": "quadratic"}, "optimizer": {"learning_rate": rate}, "steps": 2}
    return {"tab": "valley", "space": {"experiment": experiment}, **view}


def deck_link(*scenes, version=1):
    scenes = [{"title": title, "snapshot": snapshot} for title, snapshot in scenes]
    deck = {"format": "descent-explorer/deck", "version": version, "tables": [], "scenes": scenes}
    return "?mode=present" + fragment({"tab": "valley", "space": {}, "slots": {"deck": deck}})


def presenting(page):
    page.wait_for_selector("#presenter")
    return settle(settle(page))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def save_scene(page, title):
    press(page, "s")
    page.keyboard.type(title)
    press(page, "Enter")
    page.wait_for_selector("#scenes", state="hidden")


def titles(page):
    return page.locator("#scene-list input").evaluate_all("boxes => boxes.map((box) => box.value)")


def on_screen(page):
    """The scene's title, the outcome, and how many points of the path are drawn."""
    outcome = page.get_attribute("#verdict", "data-outcome")
    return page.inner_text("#scene-title > :last-child"), outcome, len(line_of(page, "plot"))


def finish_playing(page):
    page.wait_for_selector("#play:has-text('Play')")
    settle(page)


HIDDEN = {"path": True, "verdict": True}
TALK = deck_link(("Too long?", valley(1.1, concealed=HIDDEN)), ("Shorter", valley(0.4)))


def test_a_clicker_gives_a_whole_deck(open_page):
    page = presenting(open_page(TALK))
    assert on_screen(page) == ("Too long?", "concealed", 1)
    assert page.text_content("#readout-rho") == "?"
    page.focus("#learning-rate-box")  # a clicker must not depend on the focus
    press(page, "PageDown")
    finish_playing(page)
    assert on_screen(page) == ("Too long?", "concealed", 3)
    press(page, "PageDown")
    assert on_screen(page) == ("Too long?", "diverge", 3)
    press(page, "PageDown", "PageDown")
    assert on_screen(page) == ("Shorter", "converge", 3)
    press(page, "PageUp")
    assert on_screen(page) == ("Too long?", "concealed", 1)


def test_the_arrows_step_then_go_on_through_the_deck(open_page):
    page, seen = presenting(open_page(TALK)), []
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"] * 3:
        press(page, key)
        seen.append(on_screen(page))
    assert seen == [
        ("Too long?", "concealed", 2),
        ("Too long?", "concealed", 3),
        ("Too long?", "diverge", 3),
        ("Shorter", "converge", 3),
        ("Shorter", "converge", 2),
        ("Shorter", "converge", 1),
        ("Too long?", "concealed", 1),
    ]


def test_the_button_presents_and_space_plays_even_after_a_click(open_page):
    page = settle(open_page())
    page.click("[data-action=present]")
    presenting(page)
    assert page.evaluate("document.fullscreenElement !== null")
    assert "mode=present" in page.url
    click(page, "#present-verdict")
    press(page, "Space")
    assert (page.text_content("#play").strip(), state(page)["concealed"]["verdict"]) == ("Pause", True)
    click(page, "#present-leave")
    assert "mode=" not in page.url
    assert page.is_visible("#tabs")
    click(page, "#reveal")
    assert page.get_attribute("#verdict", "data-outcome") == "converge"


def test_a_clicker_gives_a_lesson_with_its_solutions_and_goes_on_to_the_next(open_page):
    page = presenting(open_page(TALK))
    click(page, "#present-leave")
    page.click("[data-action=lessons]")
    page.click("[data-lesson=convexity]")
    page.click(".lesson-dots [data-step='3']")
    page.wait_for_selector("#lesson-solve")
    page.click("[data-action=present]")
    presenting(page)
    for key, sign in [
        ("PageDown", "#lesson-feedback:has-text('one more column')"),
        ("PageDown", "#lesson-step-title:has-text('What it does not promise')"),
        ("PageDown", "#lesson-feedback:has-text('Whether it settles')"),
        ("PageDown", "#lesson-title:has-text('The narrow valley')"),
    ]:
        press(page, key)
        page.wait_for_selector(sign)
        assert settle(page).evaluate(UNREADABLE) == []


def test_no_other_verdict_shows_while_a_decks_first_scene_is_on_its_way(open_page, server_url):
    page, held = open_page("docs/nothing"), []
    page.route(
        "**/descent?*", lambda route: held.append(route) if "1.1" in route.request.post_data else route.continue_()
    )
    page.goto(f"{server_url}/{deck_link(('Too long', valley(1.1)))}")
    page.wait_for_selector("#presenter")
    while not held:
        page.wait_for_timeout(50)
    assert not page.is_visible("#verdict-title")
    held[0].continue_()
    page.wait_for_selector("#verdict[data-outcome=diverge]")


def test_a_revised_deck_is_told_from_the_first_and_can_be_deleted(open_page, server_url):
    page = presenting(open_page(deck_link(("Talk", valley(0.5)))))
    page.goto(f"{server_url}/{deck_link(('Talk', valley(0.6)))}")
    page.wait_for_function("() => document.getElementById('learning-rate-box').value === '0.6'")
    press(presenting(page), "d")
    names = page.locator("#deck-choice option")
    assert sorted(names.all_text_contents()) == ["Talk (1 scene), version 1", "Talk (1 scene), version 2"]
    page.wait_for_selector("#deck-local-only")
    click(page, "#deck-delete")
    assert names.all_text_contents() == ["Talk (1 scene)", "New deck"]
    click(page, "#scene-undo")
    assert titles(page) == ["Talk"]


def test_a_deck_is_built_ordered_and_kept(open_page):
    page = presenting(open_page("?mode=present"))
    save_scene(page, "First")
    enter(page, "#learning-rate-box", "1.2")
    page.locator("#learning-rate-box").blur()
    press(page, "v")
    save_scene(page, "Second")
    press(page, "e")
    click(page, "[data-tab=rent]")
    save_scene(page, "Third")
    press(page, "d")
    click(page, "#scene-list li:nth-child(2) [data-scene-tool=earlier]")
    click(page, "#scene-list li:nth-child(3) [data-scene-tool=delete]")
    assert titles(page) == ["Second", "First"]
    click(page, "#scene-undo")
    click(page, "#scene-list li:nth-child(1) [data-scene-tool=show]")

    page.reload()
    assert on_screen(presenting(page)) == ("Second", "concealed", 21)
    press(page, "d")
    assert titles(page) == ["Second", "First", "Third"]
    page.wait_for_selector("#deck-link-copy:enabled")

    other = presenting(open_page(page.input_value("#deck-link")))
    press(other, "PageDown")
    assert on_screen(other) == ("Second", "diverge", 21)
    press(other, "PageDown", "PageDown")
    assert state(other)["tab"] == "rent"


def test_a_linked_deck_goes_beside_ones_own(open_page, server_url):
    page = presenting(open_page("?mode=present"))
    save_scene(page, "Mine")
    for _ in range(2):
        page.goto("about:blank")
        page.goto(f"{server_url}/{TALK}")
        press(presenting(page), "d")
    assert titles(page) == ["Too long?", "Shorter"]
    assert page.locator("#deck-choice option").count() == 2
    page.select_option("#deck-choice", label="Mine (1 scene)")
    assert titles(settle(page)) == ["Mine"]


def test_a_deck_too_large_for_a_link_goes_by_file_and_survives_a_reload(open_page, tmp_path):
    experiment = {"problem": {"kind": "regression", "table": LARGE_TABLE}, "steps": 2}
    snapshot = {"tab": "mydata", "space": {"experiment": experiment}}
    source = tmp_path / "experiment.json"
    source.write_text(json.dumps({"format": "descent-explorer/experiment", "version": 1, "snapshot": snapshot}))
    page = presenting(open_page("?mode=present"))
    press(page, "d")
    page.set_input_files("#deck-open-file", source)
    page.wait_for_selector("#scenes .outcome:has-text('experiment.json')")
    for _ in range(3):
        click(page, "#scene-add")
    page.wait_for_selector("#deck-too-large")
    assert not page.is_visible("#deck-link")
    with page.expect_download() as saved:
        page.click("#deck-save")
    assert json.loads(saved.value.path().read_bytes())["tables"] == [LARGE_TABLE]

    other = presenting(open_page("?mode=present"))
    press(other, "d")
    other.set_input_files("#deck-open-file", saved.value.path())
    other.wait_for_selector("#scenes .outcome:has-text('Opened')")
    settle(other).reload()
    other.wait_for_selector("#presenter")
    assert state(settle(other))["space"]["experiment"] == experiment


def test_a_crafted_title_stays_text(open_page):
    title = "<img src=x onerror=alert(1)>{count}</option><script>alert(2)</script>"
    page = presenting(open_page(deck_link((title, valley(0.5)))))
    press(page, "d")
    assert (on_screen(page)[0], titles(page)) == (title, [title])
    assert page.locator("img[src=x]").count() == 0


@pytest.mark.parametrize("viewport", [(1024, 768), (1920, 1080)])
def test_it_fills_the_screen_in_large_type(open_page, viewport):
    rent = link("rent", {"problem": {"kind": "regression", "dataset": "rent", "scaling": "none"}, "steps": 30})
    page = presenting(open_page(f"?mode=present&lang=fr{rent}", viewport))
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [*viewport]
    size = page.evaluate("parseFloat(getComputedStyle(document.getElementById('verdict-title')).fontSize)")
    assert size >= viewport[1] / 42
    assert page.locator("[data-chart=plot]").bounding_box()["height"] > 0.7 * viewport[1]
    assert not page.is_visible("#join")


def test_the_address_to_join_is_shown_until_the_talk_begins(open_page, start_server):
    with start_server("--public-url", "https://maths.example.org/descent/") as (url, _):
        page = presenting(open_page(f"{url}/?mode=present"))
        assert page.inner_text("#join") == "https://maths.example.org/descent"
        page.wait_for_function("() => document.querySelector('#join img').naturalWidth > 100")
        press(page, "Space")
        assert not page.is_visible("#join")
