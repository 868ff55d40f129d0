"""A linear or logistic model of a table."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.design import Design
from descent_explorer.engine.objectives.least_squares import LeastSquares
from descent_explorer.engine.objectives.logistic import Logistic, sigmoid
from descent_explorer.engine.objectives.scaling import ScalingName
from descent_explorer.errors import InputError, under
from descent_explorer.limits import LIMITS
from descent_explorer.models import Number
from descent_explorer.problems.base import FittedModel, Problem, Validation
from descent_explorer.problems.data import Data, TableSpec
from descent_explorer.problems.data_source import data_source
from descent_explorer.problems.source import Functions, Remark, Source, lines
from descent_explorer.text.messages import say, subscript

Loss = Literal["mse", "half_mse", "sse", "half_sse"]


class RegressionSpec(TableSpec):
    """Fit a target from features. θ is the intercept, then a weight for each term."""

    kind: Literal["regression"]
    """Chooses this kind of problem."""
    model: Literal["linear", "logistic"] | None = None
    """`linear`, unless the target is text or the built-in table is one of classes."""
    loss: Loss = "mse"
    """Σe²/n, Σe²/2n, Σe² or Σe²/2. A logistic model always uses the mean log-loss."""
    intercept: bool = True
    """Fit a constant term."""
    degree: Annotated[int, Field(ge=1, le=LIMITS.degree)] = 1
    """The highest power of each feature. Powers are taken first, then scaled."""
    interactions: bool = False
    """With `degree`, also the products of features. The terms are then in the order x, y, x², xy, y²."""
    ridge: Annotated[Number, Field(ge=0, le=1e100)] = 0
    """λ‖w‖² joins the sum before the loss's factor, and spares the intercept."""

    def build(self, start: Array | None, validation: Validation | None) -> Problem:
        return Regression(self, start, validation)


class Regression(Problem):
    data: Data
    objective: LeastSquares | Logistic

    def __init__(self, spec: RegressionSpec, start: Array | None, validation: Validation | None) -> None:
        self._spec = spec
        with under("problem"):
            usual = dataset.model if (dataset := spec.built_in) else "logistic" if spec.has_text_target else "linear"
            is_logistic = (spec.model or usual) == "logistic"
            self.data = Data(spec, validation, is_logistic, spec.degree, spec.intercept, spec.interactions)
            if is_logistic and (classes := self.data.rows.classes) is not None and len(classes) != 2:
                raise InputError("request.two_classes", ("target",), name=self.data.rows.target, given=len(classes))
            objective = self._objective_under(spec.scaling)
        super().__init__(objective, start)
        if held_out := self.data.rows.held_out_rows:
            self.held_out_cost = objective.held_out_cost(*held_out)

    def _objective_under(self, scaling: ScalingName) -> LeastSquares | Logistic:
        loss, ridge = self._spec.loss, self._spec.ridge

        def make(design: Design) -> LeastSquares | Logistic:
            weight = (design.rows if loss.endswith("sse") else 1) / (2 if loss.startswith("half") else 1)
            return Logistic(design, ridge) if self.data.has_classes else LeastSquares(design, weight, ridge)

        return self.data.derived(scaling, make, loss, ridge)

    def envelope_under(self, scaling: ScalingName) -> LeastSquares | None:
        try:
            return self._objective_under(scaling).envelope
        except InputError:  # its numbers would overflow
            return None

    def default_start(self) -> Array:
        return np.zeros(self.objective.dimension)

    def parameters(self, lang: str) -> list[str]:
        return [say("words.intercept", lang)] * self.data.intercept + self.data.terms

    def axis_names(self, lang: str) -> list[str]:
        names = enumerate(self.parameters(lang), int(not self.data.intercept))
        is_raw = self._spec.scaling == self._spec.target_scaling == "none"
        units = "" if is_raw else say("words.scaled", lang)
        return [f"θ{subscript(index)} ({name}{units})" for index, name in names]

    def in_data_units(self, theta: Array) -> Array:
        return self.data.design.in_data_units(theta)

    def fitted_model(self, theta: Array, cost: float) -> FittedModel:
        design, coefficients = self.data.design, self.in_data_units(theta)
        error, accuracy = (float(score) for score in self.objective.scores(theta, np.array(cost)))
        return {
            "intercept": coefficients[0],
            "coefficients": coefficients[1:],
            "r2": float(self._r2(np.array(error))),
            "rmse": error,
            "accuracy": accuracy,
            "rows": design.rows,
        }

    def score(self, theta: Array, cost: Array) -> Array:
        error, accuracy = self.objective.scores(theta, cost)
        return accuracy if self.data.has_classes else self._r2(error)

    def _r2(self, error: Array) -> Array:
        r2: Array = 1 - (error / self.data.design.table.target_column.deviation[0]) ** 2
        return r2

    def predict(self, features: Array, theta: Array) -> Array:
        scores = theta @ self.data.design.expand(features).T
        return sigmoid(scores) if self.data.has_classes else self.data.design.unscale_target(scores)

    def source(self, remark: Remark, with_hessian: bool) -> Source:
        spec, rows = self._spec, data_source(self.data, remark)
        setup = lines(
            rows.setup,
            spec.ridge and f"ridge = np.full(X.shape[1], {float(spec.ridge)!r})",
            spec.ridge and spec.intercept and f"ridge[0] = 0  {remark('spared')}",
        )
        return replace(rows, setup=setup, functions=_losses(spec, self.data.has_classes))


def _losses(spec: RegressionSpec, is_logistic: bool) -> Functions:
    """Each is a sum over the rows, plus the penalty, times the factor of the loss's convention."""
    if is_logistic:
        each = "z = {X} @ theta\nlosses = np.logaddexp(0, z) - {y} * z"
        errors = "p = 1 / (1 + np.exp(-{X} @ theta))\nerrors = p - {y}"
        weights, curvature = "p = 1 / (1 + np.exp(-X @ theta))\n", "X.T * (p * (1 - p)) @ X"
        cost_factor, slope_factor, ridge = "{} / n", "{} / n", "2 * ridge"
    else:
        each, errors = "losses = ({X} @ theta - {y}) ** 2", "errors = {X} @ theta - {y}"
        weights, curvature, ridge = "", "X.T @ X", "ridge"
        cost_factor, slope_factor = {
            "mse": ("{} / n", "2 * {} / n"),
            "half_mse": ("{} / (2 * n)", "{} / n"),
            "sse": ("{}", "2 * {}"),
            "half_sse": ("{} / 2", "{}"),
        }[spec.loss]

    def total(factor: str, over_rows: str, penalty: str) -> str:
        is_grouped = spec.ridge and factor != "{}"
        terms = f"{over_rows} + {penalty}" if spec.ridge else over_rows
        return "return " + factor.format(f"({terms})" if is_grouped else terms)

    whole, batch, pull = {"X": "X", "y": "y"}, {"X": "X[rows]", "y": "y[rows]"}, f"{ridge} * theta"
    estimate = lines(errors.format(**batch), "total = X[rows].T @ errors * n / len(rows)")
    return [
        ("cost(theta)", lines(each.format(**whole), total(cost_factor, "losses.sum()", "ridge @ theta**2"))),
        ("gradient(theta)", lines(errors.format(**whole), total(slope_factor, "X.T @ errors", pull))),
        ("batch_gradient(theta, rows)", lines(estimate, total(slope_factor, "total", pull))),
        ("hessian(theta)", weights + total(slope_factor, curvature, f"np.diag({ridge})")),
        ("validation_cost(theta)", lines(each.format(X="X_val", y="y_val"), "return losses.mean()")),
    ]
