"""The API over HTTP: answers, languages, refusals and large tables."""

import numpy as np
import pytest

import descent_explorer
from descent_explorer.limits import LIMITS

VALLEY = {"kind": "quadratic"}
RENT = {"kind": "regression", "dataset": "rent"}


def test_every_documented_example_runs(client):
    ran = set()
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            examples = {each["name"]: each["schema"].get("examples") for each in operation.get("parameters", [])}
            url = path.format(**{name: values[0] for name, values in examples.items() if values})
            contents = operation.get("requestBody", {}).get("content", {})
            bodies = [
                {"json": each["value"]} for each in contents.get("application/json", {}).get("examples", {}).values()
            ]
            bodies += [{"content": each["example"]} for each in contents.values() if "example" in each]
            assert bodies or method == "get", f"{path} has no example"
            for body in bodies or [{}]:
                assert client.request(method, url, **body).status_code == 200, (path, body)
                ran.add(path)
    assert {"/api/v1/descent", "/api/v1/tables", "/api/v1/datasets/{id}", "/healthz"} <= ran


@pytest.mark.parametrize("steps", [10, 5000], ids=["quick", "in the background"])
def test_the_python_call_gives_the_same_answer(client, steps):
    request = {"problem": RENT, "optimizer": {"method": "adam"}, "steps": steps, "details": True}
    assert client.post("/api/v1/descent?lang=fr", json=request).json() == descent_explorer.run(request, "fr")


@pytest.mark.parametrize(
    ("query", "header", "title"),
    [
        ("", "fr-CH,en;q=0.8", "Converge, en zigzag"),
        ("?lang=en", "fr", "Converges, in a zigzag"),
        ("", "de", "Converges, in a zigzag"),
    ],
)
def test_messages_follow_the_language(client, query, header, title):
    answer = client.post(f"/api/v1/descent{query}", json={"problem": VALLEY}, headers={"Accept-Language": header})
    assert answer.json()["verdict"]["title"] == title


@pytest.mark.parametrize(
    ("request_", "loc", "words"),
    [
        ({}, ["problem"], "required"),
        ({"problem": {"kind": "cubic"}}, ["problem", "kind"], "quadratic, matrix, regression, formula"),
        ({"problem": VALLEY, "stepz": 5}, ["stepz"], "Did you mean steps?"),
        ({"problem": VALLEY | {"kappa": 5}}, ["problem", "kappa"], "condition"),
        ({"problem": VALLEY, "optimizer": {"learning_rate": -1}}, ["optimizer", "learning_rate"], "greater than 0"),
        ({"problem": VALLEY, "optimizer": {"learning_rate": True}}, ["optimizer", "learning_rate"], "a number"),
        ({"problem": VALLEY, "optimizer": {"method": "sgd"}}, ["optimizer", "method"], "gd, momentum"),
        ({"problem": VALLEY, "optimizer": {"schedule": "linear"}}, ["optimizer", "schedule", "kind"], "cosine"),
        ({"problem": VALLEY, "steps": 1.5}, ["steps"], "whole number"),
        ({"problem": VALLEY, "steps": 3, "at": [4]}, ["at"], "past the last step"),
        ({"problem": VALLEY, "batch": {"size": 2}}, ["batch"], "regression"),
        ({"problem": VALLEY, "start": [1]}, ["start"], "2 numbers"),
        ({"problem": VALLEY, "optimizer": {"method": "adam"}, "steps": 10**9}, ["steps"], "1,000,000"),
        ({"problem": RENT | {"scaling": "divide"}}, ["problem", "divisor"], "divisor"),
        ({"problem": RENT | {"model": "logistic"}}, ["problem", "target"], "two values"),
        ({"problem": RENT | {"features": ["rent"]}}, ["problem", "features"], "twice"),
        (
            {"problem": {"kind": "regression", "table": {"x": [1, "2"], "y": [1, 2]}}},
            ["problem", "table", "x", 1],
            "number",
        ),
        ({"problem": {"kind": "regression", "table": {"x": [None], "y": [1]}}}, ["problem", "table"], "missing in: x"),
        ({"problem": {"kind": "formula", "expression": "x + frob(x)"}}, ["problem", "expression"], "frob"),
    ],
)
def test_a_refusal_names_the_field_and_the_cause_in_both_languages(client, request_, loc, words):
    english, french = (client.post(f"/api/v1/descent?lang={lang}", json=request_) for lang in ("en", "fr"))
    (fault,), (faute,) = english.json()["detail"], french.json()["detail"]
    assert (english.status_code, fault["loc"]) == (422, ["body", *loc]) and words in fault["msg"]
    assert (faute["type"], faute["loc"]) == (fault["type"], fault["loc"]) and faute["msg"] != fault["msg"]


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"\xff", b"[" * 50_000, b'{"problem": {"kind": "quadratic", "angle": NaN}}', b'{"\\ud800": 1}'],
    ids=range(7),
)
def test_a_body_that_is_not_a_request_gets_422(client, body):
    assert client.post("/api/v1/descent", content=body).status_code == 422


def test_a_swept_value_out_of_range_is_pointed_at(client):
    answer = client.post("/api/v1/sweep", json={"experiment": {"problem": VALLEY}, "values": [0.5, -1]})
    assert answer.json()["detail"][0]["loc"] == ["body", "values", 1]


def test_too_much_work_is_refused_with_the_limit(client):
    experiment = {"problem": VALLEY, "optimizer": {"method": "adam"}, "steps": LIMITS.loop_steps}
    (fault,) = client.post("/api/v1/sweep", json={"experiment": experiment, "values": [0.1] * 500}).json()["detail"]
    assert (fault["type"], fault["ctx"]["limit"]) == (
        "too_much_work",
        client.get("/api/v1/limits").json()["work_units"],
    )


@pytest.mark.parametrize("streamed", [False, True])
def test_too_large_a_file_gets_413(client, streamed):
    content = b"1" * (LIMITS.file_bytes + 1)
    answer = client.post("/api/v1/tables", content=iter([content]) if streamed else content)
    assert answer.status_code == 413 and "20 MB" in answer.text


def test_a_body_that_would_swell_in_memory_gets_413(client):
    assert client.post("/api/v1/descent", content=b"[" + b"[]," * LIMITS.json_containers + b"0]").status_code == 413


def test_a_large_table_is_sent_once_then_named_by_its_digest(client):
    x = np.arange(5000.0)
    text = "<b>x</b>;=1+1\n" + "".join(f"{a:.0f};{3 * a + 0.5}\n".replace(".", ",") for a in x * 2)
    read = client.post("/api/v1/tables", content=text.encode("utf-16")).json()
    whole, named = (
        client.post("/api/v1/descent", json={"problem": {"kind": "regression", source: read[source]}}).json()
        for source in ("table", "table_digest")
    )
    assert whole == named and named["parameters"][1] == "<b>x</b>"
    assert [named["model"]["intercept"], *named["model"]["coefficients"]] == pytest.approx([0.5, 3])
    assert (
        client.post("/api/v1/descent", json={"problem": {"kind": "regression", "table_digest": "0"}}).status_code == 409
    )


def test_an_ambiguous_file_is_settled_by_an_option(client):
    content = "x\ty\n1,234\t2,500\n3,100\t4,750\n"
    question = client.post("/api/v1/tables", content=content).json()["detail"][0]
    assert question["ctx"]["option"] == "decimal"
    assert client.post("/api/v1/tables?decimal=comma&lang=fr", content=content).json()["table"]["x"] == [1.234, 3.1]
    assert client.post("/api/v1/tables?decimal=dot", content=content).json()["detail"][0]["loc"] == ["query", "decimal"]


def test_built_in_tables_carry_units_and_credit(client):
    assert [entry["id"] for entry in client.get("/api/v1/datasets").json()][:2] == ["rent", "cars"]
    cars = client.get("/api/v1/datasets/cars").json()
    assert (len(cars["table"]["km"]), cars["columns"][0]["unit"]) == (24, "km") and "42" in cars["credit"]
    missing = client.get("/api/v1/datasets/boats")
    assert missing.status_code == 404 and "rent" in missing.text


def test_each_gallery_entry_has_a_thumbnail(client):
    for entry in client.get("/api/v1/gallery").json():
        assert "<path" in client.get(entry["thumbnail"]).text


@pytest.mark.parametrize("count", [100, 500], ids=["quick", "in the background"])
def test_a_long_answer_is_compressed_for_whoever_accepts_it(client, count):
    experiment = {"problem": {"kind": "quadratic"}, "steps": count // 2}
    body = {"experiment": experiment, "values": [0.3] * count, "paths": True}
    packed, plain = (
        client.post("/api/v1/sweep", json=body, headers={"accept-encoding": accepted})
        for accepted in ("br, gzip", "gzip;q=0")
    )
    assert (packed.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
    assert packed.json() == plain.json()
    assert "content-encoding" not in client.post("/api/v1/descent", json=experiment | {"steps": 5}).headers
