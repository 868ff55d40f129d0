"""A network as a request names it: equal to torch, with sound defaults and quick refusals."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from descent_explorer import RequestError, landscape, run, sweep, tune
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.problems.datasets import built_ins

TORCH = json.loads((Path(__file__).parents[1] / "engine/torch_networks.json").read_bytes())["runs"]
SETS = [name for name, entry in built_ins().items() if entry.about.get("suggested") == {"problem": {"kind": "network"}}]
MOONS = {"kind": "network", "dataset": "moons"}


def on(target, **more):
    return {"problem": {"kind": "network", "table": {"x": list(range(len(target))), "y": target}, **more}, "steps": 2}


@pytest.mark.parametrize("case", TORCH)
def test_a_run_ends_where_torch_ends(case):
    final = run(case["request"])["final"]
    assert final["theta"] == approx(case["theta"], rel=1e-7, abs=1e-9)
    assert (final["cost"], final["sharpness"]) == (approx(case["cost"]), approx(case["sharpness"], rel=1e-3))


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("more", [{}, {"optimizer": {"method": "adam"}, "steps": 1000, "validation": {}}])
def test_the_default_fits_each_built_in_set(name, more):
    answer = run({"problem": {"kind": "network", "dataset": name}, "max_points": 2, **more})
    assert (answer["model"]["accuracy"] or answer["model"]["r2"]) > 0.92
    assert (answer["verdict"]["outcome"], answer["verdict"]["slow"]) == ("converge", False)
    assert {finding["code"] for finding in answer["findings"]} <= {"edge_of_stability"}


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"newton"}))
def test_every_method_learns_with_its_default_step(method):
    assert run({"problem": MOONS, "optimizer": {"method": method}, "steps": 100})["model"]["accuracy"] > 0.8


def test_with_no_hidden_layer_it_is_logistic_regression():
    common = {"optimizer": {"learning_rate": 0.3}, "steps": 50, "validation": {}, "start": [0, 0, 0]}
    common |= {"predict": {"study": 12, "sleep": 6}}
    network = run({"problem": {"kind": "network", "dataset": "exam", "hidden": []}, **common})
    regression = run({"problem": {"kind": "regression", "dataset": "exam"}, **common})
    assert np.roll(network["final"]["theta"], 1) == approx(regression["final"]["theta"])
    assert network["prediction"]["final"] == approx(regression["prediction"]["final"])
    for name in ("cost", "validation_cost", "gradient_norm"):
        assert network["trajectory"][name] == approx(regression["trajectory"][name])


@pytest.mark.parametrize(
    ("target", "outputs", "has_classes"),
    [
        ([0.5, 1.5, 7, 2], 1, False),
        ([1, 2, 3, 4, 5], 1, False),
        ([3, 8, 3, 8], 1, True),
        (["no", "yes", "no", None], 1, True),
        (["a", "b", "c"], 3, True),
        ([0, 1, 2] * 3, 3, True),
        ([3, 4, 5] * 3, 1, False),
    ],
)
def test_the_target_suggests_the_output(target, outputs, has_classes):
    answer = run(on(target, hidden=[]))
    assert (len(answer["parameters"]), answer["model"]["accuracy"] is not None) == (2 * outputs, has_classes)


def test_the_seed_decides_the_start_within_the_bounds_of_torch():
    first, again, other = (run({"problem": MOONS | {"seed": seed}, "steps": 0})["final"]["theta"] for seed in (1, 1, 2))
    assert first == again != other
    assert 0.6 < np.abs(first[:24]).max() < 2**-0.5
    assert 0.3 < np.abs(first[24:]).max() < 8**-0.5


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"problem": MOONS | {"hidden": [60, 60]}}, "3,901 parameters; at most 2,500"),
        ({"problem": MOONS | {"hidden": [10**400]}}, "at most 2,500"),
        ({"problem": MOONS | {"hidden": [2] * 5}}, "4"),
        ({"problem": MOONS | {"hidden": [0]}}, "1"),
        ({"problem": MOONS, "start": [0] * 104}, "105 numbers"),
        (on([0, 1, 2], output="logistic"), "exactly two values"),
        (on(list(range(11)), output="softmax"), "2 to 10 classes"),
        (on([0.5] * 20_000, hidden=[300]), "at most 200 neurons"),
    ],
)
def test_past_a_limit_it_says_which(request_, words):
    with pytest.raises(RequestError, match=words):
        run(request_)


def test_a_sweep_equals_its_runs():
    experiment = {"problem": MOONS | {"hidden": [3]}, "optimizer": {"method": "adam"}, "steps": 60}
    swept = sweep({"experiment": experiment, "values": [0.01, 0.1], "paths": True})["runs"]
    for rate, among in zip([0.01, 0.1], swept, strict=True):
        alone = run(experiment | {"optimizer": {"method": "adam", "learning_rate": rate}})
        assert (among["final"]["theta"], among["verdict"]) == (approx(alone["final"]["theta"]), alone["verdict"])


def test_the_tuned_step_ends_lower_than_the_default():
    experiment = {"problem": MOONS | {"hidden": [4]}, "steps": 100}
    assert run(experiment | tune(experiment)["fix"])["final"]["cost"] < run(experiment)["final"]["cost"] / 2


def test_two_of_its_parameters_can_be_drawn():
    assert landscape({"problem": {"kind": "network", "dataset": "quintic", "hidden": [2]}, "plane": [1, 4]})["levels"]
