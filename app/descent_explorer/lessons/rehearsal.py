"""Takes a lesson in every variant and language, so that its author meets a fault before a student does."""

from itertools import product

from descent_explorer.errors import InputError, under
from descent_explorer.lessons.challenge import hint_for_challenge
from descent_explorer.lessons.figures import Figures
from descent_explorer.lessons.file import ChallengeExercise, LessonFile, LessonStep, Text
from descent_explorer.lessons.marking import right_answer
from descent_explorer.lessons.prose import prose
from descent_explorer.lessons.rendering import render
from descent_explorer.text.messages import LANGUAGES


def rehearse(file: LessonFile, lang: str) -> None:
    """Raises InputError at the first fault. `lang` goes first, so that the engine's refusals are in it."""
    takes = [
        Figures(file, seed, each) for each in dict.fromkeys((lang, *LANGUAGES)) for seed in range(file.variant_count)
    ]
    for figures, name in product(takes, file.experiments):
        figures.look_up(name)
    for figures in takes:
        render(file, figures.variant, figures.lang)
        for index, step in enumerate(file.steps):
            with under("steps", str(index + 1)):
                _rehearse_question(step, figures)


def _rehearse_question(step: LessonStep, figures: Figures) -> None:
    if not (step.exercise and step.solution):
        return
    with under("solution"):
        prose(step.solution, figures)
    with under(type(step.exercise).__name__.removesuffix("Exercise").lower()):
        expected = right_answer(step.exercise, figures)
        hints: list[Text | None] = []
        if isinstance(step.exercise, ChallengeExercise):
            if hint_for_challenge(step.exercise, step.show, expected, figures):
                raise InputError("lessons.example_fails", ("example",))
            if not hint_for_challenge(step.exercise, step.show, figures.request(step.show), figures):
                raise InputError("lessons.already_met", ("goals",))
            hints += [goal.hint for goal in step.exercise.goals]
        else:
            hints.append(step.exercise.hint)
        hints += [option.hint for option in step.choice.options] if step.choice else []
        for slip in step.number.slips if step.number else []:
            with under("slips"):
                figures.number(slip.answer)
            hints.append(slip.hint)
        with under("hint"):
            for hint in filter(None, hints):
                prose(hint, figures)
