"""What the page is told to call a student's function with, and what it reports."""

from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt
from typing_extensions import TypedDict

from descent_explorer.lessons.code import programs
from descent_explorer.models import Model, Number

TaskName = Literal["gradient", "epoch", "descend", "train"]
Arguments = dict[str, Any]
"""In the order of the function's parameters. A list is passed as a NumPy array."""
_SLIPS = {*programs.GRADIENT_SLIPS, *programs.EPOCH_SLIPS, *programs.DESCEND_SLIPS, *programs.TRAIN_SLIPS}
_Slip = Annotated[str, Field(json_schema_extra={"enum": [*sorted(_SLIPS)]})]

MOST_CALLS = 200
"""Of one kind, trials or path. A path with more points is no easier to read."""
MOST_NUMBERS = 100
"""In one result. No right answer has as many, and static/python/harness.py sends no more."""


class PathCalls(TypedDict):
    """The calls that give the function's path on the step's experiment, one for each point after the start."""

    arguments: Arguments
    """Those that the calls start from, by name."""
    changes: list[Arguments]
    """What differs at each call."""
    carry: tuple[float, float] | None
    """(a, b): the next call's first argument is a times this one's, plus b times the result."""


class CodeView(TypedDict):
    function: TaskName
    """The name of the function to write."""
    starter: str
    """The Python that the editor starts with."""
    trials: list[Arguments]
    """The arguments of each call to make, by name."""
    path: PathCalls
    """The further calls that draw the function's path."""


class Returned(Model):
    """What one call returned."""

    shapes: Annotated[list[Annotated[list[StrictInt], Field(max_length=MOST_NUMBERS)]], Field(max_length=MOST_NUMBERS)]
    """[[3]] for an array of three, [[3], []] for such an array and a number, [] for anything but numbers."""
    numbers: Annotated[list[Number | None], Field(max_length=MOST_NUMBERS)]
    """Flattened, with null for what is not finite."""


class Results(Model):
    trials: Annotated[list[Returned], Field(max_length=MOST_CALLS)]
    """What the function returned at each of the question's `trials`."""
    path: Annotated[list[Returned], Field(max_length=MOST_CALLS)] = Field(default_factory=list)
    """What it returned at each call of the question's `path`."""


class CodeMark(TypedDict):
    slips: list[_Slip]
    """The mistakes that together explain every result, if some do."""
    trial: int | None
    """The first that failed, counted from 0."""
    path: list[list[float]]
    """The function's θ on the step's experiment, from the start."""
