"""Results in other libraries' forms. Each library is imported when it is first needed, as that takes a while."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from descent_explorer.api.encoding import plain
from descent_explorer.errors import InputError
from descent_explorer.export.figure import figure_of
from descent_explorer.export.run_charts import charts_of
from descent_explorer.export.still import svg_of
from descent_explorer.export.trace import Trace

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_FRAME_LIBRARIES = ("pandas", "polars")


def still_picture(traces: Sequence[Trace], lang: str) -> str:
    return svg_of(charts_of(traces, lang), lang)


def plotly_figure(traces: Sequence[Trace], title: str, lang: str) -> "Figure":
    from plotly.graph_objects import Figure

    return Figure(plain(figure_of(charts_of(traces, lang), title, lang)))


def frame_of(columns: Mapping[str, Any], library: str | None) -> Any:
    if library not in (None, *_FRAME_LIBRARIES):
        raise InputError("request.choice", ("library",), expected=_FRAME_LIBRARIES)
    installed = library or next(filter(find_spec, _FRAME_LIBRARIES), None)
    if installed is None:
        raise InputError("notebook.needs_pandas", ("library",))
    return import_module(installed).DataFrame(columns)
