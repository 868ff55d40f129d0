"""WCAG 2.2 AA on every screen in both themes, and the page by keyboard, by screen reader and without motion."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from ..explorer import click, enter, fragment, link, offered_sides, open_side, run_script, settle, state

AXE = (Path(__file__).parents[1] / "vendor" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")
WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
# A theme changes nothing but colours.
COLOURS = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}
VIOLATIONS = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}"""
UNDESCRIBED_CHARTS = """[...document.querySelectorAll(".chart > svg[role=img]")]
  .filter((chart) => chart.checkVisibility() && !/\\d|\\?/.test(chart.ariaLabel ?? ""))
  .map((chart) => chart.parentElement.dataset.chart)"""
RAW_RENT = {"kind": "regression", "dataset": "rent", "scaling": "none"}
FLATS = "id;town;area;age;rent\n1;Sion;30,5;5;900\n2;Bex;45;NA;1100\n3;Nyon;52;12;1400\n4;Gland;70;33;1500\n"


@pytest.fixture
def visit(open_page):
    """A settled page that holds axe. Without motion, no colour is caught halfway through a transition."""

    def visit(path="", **options):
        page = settle(open_page(path, reduced_motion="reduce", **options))
        page.evaluate(AXE)
        return page

    return visit


@pytest.fixture
def audit():
    """`audit(page, selector)` waits for the screen that `selector` marks. All violations are reported together."""
    found = []

    def audit(page, selector):
        page.wait_for_selector(selector)
        page.wait_for_selector("#explorer:not([data-status=waiting])", state="attached")
        expect(page.locator(".stale:visible, [aria-busy=true]:visible")).to_have_count(0, timeout=30_000)
        found.extend(f"{selector}: chart {name} has no text" for name in page.evaluate(UNDESCRIBED_CHARTS))
        for theme, rules in (("dark", COLOURS), ("light", WCAG)):
            page.emulate_media(color_scheme=theme)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            found.extend(f"{selector}, {theme}: {fault}" for fault in page.evaluate(VIOLATIONS, rules))

    yield audit
    assert not found, "\n".join(found)


def chart(name):
    return f"[data-chart={name}] > svg[aria-label]"


def test_axe_sees_a_fault(visit):
    page = visit()
    page.evaluate("document.getElementById('verdict-message').style.color = '#ddd'")
    assert "color-contrast at #verdict-message" in page.evaluate(VIOLATIONS, COLOURS)[0]


def test_each_tab_and_its_tools(visit, audit):
    page = visit()
    audit(page, chart("rate"))
    enter(page, "#learning-rate-box", "1")
    page.fill("#condition-box", "many")
    page.press("#condition-box", "Enter")
    audit(page, ".field-error:not(:empty)")
    page.click("[data-tab=cars]")
    page.click("button:has-text('Side by side')")
    audit(page, chart("twin"))
    page.click("[data-tab=formula]")
    page.click("#open-gallery")
    audit(page, "#gallery [data-entry]")
    page.keyboard.press("Escape")
    click(page, "[data-tool=basins]")
    open_side(page, "steps")
    audit(page, "#side-steps table")
    page.click("[data-tool=surface]")
    audit(page, "#surface canvas")


SIDES = {
    "fit": chart("fit"),
    "table": "#side-table tbody tr",
    "rate": chart("rate"),
    "stability": chart("stability"),
    "modes": chart("modes"),
    "spectrum": chart("spectrum"),
    "steps": "#side-steps tbody tr",
    "formulas": "#side-formulas .katex",
    "stopping": chart("stopping"),
    "compare": "#side-compare tbody tr",
    "check": "#check-log",
}


def test_each_side_view_and_the_options(visit, audit):
    optimizer = {"method": "momentum", "learning_rate": 1e-6}
    experiment = {
        "problem": {**RAW_RENT, "degree": 2},
        "optimizer": optimizer,
        "stop": {"gradient_norm": 1},
        "steps": 4,
    }
    page = visit(link("rent", experiment, pins=[{"optimizer": {"method": "adam"}}]))
    assert offered_sides(page) == list(SIDES)
    for side, selector in SIDES.items():
        open_side(page, side)
        audit(page, selector)
    page.click("#open-options")
    audit(page, "#option-batch-size")
    page.click("#more-findings")
    audit(page, "#diagnosis[data-expanded]")


def test_ones_own_data_and_its_check(visit, audit):
    page = visit()
    open_side(page, "check")
    page.fill("#check-log", "step 1: -0.8, 1.7")
    audit(page, "#check-verdict")
    page.click("[data-tab=mydata]")
    audit(page, "#point")
    page.click("#open-table")
    page.set_input_files("#file", {"name": "flats.csv", "mimeType": "text/csv", "buffer": FLATS.encode()})
    page.click(".sheet summary")
    audit(page, "#notes li")
    page.set_input_files("#file", {"name": "empty.csv", "mimeType": "text/csv", "buffer": b"no\nnumbers\n"})
    audit(page, "#question")


def test_the_lessons_and_each_kind_of_question(visit, audit):
    page = visit()
    page.click("[data-action=lessons]")
    audit(page, "[data-lesson=step-size]")
    page.click("[data-lesson=step-size]")
    audit(page, "#lesson [type=radio]")
    page.get_by_label("It overshoots more and more").check()
    page.click("#lesson-check")
    audit(page, "#lesson-feedback[data-outcome=missed]")
    page.click(".lesson-dots [data-step='2']")
    page.click("#lesson summary")
    audit(page, "#lesson details[open]")
    page.click(".lesson-dots [data-step='3']")
    page.fill("#lesson-number", "0.5")
    page.click("#lesson-check")
    audit(page, "#lesson-feedback[data-outcome=wrong]")
    page.click("[data-action=lessons]")
    page.click("[data-lesson=best-step]")
    audit(page, ".lesson-ordering")


def test_sharing_presenting_and_a_frame(visit, audit):
    page = visit()
    page.click("[data-action=share]")
    for section in ("link", "pictures", "numbers", "code"):
        page.click(f"[data-section={section}]")
        audit(page, f"#share[data-ready] #share-{section} button")
    page = visit("?mode=present", viewport=(1024, 768))
    audit(page, "#presenter")
    page.keyboard.press("?")
    audit(page, "#keys[open]")
    page.keyboard.press("Escape")
    page.keyboard.press("s")
    audit(page, "#scene-list input")
    hidden = fragment({"tab": "rent", "space": {}, "concealed": {"verdict": True, "path": True}})
    audit(visit(f"?mode=embed{hidden}", viewport=(800, 500)), "#reveal")


def test_a_phone(visit, audit):
    page = visit("?lang=fr", viewport=(390, 844), has_touch=True, is_mobile=True)
    audit(page, chart("rate"))
    page.tap("[data-tab=mydata]")
    audit(page, "#point")
    page.tap("#open-table")
    audit(page, "#preview")


def tab_to(page, selector):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_the_story_by_keyboard_alone_is_announced(open_page):
    page = settle(open_page())
    announced = page.locator("#verdict[role=status][aria-busy=false]")
    tab_to(page, "#start")
    expect(page.locator("#start")).not_to_have_css("outline-style", "none")
    page.keyboard.press("ArrowLeft")
    assert state(settle(page))["space"]["experiment"]["start"][0] < 1
    tab_to(page, "#learning-rate")
    page.keyboard.press("End")
    expect(announced).to_contain_text("Diverges")
    settle(page)
    tab_to(page, "#findings button")
    page.keyboard.press("Enter")
    expect(announced).to_contain_text("Converges")
    tab_to(page, "[role=tab]")
    page.keyboard.press("ArrowRight")
    page.wait_for_selector(chart("modes"))
    tab_to(page, "[data-tab=rent]")
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-scaling=none]")
    tab_to(settle(page), "[data-scaling=none]")
    page.keyboard.press("Space")
    expect(page.locator("#findings")).to_contain_text("44,170")
    tab_to(settle(page), "#more-sides")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#side-modes")).to_be_visible()


def test_with_reduced_motion_a_run_plays_in_whole_steps(visit):
    steps = run_script(
        visit(link("valley", {"problem": {"kind": "quadratic"}, "steps": 3})),
        """const [{ play, isPlaying }, { currentView }] = [await load("ui/player.js"), await load("api/view.js")];
        const seen = new Set();
        for (play(0); isPlaying(); seen.add(currentView().step)) await new Promise(requestAnimationFrame);
        return [...seen];""",
    )
    assert 3 in steps
    assert set(steps) <= {0, 1, 2, 3}
