"""Is an answer right? If not, which hint helps?"""

import random
from typing import Any

from descent_explorer.api.allowance import Context
from descent_explorer.errors import InputError
from descent_explorer.lessons.challenge import hint_for_challenge
from descent_explorer.lessons.code.marking import mark_code
from descent_explorer.lessons.file import (
    ChallengeExercise,
    ChoiceExercise,
    CodeExercise,
    Exercise,
    Item,
    LessonFile,
    NumberExercise,
    OrderingExercise,
    Text,
)
from descent_explorer.lessons.prose import prose
from descent_explorer.lessons.schema import Mark, MarkRequest
from descent_explorer.lessons.variant import Variant
from descent_explorer.text.messages import DEFAULT_LANGUAGE, say
from descent_explorer.text.numbers import readings

_NEAR = 0.04
"""A number this close was probably rounded too early."""


def mark(file: LessonFile, request: MarkRequest, context: Context) -> Mark:
    questions = [index for index, step in enumerate(file.steps) if step.exercise]
    step = file.steps[request.step] if request.step in questions else None
    if not (step and step.exercise and step.solution):
        raise InputError("lessons.no_such_question", ("step",), known=questions)
    exercise, variant = step.exercise, Variant(file, request.seed, context.lang)
    expected = right_answer(exercise, variant)
    answered = any(given is not None for given in (request.answer, request.experiment, request.results))
    hint = code = None
    if answered and isinstance(exercise, CodeExercise):
        hint, code = mark_code(exercise, step.show, request.results, variant)
    elif answered and isinstance(exercise, ChallengeExercise):
        hint = hint_for_challenge(exercise, step.show, request.experiment, variant)
    elif answered and isinstance(exercise, NumberExercise):
        hint = _hint_for_number(exercise, request.answer, expected, variant)
    elif answered and isinstance(exercise, ChoiceExercise):
        hint = (_hint_for_several if exercise.several else _hint_for_choice)(exercise, request.answer, expected)
    elif answered and isinstance(exercise, OrderingExercise):
        hint = _hint_for_ordering(exercise, request.answer, expected)
    return {
        "correct": answered and hint is None,
        "hint": prose(hint, variant) if hint else [],
        "solution": prose(step.solution, variant),
        "expected": expected,
        "tolerance": exercise.tolerance if isinstance(exercise, NumberExercise) else None,
        "code": code,
    }


def right_answer(exercise: Exercise, variant: Variant) -> Any:
    match exercise:
        case NumberExercise():
            return variant.number(exercise.answer)
        case ChoiceExercise():
            right = [index for index, option in enumerate(exercise.options) if variant.value(option.right)]
            if not right or (len(right) > 1 and not exercise.several):
                raise InputError("lessons.one_right" if right else "lessons.none_right", ("options",), given=len(right))
            return right if exercise.several else right[0]
        case OrderingExercise():
            shown = shuffled(exercise, variant)
            return [shown.index(item) for item in ranked(exercise, variant)]
        case ChallengeExercise():
            return variant.request(exercise.example)
        case CodeExercise():
            return exercise.example


def shuffled(exercise: OrderingExercise, variant: Variant) -> list[Item]:
    """The items as the student first sees them, which is never the right order."""
    right = ranked(exercise, variant)
    items = random.Random(variant.index).sample(right, len(right))
    return items[1:] + items[:1] if items == right else items


def ranked(exercise: OrderingExercise, variant: Variant) -> list[Item]:
    ranks = [variant.number(item.rank) if item.rank else index for index, item in enumerate(exercise.items)]
    if len(set(ranks)) < len(ranks):
        raise InputError("lessons.tie", ("items",))
    return [exercise.items[ranks.index(rank)] for rank in sorted(ranks)]


def _hint_for_number(exercise: NumberExercise, answer: Any, expected: float, variant: Variant) -> Text | None:
    given = [reading.value for reading in readings(str(answer))]
    if not given:
        raise InputError("lessons.not_a_number", ("answer",))

    if any(is_within(value, exercise.tolerance, expected) for value in given):
        return None
    for wrong, share, hint in known_errors(exercise, expected, variant):
        if any(is_within(value, share, wrong) for value in given):
            return hint
    return exercise.hint


def known_errors(exercise: NumberExercise, expected: float, variant: Variant) -> list[tuple[float, float, Text]]:
    """Wrong numbers, each with the share within which it is recognised and its hint. The first that matches counts."""
    return [
        *((variant.number(slip.answer), exercise.tolerance, slip.hint) for slip in exercise.slips),
        (-expected, exercise.tolerance, {DEFAULT_LANGUAGE: say("lessons.wrong_sign", variant.lang)}),
        (expected, _NEAR, {DEFAULT_LANGUAGE: say("lessons.near", variant.lang)}),
    ]


def margin_of(share: float, target: float) -> float:
    """The floor lets 0 match what is 0 but for rounding."""
    return (share + 1e-9) * abs(target) + 1e-14


def is_within(value: float, share: float, target: float) -> bool:
    return abs(value - target) <= margin_of(share, target)


def _hint_for_choice(exercise: ChoiceExercise, answer: Any, expected: int) -> Text | None:
    if not isinstance(answer, int) or not 0 <= answer < len(exercise.options):
        raise InputError("lessons.not_an_option", ("answer",), last=len(exercise.options) - 1)
    return None if answer == expected else exercise.options[answer].hint or exercise.hint


def _hint_for_several(exercise: ChoiceExercise, answer: Any, expected: list[int]) -> Text | None:
    """The hint of the first option that is wrongly ticked, or else wrongly left out."""
    if not isinstance(answer, list) or not set(answer) <= set(range(len(exercise.options))):
        raise InputError("lessons.not_options", ("answer",), last=len(exercise.options) - 1)
    mistakes = sorted(set(answer) - set(expected)) or sorted(set(expected) - set(answer))
    return (exercise.options[mistakes[0]].hint or exercise.hint) if mistakes else None


def _hint_for_ordering(exercise: OrderingExercise, answer: Any, expected: list[int]) -> Text | None:
    if not isinstance(answer, list) or sorted(answer) != sorted(expected):
        raise InputError("lessons.not_an_order", ("answer",), last=len(expected) - 1)
    return None if answer == expected else exercise.hint
