"""What a picture is made of. Positions are in the drawing plane."""

from typing_extensions import TypedDict

from descent_explorer.analysis.theory import BestPair
from descent_explorer.engine.stationary import PointKind
from descent_explorer.models import Figure, FigureRows, Figures, IntegerRows, NumberRows, Numbers
from descent_explorer.problems.base import Typeset


class Bounds(TypedDict):
    x: list[float]
    """From and to, along the first axis."""
    y: list[float]
    """From and to, along the second; for one parameter, the range of the cost."""


class Ellipses(TypedDict):
    """Exact level curves: the i-th is center + radii[i]·(axes[0]·cos t + axes[1]·sin t)."""

    center: Numbers
    """The minimum."""
    axes: FigureRows
    """The steep semi-axis, then the flat one, of the curve through the start, unless that is tiny in the window."""
    radii: list[float]
    """One for each of the landscape's `levels`."""


class Level(TypedDict):
    cost: Figure
    """The height of this level."""
    rings: list[NumberRows]
    """Closed outlines of the region at or below this cost, to be filled with the even-odd rule."""


class PrincipalAxis(TypedDict):
    direction: Numbers
    """A unit vector."""
    eigenvalue: float
    """The curvature along it."""


class StationaryPoint(TypedDict):
    position: Numbers
    """In the drawing plane."""
    cost: float
    """J there."""
    kind: PointKind
    """Which way the cost goes round it."""


class Surface(TypedDict):
    x: Numbers
    """The grid along the first axis."""
    y: Numbers
    """The grid along the second."""
    cost: FigureRows
    """J, with a row for each y."""


class Curve(TypedDict):
    x: Numbers
    """Values of the parameter."""
    cost: Figures
    """J at each; null where it is not defined."""


class Slice(TypedDict):
    """θ = origin + x·basis[0] + y·basis[1]."""

    origin: Numbers
    """The θ at position (0, 0)."""
    basis: NumberRows
    """The two axes, as unit vectors."""


class Landscape(TypedDict):
    dimension: int
    """How many parameters the problem has."""
    labels: list[str]
    """Of the two axes."""
    window: Bounds
    """The part of the plane that is drawn."""
    equal_axes: bool
    """False where equal scales would hide the valley."""
    start: Numbers
    """θ⁰, in the drawing plane."""
    minimum: Numbers | None
    """Of a convex cost."""
    levels: list[Level]
    """From the lowest cost up; empty for one parameter. Where `ellipses` is given, `rings` are empty."""
    ellipses: Ellipses | None
    """The exact level curves of a quadratic cost with one minimum."""
    axes: list[PrincipalAxis]
    """Through the minimum, steepest first."""
    curve: Curve | None
    """For one parameter."""
    stationary_points: list[StationaryPoint]
    """For a formula: those in the window, lowest first."""
    convex: list[NumberRows] | None
    """For a formula: where the Hessian is positive semi-definite, as rings, or [[from, to]] for one variable."""
    surface: Surface | None
    """For `surface`: the cost on a grid."""
    plane: Slice | None
    """With over two parameters."""
    formula: Typeset | None
    """For a formula: itself and its gradient, typeset."""


class Basins(TypedDict):
    x: Numbers
    """The starts, along the first axis."""
    y: Numbers
    """The starts, along the second; empty for one variable."""
    minima: list[StationaryPoint]
    """Those that some start reaches."""
    basin: IntegerRows
    """A row for each y: the index in `minima` that the start reaches; −1 if it never settles, −2 if it escapes."""


class Stability(TypedDict):
    """The (η, β) plane of momentum or Nesterov."""

    learning_rate: Numbers
    """The grid's values of η."""
    momentum: Numbers
    """The grid's values of β."""
    rho: FigureRows
    """ρ, with a row for each β."""
    levels: list[Level]
    """The regions where ρ is at most `cost`, the last being ρ = 1."""
    max_learning_rate: Figures
    """The limit on η, for each β."""
    best: BestPair
    """The pair with the lowest ρ."""
