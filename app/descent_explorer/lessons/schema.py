"""The requests and answers of the lessons' routes."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, StrictInt, ValidationError, ValidatorFunctionWrapHandler, field_validator
from typing_extensions import TypedDict

from descent_explorer.errors import InputError
from descent_explorer.lessons.code.schema import CodeMark, CodeView, Results
from descent_explorer.lessons.file import Part, Side, StepKind, ViewId
from descent_explorer.limits import LIMITS
from descent_explorer.models import Model, Number, Seed


class Span(TypedDict):
    kind: Literal["text", "strong", "math", "display", "code"]
    text: str
    """Plain text, or TeX for `math` and `display`. Never HTML."""
    bold: NotRequired[bool]
    """For mathematics or code within a bold phrase."""


class Paragraph(TypedDict):
    bullet: bool
    spans: list[Span]


Prose = list[Paragraph]


class LessonSummary(TypedDict):
    id: str
    title: str
    url: str
    """Opens the lesson in the page."""
    summary: str
    steps: int
    questions: list[int]
    """The steps that ask one."""


class Scene(TypedDict):
    """What the explorer shows."""

    experiment: dict[str, Any]
    then: dict[str, Any] | None
    """The experiment that takes its place once the question is answered."""
    pins: list[dict[str, Any]]
    main: list[ViewId] | None
    """The large views; null for the one that suits the problem."""
    side: Side | None
    screen: list[Part] | None
    """The other parts of the explorer that are on screen; null for all."""
    arrows: bool
    plain_cost: bool
    step: int | None
    window: dict[str, list[float]] | None
    view: Literal["surface", "basins", "twin"] | None
    options: bool


class SceneButton(TypedDict):
    label: Prose
    experiment: dict[str, Any]


class Question(TypedDict):
    kind: Literal["number", "choice", "several", "ordering", "challenge", "code"]
    label: Prose
    """Of the number."""
    options: list[Prose]
    """To choose from, or to put in order."""
    varies: bool
    """The next seed gives other numbers."""
    code: CodeView | None


class StepView(TypedDict):
    kind: StepKind
    title: str
    text: Prose
    proof: Prose
    scene: Scene
    buttons: list[SceneButton]
    hide: bool
    """The verdict and the path would give the answer away."""
    question: Question | None


class LessonView(TypedDict):
    id: str
    title: str
    variants: int
    """Seeds that differ by this many give the same numbers."""
    steps: list[StepView]


class LessonQuery(Model):
    seed: Seed = 0


class MarkRequest(Model):
    """With no `answer`, `experiment` or `results`, it asks for the solution."""

    step: Annotated[StrictInt, Field(ge=0)]
    """Counted from 0."""
    seed: Seed = 0
    answer: (
        StrictInt
        | Number
        | Annotated[str, Field(max_length=LIMITS.name_length)]
        | Annotated[list[StrictInt], Field(max_length=LIMITS.name_length, fail_fast=True)]
        | None
    ) = None
    """A number, or text such as "0,9", "1e-4" or "2/3"; an option's index; or several, in order if that is asked."""
    experiment: dict[str, Any] | None = None
    """For a challenge: the body of a descent."""
    results: Results | None = None
    """For code: what the function returned at each of the question's calls. The code itself is never sent."""

    @field_validator("answer", mode="wrap")
    @classmethod
    def _refuse_once(cls, answer: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(answer)
        except ValidationError:
            raise InputError("request.invalid", (), name="answer") from None


class Mark(TypedDict):
    correct: bool
    hint: Prose
    """Empty unless the answer is wrong."""
    solution: Prose
    expected: float | int | list[int] | dict[str, Any] | str
    """The right `answer`, an `experiment` that meets the challenge, or the source of a right function."""
    tolerance: float | None
    """For a number: the share of `expected` by which a right answer may miss it."""
    code: CodeMark | None
