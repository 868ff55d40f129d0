"""The answers of the endpoints other than descent and the pictures."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from descent_explorer.analysis.theory import RhoCurve
from descent_explorer.api.schema.descent import Run
from descent_explorer.engine.forecast.fates import Basis, Outcome, Pattern
from descent_explorer.models import Figure, FigureRows, Figures, Flags, Integers, Numbers
from descent_explorer.pictures.shapes import Ellipses


class SweptRun(Run):
    predicted_end: Figure
    """Where the line of theory stands at the last step; it starts at the first excess cost."""
    ellipses: NotRequired[Ellipses]
    rho_curve: NotRequired[RhoCurve]
    """These two come when the condition number is swept."""


class Sweep(TypedDict):
    """Parallel arrays, one entry for each value."""

    values: list[float]
    learning_rate: Figures
    outcome: list[Outcome]
    pattern: list[Pattern | None]
    basis: Basis
    rho: Figures
    steps_needed: list[int | None]
    lambda_min: Figures
    best_learning_rate: Figures
    best_rho: Figures
    final_step: Integers
    final_theta: FigureRows
    final_cost: Figures
    cost_ratio: Figures
    reached: Flags
    runs: list[SweptRun] | None
    """For `paths`: each run, as the main fields of a descent."""


class Column(TypedDict):
    name: str
    label: str
    """The name in the reader's language, with its unit."""
    unit: str | None
    min: float
    max: float
    values: Figures
    """Of the rows shown."""
    categories: list[str] | None
    """Of a text column, whose values are then places in this list."""


class Term(TypedDict):
    """scaled = (raw − shift) / scale."""

    name: str
    shift: float
    scale: float


class FitCurve(TypedDict):
    x: Numbers
    design: FigureRows


class FitGrid(TypedDict):
    x: Numbers
    y: Numbers
    design: FigureRows
    """One row for each x of the first y, then of the next."""


class DataView(TypedDict):
    """A regression's rows, ready to draw. The fit of a row is target_term.shift + target_term.scale·(design·θ)."""

    rows: int
    rows_dropped: int
    shown: Integers
    """Which of the table's rows are shown: all that are complete, or an even sample."""
    held_out: Flags
    model: Literal["linear", "logistic"]
    features: list[Column]
    target: Column
    terms: list[Term]
    target_term: Term
    design: FigureRows
    """The scaled table, in the order of θ, with a leading 1 for the intercept."""
    scaled_target: Figures
    """0 or 1 for a logistic model."""
    curve: FitCurve | None
    """For one feature: design rows along it, to draw the fitted curve."""
    grid: FitGrid | None
    """For two classes and two features: design rows over their plane, to shade the probability."""
    raw_condition: Figure
    condition: Figure
    standard_condition: Figure
    table_digest: str | None


class GalleryEntry(TypedDict):
    id: str
    title: str
    experiment: dict[str, Any]
    window: dict[str, list[float]]
    thumbnail: str
    """An SVG picture, at an address relative to the page."""


class OptimizerSummary(TypedDict):
    id: str
    title: str
    settings: list[str]
    """The fields of `optimizer` that it reads, beside `learning_rate`."""
    takes_batches: bool
    latex: list[str]
    """Its update rule."""
