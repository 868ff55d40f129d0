"""One experiment, run and judged: what the answer and the findings are both read from."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np

from descent_explorer.analysis.defaults import default_rate
from descent_explorer.analysis.effort import SECOND, affordable_points, horizon_for, kept_step_effort
from descent_explorer.analysis.experiment import Experiment, Setting
from descent_explorer.analysis.network.log import TrainingLog, steps_within
from descent_explorer.analysis.network.training import Training
from descent_explorer.analysis.network.verdict import fate_of
from descent_explorer.analysis.planning import execute, plan_for
from descent_explorer.analysis.theory import Theory
from descent_explorer.engine.arrays import LAST_DIGITS, Array, Ints, length
from descent_explorer.engine.forecast.ahead import count_as_shown, forecast
from descent_explorer.engine.forecast.fates import Fate, Fates, Outcome
from descent_explorer.engine.forecast.flow import follow
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.stationary import MINIMUM, Stationary
from descent_explorer.engine.thinning import thin
from descent_explorer.models import Patch, merge_patch
from descent_explorer.problems.base import Problem

Executor = Callable[[Plan], Runs]
_PROBLEM_FIELDS = frozenset(Setting.model_fields)
_TRYING_EFFORT = SECOND / 10  # for each cure, of which a request tries a few
_TRAINING_EFFORT = SECOND / 2  # more for a network, which is judged on these steps alone
_TELLING_STEPS = 300  # in fewer, a sound network may not have left its first plateau


class Ensemble:
    """Runs on one problem, made as one batch, and what is known of each."""

    def __init__(
        self, problem: Problem, runs: Runs, earlier: TrainingLog | None = None, wants_counts: bool = True
    ) -> None:
        """`earlier` is the log of a network's run before the piece that `runs` hold."""
        self.problem, self.runs, self.plan, self._earlier = problem, runs, runs.plan, earlier
        is_searchable = problem.objective.is_searchable
        horizon = horizon_for(self.plan, wants_counts=wants_counts)
        self._forecast = forecast(self.plan, horizon, runs) if is_searchable else Fates(self.plan.start)
        runs.head_for(self._forecast.goal)
        if is_searchable:
            count_as_shown(self._forecast, runs)

    @cached_property
    def trainings(self) -> list[Training]:
        """One for each run of a network; none for another problem."""
        network, runs = self.problem.network, cast(Loop, self.runs)
        return [Training(network, runs, run, self._earlier) for run in range(len(runs.ends))] if network else []

    @cached_property
    def fates(self) -> list[Fate]:
        return list(map(fate_of, self.trainings)) or self._forecast.listed()

    @cached_property
    def theory(self) -> Theory:
        return Theory(self.plan, self.plan.method.objective.quadratic or self._local_shape(), self._forecast.gap)

    @cached_property
    def downhill(self) -> Stationary:
        """The minimum at which very short steps from the start would end, whatever becomes of the runs."""
        objective, start = self.problem.objective, self.problem.start[None]
        if (
            objective.is_searchable
            and not objective.envelope
            and horizon_for(self.plan.only(np.arange(1))).may_follow_flow
        ):
            start = follow(objective, start, 1 + length(start)).thetas[-1]
        found = objective.nearest_stationary(start, length(start - self.problem.start))
        return found.where(found.kind == MINIMUM)

    def _local_shape(self) -> Quadratic | None:
        """The extreme curvatures at each run's minimum or, for one that has none, at the minimum downhill."""
        objective, plan, goal = self.problem.objective, self.plan, self._forecast.goal
        if not (objective.is_searchable and plan.method.theory):
            return None
        goal = goal.where(goal.kind == MINIMUM)
        if (goal.kind != MINIMUM).any():
            goal = goal.or_else(self.downhill)
        values = objective.eigenvalues_at(goal.theta)
        if objective.envelope:
            values = values[:, objective.envelope.curved]
        # A curvature that is zero but for rounding gives no rate: the run slows down without end.
        is_round = values[:, -1:] > LAST_DIGITS * np.maximum(
            values[:, :1], 0 if objective.envelope else self.problem.scales().curvature
        )
        extremes = np.where(is_round, values[:, [0, -1]], np.nan) if values.size else np.full((len(values), 2), np.nan)
        return Quadratic(extremes, np.eye(2), np.zeros(2), 0.0)


class Trial(Ensemble):
    """A single run. A server passes an `executor` that keeps it within the request's allowance."""

    def __init__(
        self,
        experiment: Experiment,
        executor: Executor = execute,
        earlier: TrainingLog | None = None,
        problem: Problem | None = None,
    ) -> None:
        """`problem`, if the experiment's has been built already."""
        self.experiment = experiment
        problem = problem or experiment.build()
        super().__init__(problem, executor(plan_for(experiment, problem)), earlier)
        self._attempts: dict[str, Trial] = {}
        self.rate = float(self.plan.rates[0])
        self.end = int(self.runs.ends[0])
        self.stopped_by = self.runs.stopped_by[0]

    def changed(self, patch: Patch) -> "Trial":
        """To try a cure. A long run is cut short: the fate does not depend on its length, but for a network."""

        def briefly(plan: Plan) -> Runs:
            if plan.has_closed_form:
                return execute(plan)
            affordable = int(_TRYING_EFFORT / kept_step_effort(plan))
            if self.problem.network:
                affordable = steps_within(plan, _TRAINING_EFFORT)
            return execute(replace(plan, steps=min(plan.steps, affordable)))

        if (key := repr(patch)) not in self._attempts:
            problem = self.problem if patch.keys().isdisjoint(_PROBLEM_FIELDS) else None
            self._attempts[key] = Trial(merge_patch(self.experiment, patch), briefly, problem=problem)
        return self._attempts[key]

    @property
    def can_try_cures(self) -> bool:
        """Of a network: enough steps can be afforded to tell."""
        return steps_within(self.plan, _TRAINING_EFFORT) >= _TELLING_STEPS

    @property
    def fate(self) -> Fate:
        return self.fates[0]

    @property
    def outcome(self) -> Outcome:
        return self.fate.outcome

    @property
    def is_wild(self) -> bool:
        """It wanders further from its goal than its start, or zero, is."""
        return bool(self.fate.spread > max(self.runs.ends_points.distance[0, 0], length(self.runs.goal.theta[0])))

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

    @cached_property
    def minimum(self) -> float:
        """The cost at the minimiser; NaN if there is none."""
        if self.minimizer is None:
            return np.nan
        objective = self.problem.objective
        return objective.quadratic.floor if objective.quadratic else float(objective.cost(self.minimizer))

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
        if self.trainings:
            return self.trainings[0].log.costs.step, self.trainings[0].log.costs.validation
        steps = thin(self.end, min(max(affordable_points(self.problem.objective, SECOND / 20), 2), 1000))
        return steps, self.plan.held_out_cost(self.runs.at(steps[:, None]).theta[:, 0])

    @cached_property
    def default_rate(self) -> float:
        if self.experiment.optimizer.learning_rate is None:
            return self.rate
        return float(default_rate(self.problem, self.plan, self.experiment.optimizer.headroom))
