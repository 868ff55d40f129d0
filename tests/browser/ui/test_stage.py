"""Any view can be the large one."""

import numpy as np
import pytest
from playwright.sync_api import expect

from ..explorer import click, figure, link, offered_sides, run_script, settle, state

EXAM = {"problem": {"kind": "regression", "dataset": "exam", "model": "logistic"}, "steps": 50}


def test_the_opening_screen_has_no_more_controls_than_the_first_release(open_page):
    page = settle(open_page())
    assert page.locator("#explorer :is(button, input, select, a):visible").count() <= 25


def test_a_view_is_enlarged_and_the_landscape_stays_in_sight(open_page):
    page = settle(open_page())
    page.hover("#cost")
    click(page, "#cost .enlarge")
    expect(page.locator("#main-views [data-chart=cost]")).to_be_visible()
    expect(page.locator("#side [data-chart=plot]")).to_be_visible()
    page.click("[data-tool=views]")
    click(page, "#view-menu [data-beside=steps]")
    other = settle(
        open_page(run_script(page, "return (await load('core/snapshots.js')).linkTo(argument);", state(page)))
    )
    expect(other.locator("#main-views > .panel")).to_have_count(2)
    assert {"cost", "steps"}.isdisjoint(offered_sides(other))


def test_classes_lead_with_the_data_shaded_by_the_models_probability(open_page):
    page = settle(open_page(link("mydata", EXAM)))
    expect(page.locator("#main-views [data-chart=scatter] image")).to_be_visible()
    shade = next(mark for mark in figure(page, "scatter")["marks"] if mark["type"] == "shade")
    model = run_script(page, "return (await load('api/view.js')).currentView().descent.model;")
    score = model["intercept"] + np.dot(model["coefficients"], [shade["x"][1], shade["y"][0]])
    assert shade["values"][0][-1] == pytest.approx(1 / (1 + np.exp(-score)))


def test_the_3d_view_names_its_runs_and_a_link_keeps_its_angle(open_page):
    pins = [{"optimizer": {"method": "adam"}}]
    page = open_page(
        link("valley", {"problem": {"kind": "quadratic"}, "steps": 9}, surface=True, pins=pins), (900, 600)
    )
    expect(page.locator("#surface .legendtext")).to_have_text(["Plain descent", "Adam"], timeout=90_000)
    box = settle(page).locator("#surface").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2, steps=3)
    settle(page).mouse.up()
    camera = state(settle(page))["space"]["camera"]
    other = open_page(
        run_script(page, "return (await load('core/snapshots.js')).linkTo(argument);", state(page)), (900, 600)
    )
    other.wait_for_selector("#surface canvas", timeout=90_000)
    eye = other.evaluate("document.querySelector('#surface .canvas').layout.scene.camera.eye")
    assert [eye[axis] for axis in "xyz"] == pytest.approx(camera)
