"""The lessons' routes, and marking as a student meets it."""

import pytest

from descent_explorer.lessons.library import load
from descent_explorer.text.messages import LANGUAGES, say

RENT = {"kind": "regression", "dataset": "rent"}
STANDARDISED = {"problem": RENT, "optimizer": {"learning_rate": 0.5}, "steps": 15}


def mark(client, lesson, lang="en", **body):
    return client.post(f"/api/v1/lessons/{lesson}/mark?lang={lang}", json=body)


def hint_of(response):
    return "".join(span["text"] for paragraph in response.json()["hint"] for span in paragraph["spans"])


def test_the_list_links_to_the_page_in_the_readers_language(client):
    second = client.get("/api/v1/lessons?lang=fr").json()[1]
    assert (second["id"], second["title"]) == ("step-size", "La taille du pas")
    assert second["url"] == "/?lesson=step-size&lang=fr"
    assert client.get(second["url"]).status_code == 200


def test_a_seed_always_gives_the_same_numbers_and_the_next_gives_others(client):
    first, again, other = (client.get(f"/api/v1/lessons/step-size?seed={seed}").json() for seed in (7, 7, 8))
    assert first == again
    assert first["steps"][3]["text"] != other["steps"][3]["text"]
    assert first["steps"][0] == other["steps"][0]


def test_the_documented_examples_run(client):
    route = client.get("/openapi.json").json()["paths"]["/api/v1/lessons/{id}/mark"]["post"]
    examples = route["requestBody"]["content"]["application/json"]["examples"].values()
    assert [mark(client, "step-size", **each["value"]).json()["correct"] for each in examples] == [True, True, False]


@pytest.mark.parametrize("answer", [0.25, "0.25", " 0,25 ", ",25", "2.5e-1", "2,5E-1", "1/4", "2,5×10⁻¹", "0.251"])
@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_number_is_right_however_it_is_written(client, answer, lang):
    assert mark(client, "step-size", lang, step=3, answer=answer).json()["correct"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [("0.5", "second derivative"), ("0.125", "at once"), ("−0.25", "sign"), ("0.258", "digits"), (7, "twice")],
)
def test_a_wrong_number_gets_the_hint_that_fits(client, answer, words):
    response = mark(client, "step-size", step=3, answer=answer)
    assert not response.json()["correct"]
    assert words in hint_of(response)


def test_a_mark_gives_the_tolerance_that_it_applies(client):
    asked = mark(client, "step-size", step=3).json()
    misses = [asked["expected"] * (1 + share * asked["tolerance"]) for share in (0.9, 1.1)]
    assert [mark(client, "step-size", step=3, answer=each).json()["correct"] for each in misses] == [True, False]


def test_a_challenge_is_marked_on_the_students_run_for_the_lessons_length(client):
    same = STANDARDISED | {"start": [0, 0], "predict": {"surface": 80}, "problem": RENT | {"loss": "mse"}}
    assert mark(client, "conditioning", step=6, experiment=same).json()["correct"]
    leftovers = STANDARDISED | {"optimizer": {"method": "gd", "momentum": 0.5, "headroom": 0.05}}
    assert mark(client, "conditioning", step=6, experiment=leftovers).json()["correct"]
    longer = STANDARDISED | {"optimizer": {"learning_rate": 0.1}, "steps": 1000}
    assert "round" in hint_of(mark(client, "conditioning", step=6, experiment=longer))


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ({"start": [1902, 509]}, "start"),
        ({"problem": RENT | {"dataset": "cars"}}, "problem"),
        ({"problem": RENT | {"ridge": 1}}, "problem"),
        ({"problem": {"kind": "quadratic", "condition": 1}}, "problem"),
        ({"optimizer": {"method": "newton"}}, "optimizer"),
        ({"batch": {"size": 8}}, "batch"),
    ],
)
def test_a_challenge_is_not_met_by_changing_the_question(client, change, part):
    response = mark(client, "conditioning", step=6, experiment=STANDARDISED | change)
    assert not response.json()["correct"]
    assert hint_of(response) == say(f"lessons.changed.{part}")


CHALLENGES = [
    (lesson.id, index) for lesson in load().values() for index, step in enumerate(lesson.file.steps) if step.challenge
]


@pytest.mark.parametrize(("lesson", "step"), CHALLENGES)
def test_a_wild_step_gets_a_mark_and_not_a_refusal(client, lesson, step):
    shown = client.get(f"/api/v1/lessons/{lesson}").json()["steps"][step]["scene"]["experiment"]
    for rate in (1e-300, 1e-9, 3, 1e9, 1e300):
        wild = shown | {"optimizer": shown["optimizer"] | {"learning_rate": rate}}
        response = mark(client, lesson, step=step, experiment=wild)
        assert response.status_code == 200, (rate, response.text)


@pytest.mark.parametrize(
    ("lesson", "body", "status", "loc"),
    [
        ("nowhere", {"step": 0}, 404, ["path", "id"]),
        ("step-size", {}, 422, ["body", "step"]),
        ("step-size", {"step": 1}, 422, ["body", "step"]),
        ("step-size", {"step": 99}, 422, ["body", "step"]),
        ("step-size", {"step": 0, "answer": 3}, 422, ["body", "answer"]),
        ("step-size", {"step": 0, "answer": True}, 422, ["body", "answer"]),
        ("step-size", {"step": 3, "answer": "about a quarter"}, 422, ["body", "answer"]),
        ("step-size", {"step": 3, "answer": "1" * 1000}, 422, ["body", "answer"]),
        ("step-size", {"step": 4, "answer": 1}, 422, ["body", "experiment"]),
        ("step-size", {"step": 4, "experiment": {}}, 422, ["body", "experiment", "problem"]),
        ("best-step", {"step": 0, "answer": [0, 0, 1, 2]}, 422, ["body", "answer"]),
    ],
)
def test_bad_input_is_refused_by_field(client, lesson, body, status, loc):
    response = mark(client, lesson, **body)
    assert (response.status_code, response.json()["detail"][0]["loc"]) == (status, loc)


@pytest.mark.parametrize("seed", ["-1", "x", "1e99"])
def test_a_bad_seed_is_refused(client, seed):
    response = client.get(f"/api/v1/lessons/cars?seed={seed}")
    assert (response.status_code, response.json()["detail"][0]["loc"]) == (422, ["query", "seed"])
