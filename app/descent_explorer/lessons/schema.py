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
    """How to show the text. `display` is mathematics on a line of its own."""
    text: str
    """Plain text, or TeX for `math` and `display`. Never HTML."""
    bold: NotRequired[bool]
    """For mathematics or code within a bold phrase."""


class Paragraph(TypedDict):
    bullet: bool
    """It is an item of a list."""
    spans: list[Span]
    """Its pieces, in order."""


Prose = list[Paragraph]


class LessonSummary(TypedDict):
    id: str
    """For the paths under `/lessons`."""
    title: str
    """The lesson's name."""
    url: str
    """Opens the lesson in the page."""
    summary: str
    """What it teaches."""
    steps: int
    """How many it has."""
    questions: list[int]
    """The steps that ask a question, counted from 0."""


class Scene(TypedDict):
    """What the explorer shows."""

    experiment: dict[str, Any]
    """The body of a descent."""
    then: dict[str, Any] | None
    """The experiment that takes its place once the question is answered."""
    pins: list[dict[str, Any]]
    """Other runs to draw beside it, each as its `optimizer` and `batch`."""
    main: list[ViewId] | None
    """The large views; null for the one that suits the problem."""
    side: Side | None
    """The side view to open."""
    screen: list[Part] | None
    """The other parts of the explorer that are on screen; null for all."""
    arrows: bool
    """Draw what each step is made of."""
    plain_cost: bool
    """Draw the cost itself, and not its excess on a log scale."""
    step: int | None
    """The step at which the player stands; null for the last."""
    window: dict[str, list[float]] | None
    """The ranges `x` and `y` to draw; null to choose them."""
    view: Literal["surface", "basins", "twin"] | None
    """Another picture than the level curves."""
    options: bool
    """Open the panel of options."""


class SceneButton(TypedDict):
    label: Prose
    """What the button says."""
    experiment: dict[str, Any]
    """The body of the descent that it shows."""


class Question(TypedDict):
    kind: Literal["number", "choice", "several", "ordering", "challenge", "code"]
    """What the answer is: a number, one option, several, an order, an experiment, or a function's results."""
    label: Prose
    """Of the number."""
    options: list[Prose]
    """To choose from, or to put in order."""
    varies: bool
    """The next seed gives other numbers."""
    code: CodeView | None
    """For code: the function to write, and the calls to make."""


class StepView(TypedDict):
    kind: StepKind
    """The step's part in the lesson."""
    title: str
    """Its heading."""
    text: Prose
    """What it says."""
    proof: Prose
    """An argument that can be unfolded; empty if there is none."""
    scene: Scene
    """What the explorer shows beside it."""
    buttons: list[SceneButton]
    """Other experiments to try."""
    hide: bool
    """The verdict and the path would give the answer away."""
    question: Question | None
    """Null if it asks none."""


class LessonView(TypedDict):
    id: str
    """For the paths under `/lessons`."""
    title: str
    """The lesson's name."""
    variants: int
    """Seeds that differ by this many give the same numbers."""
    steps: list[StepView]
    """In order."""


class LessonQuery(Model):
    seed: Seed = 0
    """Chooses the numbers in its questions."""


class MarkRequest(Model):
    """With no `answer`, `experiment` or `results`, it asks for the solution."""

    step: Annotated[StrictInt, Field(ge=0)]
    """Counted from 0."""
    seed: Seed = 0
    """The one with which the lesson was fetched."""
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
    """False too when no answer was sent."""
    hint: Prose
    """Empty unless the answer is wrong."""
    solution: Prose
    """How to get the answer."""
    expected: float | int | list[int] | dict[str, Any] | str
    """The right `answer`, an `experiment` that meets the challenge, or the source of a right function."""
    tolerance: float | None
    """For a number: the share of `expected` by which a right answer may miss it."""
    code: CodeMark | None
    """For code: what the function's results showed."""
