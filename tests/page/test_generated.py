"""What the page knows of the API is what the API says today."""

import runpy

from descent_explorer._root import ROOT

SCRIPT = "scripts/generate_page_types.py"


def test_the_types_and_the_fields_are_up_to_date():
    generated = runpy.run_path(str(ROOT / SCRIPT))["generated"]()
    stale = [file.name for file, text in generated.items() if file.read_text(encoding="utf-8") != text]
    assert not stale, f"Run python {SCRIPT}"
