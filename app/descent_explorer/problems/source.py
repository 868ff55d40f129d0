"""The pieces from which a problem writes itself as NumPy source, for the first half of an exported script."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from descent_explorer.engine.arrays import Array

Remark = Callable[..., str]
"""From a catalogue name, and its values, to a comment."""
Functions = list[tuple[str, str]]
"""The head and the body of each. None calls another, so those that the run does not need can be left out."""

_WIDTH = 100


@dataclass(frozen=True)
class Source:
    setup: str
    functions: Functions
    request_file: str | None = None


def lines(*parts: object) -> str:
    """Anything false is skipped."""
    return "\n".join(str(part) for part in parts if part)


def literal(value: float) -> str:
    return "np.nan" if math.isnan(value) else repr(value).removesuffix(".0")


def listing(items: list[str], margin: str = "") -> str:
    text = ", ".join(items)
    if len(text) < _WIDTH - 30:
        return f"[{text}]"
    rows = [""]
    for item in items:  # an item may be a string, inside which a line must not break
        if rows[-1] and len(rows[-1]) + len(item) >= _WIDTH - 8:
            rows.append("")
        rows[-1] += f"{item}, "
    return lines("[", *(f"{margin}    {row.rstrip()}" for row in rows), f"{margin}]")


def array(values: Array) -> str:
    if values.ndim == 2:
        rows = [f"    {listing(list(map(repr, row)), '    ')}," for row in values.tolist()]
        return lines("np.array([", *rows, "])")
    return f"np.array({listing(list(map(repr, values.tolist())))})" if values.any() else f"np.zeros({len(values)})"


def quadratic_source(setup: str, cost_rest: str = "", gradient_rest: str = "") -> Source:
    return Source(
        setup,
        [
            ("cost(theta)", f"return theta @ A @ theta / 2{cost_rest}"),
            ("gradient(theta)", f"return A @ theta{gradient_rest}"),
            ("hessian(theta)", "return A"),
        ],
    )
