"""Driving the explorer's page, for every browser test."""

import base64
import json
import zlib
from urllib.parse import urlsplit

# The page's own modules, which a test reaches at the address that the page loaded them from.
_IMPORT = """const load = (path) =>
  import(new URL(JSON.parse(document.getElementById("config").textContent).assets + "js/" + path, location));"""
_TWO_FRAMES = "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"


def run_script(page, body, argument=None):
    """Run the body of an async function in the page, with `load(module)` and `argument` at hand."""
    return page.evaluate(f"async (argument) => {{ {_IMPORT} {body} }}", argument)


def settle(page, status="ready"):
    """Wait until the page has drawn the answer to its latest input."""
    page.evaluate(_TWO_FRAMES)
    page.wait_for_selector(f"#explorer[data-status={status}]", state="attached")
    page.evaluate(_TWO_FRAMES)
    return page


def fragment(snapshot, version=1):
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(snapshot).encode()))
    return f"#v={version}&s={packed.decode().rstrip('=')}"


def link(tab, experiment, **space):
    """The address of an experiment, relative to the page."""
    return fragment({"tab": tab, "space": {"experiment": experiment, **space}})


def enter(page, selector, text, status="ready"):
    page.fill(selector, text)
    page.press(selector, "Enter")
    settle(page, status)


def click(page, selector):
    page.click(selector)
    settle(page)


def open_side(page, name):
    """Open a side view, by its tab or from the menu that holds those for which the row has no room."""
    tab = page.locator(f"#side-tab-{name}")
    if tab.is_visible():
        tab.click()
    else:
        page.select_option("#more-sides", name)
    page.wait_for_selector(f"#side-{name} > :visible")
    settle(page)


def offered_sides(page):
    script = "return (await load('ui/shell/arrangement.js')).offeredSides((await load('api/view.js')).currentView());"
    return run_script(page, script)


def state(page):
    """What a link would hold: the tab, its `space`, and the view's flags."""
    return run_script(page, "return (await load('core/store.js')).snapshot();")


def figure(page, chart):
    """What a chart last drew, with its marks in one list."""
    page.wait_for_selector(f"[data-chart={chart}] > svg[aria-label]")
    return run_script(
        page,
        """const { figure } = (await load("chart/chart.js")).charts.get(argument);
        return JSON.parse(JSON.stringify({ ...figure, marks: figure.marks.flat(Infinity).filter(Boolean) }));""",
        chart,
    )


def line_of(page, chart, color="path"):
    """The points of a chart's last line in that colour."""
    lines = [mark for mark in figure(page, chart)["marks"] if mark["type"] == "line" and mark.get("color") == color]
    return lines[-1]["points"]


def drag(page, slider, start, end, release=True):
    """Drag a slider's thumb between two shares of its length."""
    box = page.locator(slider).bounding_box()
    thumb = 22
    left, length, y = box["x"] + thumb / 2, box["width"] - thumb, box["y"] + box["height"] / 2
    page.mouse.move(left + start * length, y)
    page.mouse.down()
    page.mouse.move(left + end * length, y, steps=6)
    if release:
        page.mouse.up()
        settle(page)


def requests_of(page):
    """A list that grows by (endpoint, body) at each POST to the API."""
    sent = []

    def note(request):
        if request.method == "POST":
            sent.append((urlsplit(request.url).path.rpartition("/")[2], request.post_data_json))

    page.on("request", note)
    return sent
