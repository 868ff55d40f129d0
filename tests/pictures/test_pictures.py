"""Landscapes, maps and the rows to draw."""

import numpy as np
import pytest
from pytest import approx

from descent_explorer import basins, data, landscape, run, stability, sweep

RENT = {"kind": "regression", "dataset": "rent"}
QUARTIC = {"kind": "formula", "expression": "x^4 - 4x^2 + x"}
HIMMELBLAU = {"kind": "formula", "expression": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"}
BOWLS = [
    {"kind": "quadratic", "angle": 30},
    RENT,
    RENT | {"scaling": "none"},
    RENT | {"dataset": "cars", "scaling": "none"},
]


def cost_at(problem, theta):
    return run({"problem": problem, "start": list(theta), "steps": 0})["final"]["cost"]


@pytest.mark.parametrize("plane", [None, [2, 0]])
@pytest.mark.parametrize("problem", [*BOWLS, RENT | {"degree": 3}])
def test_ellipses_are_level_curves(problem, plane):
    picture = landscape({"problem": problem, "plane": plane if "degree" in problem else None})
    ellipses, frame = picture["ellipses"], picture["plane"] or {"origin": [0, 0], "basis": np.eye(2)}
    for index, angle in ((0, 0.3), (5, 2), (12, 4)):
        position = ellipses["center"] + ellipses["radii"][index] * np.dot(
            [np.cos(angle), np.sin(angle)], ellipses["axes"]
        )
        assert cost_at(problem, frame["origin"] + position @ frame["basis"]) == approx(picture["levels"][index]["cost"])


@pytest.mark.parametrize("problem", BOWLS)
def test_the_window_holds_every_converging_run_and_comes_back_unchanged(problem):
    picture = landscape({"problem": problem, "aspect": 5})
    limit = run({"problem": problem, "steps": 0})["analysis"]["max_learning_rate"]
    low, high = np.transpose([picture["window"]["x"], picture["window"]["y"]])
    for share in (0.01, 0.5, 0.999):
        path = np.array(run({"problem": problem, "optimizer": {"learning_rate": share * limit}})["trajectory"]["theta"])
        assert ((path > low) & (path < high)).all()
    again = landscape({"problem": problem, "aspect": 5, "window": picture["window"]})
    assert again["equal_axes"] == picture["equal_axes"] == (problem.get("scaling") != "none")
    assert again["window"]["x"] == approx(picture["window"]["x"])


@pytest.mark.parametrize("start", [[0, 0], [0.01, 0]])
def test_level_curves_fill_the_window_from_a_start_near_the_minimum(start):
    picture = landscape({"problem": {"kind": "quadratic"}, "start": start, "window": {"x": [-2, 2], "y": [-1, 3]}})
    assert picture["levels"][-1]["cost"] == approx(2**2 + 0.1 * 3**2)


def test_the_quartic_of_the_course():
    picture = landscape({"problem": QUARTIC})
    points = [(point["kind"], *point["position"], point["cost"]) for point in picture["stationary_points"]]
    expected = [("minimum", -1.4730, -5.4442), ("minimum", 1.3470, -2.6186), ("maximum", 0.1260, 0.0627)]
    assert points == [approx(point, abs=1e-4) for point in expected]
    # J'' = 12x² − 8.
    assert np.ravel(picture["convex"])[1:3] == approx([-((2 / 3) ** 0.5), (2 / 3) ** 0.5], abs=0.02)


@pytest.mark.parametrize(("expression", "places"), [("1/x", []), ("1/x^2", []), ("ln(x^2)", []), ("x + 1/x", [-1, 1])])
def test_a_pole_is_not_a_stationary_point(expression, places):
    found = landscape({"problem": {"kind": "formula", "expression": expression}})["stationary_points"]
    assert [point["position"][0] for point in found] == approx(places)


def test_himmelblau_has_four_minima_four_saddles_and_a_maximum():
    picture = landscape({"problem": HIMMELBLAU, "surface": 8})
    assert [point["kind"] for point in picture["stationary_points"]] == ["minimum"] * 4 + ["saddle"] * 4 + ["maximum"]
    assert picture["surface"]["cost"][0][-1] == (25 - 5 - 11) ** 2 + (5 + 25 - 7) ** 2
    level = picture["levels"][3]
    assert cost_at(HIMMELBLAU, level["rings"][0][5]) == approx(level["cost"], rel=0.02)


@pytest.mark.parametrize("problem", [QUARTIC, HIMMELBLAU])
def test_a_basin_map_equals_single_runs(problem):
    experiment = {"problem": problem, "optimizer": {"learning_rate": 0.004}, "steps": 400}
    found = basins({"experiment": experiment, "size": 12})
    for row, labels in enumerate(found["basin"]):
        for column in range(row % 3, 12, 3):
            start = [found["x"][column], *found["y"][row : row + 1]]
            end = run(experiment | {"start": start, "max_points": 2})["final"]["theta"]
            assert found["minima"][labels[column]]["position"] == approx(end, abs=1e-3)


def slope_with_a_well(x, y):
    well = 120 * np.exp(-200 * ((x - 0.7) ** 2 + (y - 0.3) ** 2))
    return 2 * x + well * (x - 0.7), 2 * y + well * (y - 0.3)


@pytest.mark.parametrize(
    ("expression", "slope", "rate"),
    [
        ("x^2 + y^2 - 0.3exp(-200((x - 0.7)^2 + (y - 0.3)^2))", slope_with_a_well, 0.005),
        ("x^2 + y^2 + cos(7x) + cos(5y)", lambda x, y: (2 * x - 7 * np.sin(7 * x), 2 * y - 5 * np.sin(5 * y)), 0.01),
        ("(x^2 + y^2 - 1)^2", lambda x, y: 4 * (x * x + y * y - 1) * np.array([x, y]), 0.005),
    ],
    ids=["a narrow well beside the minimum", "many minima", "a ring of minima"],
)
def test_every_start_of_a_map_ends_where_a_bare_loop_does(expression, slope, rate):
    experiment = {"problem": {"kind": "formula", "expression": expression}, "optimizer": {"learning_rate": rate}}
    found = basins({"experiment": experiment, "size": 14})
    ends = np.array(np.meshgrid(found["x"], found["y"]))
    for _ in range(3000):
        ends -= rate * np.array(slope(*ends))
    minima = np.array([minimum["position"] for minimum in found["minima"]])
    assert minima[np.array(found["basin"])] == approx(ends.transpose(1, 2, 0), abs=2e-3)


@pytest.mark.parametrize("rate", [1e-9, 0.05, 0.26, 10])
def test_a_map_a_sweep_and_the_verdicts_agree(rate):
    experiment = {
        "problem": {"kind": "formula", "expression": "x^4 - 2x^2"},
        "optimizer": {"learning_rate": rate},
        "steps": 5,
    }
    found = basins({"experiment": experiment, "size": 12})
    starts = [[x] for x in found["x"]]
    alone = [run(experiment | {"start": start})["verdict"]["outcome"] for start in starts]
    assert alone == sweep({"experiment": experiment, "values": [rate] * 12, "starts": starts})["outcome"]
    assert alone == [{-2: "diverge", -1: "oscillate"}.get(label, "converge") for label in found["basin"][0]]
    # The curvature at both minima is 8, so no step over 0.25 can rest there.
    assert ("converge" in alone) == (rate < 0.25)


def test_the_momentum_plane_equals_the_iteration_matrix():
    found = stability(
        {"experiment": {"problem": {"kind": "quadratic"}, "optimizer": {"method": "momentum"}}, "size": 9}
    )
    for beta, row in zip(found["momentum"], found["rho"], strict=True):
        roots = [
            [np.roots([1, rate * value - 1 - beta, beta]) for value in (2, 0.2)] for rate in found["learning_rate"]
        ]
        assert row == approx(np.abs(roots).max(axis=(1, 2)), rel=1e-5)


def test_the_scaled_table():
    rows = data({"problem": RENT}, "fr")
    assert (rows["terms"][0]["shift"], rows["terms"][0]["scale"]) == approx((68.375, 25.2930), abs=5e-5)
    assert rows["design"][0] == approx([1, (30 - 68.375) / 25.2930], rel=1e-5)
    assert (rows["raw_condition"], rows["condition"], rows["target"]["label"]) == (
        approx(44_170, 1e-5),
        approx(1),
        "loyer (CHF)",
    )


def test_the_decision_boundary_is_where_both_classes_are_equally_likely():
    problem = {"kind": "regression", "dataset": "exam"}
    ((study, sleep), *_), *_ = run({"problem": problem, "steps": 5, "details": True})["details"]["boundary"][-1]
    answer = run({"problem": problem, "steps": 5, "predict": {"study": study, "sleep": sleep}})
    assert answer["prediction"]["final"] == approx(0.5, abs=1e-4)
