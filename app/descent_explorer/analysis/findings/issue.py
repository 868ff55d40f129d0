"""What a check reports, and how its fix is chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from descent_explorer import work
from descent_explorer.analysis.planning import has_closed_form
from descent_explorer.analysis.trial import Patch, Trial, patched
from descent_explorer.engine.loop import kept_step_work
from descent_explorer.errors import InputError
from descent_explorer.text.messages import DEFAULT_LANGUAGE

UNSETTLED = ("blown_up", "cycle", "bouncing", "undefined")
"""The observed reasons that too large a step gives."""
_TRIAL_SHARE = 0.06
"""Of a request's work limit, what trying out one finding's fixes may take."""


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
    steps = 0 if has_closed_form(trial.plan) else trial.plan.steps
    each = (steps + 1) * (kept_step_work(trial.plan) + trial.plan.method.extra_work())
    # An open-ended run is sized to leave room for one more.
    count = max(work.fitting(_TRIAL_SHARE, each), int(trial.experiment.is_open_ended))
    for guess in issue.guesses[:count]:
        try:
            attempt = Trial(patched(trial.experiment, guess.patch))
        except InputError:
            continue
        if (
            attempt.outcome != "diverge"
            and attempt.reason not in UNSETTLED
            and issue.helps(attempt)
            and check(attempt, DEFAULT_LANGUAGE) is None
        ):
            return guess
    return None
