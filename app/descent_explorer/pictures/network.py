"""What a network computes, on a plane of its inputs: its answer and each neuron's, at each of some steps."""

from base64 import b64encode
from typing import Literal, NotRequired

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.engine.arrays import Array, rounded
from descent_explorer.engine.objectives.network.layers import as_inputs
from descent_explorer.engine.objectives.network.objective import Network
from descent_explorer.engine.survey import grid_points
from descent_explorer.models import FigureRows, Figures, Flags, Integers, NumberRows, Numbers
from descent_explorer.pictures.shapes import Bounds
from descent_explorer.pictures.slice import principal_directions
from descent_explorer.problems.data import Data
from descent_explorer.problems.plane import Box
from descent_explorer.progress import checkpoint
from descent_explorer.text.messages import number, say

_MAP_COLUMNS, _MAP_ROWS = 71, 41
"""A little wider than the page's plot."""
_NARROW_PLOT = 1.45
"""Width over height. The map also fills a plot of this shape."""
_CURVE_POINTS = 121
_TILE_STRIDE = 5
"""A neuron's picture is small, so it keeps one point in this many along each axis."""
_SHOWN_NEURONS = 12
_MARGIN = 0.08
_LIKE_UNITS = 2.5
"""Two inputs whose ranges are within this ratio are drawn to the same scale."""
_CLASS_LEVELS = np.log([1, 3, 19])
"""The log-odds of 50%, 75% and 95%."""
_QUANTITY_LEVELS = np.array([0, 0.3, 0.6])


class Packed(TypedDict):
    """An array whose first axis is the step: scales[step] times each signed byte."""

    shape: list[int]
    """The length of each axis."""
    scales: Numbers
    """One for each step."""
    base64: str
    """The bytes, with the last axis varying fastest."""


class NetworkScene(TypedDict):
    """What holds still while it trains."""

    shape: Literal["curve", "map", "scatter"]
    """A curve for one input. For more, a map; but a quantity of over two inputs is drawn against its true value."""
    labels: list[str]
    """Of the two axes."""
    window: Bounds
    """The ranges of the two axes."""
    equal_axes: bool
    """Draw both axes to the same scale."""
    x: Numbers
    """The grid of the curve or the map, along the first axis."""
    y: Numbers
    """The grid of the map, along the second."""
    is_slice: bool
    """The map is the plane of the inputs' two principal directions, on which the rows are projected."""
    points: NumberRows
    """The rows that are shown."""
    rows: Integers
    """Their places in the table."""
    targets: Numbers
    """Each one's class, or its target from −1 to 1."""
    held_out: Flags
    """For each row shown, whether it is held out for validation."""
    classes: list[str]
    """Their names; empty for a quantity."""
    levels: Numbers
    """Where to outline each of `fields`."""
    widths: list[int]
    """Of every layer, from the inputs to the outputs."""
    inputs: list[str]
    """The name of each input."""
    target: str
    """The name of what is predicted."""


class Frames(TypedDict):
    """One for each step of the trajectory."""

    fields: NotRequired[Packed]
    """For a map, [step, class, y, x]: how far each class's score is above the others'. A single one is positive for
    the second of two classes, or is the quantity from −1 to 1."""
    lines: NotRequired[list[FigureRows]]
    """For a curve, the quantity or each class's probability along x. For a scatter, each row's prediction."""
    neurons: list[Packed]
    """For each hidden layer, [step, neuron, y, x] from −1 to 1, for its first twelve neurons."""
    accuracy: NotRequired[Figures]
    """For classes: the share of the training rows that are put in the right one."""
    validation_accuracy: NotRequired[Figures]
    """That share among the held-out rows."""


class NetworkPicture:
    def __init__(self, network: Network, data: Data, box: Box | None = None) -> None:
        """A position in the plane is an input in its own units; with over two, a principal component."""
        self._network, self._data, selection = network, data, data.rows
        scaling, self._count = data.design.scaling, network.layers.widths[0]
        self._shown = selection.kept[selection.shown]
        self._inputs = data.design.scaled(
            np.column_stack([data.table.columns[name][self._shown] for name in selection.features])
        )
        if self._count > 2:
            self._origin = self._inputs.mean(axis=0)
            self._basis = principal_directions(self._inputs)[0]
            self._positions = (self._inputs - self._origin) @ self._basis.T
        else:
            self._origin, self._basis = -scaling.shift / scaling.scale, np.diag(1 / scaling.scale)
            self._positions = scaling.shift + self._inputs * scaling.scale
        self._targets = data.table.columns[selection.target][self._shown]
        if selection.classes is not None:
            self._targets = np.searchsorted(selection.classes, self._targets).astype(np.float64)
        self._box = box if box and len(box.low) == len(self._basis) else _around(self._positions)
        self._is_even = self._count > 1 and self._box.sides.max() <= _LIKE_UNITS * self._box.sides.min()
        if self._count == 1:
            self._axes = self._box.axes(_CURVE_POINTS)
        else:
            wide = self._box.widened(_NARROW_PLOT).widened(_MAP_COLUMNS / _MAP_ROWS) if self._is_even else self._box
            self._axes = [wide.axes(_MAP_COLUMNS)[0], wide.axes(_MAP_ROWS)[1]]

    @property
    def _shape(self) -> Literal["curve", "map", "scatter"]:
        return "curve" if self._count == 1 else "map" if self._count == 2 or self._data.has_classes else "scatter"

    def _centred(self, targets: Array) -> Array:
        low, high = self._targets.min(), self._targets.max()
        centred: Array = (2 * targets - low - high) / (high - low or 1)
        return centred

    def scene(self, lang: str) -> NetworkScene:
        data, box, points = self._data, self._box, self._positions
        inputs = [_label(data, name, lang) for name in data.terms]
        target, classes = _label(data, data.rows.target, lang), _class_names(data, lang)
        labels = inputs if self._count == 2 else [say("network.component", lang, place=place) for place in (1, 2)]
        if self._shape == "curve":
            # Of several classes, the rows lie along the axis, under their probabilities.
            heights = self._targets * (len(classes) <= 2)
            extent = _around(np.array([[0.0], [1.0]]) if classes else heights[:, None])
            points, box = np.column_stack([points, heights]), Box(box.low + extent.low, box.high + extent.high)
            labels = [inputs[0], say("network.probability", lang) if classes else target]
        elif self._shape == "scatter":
            points = np.column_stack([self._targets, self._targets])
            box, labels = _around(points), [target, say("network.predicted", lang)]
        return {
            "shape": self._shape,
            "labels": labels,
            "window": {"x": [box.low[0], box.high[0]], "y": [box.low[1], box.high[1]]},
            "equal_axes": bool(self._is_even) and self._shape == "map",
            "x": self._axes[0],
            "y": self._axes[1] if self._count > 1 else np.zeros(0),
            "is_slice": self._count > 2,
            "points": points,
            "rows": self._shown,
            "targets": self._targets if classes else self._centred(self._targets).round(2),
            "held_out": data.rows.held_out[data.rows.shown],
            "classes": classes,
            "levels": _CLASS_LEVELS if classes else _QUANTITY_LEVELS,
            "widths": list(self._network.layers.widths),
            "inputs": inputs,
            "target": target,
        }

    def frames(self, thetas: Array) -> Frames:
        layers, grid = self._network.layers, [len(axis) for axis in self._axes[::-1]]
        inputs = as_inputs(self._origin + grid_points(self._axes).reshape(-1, len(grid)) @ self._basis)
        tiles, answers = [], []
        for theta in thetas:
            checkpoint()
            matrices = layers.matrices(theta)
            values, scores = layers.forward(matrices, inputs)
            tiles.append([self._tile(layer[:-1][:_SHOWN_NEURONS]) for layer in values[1:]])
            answers.append(layers.forward(matrices, as_inputs(self._inputs))[1] if self._shape == "scatter" else scores)
        frames: Frames = {"neurons": [_packed(np.array(layer)) for layer in zip(*tiles, strict=True)]}
        scores, design = np.array(answers), self._data.design
        if self._shape != "map":
            frames["lines"] = list(rounded(design.unscale_target(self._network.output.predict(scores)), 5))
        else:
            fields = _margins(scores) if self._data.has_classes else self._centred(design.unscale_target(scores))
            frames["fields"] = _packed(fields.reshape(len(thetas), -1, *grid))
        return frames

    def _tile(self, outputs: Array) -> Array:
        """A ReLU has no top, so each is drawn against its own."""
        tile = outputs.reshape(len(outputs), -1, len(self._axes[0]))[:, ::_TILE_STRIDE, ::_TILE_STRIDE]
        if bounds := self._network.layers.activation.bounds:
            return (2 * tile - sum(bounds)) / (bounds[1] - bounds[0])
        scaled: Array = tile / tile.max(axis=(1, 2), keepdims=True)
        return scaled


def _around(points: Array) -> Box:
    """With some room even for a single value."""
    room = np.where(np.ptp(points, axis=0) > 0, 0, 0.1 * np.abs(points[0]) + 1)
    return Box.around(np.vstack([points - room, points + room]), _MARGIN)


def _margins(scores: Array) -> Array:
    if scores.shape[1] == 1:
        return scores
    second, best = np.moveaxis(np.sort(scores, axis=1)[:, -2:, None], 1, 0)
    margins: Array = scores - np.where(scores == best, second, best)
    return margins


def _packed(values: Array) -> Packed:
    values = np.nan_to_num(values)
    scales = np.abs(values).max(axis=(1, 2, 3), keepdims=True) / 127
    whole = np.rint(values / np.where(scales > 0, scales, 1)).astype(np.int8)
    return {"shape": list(values.shape), "scales": scales.ravel(), "base64": b64encode(whole.tobytes()).decode()}


def _label(data: Data, name: str, lang: str) -> str:
    return data.dataset.column(name, lang)["label"] if data.dataset else name


def _class_names(data: Data, lang: str) -> list[str]:
    rows = data.rows
    if not data.has_classes or rows.classes is None:
        return []
    return list(rows.categories.get(rows.target) or (number(value, lang, 6) for value in rows.classes.tolist()))
