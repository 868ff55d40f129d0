"""What a lesson's file may hold. docs/lesson-fields.md describes each field."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from descent_explorer.api.schema.requests import Window
from descent_explorer.errors import InputError
from descent_explorer.lessons.code.schema import TaskName
from descent_explorer.lessons.numbers import Candidates
from descent_explorer.models import Model, Number, Step
from descent_explorer.text.messages import DEFAULT_LANGUAGE, LANGUAGES


def _by_language(text: Any) -> Any:
    """A plain string serves every language, and so does a text that exists in only one."""
    if isinstance(text, str):
        return {DEFAULT_LANGUAGE: text}
    if not isinstance(text, dict) or not text or not text.keys() <= set(LANGUAGES):
        raise InputError("lessons.not_a_text", (), languages=LANGUAGES)
    return {DEFAULT_LANGUAGE: next(iter(text.values())), **text}


def _as_expression(value: Any) -> Any:
    return repr(value) if isinstance(value, int | float) else value


Text = Annotated[dict[str, str], BeforeValidator(_by_language)]
Expression = Annotated[str, BeforeValidator(_as_expression)]
StepKind = Literal["predict", "try", "explain", "exercise"]
Side = Literal[
    "plot",
    "fit",
    "table",
    "rate",
    "stability",
    "modes",
    "spectrum",
    "steps",
    "formulas",
    "stopping",
    "compare",
    "boundary",
    "neurons",
    "curvature",
    "slice",
]
ViewId = Literal[Side, "scatter", "cost", "surface"]
Part = Literal[
    "player",
    "verdict",
    "cost",
    "learning_rate",
    "problem",
    "steps",
    "zones",
    "theory",
    "axes",
    "convexity",
    "options",
    "tools",
    "reason",
    "findings",
    "curvatures",
    "limit",
    "best",
    "rho",
    "progress",
]
MOST_PINS = 6
"""The page has a colour for each, and no link holds more."""


class ForeseenAnswer(Model):
    answer: Expression
    hint: Text


class NumberExercise(Model):
    answer: Expression
    label: Text
    tolerance: Annotated[Number, Field(ge=0, lt=1)] = 0.01
    slips: list[ForeseenAnswer] = Field(default_factory=list)
    hint: Text


class Option(Model):
    text: Text
    right: Expression = "False"
    hint: Text | None = None


class ChoiceExercise(Model):
    options: Annotated[list[Option], Field(min_length=2)]
    several: bool = False
    hint: Text


class Item(Model):
    text: Text
    rank: Expression | None = None


class OrderingExercise(Model):
    items: Annotated[list[Item], Field(min_length=2)]
    hint: Text


class Goal(Model):
    met: Expression
    hint: Text


class ChallengeExercise(Model):
    free: Annotated[list[str], Field(min_length=1)]
    goals: Annotated[list[Goal], Field(min_length=1)]
    example: str


class CodeExercise(Model):
    function: TaskName
    starter: Text
    example: str
    hint: Text


Exercise = NumberExercise | ChoiceExercise | OrderingExercise | ChallengeExercise | CodeExercise


class Button(Model):
    label: Text
    show: str


class LessonStep(Model):
    kind: StepKind
    title: Text
    text: Text
    proof: Text | None = None
    show: str
    then: str | None = None
    pins: list[str] = Field(default_factory=list)
    buttons: list[Button] = Field(default_factory=list)
    main: Annotated[list[ViewId], Field(min_length=1, max_length=2)] | None = None
    side: Side | None = None
    screen: list[Part] | None = None
    arrows: bool = False
    plain_cost: bool = False
    at: Step | None = None
    window: Window | None = None
    view: Literal["surface", "basins", "twin"] | None = None
    options: bool = False
    hide: bool | None = None
    number: NumberExercise | None = None
    choice: ChoiceExercise | None = None
    ordering: OrderingExercise | None = None
    challenge: ChallengeExercise | None = None
    code: CodeExercise | None = None
    solution: Text | None = None

    @property
    def exercise(self) -> Exercise | None:
        return self.number or self.choice or self.ordering or self.challenge or self.code

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if len(self.pins) > MOST_PINS:
            raise InputError("lessons.too_many_pins", ("pins",), given=len(self.pins), limit=MOST_PINS)
        questions = sum(map(bool, (self.number, self.choice, self.ordering, self.challenge, self.code)))
        asks = self.kind in ("predict", "exercise")
        if questions != asks:
            raise InputError("lessons.one_question" if asks else "lessons.no_question", ("kind",))
        if asks and not self.solution:
            raise InputError("request.missing", ("solution",), name="solution")
        return self


class LessonFile(Model):
    title: Text
    summary: Text
    variants: dict[str, Candidates] = Field(default_factory=dict)
    conditions: dict[str, Expression] = Field(default_factory=dict)
    experiments: dict[str, dict[str, Any]]
    values: dict[str, Expression] = Field(default_factory=dict)
    steps: Annotated[list[LessonStep], Field(min_length=1)]

    @property
    def variant_count(self) -> int:
        return max((each.practice_count for each in self.variants.values()), default=1)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        taken = {"yours"}
        for section in ("variants", "experiments", "values"):
            for name in getattr(self, section):
                if name in taken:
                    raise InputError("lessons.name_twice", (section, name), name=name)
                taken.add(name)
        return self
