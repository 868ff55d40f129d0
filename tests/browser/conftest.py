from urllib.parse import urlsplit

import pytest

REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => {
  console.error(`CSP violation: ${event.violatedDirective} blocked ${event.blockedURI} in ${event.sourceFile}`);
});
"""


@pytest.fixture
def open_page(browser, server_url, pytestconfig):
    """Open `path` ("?lang=fr", "docs", or the full address of another test server) in a fresh profile.

    The test fails on an uncaught error, a violation of the Content-Security-Policy, or a request to another origin.
    """
    contexts, faults = [], []

    def open_page(path="", viewport=(1366, 768), **context_options):
        url = path if path.startswith("http://") else f"{server_url}/{path.removeprefix('/')}"

        def check_origin(request):
            target = urlsplit(request.url)
            if target.scheme not in {"data", "blob", "file"} and target.netloc != urlsplit(url).netloc:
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
        if pytestconfig.option.on_site and url.startswith(server_url):
            page.wait_for_selector(":root[data-engine=ready]", timeout=300_000)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, "\n".join(faults)
