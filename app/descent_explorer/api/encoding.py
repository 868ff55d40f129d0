"""Results as strict JSON, in which whatever is not finite is null. Nothing else turns arrays into lists."""

import math
from typing import Any

import numpy as np
from pydantic_core import to_json


def as_json(result: Any) -> bytes:
    return to_json(result, inf_nan_mode="null", fallback=lambda array: array.tolist())


def plain(result: Any) -> Any:
    """What that JSON would parse to, without the text in between."""
    match result:
        case float():
            return float(result) if math.isfinite(result) else None
        case dict():
            return {name: plain(value) for name, value in result.items()}
        case list() | tuple():
            return [plain(item) for item in result]
        case str():
            return str(result)
        case np.ndarray() | np.generic():
            finite = np.isfinite(result)
            return (result if finite.all() else np.where(finite, result, np.array(None))).tolist()
    return result
