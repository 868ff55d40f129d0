"""A network's two scripts. The PyTorch one is run only where torch is installed."""

import json
from pathlib import Path

import pytest
from pytest import approx

from descent_explorer import run, script

TORCH = json.loads((Path(__file__).parents[1] / "engine/torch_networks.json").read_bytes())["runs"]
WORDS = {"size": [1, 5, None, 2, 8, 3, 4], "town": list("abcabca"), "kind'\n": list("xyzzyxx")}
REQUESTS = [
    *(case["request"] for case in TORCH),
    {"problem": {"kind": "network", "table": WORDS}, "validation": {}, "stop": {"patience": 5}, "steps": 200},
    {
        "problem": {"kind": "network", "dataset": "rent", "target_scaling": "minmax"},
        "optimizer": {"method": "adam", "gradient_noise": 0.1, "schedule": "power"},
        "batch": {"size": 3},
        "epochs": 9,
    },
]


def last_theta(source, capsys):
    exec(source, {})
    return json.loads(capsys.readouterr().out.splitlines()[1].removeprefix("theta = "))


@pytest.mark.parametrize("request_", REQUESTS)
@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_a_script_ends_where_the_run_does(request_, library, capsys):
    source = script(request_)[library]
    compile(source, library, "exec")
    pytest.importorskip(library)
    assert last_theta(source, capsys) == approx(run(request_)["final"]["theta"], rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("method", ["newton", "line_search"])
def test_a_method_that_torch_lacks_has_a_numpy_script_alone(method, capsys):
    request = {"problem": {"kind": "network", "dataset": "moons", "hidden": [2]}, "optimizer": {"method": method}}
    scripts = script(request | {"steps": 2})
    assert scripts["torch"] is None
    assert last_theta(scripts["numpy"], capsys) == approx(run(request | {"steps": 2})["final"]["theta"], rel=1e-6)
