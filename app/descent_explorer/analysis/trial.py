"""One experiment, run and judged: what the answer and the findings are both read from."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from descent_explorer.analysis.effort import SECOND, affordable_points
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.planning import default_rate, execute, plan_for
from descent_explorer.analysis.theory import Theory
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.thinning import thin
from descent_explorer.engine.verdict import REASONS, Outcome, judge
from descent_explorer.models import Patch, merge_patch
from descent_explorer.problems.base import Problem

Executor = Callable[[Plan], Runs]


class Ensemble:
    """Runs on one problem, made as one batch, and what is known of each."""

    def __init__(self, problem: Problem, runs: Runs) -> None:
        self.problem, self.runs, self.plan = problem, runs, runs.plan
        self.theory = Theory(self.plan)

    @cached_property
    def reasons(self) -> list[str]:
        return judge(self.runs)


class Trial(Ensemble):
    """A single run. A server passes an `executor` that keeps it within the request's allowance."""

    def __init__(self, experiment: Experiment, executor: Executor = execute) -> None:
        self.experiment, self._executor = experiment, executor
        problem = experiment.build()
        super().__init__(problem, executor(plan_for(experiment, problem)))
        self.rate = float(self.plan.rates[0])
        self.end = int(self.runs.ends[0])
        self.stopped_by = self.runs.stopped_by[0]

    def changed(self, patch: Patch) -> "Trial":
        return Trial(merge_patch(self.experiment, patch), self._executor)

    @property
    def reason(self) -> str:
        return self.reasons[0]

    @property
    def outcome(self) -> Outcome:
        return REASONS[self.reason][0]

    @property
    def reached(self) -> bool:
        return bool(self.runs.reached[0])

    @property
    def theta(self) -> Array:
        return np.array(self.runs.ends_points.theta[1, 0])

    @property
    def cost(self) -> float:
        return float(self.runs.ends_points.cost[1, 0])

    @cached_property
    def minimizer(self) -> Array | None:
        return self.runs.goal.theta[0] if self.runs.has_minimizer[0] else None

    @property
    def share_left(self) -> float:
        """Of the starting distance from the minimiser; NaN if there is none."""
        first, last = self.runs.ends_points.distance[:, 0]
        return float(last / first) if self.minimizer is not None else np.nan

    @cached_property
    def held_out_costs(self) -> tuple[Ints, Array] | None:
        """Steps from the whole run, whichever the request asks to see, and the validation cost at each."""
        if self.plan.held_out_cost is None:
            return None
        steps = thin(self.end, min(max(affordable_points(self.problem.objective, SECOND / 20), 2), 1000))
        return steps, self.plan.held_out_cost(self.runs.at(steps[:, None]).theta[:, 0])

    @cached_property
    def default_rate(self) -> float:
        if self.experiment.optimizer.learning_rate is None:
            return self.rate
        return float(
            default_rate(self.problem, self.plan.method, self.plan.batches, self.experiment.optimizer.headroom)
        )
