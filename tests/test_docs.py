"""The manual stays true: its examples run, its links lead somewhere, and its labels are the page's."""

import doctest
import json
import re
import subprocess
import sys
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest

from descent_explorer import check, read_table, run
from descent_explorer.analysis import experiment
from descent_explorer.analysis.findings import DETECTORS
from descent_explorer.lessons.library import BUILT_IN, LessonError, load
from descent_explorer.limits import LIMITS
from descent_explorer.problems import regression

ROOT = Path(__file__).parents[1]
MANUALS = {"en": ROOT / "docs", "fr": ROOT / "docs" / "fr"}
PAGES = {page: page.read_text(encoding="utf-8") for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]}
TRANSLATED = sorted({page.name for page in MANUALS["fr"].glob("*.md")} - {"README.md"})

in_each_language = pytest.mark.parametrize("language", MANUALS)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def text_of(name, language="en"):
    return PAGES[MANUALS[language] / name]


def examples(name, kind, language):
    return re.findall(rf"```{kind}\n(.*?)```", text_of(name, language), re.S)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", PAGES[page], re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def on_dataset(dataset):
    return {"problem": {"kind": "regression", "dataset": dataset}}


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "\n>>> " in text], ids=name_of)
def test_the_python_sessions_print_what_they_show(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried and not failed


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


@in_each_language
def test_every_page_is_in_the_contents_and_every_picture_is_shown(language):
    folder = MANUALS[language]
    contents = PAGES[(ROOT if language == "en" else folder) / "README.md"]
    assert [page.name for page in folder.glob("*.md") if page.name not in f"{contents} README.md"] == []
    manual = "".join(text for page, text in PAGES.items() if page.parent == folder)
    assert [picture.name for picture in folder.glob("pictures/*") if f"(pictures/{picture.name})" not in manual] == []


@pytest.mark.parametrize("name", TRANSLATED)
def test_a_french_page_has_the_headings_steps_rows_and_pictures_of_the_english_one(name):
    def outline(language):
        return re.findall(r"^(?:#+ |\d\. |- |\| |!\[)", text_of(name, language), re.M)

    assert outline("fr") == outline("en")


@in_each_language
def test_what_is_in_bold_is_a_label_of_the_page_or_begins_one(language):
    labels = []
    for catalogue in (ROOT / "data" / "locales" / language).rglob("*.json"):
        json.loads(catalogue.read_bytes(), object_hook=lambda entries: labels.extend(entries.values()))
    known = "".join(f"\n{' '.join(label.split())}" for label in labels if isinstance(label, str))
    manual = re.sub(r"`[^`\n]*`", "", "".join(text_of(name, language) for name in TRANSLATED))
    bold = {" ".join(label.split()) for label in re.findall(r"\*\*(.+?)\*\*", manual, re.S)}
    assert [label for label in bold if not re.search(rf"^{re.escape(label)}(?!\w)", known, re.M)] == []


@in_each_language
def test_the_pasted_log_has_the_bug_that_the_manual_names(language):
    (log,) = examples("checking.md", "text", language)
    assert check({"experiment": on_dataset("rent"), "log": log})["cause"] == "accumulator_not_reset"


@in_each_language
def test_the_script_has_the_bug_that_the_manual_names(language, tmp_path):
    (script,) = examples("code.md", "python", language)
    (tmp_path / "data.csv").write_bytes((ROOT / "data" / "datasets" / "cars.csv").read_bytes())
    log = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert check({"experiment": on_dataset("cars"), "log": log})["cause"] == "sequential_update"


@in_each_language
def test_the_row_of_averages_is_left_out(language):
    (file,) = examples("files.md", "csv", language)
    assert list(read_table(file.encode())["table"].values()) == [[30, 45, 60, 85], [500, 700, 840, 1160]]


def test_the_curl_command_is_answered(client):
    ((path, body),) = re.findall(r"curl -s localhost:8000(\S+).*?-d '(.*?)'", text_of("api.md"), re.S)
    assert client.post(path, json=json.loads(body)).json()["verdict"] == run(json.loads(body))["verdict"]


@in_each_language
def test_the_first_lesson_loads_and_a_mistake_in_it_gets_the_message_shown(language, tmp_path):
    (lesson,), (message,) = examples("lessons.md", "toml", language), examples("lessons.md", "text", language)
    name, _, complaint = message.strip().removeprefix("my-lessons/").partition(",")
    (tmp_path / name).write_text(lesson, encoding="utf-8")
    assert len(load(tmp_path)) == len(load()) + 1
    (tmp_path / name).write_text(lesson.replace("κ = <<kappa>>", "κ = <<rate>>"), encoding="utf-8")
    with pytest.raises(LessonError, match=re.escape(complaint)):
        load(tmp_path, language)


@in_each_language
def test_the_ranges_for_homework_can_replace_the_first_lessons_list(language, tmp_path):
    (lesson,), (ranges,) = examples("lessons.md", "toml", language), examples("homework.md", "toml", language)
    lesson = lesson.replace("[variants]\nkappa = [4, 5, 8]\n", ranges).replace("rate = 0.4", 'rate = "<<eta>>"')
    (tmp_path / "drawn.toml").write_text(lesson, encoding="utf-8")
    assert "0.96" in str(load(tmp_path)["drawn"].view(0, "en")["steps"])


@in_each_language
def test_the_built_in_lessons_are_listed(language):
    listed = re.findall(r"^\| \d+ \| (.+) \| `(.+)` \|", text_of("lessons.md", language), re.M)
    files = [(tomllib.loads(file.read_text(encoding="utf-8")), file.stem) for file in sorted(BUILT_IN.glob("*.toml"))]
    expected = [(lesson["title"][language].split(), stem.partition("-")[2]) for lesson, stem in files]
    assert [(title.split(), name) for title, name in listed] == expected


def test_the_api_page_names_every_endpoint_field_and_finding(client):
    paths = [path.removeprefix("/api/v1") for path in client.get("/openapi.json").json()["paths"] if "/api/" in path]
    models = [experiment.Experiment, experiment.Optimizer, experiment.Batch, experiment.Stop, regression.RegressionSpec]
    names = [*paths, *(name for model in models for name in model.model_fields), *(code for code, _ in DETECTORS)]
    assert [name for name in names if not re.search(rf"[` .]{re.escape(name)}[`.]", text_of("api.md"))] == []


def test_the_limits_page_gives_every_limit():
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", text_of("limits.md"), re.M)
    assert {name: int(value.replace(",", "")) for name, value in rows} == asdict(LIMITS)
