"""The manual stays true."""

import doctest
import re
from dataclasses import asdict
from pathlib import Path

import pytest

from descent_explorer.analysis import experiment
from descent_explorer.analysis.findings import CHECKS
from descent_explorer.limits import LIMITS
from descent_explorer.problems import regression

ROOT = Path(__file__).parents[1]
API = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


@pytest.mark.parametrize("page", ["api.md", "checking.md"])
def test_the_examples_run(page):
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_the_api_page_names_every_endpoint_field_and_finding(client):
    paths = [path.removeprefix("/api/v1") for path in client.get("/openapi.json").json()["paths"] if "/api/" in path]
    models = [experiment.Experiment, experiment.Optimizer, experiment.Batch, experiment.Stop, regression.RegressionSpec]
    names = [*paths, *(name for model in models for name in model.model_fields), *(code for code, _ in CHECKS)]
    assert [name for name in names if not re.search(rf"[` .]{re.escape(name)}[`.]", API)] == []


def test_the_limits_page_gives_every_limit():
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", (ROOT / "docs" / "limits.md").read_text(encoding="utf-8"), re.M)
    assert {name: int(value.replace(",", "")) for name, value in rows} == asdict(LIMITS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
