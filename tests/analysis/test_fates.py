"""Verdicts, counts and cures of varied short runs, against independent long ones. FATE_RUNS=2000 is the full test."""

import os
from collections import Counter

import numpy as np
import pytest

from descent_explorer import run
from descent_explorer.models import merge_patch

from ..sampling import draws
from .long_runs import FORMULAS, truths

RUNS = draws(150, 30, "FATE_RUNS")
SEED = int(os.environ.get("FATE_SEED", "0"))
LONG_STEPS = 30_000 if RUNS > 500 else 8000
METHODS = ["gd"] * 4 + ["momentum"] * 2 + ["nesterov", "adagrad", "rmsprop", "adam", "adamw", "newton", "line_search"]
SCHEDULES = ["constant"] * 9 + ["inverse", "power", "step", "exponential", "cosine"]
CONTRADICTS = {
    "converge": {"oscillate", "diverge", "stall"},
    "oscillate": {"converge", "diverge", "stall"},
    "diverge": {"converge", "oscillate", "stall", "closing"},
    "stall": {"converge", "oscillate", "diverge"},
    "undecided": set(),
}


def problems(rng):
    found = [({"kind": "formula", "expression": text}, 1 + ("y" in text), None) for text in FORMULAS]
    found += [({"kind": "quadratic", "condition": 30}, 2, None)]
    found += [({"kind": "matrix", "a": [[4, 1, 0], [1, 3, 1], [0, 1, 0.9]], "b": [1, 2, 3]}, 3, None)]
    x, other = rng.uniform(20, 90, 24).round(), rng.normal(size=24).round(2)
    classes = (rng.random(24) < 1 / (1 + np.exp((55 - x) / 15))) * 1.0
    for model, y in (("linear", (20 * x + 90 * other + rng.normal(500, 120, 24)).round()), ("logistic", classes)):
        for scaling, batch in (("standard", None), ("none", None), ("minmax", 5), ("standard", 1), ("standard", 4)):
            table = {"x": x.tolist(), "other": other.tolist(), "y": y.tolist()}
            found.append(({"kind": "regression", "table": table, "model": model, "scaling": scaling}, 3, batch))
    return found


def varied_requests():
    rng = np.random.default_rng(SEED)
    choices = problems(rng)
    # The judge's time goes by the problem, so a short test takes few.
    choices = choices if RUNS > 500 else choices[SEED % 5 :: 5]
    for index in range(RUNS):
        problem, dimension, batch = choices[index % len(choices)]
        optimizer = {
            "method": str(rng.choice(METHODS[:-2] if batch else METHODS)),
            "schedule": {"kind": str(rng.choice(SCHEDULES))},
        }
        start = [0.0] * 3 if "table" in problem else rng.uniform(-2.5, 2.5, dimension).round(2).tolist()
        request = {"problem": problem, "start": start, "optimizer": optimizer, "steps": int(rng.choice([10, 30, 200]))}
        request |= {"batch": {"size": batch}} if batch else {}
        if rng.random() < 0.8:
            default = run(request | {"max_points": 2})["analysis"]["learning_rate"]
            optimizer["learning_rate"] = float(f"{default * 10 ** rng.uniform(-2, 1.3):.3g}")
        yield request


def as_run(request):
    """The answer, and the request with nothing left to a default."""
    answer = run(request | {"max_points": 2})
    settled = {
        "optimizer": {"learning_rate": answer["analysis"]["learning_rate"]},
        "start": answer["trajectory"]["theta"][0],
    }
    return answer, merge_patch(request, settled)


def said(answer):
    return "stall" if answer["verdict"]["pattern"] == "stall" else answer["verdict"]["outcome"]


def describe(request, answer, truth):
    problem = request["problem"]
    name = problem.get("expression") or [problem.get(field) for field in ("kind", "model", "scaling")]
    rest = {field: value for field, value in request.items() if field != "problem"}
    verdict = answer["verdict"]
    return f"{name} {rest}: {verdict['title']} [{verdict['steps']}], but {truth.fate} [{truth.arrival}]"


@pytest.fixture(scope="module")
def judged():
    """Each run, then the run after each of its cures, with what really becomes of it."""
    runs = []
    for request in varied_requests():
        runs.append((None, *as_run(request)))
        cures = (each for each in runs[-1][1]["findings"] if each["fix"] and each["code"] != "not_reached")
        runs += [(each["code"], *as_run(merge_patch(request, each["fix"]))) for each in cures]
    return [(*each, truth) for each, truth in zip(runs, truths([each[2] for each in runs], LONG_STEPS), strict=True)]


def test_no_verdict_is_false(judged):
    false = [describe(r, a, truth) for _, a, r, truth in judged if truth.fate in CONTRADICTS[said(a)]]
    assert not false, "\n".join(false)


def test_few_are_undecided(judged):
    verdicts = Counter(said(answer) for cure, answer, *_ in judged if cure is None)
    plain = sum(truth.fate not in ("closing", "unclear") for cure, *_, truth in judged if cure is None)
    print(dict(verdicts), f"plain to the judge: {plain}", f"cures: {sum(bool(each[0]) for each in judged)}")
    print(*(describe(r, a, truth) for _, a, r, truth in judged if said(a) == "undecided"), sep="\n")
    assert verdicts["undecided"] < 0.03 * RUNS and len(verdicts) >= 4


def test_a_run_goes_where_its_verdict_says_in_the_steps_that_it_says(judged):
    wrong = []
    for _, answer, request, truth in judged:
        if said(answer) == truth.fate == "converge":
            steps, minimizer = answer["verdict"]["steps"], answer["analysis"]["minimizer"]
            # A regression goes on until its smallest coefficient is right too, which the judge does not wait for.
            longest = 2 if "table" in request["problem"] else 1.15
            # RMSprop, and a run that is swinging across a kink, can pass by the minimum early and leave again.
            if "abs" in request["problem"].get("expression", "") or request["optimizer"]["method"] == "rmsprop":
                steps = None
            is_counted = (
                steps is None
                or truth.arrival == np.inf
                or 0.85 * truth.arrival - 2 <= steps <= longest * truth.arrival + 2
            )
            if not is_counted or not (minimizer is None or np.allclose(minimizer, truth.minimum, rtol=1e-5, atol=1e-5)):
                wrong.append(describe(request, answer, truth))
    assert not wrong, "\n".join(wrong)


def test_every_cure_cures(judged):
    cured = [each for each in judged if each[0]]

    def leaves_only_noise(code, request):
        """A cure of the pace, or of weight decay, leaves the noise of batches to a cure of its own."""
        is_undecayed = "batch" in request and request["optimizer"].get("weight_decay") == 0
        return code in ("ill_conditioned", "learning_rate_too_small") or (code == "stalled" and is_undecayed)

    failed = [
        f"{code}: {describe(request, answer, truth)}"
        for code, answer, request, truth in cured
        if truth.fate in CONTRADICTS["converge"]
        and not (leaves_only_noise(code, request) and truth.fate == said(answer) == "oscillate")
    ]
    assert not failed, "\n".join(failed)
    assert len(cured) > RUNS / 5


def test_adam_is_not_said_to_converge_while_it_only_bursts():
    problem = next(p for p, *_ in problems(np.random.default_rng(0)) if p.get("model") == "logistic")
    optimizer = {"method": "adam", "learning_rate": 0.952}
    # 30,000 steps of the textbook loop never come within 0.3% of the minimum.
    assert said(run({"problem": problem | {"scaling": "none"}, "optimizer": optimizer, "steps": 200})) != "converge"


@pytest.mark.parametrize(
    ("expression", "start", "title"),
    [
        # Newton's step is 1/(2x) outwards, or 1, for ever: only floats stop it.
        ("1 - exp(-x^2)", -1.94, "Diverges, uphill"),
        ("exp(-x^2)", 2, "Diverges, downhill"),
        ("exp(-x)", 0, "Diverges, downhill"),
    ],
)
def test_newton_does_not_take_an_underflow_for_a_plateau(expression, start, title):
    problem, optimizer = {"kind": "formula", "expression": expression}, {"method": "newton"}
    assert run({"problem": problem, "start": [start], "optimizer": optimizer, "steps": 30})["verdict"]["title"] == title


def test_batches_on_their_limit_are_not_said_to_wander():
    problem = next(p for p, _, batch in problems(np.random.default_rng(0)) if batch == 5)
    request = {"problem": problem, "batch": {"size": 5}, "steps": 30}
    # The error falls for 12,000 steps; yet the textbook loop is 10¹⁶ away after 30,000.
    answer = run(request | {"optimizer": {"method": "momentum", "learning_rate": 0.739}})
    assert said(answer) == "undecided" and answer["findings"][0]["code"] == "learning_rate_too_large"


@pytest.mark.parametrize("steps", [10, 200, 1200])
def test_adam_arrives_at_the_same_step_however_many_are_shown(steps):
    problem = {"kind": "formula", "expression": "ln(1 + x^2 + 5y^2)"}
    request = {"problem": problem, "start": [-0.12, -1.75], "optimizer": {"method": "adam", "learning_rate": 0.203}}
    assert run(request | {"steps": steps})["verdict"]["steps"] == truths([request], 300)[0].arrival


def test_a_run_that_is_thrown_out_of_sight_is_not_swinging_across_the_minimum():
    optimizer = {"method": "newton", "learning_rate": 8.17, "schedule": "power"}
    request = {"problem": {"kind": "formula", "expression": "ln(1 + x^2)"}, "start": [-2.17], "optimizer": optimizer}
    assert said(run(request | {"steps": 30})) != "converge"


@pytest.mark.parametrize("steps", [4095, 4096, 4098, 4101, 8192])
def test_a_length_just_past_a_look_changes_no_verdict(steps):
    # On |x|, steps of 0.1/(k + 1)^0.25 swing across 0 ever more narrowly.
    optimizer = {"learning_rate": 0.1, "schedule": "power"}
    request = {"problem": {"kind": "formula", "expression": "abs(x)"}, "start": [1.03], "optimizer": optimizer}
    assert said(run(request | {"steps": steps})) == "converge"


@pytest.mark.parametrize("steps", [20, 1000, 20_000])
def test_weight_decay_lets_adamw_rest_only_at_zero(steps):
    def outcome(centre):
        problem = {"kind": "formula", "expression": f"(x - {centre})^2"}
        request = {"problem": problem, "start": [1], "optimizer": {"method": "adamw", "learning_rate": 0.05}}
        return said(run(request | {"steps": steps}))

    # Rest at 3 needs a step of 0.01·3·η from a gradient near ε, which is far past Adam's limit of 38ε/λ.
    assert (outcome(0), outcome(3)) == ("converge", "oscillate")


@pytest.mark.parametrize("batch", [None, {"size": 2}])
@pytest.mark.parametrize("dataset", ["rent", "cars"])
def test_adamw_is_held_back_from_a_far_minimum_and_told_what_to_drop(dataset, batch):
    request = {"problem": {"kind": "regression", "dataset": dataset}, "batch": batch, "steps": 300}
    answer = run(request | {"optimizer": {"method": "adamw"}})
    # A step adds about η at most and takes away 0.01·η·θ, so θ stays near 100. Both mean targets are over 1,000.
    assert np.abs(answer["final"]["theta"]).max() < 110
    assert answer["verdict"]["title"] == "Held back by weight decay"
    assert answer["findings"][0]["fix"]["optimizer"]["weight_decay"] == 0


@pytest.mark.parametrize(("start", "rate"), [([1.003, 2.004], 0.01), ([1902.2, 510.1], 0.5), ([3.05, 20.03], 0.1)])
def test_the_width_of_a_cycle_leaves_out_the_way_to_it(start, rate):
    request = {"problem": {"kind": "formula", "expression": "abs(x) + abs(y)"}, "start": start, "steps": 30}
    message = run(request | {"optimizer": {"learning_rate": rate}})["verdict"]["message"]
    assert f"in a swing {rate * 2**0.5:.2g} wide" in message  # each coordinate jumps to and fro by η


@pytest.mark.parametrize("schedule", ["step", "exponential", "cosine", "inverse"])
def test_no_schedule_changes_an_exact_line_search(schedule):
    request = {"problem": {"kind": "quadratic", "condition": 100}, "start": [0.01, 1], "steps": 30}
    verdict = run(request | {"optimizer": {"method": "line_search", "schedule": schedule}})["verdict"]
    # From this start each step multiplies the error by (κ − 1)/(κ + 1).
    assert (verdict["outcome"], verdict["steps"]) == ("converge", np.ceil(np.log(1e-6) / np.log(99 / 101)))


@pytest.mark.parametrize("steps", [20, 200, 5000])
def test_a_run_that_is_thrown_far_and_crawls_back_does_not_diverge(steps):
    # Left of the minimum, a step goes right by under 2η. So it never passes ln 2 + 2η, and its throws are bounded.
    request = {"problem": {"kind": "formula", "expression": "exp(x) - 2x"}, "start": [-0.23], "steps": steps}
    assert said(run(request | {"optimizer": {"learning_rate": 4.54}})) != "diverge"


def test_newton_that_its_schedule_stops_on_fading_ground_has_not_escaped():
    optimizer = {"method": "newton", "learning_rate": 3.88, "schedule": {"kind": "cosine"}}
    problem = {"kind": "formula", "expression": "1 - exp(-x^2)"}
    request = {"problem": problem, "start": [-0.36], "optimizer": optimizer, "steps": 200}
    assert said(run(request)) == truths([request], 300)[0].fate == "stall"
