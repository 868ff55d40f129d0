"""One experiment, run and judged: what the answer and the findings are both read from."""

from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from descent_explorer import work
from descent_explorer.analysis.planning import default_rate, execute, plan_for
from descent_explorer.analysis.theory import Theory
from descent_explorer.api.schema.base import Model
from descent_explorer.api.schema.requests import Experiment
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.objectives.base import evaluation_work
from descent_explorer.engine.thinning import thin
from descent_explorer.engine.verdict import REASONS, judge
from descent_explorer.problems.base import prepare

Patch = dict[str, Any]
ModelT = TypeVar("ModelT", bound=Model)


def patched(model: ModelT, patch: Patch) -> ModelT:
    """Apply one of our own JSON merge patches, without validating a large table again."""
    changes = {}
    for name, value in patch.items():
        if value is None:
            value = type(model).model_fields[name].default
        elif isinstance(value, dict):
            value = patched(getattr(model, name), value)
        changes[name] = value
    return model.model_copy(update=changes)


class Trial:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.problem = prepare(experiment)
        self.plan = plan_for(experiment, self.problem)
        self.runs = execute(self.plan)
        self.theory = Theory(self.plan)
        self.rate = float(self.plan.rates[0])
        self.end = int(self.runs.ends[0])
        self.stopped_by = self.runs.stopped_by[0]

    @cached_property
    def reason(self) -> str:
        return judge(self.runs)[0]

    @property
    def outcome(self) -> str:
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
        each = 3 * evaluation_work(self.problem.objective, 1000) / 1000
        steps = thin(self.end, max(min(work.fitting(0.02, each), 1000), 2))
        return steps, self.plan.held_out_cost(self.runs.at(steps[:, None]).theta[:, 0])

    @cached_property
    def default_rate(self) -> float:
        if self.experiment.optimizer.learning_rate is None:
            return self.rate
        return float(
            default_rate(self.problem, self.plan.method, self.plan.batches, self.experiment.optimizer.headroom)
        )
