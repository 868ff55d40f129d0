"""The code names only texts that exist."""

import json
import re

from descent_explorer._root import ROOT
from descent_explorer.text.messages import catalogue


def test_every_key_that_the_code_names_is_in_the_catalogue():
    entries = catalogue("en", "page")
    code = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "static" / "js").rglob("*.js"))
    named = set(re.findall(r'\b(?:t\(|(?:t|label|title|key|empty): )"(\w+\.\w+)"', code))
    assert len(named) > 100
    assert named <= set(entries)


def test_every_choice_of_a_menu_has_its_wording():
    """The menus list what the API offers, so a new choice there needs a text here."""
    fields = (ROOT / "static" / "js" / "core" / "fields.js").read_text(encoding="utf-8")
    menus = {
        "scaling": "problem.scaling",
        "loss": "problem.loss",
        "model": "problem.model",
        "schedule": "optimizer.schedule",
    }
    for prefix, path in menus.items():
        choices = json.loads(re.search(rf'"{path}": (.*),', fields)[1])["choices"]
        assert {f"options.{prefix}_{choice}" for choice in choices} <= set(catalogue("en", "page"))
