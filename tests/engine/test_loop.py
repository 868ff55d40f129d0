"""The engine alone, with no request: the loop, its rules and the closed form."""

import numpy as np
import pytest
from pytest import approx

from descent_explorer.engine.closed_form import ClosedForm
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.formula import Formula
from descent_explorer.engine.objectives.quadratic import Matrix
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.engine.optimizers.base import Hyperparameters
from descent_explorer.engine.runs import Plan, StoppedBy
from descent_explorer.engine.schedules import RateSchedule
from descent_explorer.progress import watched_by

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
HIMMELBLAU = Formula("(x^2+y-11)^2 + (x+y^2-7)^2")


def plan_of(objective, method, rates, starts, steps, **rules):
    rule, schedule = METHODS[method](objective, Hyperparameters()), RateSchedule("constant", 1, None, 1, steps)
    return Plan(rule, np.array(rates, dtype=float), np.array(starts, dtype=float), steps, schedule, **rules)


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_of_runs_equals_each_run_alone(method):
    rng = np.random.default_rng(1)
    rates, starts = rng.uniform(1e-4, 2e-3, 5), rng.uniform(1, 3, (5, 2))
    together = Loop(plan_of(HIMMELBLAU, method, rates, starts, 30)).history
    for run in range(5):
        assert together[:, run] == approx(
            Loop(plan_of(HIMMELBLAU, method, rates[[run]], starts[[run]], 30)).history[:, 0]
        )


@pytest.mark.parametrize("seed", range(10))
def test_the_closed_form_and_the_loop_equal_a_loop_by_hand(seed):
    rng = np.random.default_rng(seed)
    root, b, theta = rng.normal(size=(4, 4)), rng.normal(size=4), rng.normal(size=4)
    a = root @ root.T
    objective, rate = Matrix(a, b, 0), rng.uniform(0.1, 2.1) / np.linalg.eigvalsh(a)[-1]
    plan = plan_of(objective, "gd", [rate], [theta], 40)
    for _ in range(40):
        theta = theta - rate * (a @ theta - b)
    for runs in (ClosedForm(plan, objective), Loop(plan)):
        assert runs.ends_points.theta[1, 0] == approx(theta)
        assert runs.moves(np.array([[40]]))[0, 0] == approx(-rate * (a @ theta - b), abs=1e-12)


def test_each_run_of_a_batch_ends_by_its_own_rule():
    # On x², η = 0.25 halves the slope 2x at each step, so it is under 0.01 from step 8 on.
    runs = Loop(
        plan_of(Matrix(np.array([[2.0]]), np.zeros(1), 0), "gd", [0.25, 1, 1e100], [[1]] * 3, 20, gradient_norm=0.01)
    )
    assert runs.stopped_by == [StoppedBy.GRADIENT_NORM, StoppedBy.STEPS, StoppedBy.OVERFLOW]
    assert runs.ends.tolist() == [8, 20, 1]


def test_a_listener_follows_a_run_and_can_stop_it():
    seen = []

    def listener(done, total):
        seen.append(done)
        if done > 1000:
            raise KeyboardInterrupt

    with watched_by(listener), pytest.raises(KeyboardInterrupt):
        Loop(plan_of(HIMMELBLAU, "adam", [0.1], [[0, 0]], 10**7))
    assert seen == sorted(seen) and seen[-1] < 2000
