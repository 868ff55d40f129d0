"""A lesson in a course page's frame."""

import re

from playwright.sync_api import expect

from ...explorer import settle


def test_a_lesson_is_taken_in_the_frame_that_share_gives(open_page, tmp_path):
    page = open_page("?lesson=step-size")
    page.click("#lesson [data-step='3']")
    expect(page.locator("#lesson-step-title")).to_contain_text("Find the limit")
    page.click("[data-action=share]")
    expect(page.locator("#share-frame")).to_have_value(re.compile("mode=embed"))
    code = page.input_value("#share-frame")

    course = tmp_path / "course.html"
    course.write_text(f'<div style="height: 500px"></div>{code}', encoding="utf-8")
    page.goto(course.as_uri())
    frame = page.locator("iframe").content_frame
    frame.locator("#lesson-body input").wait_for(state="attached", timeout=120_000)  # a site starts its engine again
    assert page.evaluate("scrollY") == 0, "the lesson must not pull the course page down to itself"

    page.locator("iframe").scroll_into_view_if_needed()
    settle(page.frames[1])
    assert frame.locator("#verdict").get_attribute("data-outcome") != "converge"
    expect(frame.locator("#reveal")).to_have_count(0)
    expect(frame.locator("[data-chart=plot]")).to_be_in_viewport(ratio=1)
    frame.locator("#lesson-body input").fill("2/8")  # J = 4θ² + 3
    frame.locator("#lesson-body input").press("Enter")
    expect(frame.locator("#lesson [data-step='3']")).to_have_attribute("data-mark", "right", timeout=60_000)
