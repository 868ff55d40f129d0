"""Is an answer right? If not, which hint helps?"""

import random
from typing import Any

from descent_explorer.api.allowance import Context
from descent_explorer.errors import InputError
from descent_explorer.lessons.challenge import hint_for_challenge
from descent_explorer.lessons.code.marking import mark_code
from descent_explorer.lessons.file import (
    ChoiceExercise,
    Item,
    LessonFile,
    LessonStep,
    NumberExercise,
    OrderingExercise,
    Text,
)
from descent_explorer.lessons.prose import prose
from descent_explorer.lessons.schema import Mark, MarkRequest
from descent_explorer.lessons.variant import Variant
from descent_explorer.text.messages import say
from descent_explorer.text.numbers import readings

_NEAR = 0.04
"""A number this close was probably rounded too early: two digits kept at each of a few steps lose about this share."""
_ROUNDING_SHARE, _ROUNDED_ZERO = 1e-9, 1e-14
"""Allowed even with no tolerance, so that 0.3 matches 0.1 + 0.2, and 0 matches what is 0 but for rounding."""


def mark(file: LessonFile, request: MarkRequest, context: Context) -> Mark:
    questions = [index for index, step in enumerate(file.steps) if step.exercise]
    if request.step not in questions:
        raise InputError("lessons.no_such_question", ("step",), known=questions)
    step, variant = file.steps[request.step], Variant(file, request.seed, context.lang)
    expected = right_answer(step, variant)
    answered = any(given is not None for given in (request.answer, request.experiment, request.results))
    hint: Text | str | None = None
    code = None
    if answered and step.code:
        hint, code = mark_code(step.code, step.show, request.results, variant)
    elif answered and step.challenge:
        hint = hint_for_challenge(step.challenge, step.show, request.experiment, variant)
    elif answered and step.number:
        hint = _hint_for_number(step.number, request.answer, expected, variant)
    elif answered and step.choice:
        hint = (_hint_for_several if step.choice.several else _hint_for_choice)(step.choice, request.answer, expected)
    elif answered and step.ordering:
        hint = _hint_for_ordering(step.ordering, request.answer, expected)
    return {
        "correct": answered and hint is None,
        "hint": prose(hint, variant),
        "solution": prose(step.solution, variant),
        "expected": expected,
        "tolerance": step.number.tolerance if step.number else None,
        "code": code,
    }


def right_answer(step: LessonStep, variant: Variant) -> Any:
    if step.number:
        return variant.number(step.number.answer)
    if step.choice:
        right = [index for index, option in enumerate(step.choice.options) if variant.value(option.right)]
        if not right or (len(right) > 1 and not step.choice.several):
            raise InputError("lessons.one_right" if right else "lessons.none_right", ("options",), given=len(right))
        return right if step.choice.several else right[0]
    if step.ordering:
        return list(map(shuffled(step.ordering, variant).index, ranked(step.ordering, variant)))
    return variant.request(step.challenge.example) if step.challenge else step.code and step.code.example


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


def _hint_for_number(exercise: NumberExercise, answer: Any, expected: float, variant: Variant) -> Text | str | None:
    given = [reading.value for reading in readings(str(answer))]
    if not given:
        raise InputError("lessons.not_a_number", ("answer",))

    if any(is_within(value, exercise.tolerance, expected) for value in given):
        return None
    for wrong, share, hint in known_errors(exercise, expected, variant):
        if any(is_within(value, share, wrong) for value in given):
            return hint
    return exercise.hint


def known_errors(exercise: NumberExercise, expected: float, variant: Variant) -> list[tuple[float, float, Text | str]]:
    """Wrong numbers, each with the share within which it is recognised and its hint. The first that matches counts."""
    return [
        *((variant.number(slip.answer), exercise.tolerance, slip.hint) for slip in exercise.slips),
        (-expected, exercise.tolerance, say("lessons.wrong_sign", variant.lang)),
        (expected, _NEAR, say("lessons.near", variant.lang)),
    ]


def margin_of(share: float, target: float) -> float:
    return (share + _ROUNDING_SHARE) * abs(target) + _ROUNDED_ZERO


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
