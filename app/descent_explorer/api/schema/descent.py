"""The answer of a descent. A figure that does not apply, or is too large for a float, is null."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from descent_explorer.engine.runs import StoppedBy
from descent_explorer.engine.stationary import PointKind
from descent_explorer.engine.verdict import Outcome, Pattern

Figures = list[float | None]
Line = list[list[float]]
"""Points [x, y]."""


class Trajectory(TypedDict):
    """Parallel arrays, one entry for each returned step."""

    step: list[int]
    theta: list[list[float]]
    cost: list[float]
    gradient_norm: list[float]
    excess_cost: Figures | None
    """J − J*, computed without cancellation on a quadratic cost; null when no minimum is known."""
    position: NotRequired[Line]
    """With over two parameters: θ in the drawing plane."""
    epoch: NotRequired[list[float]]
    """With mini-batches."""
    validation_cost: NotRequired[Figures]


class Details(TypedDict):
    """Arrays parallel to the trajectory's, and `rho_curve`. Each is there only where it applies."""

    gradient: list[Figures]
    update: list[Figures]
    """θ at the next step minus θ at this one."""
    learning_rate: Figures
    """η at this step, after the schedule or the line search."""
    distance: NotRequired[Figures]
    """To the minimiser."""
    distance_bound: NotRequired[Figures]
    """‖∇J‖ / λmin, on a quadratic cost."""
    predicted_excess: NotRequired[Figures]
    """The line of theory, (J(θ⁰) − J*)·ρ²ᵏ."""
    modes: NotRequired[list[Figures]]
    """The error along each eigenvector, in the order of `analysis.eigenvalues`."""
    curvature: NotRequired[list[Figures]]
    """The Hessian's eigenvalues at this point, for a formula that is not quadratic."""
    model: NotRequired[list[Figures]]
    """The intercept, then the coefficients, in the data's own units."""
    boundary: NotRequired[list[list[Line]]]
    """The decision boundary in the data's own units, for a logistic model of two features."""
    batch_rows: NotRequired[list[list[int]]]
    """The batch that the next step uses, as positions among the rows that `/data` shows."""
    fan: NotRequired[list[list[Figures]]]
    """The step −η∇J that each of up to eight batches would take from here, in the drawing plane."""
    rho_curve: NotRequired["RhoCurve"]


class RhoCurve(TypedDict):
    """ρ against η, with the branches of the steepest and the flattest direction."""

    learning_rate: Figures
    rho: Figures
    steepest: Figures
    flattest: Figures


class Final(TypedDict):
    step: int
    theta: list[float]
    cost: float
    gradient_norm: float
    stopped_by: StoppedBy
    reached: bool
    """Within 1e-6 of the starting distance from a minimiser, and not just flying through it."""
    reached_at: int | None
    """The first step at which it was."""
    cost_ratio: float | None
    """J(θᵏ) / J(θ⁰)."""
    distance: float | None
    distance_bound: float | None
    """‖∇J‖ / λmin."""
    point: PointKind | None
    """Null when the point is not stationary."""
    noise_radius: float | None
    """With mini-batches: the root-mean-square distance from the minimiser over the last quarter of the run."""
    best_validation_step: int | None


class BestPair(TypedDict):
    learning_rate: float
    momentum: float
    rho: float


class Analysis(TypedDict):
    learning_rate: float
    """The η of this run."""
    default_learning_rate: float
    """The η that is used when none is given."""
    eigenvalues: Figures | None
    """Of the Hessian, largest first. Where it varies, at the minimiser if one is known, else at the last point."""
    factors: Figures | None
    """1 − ηλ for each eigenvalue."""
    condition: float | None
    rho: float | None
    one_minus_rho: float | None
    direct_learning_rate: float | None
    """1/λmax: past it, plain descent zigzags."""
    max_learning_rate: float | None
    best_learning_rate: float | None
    best_rho: float | None
    best_pair: BestPair | None
    """The best η and β together, for momentum and Nesterov."""
    steps_needed: int | None
    """⌈ln 1e-6 / ln ρ⌉."""
    minimizer: Figures | None
    """Where there are many, the one nearest the start; on a formula, the one that the run is near."""
    minimum: float | None
    flat_directions: int | None


class Verdict(TypedDict):
    outcome: Outcome
    pattern: Pattern | None
    basis: Literal["theorem", "observed"]
    title: str
    """A headline that never lets "converges" read as "has arrived"."""
    message: str
    slow: bool
    """It converges, but needs over a thousand steps."""


class FittedModel(TypedDict):
    """In the data's own units."""

    intercept: float | None
    coefficients: Figures
    r2: float | None
    rmse: float | None
    accuracy: float | None
    """Of a logistic model, on the training rows."""
    rows: int


class Prediction(TypedDict):
    """In the target's units; for a logistic model, the probability of the higher class."""

    by_step: Figures
    final: float | None
    best: float | None
    extrapolates: list[str]
    """The features whose value lies outside the training rows' range."""


class Finding(TypedDict):
    code: str
    message: str
    fix: dict[str, Any] | None
    """A JSON merge patch on the request that cures it."""
    fix_label: str | None


class Descent(TypedDict):
    parameters: list[str]
    """The name of each entry of θ."""
    trajectory: Trajectory
    final: Final
    analysis: Analysis
    verdict: Verdict
    model: FittedModel | None
    best_model: FittedModel | None
    prediction: Prediction | None
    findings: list[Finding]
    """The root cause comes first."""
    details: Details | None
    table_digest: str | None
    """For a large table: send it as `problem.table_digest` next time."""
