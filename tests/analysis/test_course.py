"""The figures of the course, as it prints them."""

import math

import pytest
from pytest import approx

from descent_explorer import run


def fit(dataset, rate=None, problem=None, **fields):
    request = {"problem": {"kind": "regression", "dataset": dataset, **(problem or {})}, **fields}
    return run(request | {"optimizer": {"learning_rate": rate}})


RAW = {"scaling": "none"}


def test_the_opening_valley():
    answer = run({"problem": {"kind": "quadratic"}, "optimizer": {"learning_rate": 0.9}, "steps": 20})
    analysis = answer["analysis"]
    assert analysis["eigenvalues"] == [2, 0.2]
    assert (analysis["max_learning_rate"], analysis["rho"]) == approx((1, 0.82))
    assert analysis["best_learning_rate"] == approx(0.909, abs=5e-4)
    assert answer["final"]["cost_ratio"] == approx(2.0e-4, abs=5e-6)
    assert answer["verdict"]["title"] == "Converges, in a zigzag"


@pytest.mark.parametrize("condition", [1, 10, 1e6])
def test_the_threshold_does_not_move_with_kappa(condition):
    analysis = run({"problem": {"kind": "quadratic", "condition": condition}, "steps": 1})["analysis"]
    assert analysis["max_learning_rate"] == 1
    assert analysis["best_rho"] == approx((condition - 1) / (condition + 1))


@pytest.mark.parametrize(
    ("problem", "figures"),
    [
        (RAW, (10_631.5, 0.24069, 44_170, 1.8812e-4)),
        ({"scaling": "center"}, (1_279.47, 2, 639.7, 1.563e-3)),
        ({"scaling": "divide", "divisor": 100}, (2.977, 0.08596, 34.63, 0.6718)),
        ({}, (2, 2, 1, 1)),
    ],
)
def test_rent_under_each_scaling(problem, figures):
    answer = fit("rent", problem=problem)
    analysis, best = answer["analysis"], answer["best_model"]
    assert [*analysis["eigenvalues"], analysis["condition"], analysis["max_learning_rate"]] == approx(figures, rel=2e-4)
    assert (best["intercept"], *best["coefficients"], analysis["minimum"]) == approx((524.245, 20.1573, 19_309.17))
    assert answer["final"]["stopped_by"] == "reached"


def test_standardised_rent_by_hand():
    answer = fit("rent", 0.1, steps=3)
    path = [value for theta in answer["trajectory"]["theta"][1:] for value in theta]
    assert path == approx([380.50, 101.968, 684.90, 183.542, 928.42, 248.801], abs=5e-4)
    assert answer["trajectory"]["cost"] == approx([3_898_750, 2_502_151.30, 1_608_328.14, 1_036_281.31], abs=5e-3)
    assert answer["analysis"]["minimizer"] == approx([1902.5, 509.838])


def test_two_steps_share_a_cost_curve_but_not_a_path():
    short, long = (fit("rent", rate, steps=10)["trajectory"] for rate in (0.1, 0.9))
    assert short["cost"] == approx(long["cost"])
    assert short["theta"][1] != approx(long["theta"][1])


def test_one_step_and_the_endless_bounce():
    assert fit("rent", 0.5)["final"]["step"] == 1
    bounce = fit("rent", 1, steps=10**12)
    assert (bounce["verdict"]["outcome"], bounce["final"]["cost"]) == ("oscillate", approx(3_898_750))


def test_raw_rent_crawls():
    path = fit("rent", 1.8e-4, RAW, steps=100_000, at=[1, 100, 1000, 10_000, 100_000])["trajectory"]["theta"]
    assert [theta[0] for theta in path] == approx([0.68, 2.61, 22.56, 184.55, 517.36], abs=5e-3)
    gap = fit("rent", 1e-4, RAW, steps=1)["analysis"]["one_minus_rho"]
    assert math.log(0.5) / math.log1p(-gap) == approx(28_797.5, abs=0.3)


def test_the_gradient_rule_and_its_bound():
    assert fit("rent", 0.1, stop={"gradient_norm": 1e-3})["final"]["step"] == 69
    final = fit("rent", 1.8e-4, RAW, stop={"gradient_norm": 1e-3}, steps=2000)["final"]
    assert (final["gradient_norm"], final["distance"], final["distance_bound"]) == approx(
        (115.64, 480.45, 480.45), 1e-4
    )


def test_raw_cars():
    answer = fit("cars", None, RAW | {"loss": "half_mse"}, steps=0, details=True)
    assert answer["details"]["gradient"][0] == approx([-6331.83, -582_902_525.42])
    answer = fit("cars", None, RAW, steps=1000)
    analysis, best = answer["analysis"], answer["best_model"]
    assert answer["trajectory"]["cost"][0] == approx(41_761_038.58, abs=5e-3)
    assert (analysis["condition"], analysis["max_learning_rate"]) == approx((6.2e10, 7.77e-11), rel=1e-2, abs=0)
    assert (best["intercept"], *best["coefficients"], best["r2"]) == approx((8499.60, -0.0214490, 0.733), rel=1e-4)
    assert answer["verdict"]["outcome"] == "converge"
    assert answer["verdict"]["title"] == "Converges, but needs 4.3×10¹¹ steps" and answer["verdict"]["slow"]


def test_headroom_keeps_the_default_step_under_the_limit_and_a_long_run_says_its_length():
    answer = run({"problem": {"kind": "regression", "dataset": "cars", **RAW}, "optimizer": {"headroom": 0.05}})
    assert answer["analysis"]["factors"][0] == approx(-0.9)
    assert answer["final"]["reached"] and answer["verdict"]["title"] == "Converges, but needs 4.5×10¹¹ steps"


def test_min_max_cars():
    answer = fit("cars", None, {"scaling": "minmax", "target_scaling": "minmax"})
    assert answer["analysis"]["minimizer"] == approx([0.93932, -1.00358], abs=5e-6)
    assert (answer["analysis"]["condition"], answer["trajectory"]["cost"][0]) == approx((22.9, 0.41158), rel=5e-4)


def test_a_prediction_starts_at_zero_and_says_when_it_extrapolates():
    inside, outside = (fit("cars", predict={"km": km})["prediction"] for km in (100_000, 400_000))
    assert (inside["by_step"][0], inside["final"]) == approx((0, 8499.60 - 2144.90), abs=0.01)
    assert (inside["extrapolates"], outside["extrapolates"]) == ([], ["km"])


@pytest.mark.parametrize(
    ("rate", "outcome", "pattern"),
    [
        (0.05, "converge", "direct"),
        (0.1, "converge", "one_step"),
        (0.15, "converge", "zigzag"),
        (0.2, "oscillate", "cycle"),
        (0.25, "diverge", None),
    ],
)
@pytest.mark.parametrize(
    "problem", [{"kind": "matrix", "a": [[10]], "b": [20], "c": 20}, {"kind": "formula", "expression": "5(θ−2)²"}]
)
def test_the_five_fates_of_a_parabola(problem, rate, outcome, pattern):
    verdict = run({"problem": problem, "start": [0], "optimizer": {"learning_rate": rate}, "steps": 5})["verdict"]
    assert (verdict["outcome"], verdict["pattern"], verdict["basis"]) == (outcome, pattern, "theorem")
