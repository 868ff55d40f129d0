"""The OpenAPI description is enough to build on."""

import builtins
import importlib
import json
import subprocess
import sys

import pytest
from pytest import approx


@pytest.fixture(scope="module")
def description(client):
    return client.get("/openapi.json").json()


def test_every_field_and_parameter_is_described(description):
    """A field is described by the docstring under it. Two classes of one name lose theirs."""
    schemas = description["components"]["schemas"]
    described = {
        f"{name}.{key}": field for name in schemas for key, field in schemas[name].get("properties", {}).items()
    }
    for path, operations in description["paths"].items():
        described |= {
            f"{path}?{each['name']}": each for one in operations.values() for each in one.get("parameters", ())
        }
    assert [name for name, field in described.items() if not field.get("description")] == []


@pytest.mark.parametrize(
    ("field", "code"),
    [
        ("Finding.code", "ill_conditioned"),
        ("Verdict.outcome", "converge"),
        ("Verdict.pattern", "zigzag"),
        ("Verdict.basis", "theorem"),
        ("Final.stopped_by", "overflow"),
        ("Check.status", "unclear"),
        ("Check.cause", "missing_feature"),
        ("CodeMark.slips", "missing_feature"),
        ("Optimizer.method", "adam"),
        ("OptimizerSummary.id", "adam"),
    ],
)
def test_codes_are_enumerations(description, field, code):
    schemas, (owner, name) = description["components"]["schemas"], field.split(".")
    schema = schemas[owner]["properties"][name]
    schema = schema.get("items") or schema.get("anyOf", [schema])[0]
    assert code in schemas.get(schema.get("$ref", "").rpartition("/")[2], schema)["enum"]


def test_a_generated_client_runs_a_descent_and_reads_a_refusal(description, server_url, tmp_path, monkeypatch):
    (tmp_path / "openapi.json").write_text(json.dumps(description), encoding="utf-8")
    (tmp_path / "config.json").write_text('{"post_hooks": []}', encoding="utf-8")
    options = "generate --path openapi.json --config config.json --meta none --output-path generated"
    command = [sys.executable, "-m", "openapi_python_client", *options.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    assert "Unable to" not in done.stdout + done.stderr
    monkeypatch.syspath_prepend(tmp_path)
    models = importlib.import_module("generated.models")

    def call(name, **arguments):
        name += "_" * hasattr(builtins, name)  # as the generator calls it
        with importlib.import_module("generated").Client(server_url) as client:
            return importlib.import_module(f"generated.api.default.{name}").sync(client=client, **arguments)

    def valley(rate):
        problem = models.ValleySpec(kind="quadratic", condition=10)
        return models.Experiment(problem=problem, optimizer=models.Optimizer(learning_rate=rate), steps=20)

    answer = call("descent", body=valley(1.1))
    assert answer.verdict.outcome is models.Outcome.DIVERGE
    assert answer.findings[0].code == "learning_rate_too_large"
    assert answer.analysis.hessian == [approx([2, 0]), approx([0, 0.2])]
    assert call("descent", body=valley(-1)).detail[0].loc == ["body", "optimizer", "learning_rate"]
    assert call("link", body=valley(0.9)).url.startswith(server_url)
    assert len(call("figure", body=valley(0.9)).frames) == 21
    # Each documented example goes out through the client's models, and its answer comes back through them.
    posts = [each["post"] for path, each in description["paths"].items() if "post" in each and "{id}" not in path]
    for post in posts:
        body = post["requestBody"]["content"].get("application/json", {})
        for example in body.get("examples", {}).values():
            request = getattr(models, body["schema"]["$ref"].rpartition("/")[2]).from_dict(example["value"])
            assert not isinstance(call(post["operationId"], body=request), models.Refusal | None)
