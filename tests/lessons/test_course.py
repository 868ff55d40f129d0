"""The lessons, in every variant and language."""

import json
import re
from typing import get_args

import pytest

import descent_explorer
from descent_explorer._root import ROOT
from descent_explorer.lessons.file import Part, ViewId
from descent_explorer.lessons.library import load
from descent_explorer.lessons.prose import prose
from descent_explorer.lessons.rehearsal import rehearse
from descent_explorer.lessons.variant import Variant
from descent_explorer.text.messages import LANGUAGES, number

from ..sampling import draws

LESSONS = load()


@pytest.fixture(scope="module", params=LESSONS)
def lesson(request):
    """With this scope a lesson's tests run together, and so share the runs that it has cached."""
    return LESSONS[request.param]


def flat(paragraphs):
    return " ".join("".join(span["text"] for span in paragraph["spans"]) for paragraph in paragraphs)


def texts_in(part):
    if isinstance(part, dict) and "en" in part:
        yield part
    elif isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from texts_in(inner)


def test_the_course_has_fifteen_lessons_with_every_kind_of_exercise():
    assert len(LESSONS) == 15
    kinds = set()
    for lesson in LESSONS.values():
        questions = [step["question"] for step in lesson.view(0, "en")["steps"] if step["kind"] == "exercise"]
        assert len(questions) >= 2, lesson.id
        assert all(question["varies"] for question in questions if question["kind"] == "number"), lesson.id
        kinds |= {step["question"]["kind"] for step in lesson.view(0, "en")["steps"] if step["question"]}
    assert kinds == {"number", "choice", "several", "ordering", "challenge", "code"}


def test_a_lesson_passes_the_checks_that_a_teachers_must(lesson, monkeypatch):
    monkeypatch.setattr(type(lesson.file), "variant_count", draws(lesson.file.variant_count, 1))
    rehearse(lesson.file, "en")


def test_every_sentence_is_translated_with_the_same_figures(lesson):
    for text in texts_in(lesson.file.model_dump()):
        words = re.sub(r"<<.*?>>|\$.*?\$", "", text["en"])
        if re.search(r"[a-z]{2}", words):
            assert text.keys() == set(LANGUAGES), text
        figures = [sorted(re.findall(r"<<.*?>>", version)) for version in text.values()]
        assert all(each == figures[0] for each in figures), text


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_scene_runs_and_no_mark_up_is_left(lesson, lang):
    requests = set()
    for seed in range(draws(lesson.file.variant_count, 1)):
        for step in lesson.view(seed, lang)["steps"]:
            assert not re.search(r"<<|>>|\$|\*\*", json.dumps(step))
            scene = step["scene"]
            shown = [scene["experiment"], scene["then"], *(button["experiment"] for button in step["buttons"])]
            shown += [scene["experiment"] | {"optimizer": None, "batch": None} | pin for pin in scene["pins"]]
            requests |= {json.dumps(request) for request in shown if request}
            assert step["hide"] or step["kind"] != "predict"
    # A quick run shares the scenes out among the languages.
    turns = draws(1, len(LANGUAGES))
    for request in sorted(requests)[LANGUAGES.index(lang) % turns :: turns]:
        assert descent_explorer.run(json.loads(request), lang)["verdict"]["title"]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 2**40 + 1][: draws(5, 1)])
def test_the_solution_is_right_and_each_usual_slip_gets_its_hint(lesson, lang, seed):
    figures = Variant(lesson.file, seed, lang)
    for index, step in enumerate(lesson.file.steps):
        if not step.exercise or step.code:  # code has test_code.py
            continue

        def mark(index=index, **answer):
            return lesson.mark({"step": index, "seed": seed, **answer}, lang)

        expected = mark()["expected"]
        if step.number:
            right = {"answer": number(float(expected), lang, 3)}
            wrong = [({"answer": figures.number(slip.answer)}, slip.hint) for slip in step.number.slips]
            assert wrong
        elif step.choice and step.choice.several:
            right = {"answer": expected[::-1]}
            flipped = [(sorted({i} ^ set(expected)), option) for i, option in enumerate(step.choice.options)]
            wrong = [({"answer": ticked}, option.hint or step.choice.hint) for ticked, option in flipped]
        elif step.choice:
            right = {"answer": expected}
            others = [pair for pair in enumerate(step.choice.options) if pair[0] != expected]
            wrong = [({"answer": i}, option.hint or step.choice.hint) for i, option in others]
        elif step.ordering:
            right, wrong = {"answer": expected}, [({"answer": sorted(expected)}, step.ordering.hint)]
        else:
            right, unchanged = {"experiment": expected}, figures.request(step.show)
            figures.try_yours(unchanged)
            unmet = next(goal for goal in step.challenge.goals if not figures.value(goal.met))
            wrong = [({"experiment": unchanged}, unmet.hint)]
        marked = mark(**right)
        assert (marked["correct"], marked["hint"]) == (True, []), (index, right)
        assert not re.search(r"<<|>>|\$", flat(marked["solution"]))
        for answer, hint in wrong:
            marked = mark(**answer)
            assert (marked["correct"], marked["hint"]) == (False, prose(hint, figures)), (index, answer)


# The chapter's own figures, as it prints them.
FIGURES = {
    "downhill": ["0.9333", "(-6,\\ -9.333)"],
    "step-size": ["2/λ = 0.25"],
    "narrow-valley": ["0.82", "0.0002"],
    "best-step": ["0.909"],
    "conditioning": [
        *("524.245", "20.1573", "10,631.5", "0.24069", "44,170", "0.00018812", "639.7", "34.63", "68.375", "25.293"),
        *("0.68", "2.61", "22.56", "184.55", "517.36", "28,798", "509.838", "380.5", "3,898,750", "19,309.17"),
    ],
    "cars": [
        *("8,499.6", "0.021449", "0.733", "22.9", "0.41158", "0.93932", "-1.0036", "-6,331.83"),
        *("6.2{\\times}10^{10}", "7.77{\\times}10^{-11}", "4.176103858×10⁷"),
    ],
    "stopping": ["69 steps", "115.64", "480.45"],
    "local-minima": ["-1.473", "-5.4442", "0.126", "1.347", "-2.6186"],
}


@pytest.mark.parametrize(("name", "figures"), FIGURES.items(), ids=FIGURES)
def test_a_lesson_prints_the_chapters_figures(name, figures):
    lesson, parts = LESSONS[name], []
    for index, step in enumerate(lesson.view(0, "en")["steps"]):
        parts += [*step["text"], *step["proof"]]
        parts += lesson.mark({"step": index}, "en")["solution"] if step["question"] else []
    printed = flat(parts).replace("{,}", ",")
    assert [figure for figure in figures if figure not in printed] == []


def test_french_figures_are_written_the_french_way():
    text = flat(LESSONS["conditioning"].view(0, "fr")["steps"][1]["text"])
    assert "10\u202f631,5" in text
    assert "κ = 44\\,170" in text
    assert "0{,}68" in text
    assert "traîne\xa0:" in text


def test_every_step_declares_its_screen(lesson):
    assert [step.title["en"] for step in lesson.file.steps if step.screen is None] == []


def test_the_page_knows_every_part_and_view_that_a_step_may_name():
    scripts = ROOT / "static" / "js"
    parts = re.findall(r'"(\w+)"', (scripts / "core" / "screen.js").read_text(encoding="utf-8"))
    views = re.findall(r"^  (\w+): {", (scripts / "registry.js").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(get_args(Part)) == set(parts)
    assert set(get_args(ViewId)) <= set(views)
