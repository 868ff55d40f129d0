"""A student takes a lesson."""

import json

import pytest
from playwright.sync_api import expect

from descent_explorer.lessons.library import load
from descent_explorer.text.messages import LANGUAGES

from ...explorer import click, enter, link, run_script, settle, state

PROGRESS = "descent-explorer.lessons"
BLOCK_STORAGE = """for (const area of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, area, { get() { throw new DOMException("blocked", "SecurityError"); } });
}"""

# The address and the session's storage are written after compression, which takes its own time.
UNTIL_STORED = """const { decodeLink } = await load("core/link.js");
for (;; await new Promise(requestAnimationFrame)) {
  const kept = JSON.parse(sessionStorage["descent-explorer.before-lesson"]).data.spaces.mydata;
  const [aside, shown] = [kept.shot ?? await decodeLink(kept), await decodeLink(location.hash)];
  const rate = aside.space.experiment.optimizer?.learning_rate;
  if (rate === argument && shown.space.experiment?.problem.table.y) return;
}"""


def at_step(page, index):
    page.wait_for_selector(f".lesson-dots [data-step='{index}'][aria-current]")
    return settle(page)


def go_to(page, index):
    page.click(f".lesson-dots [data-step='{index}']")
    return at_step(page, index)


def checked(page, outcome):
    page.click("#lesson-check")
    page.wait_for_selector(f"#lesson-feedback[data-outcome={outcome}]")
    return settle(page).locator("#lesson-feedback")


def open_lesson(page, name):
    page.click("[data-action=lessons]")
    page.click(f"[data-lesson={name}]")
    page.wait_for_selector("#lesson-step-title")
    return settle(page)


def test_a_student_takes_a_lesson_from_the_list_to_the_end(open_page):
    page = open_lesson(settle(open_page()), "step-size")
    assert "zigzag" not in page.inner_text("#explorer")
    page.get_by_label("It overshoots more and more").check()
    expect(checked(page, "missed")).to_contain_text("The first step lands at 3")
    expect(page.locator("#verdict-title")).to_contain_text("zigzag")

    page.click("#lesson-next")
    at_step(page, 1).get_by_role("button", name="η = 0.25").click()
    expect(page.locator("#verdict-title")).to_contain_text("Diverges")

    page.click("#lesson-next")
    expect(at_step(page, 2).locator("#lesson details p").first).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    page.click("#lesson-next")
    at_step(page, 3).fill("#lesson-number", "0,5")
    expect(checked(page, "wrong")).to_contain_text("second derivative")
    assert state(page)["concealed"] == {"verdict": True, "path": True}
    page.fill("#lesson-number", "0,25")
    checked(page, "right")
    expect(page.locator("#verdict-title")).to_contain_text("Oscillates")
    page.click("#lesson-again")
    expect(page.locator("#expression")).to_have_value("10θ^2 + 3")
    page.fill("#lesson-number", "1e-1")
    checked(page, "right")

    page.click("#lesson-next")
    expect(checked(at_step(page, 4), "wrong")).to_contain_text("Your first step lands on")
    enter(page, "#learning-rate-box", "0,375")
    checked(page, "right")

    page.click("#lesson-next")
    boxes = at_step(page, 5).locator(".lesson-choice input")
    boxes.nth(0).check()
    expect(checked(page, "wrong")).to_contain_text("One is missing")

    page.click("#lesson-next")
    expect(page.locator("[data-lesson=step-size]")).to_contain_text("Done · 2/4 right")
    expect(page.locator("[data-lesson=convexity]")).to_be_focused()
    page.reload()
    at_step(page, 5).click("[data-action=lessons]")
    expect(page.locator("[data-lesson=step-size]")).to_contain_text("Done · 2/4 right")


@pytest.mark.parametrize(
    ("lesson", "step", "control"),
    [
        ("conditioning", 6, "[data-scaling=standard]"),
        ("conditioning", 6, "#findings button"),
        ("mini-batches", 4, "#findings button"),
        ("momentum", 3, "#side-stability button"),
    ],
)
def test_a_challenge_is_met_with_the_explorers_own_controls(open_page, lesson, step, control):
    page = go_to(at_step(open_page(f"?lesson={lesson}"), 0), step)
    page.locator(control).first.click()
    checked(settle(page), "right")


def test_an_ordering_is_answered_by_keyboard_on_a_phone(open_page):
    page = at_step(open_page("?lesson=best-step&lang=fr", viewport=(390, 800)), 0)
    expect(page.locator("#lesson-step-title")).to_be_focused()
    for value in ("0{,}98", "0{,}5", "0{,}8", "0{,}9"):
        row = page.locator(".lesson-ordering li", has=page.locator(f"annotation:text-is('η = {value}')"))
        row.get_by_role("button", name="Monter").focus()
        for _ in range(3):
            page.keyboard.press("Enter")
    checked(page, "right")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_address_holds_the_step_its_numbers_and_what_is_hidden(open_page):
    page = go_to(at_step(open_page("?lesson=step-size"), 0), 3)
    page.click("#lesson-solve")
    page.click("#lesson-again")
    expect(page.locator("#expression")).to_have_value("10θ^2 + 3")
    other = at_step(open_page(settle(page).url), 3)
    assert state(other) == state(page)
    expect(other.locator("#readout-rho")).to_have_text("?")

    page.go_back()
    expect(page.locator("#lesson-feedback")).to_contain_text("the limit is")
    expect(page.locator("#expression")).to_have_value("4θ^2 + 3")


def test_a_change_of_language_keeps_the_answer_and_its_hint(open_page):
    page = go_to(at_step(open_page("?lesson=step-size"), 0), 3)
    page.fill("#lesson-number", "0.5")
    checked(page, "wrong")
    page.click("#language")
    expect(page.locator("#lesson-feedback")).to_contain_text("dérivée seconde")
    expect(page.locator("#lesson-number")).to_have_value("0.5")
    expect(page.locator(".lesson-dots [aria-current]")).to_have_accessible_name("4. Trouver la limite")


@pytest.mark.parametrize("reload", [False, True])
def test_leaving_a_lesson_gives_back_the_students_own_table(open_page, reload):
    mine = {"problem": {"kind": "regression", "table": {"a": [1, 2, 4], "b": [3, 5, 6]}}, "steps": 7}
    page = settle(open_page(link("mydata", mine, side="steps")))
    before = state(page)
    go_to(open_lesson(page, "downhill"), 4)
    assert state(page)["space"]["experiment"]["problem"]["table"]["y"] == [1, 2, 6]
    if reload:
        page.reload()
        at_step(page, 4)
    page.click("#lesson-close")
    expect(page.locator("#dock")).to_be_hidden()
    assert state(settle(page)) == before

    page.go_back()
    go_to(at_step(page, 4), 3).click("#lesson-close")
    expect(page.locator("#dock")).to_be_hidden()
    assert state(settle(page)) == before


@pytest.mark.parametrize(("rows", "reload"), [(4, False), (4, True), (12_000, True)])
def test_a_table_loaded_during_a_lesson_outlasts_it(open_page, rows, reload):
    page = go_to(at_step(open_page("?lesson=downhill"), 0), 4)
    click(page, "#lesson-everything")
    page.click("#open-table")
    text = "a,b\n" + "".join(f"{i**0.5},{i**0.7}\n" for i in range(rows))
    page.set_input_files("#file", {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()})
    expect(page.locator("#table-title")).to_have_text("mine.csv")
    click(page, "#diagnose")
    enter(page, "#learning-rate-box", "0.125")
    mine = state(page)["space"]
    page.click("#lesson-reset")
    expect(page.locator("#table-summary")).to_contain_text("3 rows")
    if reload:
        run_script(page, UNTIL_STORED, 0.125)
        page.reload()
    at_step(page, 4).click("#lesson-close")
    expect(page.locator("#dock")).to_be_hidden()
    click(page, "[data-tab=mydata]")
    assert state(page)["space"] == mine


def test_progress_lasts_the_visit_when_storage_is_blocked(open_page):
    page = open_page()
    page.add_init_script(BLOCK_STORAGE)
    page.reload()
    open_lesson(settle(page), "step-size").get_by_label("It overshoots, yet closes in").check()
    checked(page, "right")
    click(page, "#lesson-close")
    page.click("[data-action=lessons]")
    expect(page.locator("[data-lesson=step-size]")).to_contain_text("1/4 right")


@pytest.mark.parametrize(
    ("record", "step"),
    [
        ({"version": 1, "data": {"cars": {"step": 2, "seed": 1, "marks": {"0": "right"}}}}, 2),
        ({"version": 1, "data": {"cars": {"step": 99, "seed": "x", "marks": 7}}}, 0),
        ("nonsense", 0),
    ],
)
def test_stored_progress_resumes_a_lesson_and_a_damaged_one_starts_it(open_page, record, step):
    page = settle(open_page())
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [PROGRESS, json.dumps(record)])
    assert state(open_lesson(page, "cars"))["slots"]["lesson"]["step"] == step


def test_an_unknown_lesson_is_named_and_the_explorer_stays(open_page):
    page = settle(open_page("?lesson=nowhere"))
    expect(page.locator("#notices")).to_contain_text("no lesson “nowhere”")
    expect(page.locator("#dock")).to_be_hidden()


def test_a_teachers_markup_stays_text(open_page, start_server, tmp_path):
    (tmp_path / "marked.toml").write_text(
        """title = '<b>x</b>'
        summary = '<i>y</i>'
        experiments.valley.problem.kind = "quadratic"
        [[steps]]
        kind = "explain"
        show = "valley"
        title = '<u>z</u>'
        text = '<img src=x> $\\href{/docs}{a}$'
        """,
        encoding="utf-8",
    )
    with start_server("--lessons", str(tmp_path)) as (url, _):
        page = open_lesson(settle(open_page(f"{url}/")), "marked")
        expect(page.locator("#lesson-title")).to_have_text("<b>x</b>")
        expect(page.locator("#lesson-body")).to_contain_text("<img src=x>")
        expect(page.locator("#lesson :is(b, u, img, a), #lessons :is(b, i)")).to_have_count(0)


def test_katex_can_set_every_formula_of_every_lesson(open_page):
    def formulas(part):
        if isinstance(part, dict) and part.get("kind") in ("math", "display"):
            yield part["text"]
        elif isinstance(part, dict | list):
            for inner in part.values() if isinstance(part, dict) else part:
                yield from formulas(inner)

    found = set()
    for lesson in load().values():
        for lang in LANGUAGES:
            steps = lesson.view(0, lang)["steps"]
            marks = [lesson.mark({"step": index}, lang) for index, step in enumerate(steps) if step["question"]]
            found |= set(formulas([steps, marks]))
    assert len(found) > 200
    script = """await load("ui/math.js");
        const set = (tex) => katex.renderToString(tex, { throwOnError: false, strict: false });
        return argument.filter((tex) => /katex-error|#cc0000/.test(set(tex)));"""
    assert run_script(settle(open_page()), script, sorted(found)) == []
