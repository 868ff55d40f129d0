"""Is a student's own program right? She gives what it printed, and the answer says what it does."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator
from typing_extensions import TypedDict

from descent_explorer.analysis.check import wording
from descent_explorer.analysis.check.comparison import CheckedPoint, Place, compared, origin_of
from descent_explorer.analysis.check.corrections import Correction, correction
from descent_explorer.analysis.check.judgement import Judgement, Status, cause_of, judge
from descent_explorer.analysis.check.log import Log, LogColumn, log_of_history, read_log, with_known_zeros
from descent_explorer.analysis.check.settings import differences, settings_of, typed_rate
from descent_explorer.analysis.check.slips import Cause
from descent_explorer.analysis.check.tokens import Label
from descent_explorer.analysis.check.wording import Reading, figure_names, step_of
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.findings import Finding, findings_of
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.allowance import Context
from descent_explorer.errors import InputError, under
from descent_explorer.limits import LIMITS
from descent_explorer.models import Figure, Model, Number, Patch, Step, merge_patch
from descent_explorer.text.numbers import readings

_POINTS_OF_A_LOG = 30
"""Rows that the answer sets beside the right ones: about a screenful."""
_TO_PRINT = "print(step, list(theta), cost)"
_URGENT = ("ill_conditioned", "learning_rate_too_large", "learning_rate_too_small")
"""The findings that say why a right program diverges or crawls."""
_CAUSES_WITHOUT_FIT: dict[str, list[Cause]] = {
    "never_updated": ["never_updated"],
    "integer_truncation": ["integer_truncation"],
    "still_or_truncated": ["never_updated", "integer_truncation"],
}

_Printed = Number | Annotated[str, Field(max_length=40)]
_Kept = Annotated[Number, Field(allow_inf_nan=True)] | None


def _as_rows(history: Any) -> Any:
    """Lets a notebook pass an array, a list of arrays or a flat list of costs."""
    try:
        table = np.array(history, dtype=float)
        return table.reshape(len(table), -1).tolist()
    except (TypeError, ValueError, OverflowError):
        return history


class Observation(Model):
    step: Step
    """How many steps the program had made."""
    theta: Annotated[list[_Printed], Field(min_length=1, max_length=LIMITS.parameters)] | None = None
    """As printed. Text, such as "0,50", keeps its trailing zeros and so its precision."""
    cost: _Printed | None = None
    """The cost that it printed there, as a number or as text."""

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if self.theta is None and self.cost is None:
            raise InputError("request.missing", ("theta",), name="theta")
        return self


_History = Annotated[
    list[Annotated[list[_Kept], Field(min_length=1, max_length=LIMITS.parameters + 2, fail_fast=True)]],
    Field(min_length=1, max_length=LIMITS.loop_steps + 1, fail_fast=True),
]


class CheckRequest(Model):
    """Give one of `log`, `observed` and `history`."""

    experiment: Experiment
    """Its data or its formula. Every other setting is only a first guess."""
    log: Annotated[str, Field(max_length=LIMITS.log_length)] | None = None
    """The text as the program printed it."""
    observed: Annotated[list[Observation], Field(min_length=1, max_length=LIMITS.observations)] | None = None
    """θ or the cost, at a few steps."""
    history: Annotated[_History | None, BeforeValidator(_as_rows)] = None
    """A row for each step, with θ or the cost; null where it was not finite."""
    decimals: Annotated[int, Field(ge=0, le=30)] | None = None
    """How many decimals `observed` was printed with; by default, as many as each number shows."""

    @model_validator(mode="after")
    def _check_one_source(self) -> Self:
        if sum(each is not None for each in (self.log, self.observed, self.history)) != 1:
            raise InputError("check.one_source", ("log",))
        if self.history and len(set(map(len, self.history))) > 1:
            raise InputError("check.ragged", ("history",))
        return self


class Departure(TypedDict):
    """Where a program with no known slip leaves a sound descent."""

    parameter: str
    """The name of the figure that leaves it."""
    step: int
    """The first step at which it does."""
    factor: Figure
    """Her move over the right one."""


class Check(TypedDict):
    status: Status
    """`right`: a sound descent, even one that diverges. `wrong`: a bug. `unclear`: these numbers cannot tell."""
    cause: Cause
    """The bug, or how a right program differs from the request. `unknown` when none fits, and when several do."""
    causes: list[Cause]
    """Every cause that fits the numbers."""
    message: str
    """What was found, and what to do."""
    correction: Correction | None
    """For a known bug: the lines to look for, and what they should be."""
    departure: Departure | None
    """For a bug that is not known: where it first shows."""
    to_print: str | None
    """A line of Python whose output would settle an unclear case."""
    conventions: list[str]
    """What was inferred, in short phrases."""
    settings: Patch | None
    """The same as a merge patch on the experiment. For a program with a bug, it gives the run that was meant."""
    findings: list[Finding]
    """About the run that `settings` gives, if the program is sound. Their fixes apply on top of `settings`."""
    reading: Reading
    """How the log was understood."""
    figures: list[str]
    """What `observed` and `expected` hold."""
    points: list[CheckedPoint]
    """Her numbers beside the right ones, at some of her steps."""
    origin: Place | None
    """Where her run starts, if that is known."""


def check_run(request: CheckRequest, context: Context) -> Check:
    lang, experiment = context.lang, request.experiment
    with under("experiment"):
        problem = experiment.build()
    log, parameters = _log_in(request, problem.objective.dimension), wording.parameter_names(problem, lang)
    with under("experiment"):
        judgement = judge(experiment, problem, log)
    fit, series = judgement.fit, judgement.series
    known = None if judgement.reason == "too_few_digits" else fit
    settings = settings_of(known) if known else None
    is_reproduced = known and known.is_sound and known.program.variant.is_in_explorer
    findings = _findings(merge_patch(experiment, settings), context) if is_reproduced else []
    urgent = [finding["message"] for finding in findings if finding["code"] in _URGENT]
    cause, causes = _causes(judgement)
    points = compared(judgement, len(request.observed) if request.observed else _POINTS_OF_A_LOG)
    if request.observed:
        places = {point.step: place for place, point in enumerate(request.observed)}
        points.sort(key=lambda point: places[point["step"]])
    slip = fit.program.slip if fit else None
    return {
        "status": judgement.status,
        "cause": cause,
        "causes": causes,
        "message": " ".join([*urgent[:1], wording.message_of(judgement, parameters, lang)]),
        "correction": correction((slip and slip.form) or judgement.reason) if judgement.status == "wrong" else None,
        "departure": _departure(judgement, problem.parameters(lang), lang),
        "to_print": _TO_PRINT if wording.asks_for_more(judgement) else None,
        "conventions": wording.conventions_of(known, lang) if known else [],
        "settings": settings,
        "findings": findings,
        "reading": wording.reading_of(log, judgement, parameters, lang),
        "figures": figure_names(series, parameters, lang) if series else [],
        "points": points,
        "origin": origin_of(known) if known else None,
    }


def _findings(experiment: Experiment, context: Context) -> list[Finding]:
    try:
        return findings_of(Trial(experiment, context.allowance.execute), context.lang)
    except InputError:  # her run is longer than a request may be, or its start overflows; her log is judged anyway
        return []


def _causes(judgement: Judgement) -> tuple[Cause, list[Cause]]:
    fit, rivals = judgement.fit, [cause_of(rival) for rival in judgement.rivals]
    if not fit:
        own = _CAUSES_WITHOUT_FIT.get(judgement.reason, [])
    elif judgement.status == "wrong" and fit.is_sound:
        own = ["other_scaling"]  # in the result that follows a sound loop
    else:
        own = (differences(fit) or ["correct"]) if fit.is_sound else [cause_of(fit)]
    causes = list(dict.fromkeys(own + rivals))
    if judgement.status == "unclear":
        given = fit and fit.setup.experiment.optimizer.learning_rate
        is_as_requested = fit and own == ["correct"] and typed_rate(fit).rate == given and not fit.has_fitted_number
        return "correct" if is_as_requested else "unknown", causes
    return causes[0] if judgement.status == "right" or len(causes) == 1 else "unknown", causes


def _departure(judgement: Judgement, parameters: list[str], lang: str) -> Departure | None:
    series, found, fit = judgement.series, judgement.departure, judgement.fit
    if series and found:
        name = figure_names(series, parameters, lang)[found.figure]
        return {"parameter": name, "step": step_of(series, found.row, found.reference), "factor": found.factor}
    if series and fit and (slip := fit.program.slip) and slip.cause == "unknown":
        step = step_of(series, min(int(fit.first_tick == 0), len(series.rows) - 1), fit)
        return {"parameter": parameters[slip.parameters[0]], "step": step, "factor": fit.knob}
    return None


def _log_in(request: CheckRequest, dimension: int) -> Log:
    if request.history:
        return log_of_history(np.array(request.history, dtype=float).tolist(), dimension)
    if not request.observed:
        return read_log(request.log or "", dimension)
    values, precision = np.full((2, len(request.observed), dimension + 1), np.nan)
    for row, point in enumerate(request.observed):
        loc = ("observed", row)
        if point.theta and len(point.theta) != dimension:
            given = len(point.theta)
            raise InputError("request.wrong_length", (*loc, "theta"), name="theta", given=given, count=dimension)
        for column, typed in enumerate(point.theta or ()):
            values[row, column], precision[row, column] = _number(typed, request.decimals, (*loc, "theta", column))
        if point.cost is not None:
            values[row, -1], precision[row, -1] = _number(point.cost, request.decimals, (*loc, "cost"))
    steps = np.array([point.step for point in request.observed])
    order = np.argsort(steps, kind="stable")
    labels = [*(Label("theta", "parameter", index) for index in range(dimension)), Label("cost", "cost")]
    columns = [LogColumn(label, values[order, index], precision[order, index]) for index, label in enumerate(labels)]
    return Log(with_known_zeros([each for each in columns if not np.isnan(each.values).all()]), steps[order], "step")


def _number(typed: float | str, decimals: int | None, loc: tuple[str | int, ...]) -> tuple[float, float]:
    """Its value, and half a unit of its last digit."""
    # JSON cannot tell 524 from 524.0, so a whole number claims no decimals.
    if not (found := readings(typed if isinstance(typed, str) else repr(typed).removesuffix(".0"))):
        raise InputError("request.not_a_number", loc, text=str(typed))
    return found[0].value, 0.5 * (found[0].last_digit if decimals is None else 10.0**-decimals)
