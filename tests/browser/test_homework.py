"""The printed sheets."""

import re

from descent_explorer.cli import main


def test_each_sheet_is_typeset_on_a_page_of_its_own_with_no_other_file(browser, tmp_path):
    main(["homework", "conditioning", "--variants", "3", "--lang", "fr", "--out", str(tmp_path)])
    with browser.new_context() as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((tmp_path / "students" / "sheets.html").as_uri())
        assert page.locator(".tex").count() == page.locator(".tex .katex").count() > 0
        assert len([url for url in asked if not url.startswith("data:")]) == 1
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 3
