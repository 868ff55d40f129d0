from playwright.sync_api import expect

from .explorer import settle


def test_only_a_browser_without_light_dark_is_told_that_it_is_too_old(open_page):
    page = settle(open_page())
    expect(page.locator("#old-browser")).to_be_hidden()

    def without_light_dark(route):
        route.fulfill(content_type="text/css", body=route.fetch().text().replace("light-dark(", "unknown("))

    page.route("**/*.css", without_light_dark)
    page.reload()
    expect(page.locator("#old-browser [lang=en]")).to_be_in_viewport()
    expect(page.locator("#old-browser [lang=fr]")).to_contain_text("trop ancien")
