"""Marks a function by what it returned, and names the slips that explain it."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from descent_explorer.analysis.trial import Trial
from descent_explorer.engine.arrays import Array
from descent_explorer.errors import InputError
from descent_explorer.lessons.code.schema import MOST_CALLS, Arguments, CodeMark, CodeView, PathCalls, Results, Returned
from descent_explorer.lessons.code.tasks import TASKS, Request, Task, TrialCall, calls_of, run_of
from descent_explorer.lessons.file import CodeExercise
from descent_explorer.lessons.variant import Variant
from descent_explorer.text.messages import say, translated

_RELATIVE_GAP, _GAP_OF_LARGEST = 1e-7, 1e-11
"""Far above what the order of a sum changes, and far below what any slip does. An entry that should be 0
holds the rounding of the largest one."""
_SHOWN_DIGITS = 6
"""Enough to show her where two results part, and few enough to compare by eye."""


def code_view(exercise: CodeExercise, shown: str, variant: Variant) -> CodeView:
    return {
        "function": exercise.function,
        "starter": translated(exercise.starter, variant.lang),
        "trials": [call.arguments for call in calls_of(exercise.function, variant.index)],
        "path": _path_calls(exercise, variant.request(shown)),
    }


def mark_code(
    exercise: CodeExercise, shown: str, results: Results | None, variant: Variant
) -> tuple[str | None, CodeMark]:
    """The hint, which is None if every trial is right, and what the page shows beside it."""
    task, trials = TASKS[exercise.function], calls_of(exercise.function, variant.index)
    if results is None or len(results.trials) != len(trials):
        raise InputError("code.trial_count", ("results", "trials"), count=len(trials))
    pairs = list(zip(trials, results.trials, strict=True))
    failed = next((index for index, pair in enumerate(pairs) if not _is_right(*pair)), None)
    misshapen = next((index for index, pair in enumerate(pairs) if not _has_shape(*pair)), None)
    slips = _slips(task, pairs) if failed is not None and misshapen is None else ()
    shaped = list(map(_numbers, results.path))
    path = list(_path(task, run_of(variant.request(shown)), shaped, len(_flat(trials[0].expected))))
    report: CodeMark = {"slips": list(slips), "trial": failed, "path": [point.tolist() for point in path]}
    if failed is None:
        return None, report

    lang = variant.lang
    if misshapen is not None:
        report["trial"] = misshapen
        return _about_shape(exercise, *pairs[misshapen], lang), report
    call, result = pairs[failed]
    causes = [say(f"code.slip.{slip}", lang) for slip in slips] or [translated(exercise.hint, lang)]
    parts = np.split(_numbers(result), np.cumsum([np.size(part) for part in call.expected])[:-1])
    yours = [part.reshape(shape) for part, shape in zip(parts, result.shapes, strict=True)]
    contrast = say("code.contrast", lang, yours=_written(yours), right=_written(call.expected))
    return "\n\n".join([*causes, contrast]), report


def _path_calls(exercise: CodeExercise, request: Request) -> PathCalls:
    """A right function must be able to follow the step's experiment, on a plot whose axes are θ."""
    task, run = TASKS[exercise.function], run_of(request)
    unfit = InputError(f"code.unfit.{exercise.function}", ("function",), most=MOST_CALLS)
    data, theta = run.problem.data, run.problem.start
    if not data or len(theta) != 2 or run.problem.in_data_units(theta) is None:
        raise unfit
    if max(run.end, run.experiment.steps or 0, data.design.rows) > MOST_CALLS or not (calls := task.path_calls(run)):
        raise unfit
    for changes in calls["changes"]:
        carried = {"theta": theta} if calls["carry"] else {}
        theta = task.point(run, theta, _simulated(task, (), calls["arguments"] | changes | carried))
    if not _are_same(theta, run.theta):
        raise unfit
    return calls


def _is_right(call: TrialCall, result: Returned) -> bool:
    return _has_shape(call, result) and _are_same(_numbers(result), _flat(call.expected))


def _has_shape(call: TrialCall, result: Returned) -> bool:
    return result.shapes == _shapes(call) and len(result.numbers) == len(_flat(call.expected))


def _slips(task: Task, pairs: list[tuple[TrialCall, Returned]]) -> tuple[str, ...]:
    """The fewest that give every one of her results."""
    candidates = (slips for count in range(task.most_slips) for slips in combinations(task.slips, count + 1))
    seen = [(call.arguments, _numbers(result)) for call, result in pairs]
    explaining = (slips for slips in candidates if all(_are_same(_simulated(task, slips, a), hers) for a, hers in seen))
    return next(explaining, ())


def _simulated(task: Task, slips: Sequence[str], arguments: Arguments) -> Array:
    values = (np.array(value) if isinstance(value, list) else value for value in arguments.values())
    with np.errstate(all="ignore"):
        result = task.program(frozenset(slips), *values)
    return np.where(np.isfinite(result), result, np.nan)


def _path(task: Task, run: Trial, results: list[Array], size: int) -> Iterator[Array]:
    """As far as her results can be drawn. `size` is that of a result for two parameters."""
    point = run.problem.start
    yield point
    for result in results:
        with np.errstate(all="ignore"):
            if len(result) != size or not np.isfinite(point := task.point(run, point, result)).all():
                return
        yield point


def _about_shape(exercise: CodeExercise, call: TrialCall, result: Returned, lang: str) -> str:
    wanted = say(f"code.returns.{exercise.function}", lang)
    if not result.shapes:
        return f"{say('code.nothing', lang)} {wanted}"
    yours, right = (", ".join(str(tuple(shape)) for shape in shapes) for shapes in (result.shapes, _shapes(call)))
    is_table = len(result.shapes[0]) > 1 and min(result.shapes[0]) > 1
    broadcast = f"\n\n{say('code.broadcast', lang)}" if is_table else ""
    return f"{say('code.shape', lang, yours=yours, right=right)} {wanted}{broadcast}"


def _are_same(first: Array, second: Array) -> bool:
    largest = np.fmax.reduce(np.abs(second), initial=1.0)
    return bool(np.allclose(first, second, _RELATIVE_GAP, _GAP_OF_LARGEST * largest, equal_nan=True))


def _shapes(call: TrialCall) -> list[list[int]]:
    return [list(np.shape(part)) for part in call.expected]


def _numbers(result: Returned) -> Array:
    return np.array(result.numbers, float)


def _flat(parts: list[Any]) -> Array:
    return np.hstack(parts, dtype=float)


def _written(parts: list[Any]) -> str:
    """As Python prints it, whatever the reader's language."""

    def numbers(part: Any) -> str:
        return ", ".join(f"{value:.{_SHOWN_DIGITS}g}" for value in np.ravel(part))

    return ", ".join(f"[{numbers(part)}]" if np.ndim(part) else numbers(part) for part in parts)
