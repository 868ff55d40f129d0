"""A run's findings, with those that only her own Python functions can give."""

from typing import Any, NamedTuple

import numpy as np

from descent_explorer.analysis.findings import findings_of
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.encoding import plain
from descent_explorer.api.runs import verdicts_of
from descent_explorer.engine.arrays import length
from descent_explorer.errors import InputError
from descent_explorer.models import Patch
from descent_explorer.notebook.gradient_check import COSTS_FOR_EACH, checked_gradient
from descent_explorer.notebook.request import OWN_METHOD
from descent_explorer.problems.function import FunctionSpec
from descent_explorer.text.messages import say

_CHECKING_SECONDS = 0.1
"""What the check of her gradient may add to a run; of a slow function, only some components are tried."""
_LEVEL = 1e-3
"""Of the slope at the start: where more is left, the cost is not at a minimum."""
WRONG_GRADIENT = "wrong_gradient"


class Finding(dict[str, Any]):
    """As in the API's answer, and with the same fields as attributes."""

    @property
    def code(self) -> str:
        return str(self["code"])

    @property
    def message(self) -> str:
        return str(self["message"])

    @property
    def fix(self) -> Patch | None:
        """The change to the request that cures it. `Run.fixed` applies it."""
        fix: Patch | None = self["fix"]
        return fix

    @property
    def fix_label(self) -> str | None:
        label: str | None = self["fix_label"]
        return label


class Diagnosis(NamedTuple):
    verdict: dict[str, Any]
    reached: bool
    findings: list[Finding]


def diagnose(trial: Trial, lang: str) -> Diagnosis:
    spec, verdict, own = trial.experiment.problem, plain(verdicts_of(trial, lang)[0]), list[Finding]()
    if isinstance(spec, FunctionSpec):
        if wrong := _wrong_gradient(spec, lang):
            # Whatever else is found would be blamed on the step. And the verdict took her gradient at its word.
            if trial.fate.outcome == "converge" and not _ends_level(trial, spec):
                words = {part: say(f"notebook.astray_{part}", lang) for part in ("title", "message")}
                return Diagnosis(verdict | words | {"outcome": "undecided", "pattern": None}, False, [wrong])
            return Diagnosis(verdict, trial.reached, [wrong])
        own = _raised(trial, spec, lang)
    if _steps_uphill(trial):
        uphill = Finding(code="update_uphill", message=say("notebook.uphill", lang), fix=None, fix_label=None)
        return Diagnosis(verdict, trial.reached, [uphill])
    return Diagnosis(verdict, trial.reached, [*own, *map(Finding, plain(findings_of(trial, lang)))])


def _steps_uphill(trial: Trial) -> bool:
    """Her own update, from its first step on: no smaller η would mend that."""
    if trial.experiment.optimizer.method != OWN_METHOD or trial.fate.outcome == "converge" or trial.plan.is_noisy:
        return False
    move = trial.runs.moves(np.array([[0]]))[0, 0]
    return bool(move @ trial.problem.objective.gradient(trial.problem.start) > 0)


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
    if trial.stopped_by != "undefined":
        return []
    landing = trial.theta + trial.runs.moves(np.array([[trial.end]]))[0, 0]
    if not np.isfinite(landing).all() or not (error := spec.function.error_at(landing)):
        return []
    message = say("notebook.raised", lang, step=trial.end + 1, error=f"{type(error).__name__}: {error}"[:200])
    return [Finding(code="function_raised", message=message, fix=None, fix_label=None)]
