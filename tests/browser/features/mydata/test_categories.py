"""Text columns, from the file dialog to the fit, the prediction and the link."""

import pytest
from playwright.sync_api import expect

from ...explorer import click, enter, figure, offered_sides, open_side, settle
from .test_mydata import best_fit, diagnose, open_tab, problem, upload  # noqa: F401

RENTS = "town,area,rent\n" + "".join(
    f"{town},{area},{100 + 10 * area + extra}\n"
    for town, extra, areas in [("Pau", 50, (30, 41, 77)), ("Dax", 0, (25, 58, 90)), ("Lyon", 300, (22, 35, 64, 48))]
    for area in areas
)


def test_yes_and_no_are_a_logistic_target(open_tab):  # noqa: F811
    page = open_tab()
    diagnose(page, "hours,passed\n1,No\n2,No\n3,Yes\n4,No\n5,Yes\n6,Yes\n")
    assert (problem(page)["target"], problem(page)["model"]) == ("passed", "logistic")
    assert "points" not in offered_sides(page)
    open_side(page, "fit")
    enter(page, "#predict-0", "3.5")
    expect(page.locator("#exact-prediction")).to_have_text("0.5")  # by symmetry
    expect(page.locator("#equation")).to_contain_text("P(passed = Yes)")


def test_a_text_feature_is_fitted_predicted_from_and_kept_in_the_link(open_tab, open_page):  # noqa: F811
    page = open_tab()
    upload(page, RENTS)
    expect(page.locator("#preview tbody tr").last).to_contain_text("880")
    expect(page.get_by_label("Target: town")).not_to_be_checked()
    page.get_by_label("Feature: town").check()
    click(page, "#diagnose")
    assert best_fit(page) == pytest.approx([100, 300, 50, 10])
    open_side(page, "fit")
    page.select_option("#predict-0", "Lyon")
    enter(settle(page), "#predict-1", "40")
    expect(page.locator("#exact-prediction")).to_have_text("800")
    page.reload()
    expect(settle(page).locator("#exact-prediction")).to_have_text("800")


def test_a_lone_text_feature_names_the_ticks(open_tab):  # noqa: F811
    page = open_tab()
    diagnose(page, "town,rent\nPau,500\nDax,400\nPau,600\nDax,420\n")
    open_side(page, "fit")
    assert best_fit(page) == pytest.approx([410, 140])
    assert figure(page, "fit")["x"]["words"] == ["Dax", "Pau"]
