"""What Python writes, the page opens."""

import numpy as np
import pytest
from pytest import approx

from descent_explorer import explore

from .explorer import run_script, settle, state

FLATS = {"2020": [30, 45, 60, 80, 95.5], "town": ["Pau", "Nice", None, "Pau", "Nice"], "1": [5, 9, 9, 13, 19]}


def end_in_page(page):
    return run_script(page, "return (await load('api/view.js')).currentView().descent.final.theta;")


@pytest.mark.parametrize(
    ("data", "settings", "tab"),
    [
        ({"problem": {"kind": "quadratic", "condition": 30}}, {"method": "adam", "betas": (0.8, 0.9)}, "valley"),
        ("cars", {"scaling": "minmax", "batch_size": 4, "schedule": "inverse", "lang": "fr"}, "cars"),
        ("exam", {"validation": 0.2}, "mydata"),
        ("x^4 - 3x^2 + x", {"start": 2}, "formula"),
        ("moons", {"hidden": [4]}, "network"),
        (FLATS, {"ridge": 0.5}, "mydata"),
    ],
)
def test_a_link_opens_the_same_run(open_page, server_url, data, settings, tab):
    result = explore(data, lr=0.01, steps=25, **settings)
    page = settle(open_page(result.link(f"{server_url}/")))
    assert state(page)["tab"] == tab
    assert end_in_page(page) == approx(result.theta.tolist())
    assert page.inner_text("#verdict-title") == result.verdict["title"]


def test_a_saved_run_opens_a_table_that_no_link_can_hold(open_page, tmp_path):
    result = explore(np.random.default_rng(0).normal(size=(3000, 3)), lr=0.1, steps=5)
    result.save(tmp_path / "run.json")
    page = settle(open_page())
    drop = """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([argument], "run.json", { type: "application/json" }));
        await load("features/mydata/drop.js");
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""
    run_script(page, drop, (tmp_path / "run.json").read_text())
    page.wait_for_selector("#table-summary:has-text('3,000')")
    assert end_in_page(settle(page)) == approx(result.theta.tolist())


def test_plotly_plays_the_figure(browser, tmp_path):
    explore("rent", lr=0.1, steps=6).plot().write_html(tmp_path / "figure.html", auto_play=False)
    page = browser.new_page()
    page.goto((tmp_path / "figure.html").as_uri())
    page.wait_for_selector(".updatemenu-button")
    page.evaluate(
        """window.counts = [];
        const plot = document.querySelector(".js-plotly-plot");
        plot.on("plotly_animatingframe", (event) => counts.push(event.frame.data[0].x.length));"""
    )
    page.click(".updatemenu-button")
    page.wait_for_function("counts.at(-1) === 7")
    assert page.evaluate("counts") == [1, 2, 3, 4, 5, 6, 7]
    page.close()
