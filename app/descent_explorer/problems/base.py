"""A request's problem as the engine's objective, with its start."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from descent_explorer import work
from descent_explorer.api.schema.problems import FormulaProblem, MatrixProblem, QuadraticProblem
from descent_explorer.api.schema.requests import Setting
from descent_explorer.engine.arrays import Array, length
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.objectives.formula import Formula
from descent_explorer.engine.objectives.quadratic import Matrix, Quadratic, Valley
from descent_explorer.errors import InputError, under
from descent_explorer.problems import gallery
from descent_explorer.problems.regression import Regression
from descent_explorer.text.messages import say, subscript

_START_SCALES = (1, 0.3, -1, -0.3, 3.5, -3.5, 0.03, 11, -11, 130, 1700)


@dataclass(frozen=True)
class Prepared:
    objective: Objective
    start: Array
    regression: Regression | None = None
    formula: Formula | None = None
    suggested_window: dict[str, list[float]] | None = None

    @property
    def quadratic(self) -> Quadratic | None:
        return self.objective if isinstance(self.objective, Quadratic) else None

    @property
    def bowl(self) -> Quadratic | None:
        """The quadratic whose curvature sets the pace: the cost itself, or a logistic cost's envelope."""
        return self.regression.bowl() if self.regression else self.quadratic

    def parameters(self, lang: str) -> list[str]:
        if self.formula:
            return list(self.formula.variables)
        if self.regression:
            return [say("words.intercept", lang)] * self.regression.problem.intercept + self.regression.terms
        count = self.objective.dimension
        return ["θ"] if count == 1 else [f"θ{subscript(index + 1)}" for index in range(count)]


def prepare(setting: Setting) -> Prepared:
    problem, regression, formula, entry = setting.problem, None, None, None
    objective: Objective
    with under("problem"):
        match problem:
            case QuadraticProblem():
                objective = _valley(problem.condition, problem.lambda_max, problem.angle)
            case MatrixProblem():
                objective = Matrix(np.array(problem.a), np.array(problem.b or [0.0] * len(problem.a)), problem.c)
            case FormulaProblem():
                with under("expression"):
                    formula, objective = _parse(problem.expression)
                entry = gallery.entry_for(problem.expression)
            case _:
                regression = Regression(problem, setting.validation)
                objective = regression.objective
    if setting.validation and not regression:
        raise InputError("request.needs_rows", ("validation",), name="validation")
    if setting.plane and (setting.plane[0] == setting.plane[1] or max(setting.plane) >= objective.dimension):
        raise InputError("request.bad_plane", ("plane",), last=objective.dimension - 1)
    if setting.start is not None:
        start = np.array(setting.start)
    elif regression:
        start = np.zeros(objective.dimension)
    elif isinstance(objective, Valley):
        start = np.array([1.0, 2.0])
    else:
        start = np.array(entry["start"], dtype=np.float64) if entry else _ordinary_point(objective)
    check_start(objective, start, given=setting.start is not None)
    return Prepared(objective, start, regression, formula, entry["window"] if entry else None)


_valley = lru_cache(maxsize=256)(Valley)


@lru_cache(maxsize=64)
def _parse(expression: str) -> tuple[Formula, Objective]:
    work.spend(300 + 30 * len(expression))
    formula = Formula(expression)
    if formula.quadratic is None:
        return formula, formula
    a, b, c = formula.quadratic
    return formula, Matrix(a, b, c)


def _ordinary_point(objective: Objective) -> Array:
    """The first of some simple points where the cost is defined and has a slope."""
    base = np.arange(1.0, objective.dimension + 1)
    patterns = [base, base[::-1], base * (-1) ** base]
    points = np.array([pattern * scale for pattern in patterns for scale in _START_SCALES])
    slopes = length(objective.gradient(points))
    defined = np.isfinite(objective.cost(points) + slopes)
    sloped = defined & (slopes > 1e-9 * np.median(slopes[defined]) if defined.any() else False)
    return np.array(points[np.argmax(sloped if sloped.any() else defined)])


def check_start(objective: Objective, start: Array, given: bool) -> None:
    if len(start) != objective.dimension:
        raise InputError("request.wrong_length", ("start",), name="start", given=len(start), count=objective.dimension)
    if not np.isfinite(objective.cost(start) + 0 * length(objective.gradient(start))):
        if given or isinstance(objective, Formula):
            raise InputError("request.start_undefined", ("start",), start=start.tolist()[:5])
        raise InputError("request.out_of_range", ("problem",))
