"""A teacher's own lessons: the manual's example, and what a slip in it is told."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from descent_explorer.errors import InputError
from descent_explorer.lessons.expressions import evaluate
from descent_explorer.lessons.library import BUILT_IN, LessonError, load
from descent_explorer.settings import Settings
from descent_explorer.web.app import create_app

STORED = Path(__file__).parents[1] / "stored" / "lessons"
MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


def folder_with(folder, text, name="13-my-bowl.toml", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder


def test_the_manuals_example_is_served_after_the_built_in_lessons_and_under_a_prefix(tmp_path):
    with TestClient(create_app(Settings(lessons=folder_with(tmp_path, EXAMPLE), root_path="/maths"))) as client:
        listed = client.get("/api/v1/lessons?lang=fr").json()
        assert (len(listed), listed[-1]["title"]) == (len(load()) + 1, "Ma cuvette")
        assert listed[-1]["url"] == "/maths/?lesson=my-bowl&lang=fr"
        assert client.get("/api/v1/lessons/my-bowl?lang=fr").json()["steps"][0]["title"] == "The rate"
        # κ = 5 and λmax = 2, so the flat factor is 1 − 0.4 × 0.4.
        assert client.post("/api/v1/lessons/my-bowl/mark", json={"step": 0, "seed": 1, "answer": 0.84}).json()[
            "correct"
        ]


def test_a_file_saved_on_windows_in_french_alone_is_the_same_lesson(tmp_path):
    french = EXAMPLE.replace("title.en = 'My bowl'\n", "").replace("\n", "\r\n")
    lesson = load(folder_with(tmp_path, french, "Ma leçon.toml", "utf-8-sig"))["Ma leçon"]
    assert lesson.view(0, "en")["title"] == "Ma cuvette"
    assert lesson.view(0, "en")["steps"] == load(folder_with(tmp_path, EXAMPLE))["my-bowl"].view(0, "en")["steps"]


def test_a_copy_needs_only_another_name(tmp_path):
    source = (BUILT_IN / "02-step-size.toml").read_text(encoding="utf-8")
    assert "mine" in load(folder_with(tmp_path, source, "mine.toml"))
    with pytest.raises(LessonError, match="already a lesson “step-size”"):
        load(folder_with(tmp_path, source, "20-step-size.toml"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[variants]", "[variants", "line 5"),
        ("solution =", "solutoin =", "steps.1.solutoin: .*solution"),
        ("title.fr", "title.de", "field title: .*en, fr"),
        ('"modes"', '"mode"', "steps.1.main"),
        ('"curvatures"', '"curves"', "steps.1.screen"),
        ('show = "valley"', f'show = "valley"\npins = {["valley"] * 7}', "steps.1.pins: .*6 runs at most"),
        ("What is $ρ$", r"What is $\frac{ρ$", r"steps.1.text: .*frac\{ρ.*expected '}'"),
        ("$ρ =$", r"$\rh =$", r"steps.1.number: .*Undefined control sequence"),
        ("$1 - ηλ$", "$η^1^2$", "steps.1.number.hint: .*Double superscript"),
        ("$ρ = <<", r"$\left(ρ = <<", "steps.1.solution: .*right"),
        ('"exercise"', '"try"', "steps.1.kind"),
        ('show = "valley"', 'show = "vally"', "steps.1.show: “vally”.*valley"),
        ("<<valley.analysis.learning_rate>>", "<<rate>>", "steps.1.text: “rate”.*kappa, valley"),
        ("<<valley.analysis.learning_rate>>", "<<valley.analysis.rate>>", "steps.1.text: “rate”.*learning_rate"),
        ("<<valley.analysis.learning_rate>>", "<<valley.model>>", "steps.1.text: .*no value"),
        ("What is $ρ$", "What is $ρ", "steps.1.text: .*never closed"),
        ("rho|3>>", "rho|3>", "steps.1.solution: .*never closed"),
        ('"valley.analysis.rho"', '"1 / (kappa - 8)"', "steps.1.number: .*no value"),
        ("factors[0]", "factors[2]", "steps.1.number.slips"),
        ("[4, 5, 8]", "[4, 5, 0.5]", "experiments.valley.problem.condition: .*1"),
        ('"<<kappa>>" }', '"<<valley.analysis.rho>>" }', "defined from itself"),
        ("valley = {", "kappa = {", "experiments.kappa: .*taken"),
    ],
)
def test_a_slip_names_the_file_and_the_field(tmp_path, old, new, message):
    assert old in EXAMPLE
    with pytest.raises(LessonError, match=rf"13-my-bowl\.toml.*{message}"):
        load(folder_with(tmp_path, EXAMPLE.replace(old, new)))


def test_files_come_in_the_order_in_which_people_count(tmp_path):
    for name in ("10-last", "2-first", "03-second"):
        folder_with(tmp_path, EXAMPLE, f"{name}.toml")
    assert list(load(tmp_path))[-3:] == ["first", "second", "last"]


def test_a_folder_without_a_lesson_is_refused(tmp_path):
    with pytest.raises(LessonError, match=r"no lesson.*\.toml"):
        load(folder_with(tmp_path, EXAMPLE, "mine.toml.txt"))


def test_bold_holds_mathematics_and_figures(tmp_path):
    lesson = load(folder_with(tmp_path, EXAMPLE.replace("What is $ρ$?", "**Find $ρ^*$ for <<kappa>>**?")))["my-bowl"]
    assert lesson.view(0, "en")["steps"][0]["text"][0]["spans"][-4:] == [
        {"kind": "strong", "text": "Find "},
        {"kind": "math", "text": "ρ^*", "bold": True},
        {"kind": "strong", "text": " for 4"},
        {"kind": "text", "text": "?"},
    ]


def test_a_lesson_that_says_nothing_of_its_screen_shows_all_of_it_round_the_landscape():
    scenes = [step["scene"] for step in load(STORED)["bowl"].view(0, "en")["steps"]]
    assert [(scene["main"], scene["side"], scene["screen"]) for scene in scenes] == [
        (["plot"], "modes", None),
        (["surface"], "fit", None),
        (["plot"], None, None),
    ]


def test_another_encoding_is_named_in_the_teachers_language(tmp_path):
    with pytest.raises(LessonError, match="pas en UTF-8"):
        load(folder_with(tmp_path, EXAMPLE, encoding="utf-16"), "fr")


def test_the_command_stops_on_a_faulty_lesson_without_a_traceback(tmp_path):
    folder_with(tmp_path, EXAMPLE.replace("<<kappa>>$", "<<kapa>>$"))
    command = [sys.executable, "-m", "descent_explorer", "--port", "0", "--no-browser", "--lessons", tmp_path]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert result.returncode != 0
    assert "steps.1.text" in result.stderr
    assert "Traceback" not in result.stderr


def test_arithmetic_follows_the_usual_rules():
    assert evaluate("-a.b[-1]^2 + sqrt(16) / 2", lambda _: {"b": [1, 3]}) == -7
    assert evaluate("not 1 > 2 and a == 'x'", lambda _: "x") is True


@pytest.mark.parametrize(
    "text",
    ["open('x')", "a.__class__", "a.b.append(1)", "[x for x in a]", "lambda: 1", "9^9^9^9", "'a' * 9", "(" * 500, ""],
)
def test_anything_but_arithmetic_is_refused(text):
    with pytest.raises(InputError):
        evaluate(text, lambda _: {"b": []})
