"""What a detector reports, and how its cure is chosen."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from pydantic import ValidationError

from descent_explorer.analysis.trial import Trial
from descent_explorer.engine.arrays import Array, rounded
from descent_explorer.engine.forecast.fates import Outcome, Reason
from descent_explorer.errors import InputError
from descent_explorer.models import Patch
from descent_explorer.text.messages import DEFAULT_LANGUAGE, say

DEFAULT_RATE: Patch = {"optimizer": {"learning_rate": None}}
NUDGE = 0.1
"""Of the starting distance: a move of the start that shows in the picture, and leaves the run much the same."""


@dataclass(frozen=True)
class Fix:
    """`label` names its main change in the catalogue. `label_of` adds the others."""

    label: str
    patch: Patch
    values: dict[str, object] = field(default_factory=dict)

    def with_default_rate(self) -> "Fix":
        return Fix(
            self.label,
            self.patch | {"optimizer": self.patch.get("optimizer", {}) | {"learning_rate": None}},
            self.values,
        )


def converges(attempt: Trial) -> bool:
    return attempt.fate.outcome is Outcome.CONVERGE


def is_sound(attempt: Trial) -> bool:
    """It converges, or comes as near as its method and its batches let any constant step come."""
    return (
        converges(attempt)
        or attempt.fate.reason is Reason.RESTLESS
        or (attempt.fate.reason is Reason.NOISE and not attempt.is_wild)
    )


@dataclass(frozen=True)
class Issue:
    message: str
    cures: Iterable[Fix] = ()
    """Tried in turn. The first after which the issue is gone, and `helps` holds, is offered."""
    helps: Callable[[Trial], bool] = converges
    proved: Fix | None = None
    """A cure that needs no trying: a theorem or the look-ahead has already shown what it does."""
    attempt: Trial | None = None
    """Its run, if the detector made one to show it."""
    tells_count: bool = False
    """The message ends with the steps that the cured run takes."""


Detector = Callable[[Trial, str], Issue | None]


def rate_fix(rate: float) -> Fix:
    return Fix("learning_rate", {"optimizer": {"learning_rate": rate}}, {"rate": rate})


def start_fix(label: str, start: Array) -> Fix:
    point = rounded(start, 4).tolist()
    return Fix(label, {"start": point}, {"start": point, "count": len(point)})


def without_weight_decay(trial: Trial) -> list[Fix]:
    """Empty for a rule that has no weight decay."""
    fix = Fix("no_weight_decay", {"optimizer": {"weight_decay": 0}})
    return [fix, fix.with_default_rate()] if trial.plan.method.reach < math.inf else []


def cleared(trial: Trial, *names: str) -> Patch:
    """Removes those of these request fields that are set, since they no longer fit after a fix."""
    return {name: None for name in names if getattr(trial.experiment, name) is not None}


def first_cure(trial: Trial, issue: Issue, detector: Detector) -> tuple[Fix | None, Trial | None]:
    for cure in issue.cures:
        try:
            attempt = trial.changed(cure.patch)
        except (InputError, ValidationError):
            continue
        if issue.helps(attempt) and detector(attempt, DEFAULT_LANGUAGE) is None:
            return cure, attempt
    return issue.proved, issue.attempt


def label_of(fix: Fix, trial: Trial, attempt: Trial | None, lang: str) -> str:
    """Names every change that the fix makes to the run."""
    optimizer, others = fix.patch.get("optimizer", {}), []
    # A default step follows the other settings, so it can change without being in the patch.
    rate = attempt.rate if attempt else optimizer.get("learning_rate", trial.rate)
    if rate != trial.rate and "rate" not in fix.values:
        others.append(say("findings.also.rate", lang, rate=rate))
    if "momentum" in optimizer:
        others.append(say("findings.also.momentum", lang, beta=optimizer["momentum"]))
    if fix.patch.get("start", True) is None and fix.label != "random_start":
        others.append(say("findings.also.random_start" if trial.problem.network else "findings.also.start", lang))
    if any(fix.patch.get(name, True) is None for name in ("steps", "epochs")) and not fix.label.startswith(
        ("steps", "until", "stop")
    ):
        others.append(say("findings.also.until_arrival", lang))
    main = say(f"findings.fix.{fix.label}", lang, **fix.values)
    return say("findings.fix.with", lang, main=main, others=others) if others else main
