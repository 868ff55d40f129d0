"""The opening screen in Dash: a path on level curves, the cost, a verdict, and sliders for η and κ.

One callback sends only what moved, with `Patch`. The figures are plain dicts, which spares Plotly's validation and its
template, and the first ones are in the layout, so that loading needs no callback.
"""

from typing import Any

import numpy as np
from dash import Dash, Input, Output, Patch, ctx, dcc, html

from descent_explorer._root import ROOT

STEPS = np.arange(21)
START = np.array([1.0, 2.0])
RATE, LOG_CONDITION = 0.9, 1.0
_ANGLES = np.append(np.linspace(0, 2 * np.pi, 49), np.nan)
_RADII = np.linspace(0.2, 1.6, 8)[:, None]

Trace = dict[str, Any]


def _run(rate: float, condition: float) -> tuple[Trace, Trace, str]:
    eigenvalues = np.array([2, 2 / condition])
    factors = 1 - rate * eigenvalues
    path = START * factors ** STEPS[:, None]
    rho = np.abs(factors).max()
    outcome = "Diverges" if rho > 1 else "Converges in a zigzag" if factors[0] < 0 else "Converges"
    cost = {"y": (0.5 * path**2 @ eigenvalues).tolist()}
    return {"x": path[:, 0].tolist(), "y": path[:, 1].tolist()}, cost, f"{outcome}: η = {rate:g}, ρ = {rho:.4g}."


def _levels(condition: float) -> Trace:
    reach = _RADII * np.hypot(START[0], START[1] / condition**0.5)
    x, y = reach * np.cos(_ANGLES), reach * condition**0.5 * np.sin(_ANGLES)
    return {"x": x.round(3).ravel().tolist(), "y": y.round(3).ravel().tolist()}


def _graph(name: str, traces: list[Trace], x: Trace, y: Trace) -> Any:
    layout = {"xaxis": x, "yaxis": y, "showlegend": False, "margin": {"l": 50, "r": 10, "t": 20, "b": 35}}
    figure = {"data": traces, "layout": layout}
    return dcc.Graph(id=name, figure=figure, config={"displayModeBar": False}, style={"flex": 1, "height": 420})


def _slider(name: str, low: float, high: float, step: float, value: float) -> Any:
    return html.Div(dcc.Slider(low, high, step, value=value, id=name, marks=None, updatemode="drag"), id=f"{name}-row")


def _update(rate: float, log_condition: float) -> tuple[Any, Any, str]:
    path, costs, verdict = _run(rate, 10**log_condition)
    plot, cost = Patch(), Patch()
    plot["data"][1].update(path)
    if ctx.triggered_id == "condition":
        plot["data"][0].update(_levels(10**log_condition))
    cost["data"][0].update(costs)
    return plot, cost, verdict


def create(small_plotly: bool) -> Any:
    """The WSGI application. With `small_plotly`, it loads the product's cut-down Plotly in place of its own."""
    assets = ROOT / "static" / "vendor" / "plotly" if small_plotly else "assets"
    app = Dash(__name__, compress=True, assets_folder=str(assets), update_title="")
    path, costs, verdict = _run(RATE, 10**LOG_CONDITION)
    dotted = {"mode": "lines+markers"}
    plot = [_levels(10**LOG_CONDITION) | {"mode": "lines", "hoverinfo": "skip"}, path | dotted]
    charts = [
        _graph("plot", plot, {"range": [-4, 4]}, {"range": [-2.6, 2.6]}),
        _graph("cost", [costs | dotted], {"range": [0, 20]}, {"type": "log", "range": [-6, 2.5]}),
    ]
    app.layout = [
        html.P(verdict, id="verdict"),
        html.Div(charts, style={"display": "flex"}),
        _slider("rate", 0.01, 1.25, 0.01, RATE),
        _slider("condition", 0, 3, 0.025, LOG_CONDITION),
    ]
    outputs = [Output("plot", "figure"), Output("cost", "figure"), Output("verdict", "children")]
    app.callback(outputs, Input("rate", "value"), Input("condition", "value"), prevent_initial_call=True)(_update)
    return app.server
