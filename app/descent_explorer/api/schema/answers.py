"""The answers of the endpoints other than descent."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from descent_explorer.api.schema.descent import BestPair, Figures, Line, RhoCurve
from descent_explorer.engine.stationary import PointKind
from descent_explorer.engine.verdict import Outcome, Pattern


class Bounds(TypedDict):
    x: list[float]
    y: list[float]
    """For one parameter, the range of the cost."""


class Ellipses(TypedDict):
    """Exact level curves: the i-th is center + radii[i]·(axes[0]·cos t + axes[1]·sin t)."""

    center: list[float]
    axes: list[Figures]
    """The steep semi-axis, then the flat one, of the curve through the start, unless that is tiny in the window."""
    radii: list[float]


class Level(TypedDict):
    cost: float | None
    rings: list[Line]
    """Closed outlines of the region at or below this cost, to be filled with the even-odd rule."""


class PrincipalAxis(TypedDict):
    direction: list[float]
    eigenvalue: float


class StationaryPoint(TypedDict):
    position: list[float]
    cost: float
    kind: PointKind


class Grid(TypedDict):
    x: list[float]
    y: list[float]
    cost: list[Figures]
    """A row for each y."""


class Curve(TypedDict):
    x: list[float]
    cost: Figures


class Plane(TypedDict):
    """θ = origin + x·basis[0] + y·basis[1]."""

    origin: list[float]
    basis: list[list[float]]


class Typeset(TypedDict):
    latex: str
    gradient_latex: list[str]


class Landscape(TypedDict):
    dimension: int
    labels: list[str]
    """Of the two axes."""
    window: Bounds
    equal_axes: bool
    """False where equal scales would hide the valley."""
    start: list[float]
    minimum: list[float] | None
    """Of a convex cost. Like every position here, it is in the drawing plane."""
    levels: list[Level]
    """From the lowest cost up; empty for one parameter. Where `ellipses` is given, `rings` are empty."""
    ellipses: Ellipses | None
    axes: list[PrincipalAxis]
    """Through the minimum, steepest first."""
    curve: Curve | None
    """For one parameter."""
    stationary_points: list[StationaryPoint]
    convex: list[Line] | None
    """For a formula: where the Hessian is positive semi-definite, as rings, or [[from, to]] for one variable."""
    surface: Grid | None
    plane: Plane | None
    """With over two parameters."""
    formula: Typeset | None


class SweptPath(TypedDict):
    title: str
    message: str
    slow: bool
    step: list[int]
    theta: list[Figures]
    """With over two parameters, the position in the drawing plane."""
    cost: Figures
    """The excess cost where `excess` is true."""
    excess: bool
    predicted_end: float | None
    """Where the line of theory stands at the last step; it starts at the first cost."""
    ellipses: NotRequired[Ellipses | None]
    rho_curve: NotRequired[RhoCurve]
    """These two come when the condition number is swept."""


class Sweep(TypedDict):
    """Parallel arrays, one entry for each value."""

    values: list[float]
    learning_rate: Figures
    outcome: list[Outcome]
    pattern: list[Pattern | None]
    basis: Literal["theorem", "observed"]
    rho: Figures
    steps_needed: list[int | None]
    lambda_min: Figures
    best_learning_rate: Figures
    best_rho: Figures
    final_step: list[int]
    final_theta: list[Figures]
    final_cost: Figures
    cost_ratio: Figures
    reached: list[bool]
    paths: list[SweptPath] | None


class Tuning(TypedDict):
    """The settings with which this method arrives soonest."""

    fix: dict[str, Any]
    """A JSON merge patch on the request."""
    basis: Literal["theorem", "observed"]


class Basins(TypedDict):
    x: list[float]
    y: list[float]
    """Empty for one variable."""
    minima: list[StationaryPoint]
    basin: list[list[int]]
    """A row for each y: the index in `minima` that the start reaches; −1 if it has not settled, −2 if it escapes."""


class Stability(TypedDict):
    """The (η, β) plane of momentum or Nesterov."""

    learning_rate: list[float]
    momentum: list[float]
    rho: list[Figures]
    """A row for each β."""
    levels: list[Level]
    """The regions where ρ is at most `cost`, the last being ρ = 1."""
    max_learning_rate: Figures
    """For each β."""
    best: BestPair


class Column(TypedDict):
    name: str
    label: str
    """The name in the reader's language, with its unit."""
    unit: str | None
    min: float
    max: float
    values: Figures
    """Of the rows shown."""


class Term(TypedDict):
    """scaled = (raw − shift) / scale."""

    name: str
    shift: float
    scale: float


class FitCurve(TypedDict):
    x: list[float]
    design: list[Figures]


class Data(TypedDict):
    """A regression's rows, ready to draw. The fit of a row is target_term.shift + target_term.scale·(design·θ)."""

    rows: int
    rows_dropped: int
    shown: list[int]
    """Which of the table's rows are shown: all that are complete, or an even sample."""
    held_out: list[bool]
    model: Literal["linear", "logistic"]
    features: list[Column]
    target: Column
    terms: list[Term]
    target_term: Term
    design: list[Figures]
    """The scaled table, in the order of θ, with a leading 1 for the intercept."""
    scaled_target: Figures
    """0 or 1 for a logistic model."""
    curve: FitCurve | None
    """For one feature: design rows along it, to draw the fitted curve."""
    raw_condition: float | None
    condition: float | None
    standard_condition: float | None
    table_digest: str | None


class DatasetColumn(TypedDict):
    name: str
    label: str
    unit: str | None


class DatasetSummary(TypedDict):
    id: str
    title: str
    description: str
    credit: str
    rows: int
    columns: list[DatasetColumn]
    suggested: dict[str, Any]
    """A JSON merge patch on a request that shows what the table is for."""


class Dataset(DatasetSummary):
    table: dict[str, Figures]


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


Cause = Literal[
    "correct",
    "other_loss",
    "sequential_update",
    "flipped_sign",
    "accumulator_not_reset",
    "other_scaling",
    "off_by_one",
    "swapped_parameters",
    "unknown",
]


class CheckedPoint(TypedDict):
    step: int
    observed: list[float]
    expected: Figures
    position: Figures
    """The observed point in the drawing plane."""
    cost: float | None
    """At that point."""
    agrees: bool


class Check(TypedDict):
    cause: Cause
    """`unknown` when no slip fits, and when several do."""
    causes: list[Cause]
    """All that fit."""
    message: str
    points: list[CheckedPoint]


class Scripts(TypedDict):
    numpy: str
    """A short program that prints the run's last θ and cost."""
    request_file: str | None
    """A large table is not written out: save the request, with its table, under this name beside the program."""
