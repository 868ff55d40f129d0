"""What a picture is made of. Positions are in the drawing plane."""

from typing_extensions import TypedDict

from descent_explorer.analysis.theory import BestPair
from descent_explorer.engine.stationary import PointKind
from descent_explorer.models import Figure, FigureRows, Figures, IntegerRows, NumberRows, Numbers
from descent_explorer.problems.base import Typeset


class Bounds(TypedDict):
    x: list[float]
    y: list[float]
    """For one parameter, the range of the cost."""


class Ellipses(TypedDict):
    """Exact level curves: the i-th is center + radii[i]·(axes[0]·cos t + axes[1]·sin t)."""

    center: Numbers
    axes: FigureRows
    """The steep semi-axis, then the flat one, of the curve through the start, unless that is tiny in the window."""
    radii: list[float]


class Level(TypedDict):
    cost: Figure
    rings: list[NumberRows]
    """Closed outlines of the region at or below this cost, to be filled with the even-odd rule."""


class PrincipalAxis(TypedDict):
    direction: Numbers
    eigenvalue: float


class StationaryPoint(TypedDict):
    position: Numbers
    cost: float
    kind: PointKind


class Surface(TypedDict):
    x: Numbers
    y: Numbers
    cost: FigureRows
    """A row for each y."""


class Curve(TypedDict):
    x: Numbers
    cost: Figures


class Slice(TypedDict):
    """θ = origin + x·basis[0] + y·basis[1]."""

    origin: Numbers
    basis: NumberRows


class Landscape(TypedDict):
    dimension: int
    labels: list[str]
    """Of the two axes."""
    window: Bounds
    equal_axes: bool
    """False where equal scales would hide the valley."""
    start: Numbers
    minimum: Numbers | None
    """Of a convex cost."""
    levels: list[Level]
    """From the lowest cost up; empty for one parameter. Where `ellipses` is given, `rings` are empty."""
    ellipses: Ellipses | None
    axes: list[PrincipalAxis]
    """Through the minimum, steepest first."""
    curve: Curve | None
    """For one parameter."""
    stationary_points: list[StationaryPoint]
    convex: list[NumberRows] | None
    """For a formula: where the Hessian is positive semi-definite, as rings, or [[from, to]] for one variable."""
    surface: Surface | None
    plane: Slice | None
    """With over two parameters."""
    formula: Typeset | None


class Basins(TypedDict):
    x: Numbers
    y: Numbers
    """Empty for one variable."""
    minima: list[StationaryPoint]
    basin: IntegerRows
    """A row for each y: the index in `minima` that the start reaches; −1 if it never settles, −2 if it escapes."""


class Stability(TypedDict):
    """The (η, β) plane of momentum or Nesterov."""

    learning_rate: Numbers
    momentum: Numbers
    rho: FigureRows
    """A row for each β."""
    levels: list[Level]
    """The regions where ρ is at most `cost`, the last being ρ = 1."""
    max_learning_rate: Figures
    """For each β."""
    best: BestPair
