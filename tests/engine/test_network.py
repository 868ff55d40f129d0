"""A network's derivatives, against torch and against differences of its own cost."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from descent_explorer.engine.lanczos import largest_eigenvalues
from descent_explorer.engine.objectives.network.activations import ACTIVATIONS
from descent_explorer.engine.objectives.network.layers import Layers, as_inputs
from descent_explorer.engine.objectives.network.objective import Network
from descent_explorer.engine.objectives.network.outputs import OUTPUTS
from descent_explorer.problems.network import NetworkSpec

TORCH = json.loads(Path(__file__).with_name("torch_networks.json").read_bytes())["runs"]
KINDS = list(product(ACTIVATIONS, OUTPUTS, range(5)))


def random_network(activation, output, depth):
    rng = np.random.default_rng([len(activation), len(output), depth])
    rows, inputs, classes = rng.integers(2, 30), rng.integers(1, 5), rng.integers(2, 6)
    targets = {
        "linear": rng.normal(size=(1, rows)),
        "logistic": rng.integers(0, 2, (1, rows)).astype(float),
        "softmax": np.eye(classes)[:, rng.integers(0, classes, rows)],
    }[output]
    layers = Layers((inputs, *rng.integers(1, 7, depth), len(targets)), ACTIVATIONS[activation])
    network = Network(layers, OUTPUTS[output], as_inputs(rng.normal(size=(rows, inputs))), targets)
    return network, *rng.normal(size=(2, layers.dimension))


@pytest.mark.parametrize("case", TORCH)
def test_derivatives_equal_those_of_torch(case):
    start = np.array(case["request"]["start"])
    network = NetworkSpec(**case["request"]["problem"]).build(start, None).objective
    assert network.gradient(start) == approx(case["gradient"], rel=1e-10, abs=1e-15)
    assert network.hessian_product(start)(start) == approx(case["hessian_times_start"], rel=1e-10, abs=1e-15)
    assert network.cost(np.array(case["theta"])) == approx(case["cost"], rel=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_derivatives_equal_differences(kind):
    network, theta, direction = random_network(*kind)
    nudges = 1e-6 * np.eye(len(theta))
    slopes = (network.cost(theta + nudges) - network.cost(theta - nudges)) / 2e-6
    assert network.gradient(theta) == approx(slopes, rel=1e-5, abs=1e-6)
    bend = (network.gradient(theta + 1e-6 * direction) - network.gradient(theta - 1e-6 * direction)) / 2e-6
    assert network.hessian_product(theta)(direction) == approx(bend, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_the_hessian_is_symmetric_and_lanczos_finds_its_top(kind):
    network, *points = random_network(*kind)
    hessians = network.hessian(np.array(points))
    assert hessians == approx(hessians.mT, abs=1e-11)
    found = largest_eigenvalues(network.hessian_product(np.array(points)), 2, network.dimension)
    assert found == approx(np.linalg.eigvalsh(hessians)[:, -1], rel=2e-3)


@pytest.mark.parametrize("kind", KINDS[::4])
def test_any_leading_axes_give_what_each_point_gives(kind):
    network, theta, direction = random_network(*kind)
    points = theta + np.arange(6).reshape(2, 3, 1) * direction / 5
    for function in (network.cost, network.gradient, lambda at: network.hessian_product(at)(at)):
        assert function(points) == approx(np.array([[function(point) for point in row] for row in points]))


@pytest.mark.parametrize("kind", KINDS[::4])
def test_single_rows_average_to_the_gradient(kind):
    network, theta, _ = random_network(*kind)
    each = [network.batch_gradient(theta, np.array([row])) for row in range(network.row_count)]
    assert np.mean(each, axis=0) == approx(network.gradient(theta))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_lanczos_on_awkward_matrices():
    diagonals = np.array([[0] * 80, [3] * 80, [-50] * 79 + [1], np.linspace(-1, 1, 80), [np.inf] * 80], dtype=float)
    found = largest_eigenvalues(lambda vectors: diagonals * vectors, 5, 80)
    assert found == approx([0, 3, 1, 1, np.nan], rel=1e-3, nan_ok=True)
