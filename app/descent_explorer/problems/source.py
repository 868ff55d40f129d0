"""The first half of an exported script: each kind of problem as NumPy source."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from descent_explorer import work
from descent_explorer.api.schema.problems import MatrixProblem, QuadraticProblem
from descent_explorer.api.schema.requests import Experiment
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.formula import Formula
from descent_explorer.engine.objectives.scaling import ScalingName
from descent_explorer.problems.base import Prepared
from descent_explorer.problems.regression import Regression

Remark = Callable[..., str]
"""From a catalogue name, and its values, to a comment."""
Functions = list[tuple[str, str]]
"""The head and the body of each. None calls another, so those that the run does not need can be left out."""

REQUEST_FILE = "request.json"
_WIDTH = 100


@dataclass(frozen=True)
class Source:
    setup: str
    functions: Functions
    request_file: str | None = None


def lines(*parts: object) -> str:
    """Anything false is skipped."""
    return "\n".join(str(part) for part in parts if part)


def _number(value: float) -> str:
    return "np.nan" if math.isnan(value) else repr(value).removesuffix(".0")


def _list(items: list[str], margin: str = "") -> str:
    text = ", ".join(items)
    if len(text) < _WIDTH - 30:
        return f"[{text}]"
    return f"[\n{textwrap.indent(textwrap.fill(text, _WIDTH - 8), margin + '    ')}\n{margin}]"


def array(values: Array) -> str:
    if values.ndim == 2:
        rows = [f"    {_list(list(map(repr, row)), '    ')}," for row in values.tolist()]
        return lines("np.array([", *rows, "])")
    return f"np.array({_list(list(map(repr, values.tolist())))})" if values.any() else f"np.zeros({len(values)})"


def source_of(experiment: Experiment, prepared: Prepared, remark: Remark, with_hessian: bool) -> Source:
    problem = experiment.problem
    if isinstance(problem, QuadraticProblem):
        return _valley(problem, remark)
    if isinstance(problem, MatrixProblem):
        b = np.array(problem.b or [0.0] * len(problem.a))
        setup = lines(f"A = {array(np.array(problem.a))}", f"b = {array(b)}")
        return _quadratic(setup, " - b @ theta" + (f" + {problem.c!r}" if problem.c else ""), " - b")
    if prepared.regression:
        return _regression(experiment, prepared.regression, remark)
    assert prepared.formula
    return _formula(prepared.formula, with_hessian)


def _quadratic(setup: str, cost_rest: str = "", gradient_rest: str = "") -> Source:
    return Source(
        setup,
        [
            ("cost(theta)", f"return theta @ A @ theta / 2{cost_rest}"),
            ("gradient(theta)", f"return A @ theta{gradient_rest}"),
            ("hessian(theta)", "return A"),
        ],
    )


def _valley(problem: QuadraticProblem, remark: Remark) -> Source:
    turn = lines(
        f"angle = np.radians({_number(problem.angle)})",
        "R = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])",
        "A = R @ A @ R.T",
    )
    sizes = f"lambda_max, kappa = {float(problem.lambda_max)!r}, {float(problem.condition)!r}"
    return _quadratic(
        lines(remark("valley"), sizes, "A = np.diag([lambda_max, lambda_max / kappa])", problem.angle and turn)
    )


def _formula(formula: Formula, with_hessian: bool) -> Source:
    def listed(items: list[str]) -> str:
        return lines("np.array([", *(f"    {item}," for item in items), "], dtype=float)")

    cost, partials = formula.numpy_source
    unpack = "x, y = theta" if formula.dimension == 2 else "x = theta[0]"
    results = {"cost": cost, "gradient": listed(partials)}
    if with_hessian:
        results["hessian"] = listed([f"[{', '.join(row)}]" for row in formula.hessian_numpy_source])
    # Written out in full, the derivatives of a deeply nested formula run to megabytes.
    work.spend(5 * sum(map(len, results.values())))
    return Source("", [(f"{name}(theta)", f"{unpack}\nreturn {result}") for name, result in results.items()])


def _regression(experiment: Experiment, regression: Regression, remark: Remark) -> Source:
    problem, rows, validation = regression.problem, regression.rows, experiment.validation
    logistic, is_large = regression.model == "logistic", regression.table.is_large
    training = "[training]" if validation else ""
    setup = [
        _request_table(remark) if is_large else _written_table(regression),
        f"X = np.array([table[name] for name in {list(rows.features)!r}], dtype=float).T",
        f"y = np.array(table[{rows.target!r}], dtype=float)",
    ]
    if rows.missing:
        setup += [f"complete = ~np.isnan(X).any(axis=1) & ~np.isnan(y)  {remark('complete')}"]
        setup += ["X, y = X[complete], y[complete]"]
    if logistic:
        setup += [f"y = (y == y.max()).astype(float)  {remark('classes')}"]
    if problem.degree > 1:
        setup += [f"X = np.column_stack([x**power for x in X.T for power in range(1, {problem.degree + 1})])"]
    if validation:
        setup += [
            f"\n{remark('split')}",
            f"shuffled = np.random.default_rng({validation.seed}).permutation(len(y))",
            f"held_out, training = shuffled[:{rows.held_out.sum()}], np.sort(shuffled[{rows.held_out.sum()}:])",
        ]
    statistics = rows.training.columns, rows.training.target_column
    for name, scaling, columns in zip("Xy", (problem.scaling, problem.target_scaling), statistics, strict=True):
        has_constant = bool((columns.low == columns.high).any())
        setup.append(_scaled(name, name + training, scaling, regression, has_constant))
    setup += [
        f"X = np.column_stack([np.ones(len(y)), X])  {remark('intercept')}" if problem.intercept else "",
        "X_val, y_val = X[held_out], y[held_out]\nX, y = X[training], y[training]" if validation else "",
        "n = len(y)",
        f"ridge = np.full(X.shape[1], {float(problem.ridge)!r})" if problem.ridge else "",
        f"ridge[0] = 0  {remark('spared')}" if problem.ridge and problem.intercept else "",
    ]
    return Source(lines(*setup), _losses(regression), REQUEST_FILE if is_large else None)


def _request_table(remark: Remark) -> str:
    return lines(
        remark("large_table", file=REQUEST_FILE),
        f'with open("{REQUEST_FILE}", encoding="utf-8") as file:',
        '    table = json.load(file)["problem"]["table"]',
    )


def _written_table(regression: Regression) -> str:
    columns = {name: regression.table.columns[name] for name in (*regression.rows.features, regression.rows.target)}
    entries = [f"    {name!r}: {_list(list(map(_number, cells.tolist())), '    ')}," for name, cells in columns.items()]
    return lines("table = {", *entries, "}")


def _scaled(name: str, sample: str, scaling: ScalingName, regression: Regression, has_constant: bool) -> str:
    """Scales the array `name` by the statistics of `sample`."""
    axis = "axis=0" if name == "X" else ""
    mean, spread = f"{sample}.mean({axis})", f"np.ptp({sample}{axis and ', '}{axis})"
    shift, scale = {
        "none": ("", ""),
        "center": (mean, ""),
        "standard": (mean, f"{sample}.std({axis})"),
        "standard_sample": (mean, f"{sample}.std({axis}{axis and ', '}ddof=1)"),
        "minmax": (f"{sample}.min({axis})", spread),
        "divide": ("", repr(regression.problem.divisor)),
    }[scaling]
    if has_constant and shift and scale:
        scale = f"np.where({spread} > 0, {scale}, 1)"
    value = f"{name} - {shift}" if shift and regression.problem.intercept else name
    if scale:
        value = f"{_grouped(value)} / {scale}"
    return "" if value == name else f"{name} = {value}"


def _grouped(terms: str) -> str:
    return f"({terms})" if " + " in terms or " - " in terms else terms


def _losses(regression: Regression) -> Functions:
    """Each is a sum over the rows, plus the penalty, times the factor of the loss's convention."""
    problem = regression.problem
    if regression.model == "logistic":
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
        }[problem.loss]

    def total(factor: str, over_rows: str, penalty: str) -> str:
        is_grouped = problem.ridge and factor != "{}"
        terms = f"{over_rows} + {penalty}" if problem.ridge else over_rows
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
