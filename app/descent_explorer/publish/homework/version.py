"""One question of a lesson with one draw of numbers, checked to be fit to hand out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from descent_explorer.errors import InputError, under
from descent_explorer.lessons.file import LessonFile, LessonStep, Text
from descent_explorer.lessons.marking import is_within, known_errors, ranked, right_answer
from descent_explorer.lessons.prose import prose
from descent_explorer.lessons.schema import Prose
from descent_explorer.lessons.variant import PLACEHOLDER, Variant
from descent_explorer.text.messages import translated

QuestionKind = Literal["number", "choice", "several", "ordering"]


class Draw(Variant):
    """Notes which of its numbers a question depends on."""

    def __init__(self, file: LessonFile, lang: str, numbers: Mapping[str, float]) -> None:
        super().__init__(file, 0, lang, numbers)
        self.used: dict[str, float] = {}

    def look_up(self, name: str) -> Any:
        if name in self.numbers:
            self.used[name] = self.numbers[name]
        return super().look_up(name)


@dataclass(frozen=True)
class PosedOption:
    text: Prose
    is_right: bool = False
    hint: Prose = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Version:
    step: LessonStep
    numbers: Mapping[str, float]
    """Those of the draw that it depends on."""
    text: Prose
    label: Prose
    shown: dict[str, Any]
    """The experiment of its figure."""
    curvatures: tuple[float, ...]
    """The largest and the smallest, if the step shows them."""
    given: tuple[float, ...]
    """Every figure that the student reads."""
    options: tuple[PosedOption, ...]
    """Of an ordering, in the right order."""
    value: float | None
    wrong_numbers: list[tuple[float, float, Prose]]
    """Each with the share of it within which an answer gets its hint, and that hint."""
    hint: Prose
    solution: Prose

    @property
    def kind(self) -> QuestionKind:
        if self.step.choice:
            return "several" if self.step.choice.several else "choice"
        return "number" if self.step.number else "ordering"

    @property
    def tolerance(self) -> float:
        return self.step.number.tolerance if self.step.number else 0

    @cached_property
    def wording(self) -> str:
        """All that the student reads, whatever the order of the options."""
        return repr((self.text, self.label, self.curvatures, sorted(repr(option.text) for option in self.options)))

    def accepts(self, value: float | None) -> bool:
        return value is not None and self.value is not None and is_within(value, self.tolerance, self.value)

    def has_answer_of(self, other: "Version") -> bool:
        return self.accepts(other.value) if self.step.number else self._choices() == other._choices()

    def _choices(self) -> list[tuple[Prose, bool]]:
        return [(option.text, option.is_right) for option in self.options]


def can_be_handed_out(step: LessonStep) -> bool:
    """A challenge and a coding question need the explorer itself."""
    return bool(step.number or step.choice or step.ordering)


def version_of(step: LessonStep, draw: Draw) -> Version:
    """Raises InputError if these numbers make no sound question."""
    exercise = step.number or step.choice or step.ordering
    assert exercise
    expected, curvatures = right_answer(step, draw), _curvatures(step, draw)
    errors = known_errors(step.number, expected, draw) if step.number else []
    with under("text"):
        text = prose(step.text, draw)
    label, options = prose(step.number.label, draw) if step.number else [], tuple(_options(step, expected, draw))
    version = Version(
        step=step,
        numbers=dict(draw.used),  # before the figure and the solution, which may use more
        text=text,
        label=label,
        shown=draw.request(step.show),
        curvatures=curvatures,
        given=(*_figures(step.text, draw), *curvatures),
        options=options,
        value=expected if step.number else None,
        wrong_numbers=[(value, share, prose(hint, draw)) for value, share, hint in errors],
        hint=prose(exercise.hint, draw),
        solution=prose(step.solution, draw),
    )
    _check(version, draw)
    return version


def _check(version: Version, draw: Draw) -> None:
    if len({repr(option.text) for option in version.options}) < len(version.options):
        raise InputError("homework.same_options")
    if version.step.number and version.numbers:
        if any(version.accepts(draw.number(slip.answer)) for slip in version.step.number.slips):
            raise InputError("homework.slip_is_right", ("number", "slips"))
        if any(map(version.accepts, version.given)):
            raise InputError("homework.answer_is_given", ("text",))


def _options(step: LessonStep, expected: Any, draw: Draw) -> Iterator[PosedOption]:
    if step.ordering:
        yield from (PosedOption(prose(item.text, draw)) for item in ranked(step.ordering, draw))
    elif step.choice:
        right = expected if step.choice.several else [expected]
        for index, option in enumerate(step.choice.options):
            yield PosedOption(prose(option.text, draw), index in right, prose(option.hint, draw))


def _curvatures(step: LessonStep, draw: Draw) -> tuple[float, ...]:
    if "curvatures" not in (step.screen or ()):
        return ()
    eigenvalues = draw.look_up(step.show)["analysis"]["eigenvalues"]
    return () if eigenvalues is None else tuple(dict.fromkeys((float(eigenvalues[0]), float(eigenvalues[-1]))))


def _figures(text: Text, draw: Draw) -> Iterator[float]:
    for found in PLACEHOLDER.finditer(translated(text, draw.lang)):
        value = draw.value(found[1])
        yield from (item for item in (value if isinstance(value, list) else [value]) if isinstance(item, int | float))
