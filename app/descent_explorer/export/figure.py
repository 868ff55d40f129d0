"""Charts as one Plotly figure, in Plotly's JSON, with a frame for each of some steps so that it can play."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.engine.thinning import thin
from descent_explorer.export.chart import BAND_OPACITY, GRID, INK, Axis, Chart, ChartMark
from descent_explorer.text.messages import number, say

_FRAMES, _FRAME_MILLISECONDS = 50, 120
"""Each frame repeats the path so far, so they are few; together they play for six seconds."""
_GAP = 0.09
"""Between two charts, as a share of the figure's width: room for tick labels."""
_MARKERS: dict[str, dict[str, Any]] = {
    "path": {"size": 4},
    "dots": {"size": 6, "opacity": 0.75},
    "rings": {"size": 9, "symbol": "circle-open"},
    "star": {"size": 13, "symbol": "star"},
}


class PlotlyFigure(TypedDict):
    """Pass it to `Plotly.newPlot` in a page, or to `plotly.graph_objects.Figure` in Python."""

    data: list[dict[str, Any]]
    """Plotly's traces, as they are at the last step."""
    layout: dict[str, Any]
    """Plotly's layout, with a play button and a slider of steps."""
    frames: list[dict[str, Any]]
    """The traces that move, at up to 50 steps."""


def figure_of(charts: Sequence[Chart], title: str, lang: str) -> PlotlyFigure:
    layout: dict[str, Any] = {
        "title": {"text": _text(title), "x": 0.01, "y": 0.98, "yanchor": "top"},
        "height": 470,
        "margin": {"l": 60, "r": 20, "t": 80, "b": 40},
        "font": {"color": INK},
        "plot_bgcolor": "white",
        "separators": say("number.decimal", lang) + say("number.group", lang),
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "annotations": [],
    }
    data, moving, named = list[dict[str, Any]](), dict[int, ChartMark](), set[str]()
    width = (1 + _GAP) / len(charts)
    for place, chart in enumerate(charts):
        x, y = (f"{axis}{place + 1}" if place else axis for axis in "xy")
        left, right = place * width, min((place + 1) * width - _GAP, 1)
        layout[f"xaxis{x[1:]}"] = _axis(chart.x, y) | {"domain": [left, right]}
        layout[f"yaxis{y[1:]}"] = _axis(chart.y, x) | ({"scaleanchor": x} if chart.has_equal_axes else {})
        heading = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom", "showarrow": False}
        layout["annotations"].append(heading | {"text": f"<b>{_text(chart.title)}</b>", "x": left, "y": 1})
        for mark in chart.marks:
            if mark.steps is not None:
                moving[len(data)] = mark
            data.append(_trace(mark, lang) | {"xaxis": x, "yaxis": y, "showlegend": mark.name not in {"", *named}})
            named.add(mark.name)
    drawn = np.unique(np.concatenate([mark.steps for mark in moving.values() if mark.steps is not None]))
    steps = drawn[thin(len(drawn) - 1, _FRAMES)].tolist()
    frames = [
        {
            "name": str(step),
            "traces": list(moving),
            "data": [dict(zip("xy", mark.at(step), strict=True)) for mark in moving.values()],
        }
        for step in steps
    ]
    return {"data": data, "layout": layout | _player(steps, lang), "frames": frames}


def _text(text: str) -> str:
    """Plotly would read tags, and mathematics between dollars, in a column's name."""
    return escape(text, quote=False).replace("$", "&#36;")


def _axis(axis: Axis, anchor: str) -> dict[str, Any]:
    return {
        "title": {"text": _text(axis.label), "standoff": 6},
        "type": "log" if axis.is_log else "linear",
        "range": axis.ends,
        "anchor": anchor,
        "exponentformat": "power",
        "minexponent": 3 if axis.is_log else 6,
        "gridcolor": GRID,
        "zeroline": False,
    }


def _trace(mark: ChartMark, lang: str) -> dict[str, Any]:
    x, y = mark.at()
    name = _text(mark.name)
    trace: dict[str, Any] = {"type": "scatter", "x": x, "y": y, "name": name, "legendgroup": name}
    if mark.shape == "band":
        fill = f"rgba({', '.join(map(str, bytes.fromhex(mark.color[1:])))}, {BAND_OPACITY})"
        line = {"color": mark.color, "width": 0.5}
        return trace | {"mode": "lines", "line": line, "fill": "toself", "fillcolor": fill, "hoverinfo": "skip"}
    modes, hover = [], "%{x:.6~g}, %{y:.6~g}<extra></extra>"
    if mark.shape in ("line", "dashes", "path"):
        modes.append("lines")
        trace["line"] = {"color": mark.color, "dash": "dash" if mark.shape == "dashes" else "solid", "simplify": False}
    if mark.shape in _MARKERS:
        modes.append("markers")
        trace["marker"] = _MARKERS[mark.shape] | {"color": mark.color}
    if mark.label:
        modes.append("text")
        trace |= {"text": [mark.label], "textposition": "bottom center" if mark.is_label_under else "top center"}
    if mark.steps is not None and mark.y.ndim == 1:
        trace["customdata"], hover = mark.steps, f"{say('figure.step', lang)} = %{{customdata}}<br>{hover}"
    return trace | {"mode": "+".join(modes), "hovertemplate": hover}


def _player(steps: list[int], lang: str) -> dict[str, Any]:
    def show(frames: list[str | None] | None, milliseconds: int, label: str) -> dict[str, Any]:
        pace = {"frame": {"duration": milliseconds, "redraw": False}, "transition": {"duration": 0}}
        return {"label": label, "method": "animate", "args": [frames, pace | {"mode": "immediate"}]}

    buttons = [show(None, _FRAME_MILLISECONDS, say("figure.play", lang)), show([None], 0, say("figure.pause", lang))]
    below = {"y": 0, "yanchor": "top", "xanchor": "left"}
    slider = {
        "active": len(steps) - 1,
        "steps": [show([str(step)], 0, number(step, lang)) for step in steps],
        "currentvalue": {"visible": False},
        "transition": {"duration": 0},
        "x": 0,
        "pad": {"t": 55, "l": 160},
    }
    menu = {"type": "buttons", "direction": "left", "buttons": buttons, "showactive": False, "x": 0, "pad": {"t": 55}}
    return {"updatemenus": [menu | below], "sliders": [slider | below]}
