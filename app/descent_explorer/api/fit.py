"""A regression's θ, back in the data's own units."""

import numpy as np

from descent_explorer.analysis.trial import Trial
from descent_explorer.api.encoding import figure, listed
from descent_explorer.api.schema.descent import FittedModel, Prediction
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.logistic import Logistic, sigmoid
from descent_explorer.errors import InputError
from descent_explorer.problems.regression import Regression


def fitted_model(regression: Regression, theta: Array, cost: float) -> FittedModel:
    objective, design = regression.objective, regression.design
    intercept, *coefficients = listed(design.in_data_units(theta))
    error = accuracy = np.nan
    if isinstance(objective, Logistic):
        accuracy = objective.accuracy(theta)
    else:
        error = objective.root_mean_square_error(theta, cost)
    return {
        "intercept": intercept,
        "coefficients": coefficients,
        "r2": figure(1 - (error / design.table.target_column.deviation[0]) ** 2),
        "rmse": figure(error),
        "accuracy": figure(accuracy),
        "rows": design.rows,
    }


def prediction(trial: Trial, thetas: Array) -> Prediction | None:
    asked, regression = trial.experiment.predict, trial.problem.regression
    if asked is None:
        return None
    if regression is None:
        raise InputError("request.needs_rows", ("predict",), name="predict")
    names, design = regression.rows.features, regression.design
    if set(asked) != set(names):
        raise InputError("request.predict_names", ("predict",), known=list(names))
    values = np.array([asked[name] for name in names])
    row = design.expand(values[None])[0]

    def predict(theta: Array) -> Array:
        return sigmoid(theta @ row) if regression.model == "logistic" else design.unscale_target(theta @ row)

    columns, degree = design.table.columns, design.table.degree
    outside = (values < columns.low[::degree]) | (values > columns.high[::degree])
    return {
        "by_step": listed(predict(thetas)),
        "final": figure(predict(trial.theta[None])[0]),
        "best": None if trial.minimizer is None else figure(predict(trial.minimizer[None])[0]),
        "extrapolates": [name for name, out in zip(names, outside, strict=True) if out],
    }
