"""What one request may take of a shared machine. It is decided from the request alone, and no cache or clock counts."""

from dataclasses import dataclass, replace
from math import inf

from descent_explorer.analysis.effort import SECOND, kept_step_effort
from descent_explorer.analysis.planning import execute
from descent_explorer.engine.runs import Plan, Runs, StoppedBy
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS

_OPEN_SHARE = 0.1
"""Of the effort, what a run of no given length may take: nobody asked to wait for all of it."""
_NUMBER_EFFORT = 0.25
"""To write one number of an answer as JSON."""


@dataclass(frozen=True)
class Allowance:
    """By default there is none, as on the user's own machine."""

    effort: float = inf
    loop_steps: float = inf
    answer_numbers: float = inf

    def admit(self, effort: float) -> None:
        if effort > self.effort:
            figures = {"seconds": round(effort / SECOND + 0.5), "most": self.effort / SECOND}
            raise InputError("request.too_much_work", (), needed=round(effort), limit=self.effort, **figures)

    def admit_steps(self, plan: Plan, steps: int) -> None:
        if not plan.has_closed_form:
            if steps > self.loop_steps:
                raise InputError("request.too_many_steps", ("steps",), needed=steps, limit=self.loop_steps)
            self.admit(steps * kept_step_effort(plan))

    def admit_answer(self, numbers: int, field: str) -> None:
        if numbers > self.answer_numbers:
            raise InputError("request.answer_too_large", (field,), needed=numbers, limit=self.answer_numbers)
        self.admit(numbers * _NUMBER_EFFORT)

    def admit_large_table(self) -> None:
        """A server overrides this, to keep such tables in one process."""

    def execute(self, plan: Plan) -> Runs:
        """A run of no given length stops at its share. Only steps that were asked for can be refused."""
        if plan.has_closed_form:
            return execute(plan)
        if not plan.may_end_early:
            self.admit_steps(plan, plan.steps)
        most = min(self.effort / kept_step_effort(plan), self.loop_steps)
        steps = int(min(plan.steps, most, max(plan.asked_steps, _OPEN_SHARE * self.effort / kept_step_effort(plan))))
        runs = execute(replace(plan, steps=steps))
        if steps < plan.asked_steps and StoppedBy.STEPS in runs.stopped_by:
            self.admit_steps(plan, plan.asked_steps)
        return runs


HOSTED = Allowance(LIMITS.work_units, LIMITS.loop_steps, LIMITS.answer_numbers)


@dataclass(frozen=True)
class Context:
    """What an answer depends on, beside the request."""

    lang: str
    allowance: Allowance = Allowance()
