"""What the server's headers and assets mean in a real browser."""

import pytest
from playwright.sync_api import expect

DRAW_SURFACE = """async (bundle) => {
  const script = Object.assign(document.createElement("script"), { src: bundle });
  await new Promise((loaded) => document.head.append(Object.assign(script, { onload: loaded })));
  const chart = document.body.appendChild(document.createElement("div"));
  await Plotly.newPlot(chart, [{ type: "surface", z: [[1, 0, 1], [2, 1, 2]] }]);
  return [chart.querySelectorAll(".gl-container canvas").length > 0, (await Plotly.toImage(chart)).slice(0, 14)];
}"""
ASSET_BYTES = """() => performance.getEntriesByType("resource").filter(({ name }) => name.includes("/assets/"))
  .reduce((sum, { transferSize }) => sum + transferSize, 0)"""


def test_the_docs_run_an_example_offline_under_a_path_prefix(open_page, start_server):
    with start_server("--root-path", "/maths/gd") as (url, _):
        page = open_page(f"{url}/docs")
        page.locator(".opblock-summary", has_text="/healthz").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".request-url pre")).to_have_text(f"{url}/healthz")
        expect(page.locator(".live-responses-table")).to_contain_text('"status": "ok"')


def test_the_full_plotly_draws_in_3d_and_exports_under_the_policy(open_page):
    bundle = "assets/any/vendor/plotly/plotly-full.min.js"
    assert open_page("docs").evaluate(DRAW_SURFACE, bundle) == [True, "data:image/png"]


@pytest.mark.parametrize(("query", "shown"), [("?mode=embed", 1), ("", 0)])
def test_a_course_page_can_frame_embed_mode_only(browser, server_url, tmp_path, query, shown):
    course = tmp_path / "course.html"
    course.write_text(f'<iframe src="{server_url}/{query}" width="900" height="600"></iframe>')
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(course.as_uri())
        assert page.frames[1].locator("#verdict").count() == shown


def test_a_first_visit_weighs_under_500_kb_even_without_brotli(open_page, client):
    page = open_page()
    page.wait_for_load_state("networkidle")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname)")
    paths = {"/", *(path for path in fetched if path.startswith("/assets/"))}
    sizes = [client.get(path, headers={"accept-encoding": "gzip"}).headers["content-length"] for path in paths]
    assert len(sizes) > 1
    assert sum(map(int, sizes)) < 500_000


def test_a_second_visit_fetches_no_asset_again(open_page, server_url):
    page = open_page()
    page.wait_for_load_state("networkidle")
    assert page.evaluate(ASSET_BYTES) > 0
    again = page.context.new_page()
    again.goto(server_url, wait_until="networkidle")
    assert again.evaluate(ASSET_BYTES) == 0
