"""Is an answer right? If not, which hint helps?"""

import random
from typing import Any

from descent_explorer.errors import InputError
from descent_explorer.lessons.challenge import hint_for_challenge
from descent_explorer.lessons.figures import Figures
from descent_explorer.lessons.file import (
    ChallengeExercise,
    ChoiceExercise,
    Exercise,
    Item,
    LessonFile,
    NumberExercise,
    OrderingExercise,
    Text,
)
from descent_explorer.lessons.prose import prose
from descent_explorer.lessons.schema import Mark, MarkRequest
from descent_explorer.text.messages import DEFAULT_LANGUAGE, say
from descent_explorer.text.numbers import readings

_NEAR = 0.04
"""A number this close was probably rounded too early."""


def mark(file: LessonFile, request: MarkRequest, lang: str) -> Mark:
    questions = [index for index, step in enumerate(file.steps) if step.exercise]
    step = file.steps[request.step] if request.step in questions else None
    if not (step and step.exercise and step.solution):
        raise InputError("lessons.no_such_question", ("step",), known=questions)
    exercise, figures = step.exercise, Figures(file, request.seed, lang)
    expected = right_answer(exercise, figures)
    answered = request.answer is not None or request.experiment is not None
    hint = None
    if answered and isinstance(exercise, ChallengeExercise):
        hint = hint_for_challenge(exercise, step.show, request.experiment, figures)
    elif answered and isinstance(exercise, NumberExercise):
        hint = _hint_for_number(exercise, request.answer, expected, figures)
    elif answered and isinstance(exercise, ChoiceExercise):
        hint = _hint_for_choice(exercise, request.answer, expected)
    elif answered and isinstance(exercise, OrderingExercise):
        hint = _hint_for_ordering(exercise, request.answer, expected)
    return {
        "correct": answered and hint is None,
        "hint": prose(hint, figures) if hint else [],
        "solution": prose(step.solution, figures),
        "expected": expected,
    }


def right_answer(exercise: Exercise, figures: Figures) -> Any:
    match exercise:
        case NumberExercise():
            return figures.number(exercise.answer)
        case ChoiceExercise():
            right = [index for index, option in enumerate(exercise.options) if figures.value(option.right)]
            if len(right) != 1:
                raise InputError("lessons.one_right", ("options",), given=len(right))
            return right[0]
        case OrderingExercise():
            shown = shuffled(exercise, figures)
            return [shown.index(item) for item in _in_order(exercise, figures)]
        case ChallengeExercise():
            return figures.request(exercise.example)


def shuffled(exercise: OrderingExercise, figures: Figures) -> list[Item]:
    """The items as the student first sees them, which is never the right order."""
    right = _in_order(exercise, figures)
    items = random.Random(figures.variant).sample(right, len(right))
    return items[1:] + items[:1] if items == right else items


def _in_order(exercise: OrderingExercise, figures: Figures) -> list[Item]:
    ranks = [figures.number(item.rank) if item.rank else index for index, item in enumerate(exercise.items)]
    if len(set(ranks)) < len(ranks):
        raise InputError("lessons.tie", ("items",))
    return [exercise.items[ranks.index(rank)] for rank in sorted(ranks)]


def _hint_for_number(exercise: NumberExercise, answer: Any, expected: float, figures: Figures) -> Text | None:
    given = [reading.value for reading in readings(str(answer))]
    if not given:
        raise InputError("lessons.not_a_number", ("answer",))

    def within(share: float, target: float) -> bool:
        # The floor lets 0 match what is 0 but for rounding.
        return any(abs(value - target) <= (share + 1e-9) * abs(target) + 1e-14 for value in given)

    if within(exercise.tolerance, expected):
        return None
    for slip in exercise.slips:
        if within(exercise.tolerance, figures.number(slip.answer)):
            return slip.hint
    if within(exercise.tolerance, -expected):
        return {DEFAULT_LANGUAGE: say("lessons.wrong_sign", figures.lang)}
    if within(_NEAR, expected):
        return {DEFAULT_LANGUAGE: say("lessons.near", figures.lang)}
    return exercise.hint


def _hint_for_choice(exercise: ChoiceExercise, answer: Any, expected: int) -> Text | None:
    if not isinstance(answer, int) or not 0 <= answer < len(exercise.options):
        raise InputError("lessons.not_an_option", ("answer",), last=len(exercise.options) - 1)
    return None if answer == expected else exercise.options[answer].hint or exercise.hint


def _hint_for_ordering(exercise: OrderingExercise, answer: Any, expected: list[int]) -> Text | None:
    if not isinstance(answer, list) or sorted(answer) != sorted(expected):
        raise InputError("lessons.not_an_order", ("answer",), last=len(expected) - 1)
    return None if answer == expected else exercise.hint
