"""A small neural network, fitted to a table."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.lanczos import largest_eigenvalues
from descent_explorer.engine.objectives.network.activations import ACTIVATIONS, ActivationName
from descent_explorer.engine.objectives.network.layers import Layers, as_inputs, parameter_count
from descent_explorer.engine.objectives.network.objective import Network
from descent_explorer.engine.objectives.network.outputs import OUTPUTS, OutputName
from descent_explorer.errors import InputError, under
from descent_explorer.limits import LIMITS
from descent_explorer.models import Number, Seed
from descent_explorer.problems.base import FittedModel, Problem, Scales, Validation
from descent_explorer.problems.data import Data, TableSpec
from descent_explorer.problems.network_source import numpy_source, torch_source
from descent_explorer.problems.source import Remark, Source
from descent_explorer.text.messages import subscript

_OPEN_STEPS = 3000
"""Enough for plain descent, the slowest method, to fit every built-in set."""
_ROWS_A_CLASS = 3
"""With fewer, a target of 0, 1, 2… is more likely a quantity."""
_SHARPENING = 2
"""Curvature rises as a network learns, so the default step leaves it this much room."""
_LEAST_CURVATURE: dict[OutputName, float] = {"linear": 10, "logistic": 2, "softmax": 2}
"""What scaled data reach in training, however flat the start."""
_DISTANCE = 0.4
"""About how far a weight moves early on. It gives Adam a step of 0.02."""


class NetworkSpec(TableSpec):
    """A fully connected network. θ is each layer's weights row by row, then its biases, as in torch."""

    kind: Literal["network"]
    """Chooses this kind of problem."""
    hidden: list[Annotated[int, Field(ge=1)]] = Field([8, 8], max_length=LIMITS.hidden_layers)
    """The width of each hidden layer; `[]` for none."""
    activation: ActivationName = "tanh"
    """The function of each hidden neuron."""
    output: OutputName | None = None
    """By default `logistic` for a target of two values, `softmax` for text or for 0, 1, 2…, and else `linear`."""
    seed: Seed = 0
    """Of the random start."""
    init_scale: Annotated[Number, Field(ge=0, le=1e6)] = 1
    """Multiplies that start, which is drawn as `torch.nn.Linear` draws it."""

    def build(self, start: Array | None, validation: Validation | None) -> Problem:
        return NetworkProblem(self, start, validation)


class NetworkProblem(Problem):
    data: Data
    objective: Network
    open_steps = _OPEN_STEPS

    def __init__(self, spec: NetworkSpec, start: Array | None, validation: Validation | None) -> None:
        self._spec = spec
        with under("problem"):
            self._output = spec.output or _suggested_output(spec)
            self.data = Data(spec, validation, self._output != "linear")
            widths = (len(self.data.terms), *spec.hidden, _output_count(self.data, self._output))
            _check_size(widths, len(self.data.rows.kept))
        self._layers, rows = Layers(widths, ACTIVATIONS[spec.activation]), self.data.rows
        self.network = self._on_rows(rows.training.features, rows.training.targets)
        super().__init__(self.network, start)
        if rows.held_out_rows:
            self.held_out_network = self._on_rows(*rows.held_out_rows)
            self.held_out_cost = self.held_out_network.cost

    def _on_rows(self, features: Array, targets: Array) -> Network:
        scaled, count = self.data.design.target_scaling.apply(targets), self._layers.widths[-1]
        wanted = (np.arange(count)[:, None] == targets).astype(np.float64) if count > 1 else scaled[None]
        return Network(self._layers, OUTPUTS[self._output], as_inputs(self.data.design.scaled(features)), wanted)

    def default_start(self) -> Array:
        return self._spec.init_scale * self._layers.random_start(self._spec.seed) + 0.0

    def parameters(self, lang: str) -> list[str]:
        """W₁[2,0] weighs input 0 in neuron 2 of the first layer."""
        names = []
        for layer, (inputs, outputs) in enumerate(pairwise(self._layers.widths), 1):
            mark = subscript(layer)
            names += [f"W{mark}[{row},{column}]" for row in range(outputs) for column in range(inputs)]
            names += [f"b{mark}[{row}]" for row in range(outputs)]
        return names

    @property
    def terrain(self) -> None:
        return None

    def scales(self) -> Scales:
        return Scales(max(_SHARPENING * self._first_sharpness, _LEAST_CURVATURE[self._output]), _DISTANCE)

    @cached_property
    def _first_sharpness(self) -> float:
        product = self.objective.hessian_product(self.start[None])
        return float(np.nan_to_num(largest_eigenvalues(product, 1, len(self.start))[0]))

    def fitted_model(self, theta: Array, cost: float) -> FittedModel:
        network, is_linear = self.objective, self._output == "linear"
        return {
            "intercept": np.nan,
            "coefficients": np.zeros(0),
            "r2": 1 - np.float64(cost) / network.constant_cost if is_linear else np.nan,
            "rmse": np.sqrt(cost) * self.data.design.target_scaling.scale[0] if is_linear else np.nan,
            "accuracy": np.nan if is_linear else float(network.accuracy(theta)),
            "rows": network.row_count,
        }

    def predict(self, features: Array, theta: Array) -> Array:
        """Of several classes, the place of the likeliest."""
        layers, design = self._layers, self.data.design
        scores = layers.forward(layers.matrices(theta), as_inputs(design.scaled(features)))[1]
        if layers.widths[-1] > 2:
            return np.array(scores.argmax(axis=-2), dtype=np.float64)
        return design.unscale_target(self.objective.output.predict(scores)[..., -1, :])

    def source(self, remark: Remark, with_hessian: bool) -> Source:
        return numpy_source(self.data, self._layers.widths, self._spec.activation, self._output, remark)

    def torch_source(self, remark: Remark) -> Source:
        return torch_source(self.data, self._layers.widths, self._spec.activation, self._output, remark)


def _suggested_output(spec: NetworkSpec) -> OutputName:
    if spec.target_scaling != "none":
        return "linear"
    table = spec.find_table()
    cells = table.columns.get(spec.target or list(table.columns)[-1], np.zeros(0))
    values = np.unique(cells[~np.isnan(cells)])
    if len(values) == 2 and (table.rows > 2 or spec.has_text_target):
        return "logistic"
    counts_up = 2 < len(values) <= LIMITS.classes and values[0] in (0, 1) and (np.diff(values) == 1).all()
    return "softmax" if spec.has_text_target or (counts_up and table.rows >= _ROWS_A_CLASS * len(values)) else "linear"


def _output_count(data: Data, output: OutputName) -> int:
    classes, name = 0 if data.rows.classes is None else len(data.rows.classes), data.rows.target
    if output == "logistic" and classes != 2:
        raise InputError("request.two_classes", ("target",), name=name, given=classes)
    if output == "softmax" and not 2 <= classes <= LIMITS.classes:
        raise InputError("network.class_count", ("target",), name=name, given=classes, limit=LIMITS.classes)
    return classes if output == "softmax" else 1


def _check_size(widths: tuple[int, ...], rows: int) -> None:
    # Each neuron has a parameter, and this keeps the count that is quoted within a float.
    count = parameter_count(tuple(min(width, 10**9) for width in widths))
    if count > LIMITS.network_parameters:
        raise InputError("network.too_many_parameters", ("hidden",), needed=count, limit=LIMITS.network_parameters)
    if (neurons := sum(widths[1:])) * rows > LIMITS.network_values:
        figures = {"neurons": neurons, "rows": rows, "most": LIMITS.network_values // rows}
        raise InputError("network.too_many_values", ("hidden",), **figures, limit=LIMITS.network_values)
