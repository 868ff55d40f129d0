"""Every view is of the step shown, and says enough to redo it by hand."""

import numpy as np
import pytest
from playwright.sync_api import expect

from ...explorer import click, enter, figure, line_of, link, open_side, settle, state

RENT = {"kind": "regression", "dataset": "rent"}
VALLEY = {"problem": {"kind": "quadratic", "condition": 10}, "optimizer": {"learning_rate": 0.9}, "steps": 20}
MARK_ON_SCREEN = """(input) => {
  const [mark, box] = [input.nextElementSibling.querySelector("mark"), input].map((e) => e.getBoundingClientRect());
  const ruler = document.createElement("canvas").getContext("2d");
  const style = getComputedStyle(input);
  ruler.font = `${style.fontSize} ${style.fontFamily}`;
  const before = ruler.measureText(input.value.split("$")[0]).width + parseFloat(style.paddingLeft) + 1;
  return [mark.left - (box.left + before - input.scrollLeft), mark.left > box.left && mark.right < box.right];
}"""


def latex(page, name):
    return page.text_content(f"#formula-{name} annotation")


def test_any_step_of_a_long_run_can_be_seen_in_every_view(open_page):
    slow = VALLEY | {"optimizer": {"learning_rate": 1e-5}, "steps": 100_000}
    page = settle(open_page(link("valley", slow, side="steps")))
    row = page.locator("#side-steps [aria-current]")
    expect(row.locator("th")).to_have_text("100,000")
    expect(row).to_be_in_viewport()
    click(page, "#step-back")
    expect(page.locator("#step-shown")).to_have_text("step 99,999 of 100,000")
    enter(page, "#go-to-step", "54321")
    expect(row).to_be_in_viewport()
    theta = [(1 - 2e-5) ** 54321, 2 * (1 - 2e-6) ** 54321]
    assert [float(text) for text in row.locator("td").all_inner_texts()[:2]] == pytest.approx(theta, rel=1e-5)
    assert line_of(page, "plot")[-1] == pytest.approx(theta)
    open_side(page, "formulas")
    assert latex(page, "current").startswith(r"\theta^{54321}")


def test_a_playback_that_is_left_rests_on_a_whole_step(open_page):
    page = settle(open_page(link("valley", VALLEY, step=3.4)))
    assert line_of(page, "plot")[-1] == pytest.approx([(-0.8) ** 3, 2 * 0.82**3])


def test_a_figure_is_never_rounded_onto_its_threshold(open_page):
    page = settle(open_page())
    for rate, rho in (("1.0006", "1.001"), ("0.0025", "0.9995"), ("0.0026", "0.999"), ("1", "1.00")):
        enter(page, "#learning-rate-box", rate)
        assert page.inner_text("#readout-rho") in {rho, "1 − 5×10⁻⁴" if rate == "0.0025" else rho}


def test_the_fit_tells_now_from_exact_and_scores_every_step(open_page, client):
    experiment = {"problem": RENT, "optimizer": {"learning_rate": 0.1}, "steps": 9, "predict": {"surface": 50}}
    page = settle(open_page(link("rent", experiment, step=1)))
    x, y = (np.array(column) for column in client.get("/api/v1/datasets/rent").json()["table"].values())
    line = 0.2 * np.polyfit(x, y, 1)  # from zero, one step of 0.1 goes a fifth of the way
    expect(page.locator("#equation")).to_have_text("rent (CHF) = 104.8 + 4.031 × surface (m²)")
    expect(page.locator(".predict .answer")).to_have_text(f"now {np.polyval(line, 50):.1f} exact 1,532")
    r2 = 1 - np.mean((np.polyval(line, x) - y) ** 2) / y.var()
    expect(page.locator(".fit tbody tr:last-child td").first).to_have_text(f"{r2:.2f}".replace("-", "−"))
    expect(page.locator("[data-chart=plot]")).to_contain_text("θ₁ (surface, scaled data)")


def test_the_formulas_are_enough_to_redo_a_step(open_page):
    experiment = {"problem": RENT | {"loss": "half_mse"}, "optimizer": {"learning_rate": 0.12345}, "steps": 9}
    page = settle(open_page(link("rent", experiment, side="formulas", step=3)))
    assert latex(page, "current").startswith(r"\theta^{3}")
    assert "0.12345" in latex(page, "current")
    assert latex(page, "gradient") == r"\nabla J = \frac1n X^\top(X\theta - y)"
    assert latex(page, "hessian").endswith(r"{pmatrix}1&0\\0&1\end{pmatrix}")
    click(page, "#open-options")
    expect(page.locator("#options .hint")).to_contain_text("School 42")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_typo_in_a_long_formula_is_marked_where_it_is(open_page, width):
    page = settle(open_page(viewport=(width, 800)))
    click(page, "[data-tab=formula]")
    enter(page, "#expression", "x^2 + " * 20 + "$y" + " + y^2" * 20, "refused")
    for _ in ("with the focus", "without"):
        assert settle(page, "refused").eval_on_selector("#expression", MARK_ON_SCREEN) == [
            pytest.approx(0, abs=2),
            True,
        ]
        page.locator("#expression").blur()


def test_basins_come_back_after_3d_and_the_two_buttons_have_words(open_page):
    page = settle(open_page(viewport=(390, 800)))
    click(page, "[data-tab=formula]")
    expect(page.locator("#open-gallery span")).to_be_in_viewport(ratio=1)
    page.route("**/plotly-full*", lambda route: route.abort())
    for tool in ("basins", "surface", "basins"):
        page.click(f"[data-tool={tool}]")
    expect(page.locator("[data-tool][aria-pressed=true] span")).to_have_text(["Basins"])
    expect(page.locator("[data-tool=basins] span")).to_be_visible()


def test_a_race_lasts_until_the_runs_have_arrived(open_page):
    page = settle(open_page(link("valley", VALLEY, side="compare", pins=[{"optimizer": {"learning_rate": 0.5}}])))
    expect(page.locator("#side-compare tbody tr").first).not_to_contain_text("…")
    expect(page.locator("#side-compare .winner")).to_contain_text("70")
    page.click("#race")
    expect(page.locator("#play")).to_have_text("Pause")
    slowest = np.log(1e-6 * np.sqrt(5) / 2) / np.log(0.9)  # η = 0.5 ends θ₁ at once, and multiplies θ₂ by 0.9
    assert state(page)["space"]["experiment"]["steps"] == np.ceil(slowest)


def test_a_mode_that_blows_up_stays_in_view(open_page):
    experiment = {"problem": {"kind": "quadratic"}, "optimizer": {"learning_rate": 2}, "steps": 20}
    page = settle(open_page(link("valley", experiment, side="modes")))
    low, high = figure(page, "modes")["y"]["range"]
    sizes = [size for _, size in line_of(page, "modes", "run-1")]
    assert sizes == pytest.approx([3**step for step in range(21)])  # |1 − 2·2| a step
    assert low < sizes[0] < sizes[-1] < high


def test_the_standings_made_large_keep_the_race_beside_them(open_page):
    pins = [{"optimizer": {"method": "adam"}}]
    page = settle(open_page(link("valley", {"problem": {"kind": "quadratic"}}, pins=pins, main=["compare"])))
    assert page.get_attribute("#explorer", "data-main") == "plot compare"
