"""A run on her own function: it is timed and remembered, and its gradient is not taken on trust."""

from dataclasses import replace
from typing import cast

import numpy as np

from descent_explorer.analysis.effort import SECOND, kept_step_effort
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.planning import execute
from descent_explorer.analysis.trial import Trial
from descent_explorer.engine.arrays import length
from descent_explorer.engine.forecast.fates import Outcome
from descent_explorer.engine.runs import Plan, Runs, StoppedBy
from descent_explorer.errors import InputError
from descent_explorer.notebook.answers import Finding
from descent_explorer.notebook.gradient_check import COSTS_FOR_EACH, checked_gradient
from descent_explorer.notebook.run import WRONG_GRADIENT, Run
from descent_explorer.problems.function import FunctionSpec
from descent_explorer.text.messages import say

_OPEN_EFFORT, _FEWEST_OPEN_STEPS = 5 * SECOND, 50
"""Of a run with no given length: as long as one waits for a cell, but enough steps to show a trend."""
_CHECKING_SECONDS = 0.1
"""What the check of her gradient may add to a run; of a slow function, only some components are tried."""
_LEVEL = 1e-3
"""Of the slope at the start: where more is left, the cost is not at a minimum."""


class FunctionRun(Run):
    def _run(self, experiment: Experiment) -> None:
        self._spec = cast(FunctionSpec, experiment.problem)
        with self._spec.objective.remembering():
            super()._run(experiment)
            # Now, as her function may read variables that a later cell changes.
            _ = self._points, self._trace

    def _execute(self, plan: Plan) -> Runs:
        affordable = max(int(_OPEN_EFFORT / kept_step_effort(plan)), _FEWEST_OPEN_STEPS, plan.asked_steps)
        return execute(replace(plan, steps=min(plan.steps, affordable)))

    def _diagnose(self) -> list[Finding]:
        if not (wrong := _wrong_gradient(self._spec, self._lang)):
            return [*_raised(self._trial, self._spec, self._lang), *super()._diagnose()]
        # The verdict took her gradient at its word. And whatever else is found would be blamed on the step.
        if self.outcome == Outcome.CONVERGE and not _ends_level(self._trial, self._spec):
            self.outcome, self.reached = Outcome.UNDECIDED.value, False
            words = {part: say(f"notebook.astray_{part}", self._lang) for part in ("title", "message")}
            self.verdict.update(words, outcome=self.outcome, pattern=None)
        return [wrong]


def _ends_level(trial: Trial, spec: FunctionSpec) -> bool:
    end = trial.theta if trial.minimizer is None else trial.minimizer
    first, last = length(spec.function.without_gradient.gradient(np.array([trial.problem.start, end])))
    return bool(last <= _LEVEL * first)


def _wrong_gradient(spec: FunctionSpec, lang: str) -> Finding | None:
    if spec.measured_gradient or not spec.function.has_gradient:
        return None
    try:
        check = checked_gradient(spec, lang, int(_CHECKING_SECONDS / (COSTS_FOR_EACH * spec.function.cost_seconds)) + 1)
    except InputError:  # no slope can be measured: the cost is random, or ends at the start
        return None
    if check.ok:
        return None
    message, label = f"{say('notebook.gradient.wrong_title', lang)}. {check.message}", say("notebook.measure", lang)
    return Finding(code=WRONG_GRADIENT, message=message, fix={"problem": {"measured_gradient": True}}, fix_label=label)


def _raised(trial: Trial, spec: FunctionSpec, lang: str) -> list[Finding]:
    """The exception that ended the run, which would otherwise pass for the edge of the domain."""
    if trial.stopped_by != StoppedBy.UNDEFINED:
        return []
    landing = trial.theta + trial.runs.moves(np.array([[trial.end]]))[0, 0]
    if not np.isfinite(landing).all() or not (error := spec.function.error_at(landing)):
        return []
    message = say("notebook.raised", lang, step=trial.end + 1, error=f"{type(error).__name__}: {error}"[:200])
    return [Finding(code="function_raised", message=message, fix=None, fix_label=None)]
