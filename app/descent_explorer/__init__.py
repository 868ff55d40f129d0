"""Gradient descent that says what will happen, why, and what to change.

Each function takes the body of the endpoint of the same name, as a dict, and gives that endpoint's answer:

    >>> import descent_explorer
    >>> descent_explorer.run({"problem": {"kind": "regression", "dataset": "rent"}})["verdict"]["outcome"]
    'converge'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from descent_explorer.api.operations import (
        RequestError,
        basins,
        check,
        data,
        landscape,
        read_table,
        run,
        script,
        stability,
        sweep,
        tune,
    )

__all__ = [
    "RequestError",
    "basins",
    "check",
    "data",
    "landscape",
    "read_table",
    "run",
    "script",
    "stability",
    "sweep",
    "tune",
]


def __getattr__(name: str) -> Any:
    # Lazy, so that the command can set NumPy's thread count before NumPy loads.
    if name in __all__:
        return getattr(import_module("descent_explorer.api.operations"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
