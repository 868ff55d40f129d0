"""Arrays as strict JSON: whatever is not finite becomes null."""

import math
from typing import Any

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS


def figure(value: Any) -> float | None:
    number = float(value)
    return number if math.isfinite(number) else None


def whole(value: Any) -> int | None:
    number = float(value)
    return int(number) if math.isfinite(number) else None


def listed(values: Array) -> Any:
    """Nested lists of the array's shape."""
    finite = np.isfinite(values)
    if finite.all():
        return values.tolist()
    boxed = values.astype(object)
    boxed[~finite] = None
    return boxed.tolist()


def rounded(values: Array, digits: int) -> Array:
    """To significant digits, which makes the JSON about half as long."""
    unit = 10.0 ** np.clip(digits - 1 - np.floor(np.log10(np.abs(values))), -300, 300)
    shorter: Array = np.where(unit < 1, np.round(values * unit) * np.round(1 / unit), np.round(values * unit) / unit)
    return shorter


def check_answer_size(numbers: int, field: str) -> None:
    if numbers > LIMITS.answer_numbers:
        raise InputError("request.answer_too_large", (field,), needed=numbers, limit=LIMITS.answer_numbers)
