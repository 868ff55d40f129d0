"""The code names only texts that exist."""

import re

from descent_explorer._root import ROOT
from descent_explorer.text.messages import catalogue


def test_every_key_that_the_code_names_is_in_the_catalogue():
    entries = catalogue("en", "page")
    code = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "static" / "js").rglob("*.js"))
    named = set(re.findall(r'\b(?:t\(|(?:t|label|title|key|empty): )"(\w+\.\w+)"', code))
    assert len(named) > 100
    assert named <= set(entries)
