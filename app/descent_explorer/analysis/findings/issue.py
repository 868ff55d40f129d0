"""What a check reports, and how its fix is chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from descent_explorer.analysis.effort import SECOND, kept_step_effort
from descent_explorer.analysis.trial import Trial
from descent_explorer.errors import InputError
from descent_explorer.models import Patch
from descent_explorer.text.messages import DEFAULT_LANGUAGE

UNSETTLED = ("blown_up", "cycle", "bouncing", "undefined")
"""The observed reasons that too large a step gives."""
_TRYING_EFFORT = SECOND / 2
"""For the fixes of one finding."""


@dataclass(frozen=True)
class Fix:
    label: str
    patch: Patch
    values: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Issue:
    message: str
    fix: Fix | None = None
    """A cure by theorem or by construction."""
    guesses: Sequence[Fix] = ()
    """Where no theorem applies: changes to try out. Only one that is seen to cure is offered."""
    helps: Callable[[Trial], bool] = lambda attempt: True
    """What else a guess's run must show."""


Check = Callable[[Trial, str], Issue | None]


def rate_fix(rate: float) -> Fix:
    return Fix("learning_rate", {"optimizer": {"learning_rate": rate}}, {"rate": rate})


def cleared(trial: Trial, *names: str) -> Patch:
    """Removes those of these request fields that are set, since they no longer fit after a fix."""
    return {name: None for name in names if getattr(trial.experiment, name) is not None}


def first_cure(trial: Trial, issue: Issue, check: Check) -> Fix | None:
    if not issue.guesses:
        return issue.fix
    steps = 0 if trial.plan.has_closed_form else trial.plan.steps
    each = (steps + 1) * kept_step_effort(trial.plan)
    # An open-ended run is sized to leave room for one more.
    count = max(int(_TRYING_EFFORT / each), int(trial.experiment.is_open_ended))
    for guess in issue.guesses[:count]:
        try:
            attempt = trial.changed(guess.patch)
        except (InputError, ValidationError):
            continue
        if (
            attempt.outcome != "diverge"
            and attempt.reason not in UNSETTLED
            and issue.helps(attempt)
            and check(attempt, DEFAULT_LANGUAGE) is None
        ):
            return guess
    return None
