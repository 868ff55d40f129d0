"""The four functions as students get them wrong. Each takes the set of slips to make.

A slip is named when its program returns what hers did. What is right is never read from here: the engine says that.
"""

from collections.abc import Set
from typing import TypeVar

import numpy as np

from descent_explorer.engine.arrays import Array, Ints

Value = TypeVar("Value")

_FACTORS = ("sign", "sum", "no_two")
GRADIENT_SLIPS = (
    *_FACTORS,
    "by_columns",
    "missing_feature",
    "squared_errors",
    "no_target",
    "no_intercept",
    "first_row_skipped",
    "last_row_skipped",
    "first_row_only",
    "last_row_only",
    "frozen_parameter",
    "reversed",
)
_UPDATES = ("ascent", "assignment", "no_eta")
EPOCH_SLIPS = (
    "no_update",
    "order_ignored",
    "targets_unordered",
    "short_batch_dropped",
    "short_batch_mean",
    "batch_row_skipped",
    "overlapping",
    "first_batch_only",
    "last_batch_only",
    "whole_table",
    "table_mean",
    "stale_theta",
    "update_per_row",
    *_UPDATES,
    *_FACTORS[1:],
)
DESCEND_SLIPS = (
    "no_update",
    "no_limit",
    "no_tolerance",
    "test_reversed",
    "late_test",
    "extra_step",
    "missing_step",
    "count_high",
    "count_low",
    "count_low_at_limit",
    "count_is_limit",
    "squared_norm",
    "largest_entry",
    "sum_of_entries",
    "step_tested",
    "stale_gradient",
    *_UPDATES,
)
TRAIN_SLIPS = (
    "not_converted",
    "not_scaled",
    "price_not_scaled",
    "divided_by_max",
    "standardised",
    "no_shift",
    "ratio_inverted",
    "sequential",
    "doubled",
    "sum",
    "missing_feature",
    "raw_feature",
    "extra_step",
    "missing_step",
    "reversed",
    *_UPDATES,
)
_WITHOUT_LIMIT = 500
"""Steps. Every trial meets its tolerance well before."""


def gradient(slips: Set[str], theta: Array, matrix: Array, y: Array) -> Array:
    first = int("no_intercept" in slips)
    errors = matrix[:, first:] @ theta[first:] - (0 if "no_target" in slips else y)
    terms = errors[:, None] ** (1 + ("squared_errors" in slips)) * matrix ** ("missing_feature" not in slips)
    rows = _chosen(
        slips,
        slice(None),
        first_row_skipped=slice(1, None),
        last_row_skipped=slice(-1),
        first_row_only=slice(1),
        last_row_only=slice(-1, None),
    )
    factor = _chosen(slips, 2, no_two=1) * _chosen(slips, 1, sign=-1)
    slopes: Array = factor * terms[rows].sum(axis=0) / _chosen(slips, len(y), sum=1, by_columns=len(theta))
    slopes[0] *= "frozen_parameter" not in slips
    return slopes[::-1] if "reversed" in slips else slopes


def epoch(slips: Set[str], theta: Array, matrix: Array, y: Array, order: Ints, size: int, eta: float) -> Array:
    start, rows, in_turn = theta, len(y), np.arange(len(y))
    size = _chosen(slips, size, update_per_row=1)
    firsts = range(0, rows - (size - 1) * ("short_batch_dropped" in slips), _chosen(slips, size, overlapping=1))
    for first in _chosen(slips, firsts, first_batch_only=firsts[:1], last_batch_only=firsts[-1:]):
        places = in_turn[first : first + size - ("batch_row_skipped" in slips)]
        batch = _chosen(slips, order[places], order_ignored=places, whole_table=in_turn)
        targets = y[_chosen(slips, batch, targets_unordered=places if "whole_table" not in slips else batch)]
        slopes = gradient(slips, _chosen(slips, theta, stale_theta=start), matrix[batch], targets)
        share = _chosen(slips, 1.0, short_batch_mean=len(batch) / size, table_mean=len(batch) / rows)
        theta = _updated(slips, theta, share * slopes, eta)
    return theta


def descend(slips: Set[str], theta: Array, matrix: Array, y: Array, eta: float, tolerance: float, limit: int) -> Array:
    start, steps = theta, 0
    most = _chosen(slips, limit, extra_step=limit + 1, missing_step=limit - 1, no_limit=_WITHOUT_LIMIT)
    while steps < most:
        slopes = gradient(slips, _chosen(slips, theta, stale_gradient=start), matrix, y)
        norm, sizes = np.linalg.norm(slopes), np.abs(slopes)
        others = {"squared_norm": norm**2, "largest_entry": sizes.max(), "sum_of_entries": sizes.sum()}
        is_small = _chosen(slips, norm, step_tested=eta * norm, **others) < tolerance
        stops = _chosen(slips, is_small, no_tolerance=False, test_reversed=not is_small)
        if not stops or "late_test" in slips:
            theta, steps = _updated(slips, theta, slopes, eta), steps + 1
        if stops:
            break
    miscounts = {"count_high": steps + 1, "count_low": steps - 1, "count_low_at_limit": min(steps, most - 1)}
    return np.append(theta, _chosen(slips, steps, count_is_limit=limit, **miscounts))


def train(slips: Set[str], km: Array, price: Array, eta: float, steps: int) -> Array:
    def scaling(column: Array, is_left_raw: bool) -> tuple[float, float]:
        others = {"divided_by_max": (0, column.max()), "standardised": (column.mean(), column.std())}
        return (0, 1) if is_left_raw else _chosen(slips, (column.min(), np.ptp(column)), **others)

    x_shift, x_scale = scaling(km, "not_scaled" in slips)
    y_shift, y_scale = scaling(price, "not_scaled" in slips or "price_not_scaled" in slips)
    x, y, theta = (km - x_shift) / x_scale, (price - y_shift) / y_scale, np.zeros(2)
    factor = _chosen(slips, 1, doubled=2) / _chosen(slips, len(y), sum=1)
    columns = np.array([x**0, _chosen(slips, x, missing_feature=x**0, raw_feature=km)])
    for _ in range(_chosen(slips, steps, extra_step=steps + 1, missing_step=steps - 1)):
        for moved in _chosen(slips, [slice(2)], sequential=[slice(1), slice(1, 2)]):
            theta[moved] = _updated(slips, theta, factor * columns @ (theta[0] + theta[1] * x - y), eta)[moved]
    slope = theta[1] * _chosen(slips, y_scale / x_scale, ratio_inverted=x_scale / y_scale)
    line = np.array([y_shift + y_scale * theta[0] - slope * _chosen(slips, x_shift, no_shift=0), slope])
    return _chosen(slips, line, not_converted=theta)[:: _chosen(slips, 1, reversed=-1)]


def _updated(slips: Set[str], theta: Array, slopes: Array, eta: float) -> Array:
    step = _chosen(slips, eta, no_eta=1.0) * slopes
    return _chosen(slips, theta - step, ascent=theta + step, assignment=step, no_update=theta)


def _chosen(slips: Set[str], right: Value, **wrong: Value) -> Value:
    """The value that one of the slips gives, or else the right one."""
    return next((value for slip, value in wrong.items() if slip in slips), right)
