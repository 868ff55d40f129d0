"""Gradient descent that says what will happen, why, and what to change.

`explore` runs a descent on a frame, arrays, a file, a formula or your own function:

    >>> from descent_explorer import explore
    >>> explore("x^4 - 3x^2 + x", start=[2]).outcome
    'converge'

`compare` shows several runs together, and `check_gradient` checks a gradient against its cost. `run`, `sweep` and the
other functions are the endpoints of the JSON API, with no server.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from descent_explorer.api.refusals import RequestError as RequestError
    from descent_explorer.notebook.calls import basins as basins
    from descent_explorer.notebook.calls import check as check
    from descent_explorer.notebook.calls import data as data
    from descent_explorer.notebook.calls import landscape as landscape
    from descent_explorer.notebook.calls import read_table as read_table
    from descent_explorer.notebook.calls import run as run
    from descent_explorer.notebook.calls import script as script
    from descent_explorer.notebook.calls import stability as stability
    from descent_explorer.notebook.calls import sweep as sweep
    from descent_explorer.notebook.calls import tune as tune
    from descent_explorer.notebook.comparison import Comparison as Comparison
    from descent_explorer.notebook.comparison import compare as compare
    from descent_explorer.notebook.explore import check_gradient as check_gradient
    from descent_explorer.notebook.explore import explore as explore
    from descent_explorer.notebook.run import Run as Run

_NAMES_IN = {
    "api.refusals": "RequestError",
    "notebook.calls": "basins check data landscape read_table run script stability sweep tune",
    "notebook.comparison": "Comparison compare",
    "notebook.explore": "check_gradient explore",
    "notebook.run": "Run",
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names.split()}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    # Lazy, so that the command can set NumPy's thread count before NumPy loads.
    if name in _MODULE_OF:
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
