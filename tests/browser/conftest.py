import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
# Compositing the whole page through the software GPU too would make every test several times slower.
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => {
  console.error(`CSP violation: ${event.violatedDirective} blocked ${event.blockedURI} in ${event.sourceFile}`);
});
"""


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=SOFTWARE_WEBGL)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, server_url):
    """Open `path` ("?lang=fr", "docs", or the full address of another test server) in a fresh profile.

    The test fails on an uncaught error, a violation of the Content-Security-Policy, or a request to another origin.
    """
    contexts, faults = [], []

    def open_page(path="", viewport=(1366, 768), **context_options):
        url = path if path.startswith("http://") else f"{server_url}/{path.removeprefix('/')}"

        def check_origin(request):
            target = urlsplit(request.url)
            if target.scheme not in {"data", "blob"} and target.netloc != urlsplit(url).netloc:
                faults.append(f"Request to another origin: {request.url}")

        def check_console(message):
            if message.text.startswith("CSP violation"):
                faults.append(message.text)

        size = {"width": viewport[0], "height": viewport[1]}
        context = browser.new_context(viewport=size, **{"locale": "en-GB", **context_options})
        contexts.append(context)
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("request", check_origin)
        context.on("console", check_console)
        context.on("weberror", lambda event: faults.append(f"Page error: {event.error.stack or event.error}"))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, "\n".join(faults)
