"""A network as source: in NumPy, with backpropagation written out, and in PyTorch."""

from dataclasses import replace
from itertools import pairwise

from descent_explorer.engine.objectives.network.activations import ActivationName
from descent_explorer.engine.objectives.network.outputs import OutputName
from descent_explorer.problems.data import Data
from descent_explorer.problems.data_source import data_source
from descent_explorer.problems.source import Remark, Source, lines

# The output a from the sum z; the slope da/dz from a; torch's module.
_ACTIVATIONS: dict[ActivationName, tuple[str, str, str]] = {
    "tanh": ("np.tanh(z)", "(1 - a**2)", "Tanh"),
    "relu": ("np.maximum(z, 0)", "(a > 0)", "ReLU"),
    "sigmoid": ("1 / (1 + np.exp(-z))", "a * (1 - a)", "Sigmoid"),
}
_LOG_SHARES = "z = z - z.max(axis=1, keepdims=True)\nlog_p = z - np.log(np.exp(z).sum(axis=1, keepdims=True))"
# The mean loss from the scores z; each row's slope along z; torch's module.
_OUTPUTS: dict[OutputName, tuple[str, str, str]] = {
    "linear": ("return np.mean((z[:, 0] - y) ** 2)", "errors = 2 * (z - y[:, None])", "MSELoss"),
    "logistic": (
        "return np.mean(np.logaddexp(0, z[:, 0]) - y * z[:, 0])",
        "errors = 1 / (1 + np.exp(-z)) - y[:, None]",
        "BCEWithLogitsLoss",
    ),
    "softmax": (
        f"{_LOG_SHARES}\nreturn -np.mean(log_p[np.arange(len(y)), y.astype(int)])",
        f"{_LOG_SHARES}\nerrors = np.exp(log_p) - np.eye(widths[-1])[y.astype(int)]",
        "CrossEntropyLoss",
    ),
}


def numpy_source(
    data: Data, widths: tuple[int, ...], activation: ActivationName, output: OutputName, remark: Remark
) -> Source:
    (apply, slope, _), (loss, errors, _) = _ACTIVATIONS[activation], _OUTPUTS[output]
    rows = data_source(data, remark, with_ones=False)
    passes = f"""widths = {list(widths)}


def layers_of(theta):
    {remark("network_order")}
    layers = []
    for inputs, outputs in zip(widths, widths[1:]):
        W, b, theta = np.split(theta, [outputs * inputs, outputs * (inputs + 1)])
        layers.append((W.reshape(outputs, inputs), b))
    return layers


def forward(layers, X):
    {remark("network_forward")}
    values = [X]
    for W, b in layers[:-1]:
        z = values[-1] @ W.T + b
        values.append({apply})
    W, b = layers[-1]
    return values, values[-1] @ W.T + b


def loss(theta, X, y):
    _, z = forward(layers_of(theta), X)
{_in_function(loss)}


def backward(theta, X, y):
    layers = layers_of(theta)
    values, z = forward(layers, X)
{_in_function(errors)}
    slopes = []
    for (W, _), a in zip(layers[::-1], values[::-1]):
        slopes = [(errors.T @ a).ravel(), errors.sum(axis=0), *slopes]
        errors = errors @ W * {slope}  {remark("network_backward")}
    return np.concatenate(slopes) / len(y)"""
    nudged = "return np.array([backward(theta + 1e-20j * unit, X, y).imag / 1e-20 for unit in np.eye(len(theta))])"
    functions = [
        ("cost(theta)", "return loss(theta, X, y)"),
        ("gradient(theta)", "return backward(theta, X, y)"),
        ("batch_gradient(theta, rows)", "return backward(theta, X[rows], y[rows])"),
        ("hessian(theta)", lines(remark("complex_step"), nudged)),
        ("validation_cost(theta)", "return loss(theta, X_val, y_val)"),
    ]
    return replace(rows, setup=lines(rows.setup, passes), functions=functions)


def _in_function(code: str) -> str:
    return lines(*(f"    {line}" for line in code.splitlines()))


def torch_source(
    data: Data, widths: tuple[int, ...], activation: ActivationName, output: OutputName, remark: Remark
) -> Source:
    """Defines `model` and `loss`, with the rows as tensors."""
    rows = data_source(data, remark, with_ones=False)
    as_target = "long()" if output == "softmax" else "unsqueeze(1)"
    between = f"\n    torch.nn.{_ACTIVATIONS[activation][2]}(),\n"
    setup = lines(
        rows.setup,
        *(
            f"X{part}, y{part} = torch.tensor(X{part}), torch.tensor(y{part}).{as_target}"
            for part in (["", "_val"] if data.validation else [""])
        ),
        "\nmodel = torch.nn.Sequential(",
        between.join(f"    torch.nn.Linear({inputs}, {outputs})," for inputs, outputs in pairwise(widths)),
        ").double()",
        f"loss = torch.nn.{_OUTPUTS[output][2]}()",
    )
    return replace(rows, setup=setup)
