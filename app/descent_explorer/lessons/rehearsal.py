"""Takes a lesson in every variant and language, so that its author meets a fault before a student does."""

from itertools import product

from descent_explorer.errors import InputError, under
from descent_explorer.lessons.challenge import hint_for_challenge
from descent_explorer.lessons.file import LessonFile, LessonStep
from descent_explorer.lessons.marking import right_answer
from descent_explorer.lessons.prose import prose
from descent_explorer.lessons.rendering import render
from descent_explorer.lessons.typesetting import check_formulas
from descent_explorer.lessons.variant import Variant
from descent_explorer.text.messages import LANGUAGES


def rehearse(file: LessonFile, lang: str) -> None:
    """Raises InputError at the first fault. `lang` goes first, so that the engine's refusals are in it."""
    languages = dict.fromkeys((lang, *LANGUAGES))
    takes = [Variant(file, seed, each) for seed in range(file.variant_count) for each in languages]
    for variant, name in product(takes, file.experiments):
        variant.look_up(name)
    for variant in takes:
        views = render(file, variant.index, variant.lang)
        for index, (step, view) in enumerate(zip(file.steps, views, strict=True)):
            with under("steps", str(index + 1)):
                for field, part in view.items():
                    with under(_table_of(step) if field == "question" else field):
                        check_formulas(part)
                _rehearse_question(step, variant)


def _table_of(step: LessonStep) -> str:
    """The name of its question's table in the file."""
    return type(step.exercise).__name__.removesuffix("Exercise").lower()


def _rehearse_question(step: LessonStep, variant: Variant) -> None:
    if not step.exercise:
        return
    with under("solution"):
        check_formulas(prose(step.solution, variant))
    with under(_table_of(step)):
        expected = right_answer(step, variant)
        if step.challenge and hint_for_challenge(step.challenge, step.show, expected, variant):
            raise InputError("lessons.example_fails", ("example",))
        if step.challenge and not hint_for_challenge(step.challenge, step.show, variant.request(step.show), variant):
            raise InputError("lessons.already_met", ("goals",))
        hints = (
            [goal.hint for goal in step.challenge.goals] if step.challenge else [getattr(step.exercise, "hint", None)]
        )
        hints += [option.hint for option in step.choice.options] if step.choice else []
        for slip in step.number.slips if step.number else []:
            with under("slips"):
                variant.number(slip.answer)
            hints.append(slip.hint)
        with under("hint"):
            for hint in hints:
                check_formulas(prose(hint, variant))
