"""Writes two files in tests/engine: descent requests and where torch.optim ends for each, then the same for networks.

Run it with a Python that has torch. It shares no code with the product, which does not depend on torch.
"""

import csv
import json
from collections.abc import Callable
from functools import partial
from itertools import cycle, pairwise, product
from pathlib import Path
from typing import Any

import torch
from torch.optim import lr_scheduler  # type: ignore[import-not-found]

ROOT = Path(__file__).resolve().parents[1]
Json = dict[str, Any]
Cost = Callable[[torch.Tensor, int], torch.Tensor]  # of θ and the number of the step

MATRIX: Json = {"kind": "matrix", "a": [[4, 1, 0.5], [1, 2, -0.3], [0.5, -0.3, 0.4]], "b": [1, -2, 0.5], "c": 3}
BATCH_SIZE = 3
EXPERIMENTS: dict[str, Json] = {
    "himmelblau": {
        "problem": {"kind": "formula", "expression": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"},
        "start": [-0.5, 1.0],
        "steps": 40,
    },
    "matrix": {"problem": MATRIX, "start": [2.0, 1.0, -3.0], "steps": 60},
    "rent": {
        "problem": {"kind": "regression", "dataset": "rent", "scaling": "standard", "loss": "mse"},
        "batch": {"size": BATCH_SIZE, "shuffle": False},
        "start": [0.0, 0.0],
        "steps": 80,
    },
}
OPTIMIZERS = {
    "gd": torch.optim.SGD,
    "momentum": partial(torch.optim.SGD, momentum=0.9),
    "nesterov": partial(torch.optim.SGD, momentum=0.9, nesterov=True),
    "adagrad": torch.optim.Adagrad,
    "rmsprop": torch.optim.RMSprop,
    "adam": torch.optim.Adam,
    "adamw": torch.optim.AdamW,
}
# One rate for each experiment, small enough that no run has arrived: at the minimum, a wrong rule would pass too.
LEARNING_RATES = {
    "gd": (0.001, 0.05, 0.01),
    "momentum": (0.0005, 0.02, 0.002),
    "nesterov": (0.0005, 0.02, 0.002),
    "adagrad": (0.1, 0.3, 50.0),
    "rmsprop": (0.01, 0.02, 5.0),
    "adam": (0.03, 0.05, 10.0),
    "adamw": (0.03, 0.05, 10.0),
}
STEP = {"kind": "step", "every": 10, "factor": 0.5}
EXPONENTIAL = {"kind": "exponential", "factor": 0.97}
COSINE = {"kind": "cosine"}
INVERSE = {"kind": "inverse", "decay": 0.1}
VARIANTS: list[tuple[str, str, Json]] = [
    ("momentum", "matrix", {"momentum": 0.5}),
    ("nesterov", "himmelblau", {"momentum": 0.7}),
    ("adagrad", "himmelblau", {"eps": 5.0}),
    ("rmsprop", "matrix", {"alpha": 0.9, "eps": 0.01}),
    ("adam", "matrix", {"betas": [0.8, 0.95], "eps": 0.01}),
    ("gd", "matrix", {"schedule": STEP}),
    ("gd", "rent", {"schedule": INVERSE}),
    ("momentum", "himmelblau", {"schedule": STEP}),
    ("nesterov", "rent", {"schedule": COSINE}),
    ("adagrad", "matrix", {"schedule": INVERSE}),
    ("rmsprop", "rent", {"schedule": EXPONENTIAL}),
    ("adam", "himmelblau", {"schedule": COSINE}),
]


def himmelblau(theta: torch.Tensor, _step: int) -> torch.Tensor:
    x, y = theta
    return (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2


def matrix(theta: torch.Tensor, _step: int) -> torch.Tensor:
    a, b = (torch.tensor(MATRIX[name], dtype=torch.float64) for name in "ab")
    return theta @ a @ theta / 2 - b @ theta + MATRIX["c"]


def rent(theta: torch.Tensor, step: int) -> torch.Tensor:
    _, *rows = csv.reader((ROOT / "data/datasets/rent.csv").read_text(encoding="utf-8").splitlines())
    surface, price = torch.tensor([[float(cell) for cell in row] for row in rows], dtype=torch.float64).T
    errors = theta[0] + theta[1] * (surface - surface.mean()) / surface.std(correction=0) - price
    batches = errors.split(BATCH_SIZE)
    return batches[step % len(batches)].square().mean()


COSTS: dict[str, Cost] = {"himmelblau": himmelblau, "matrix": matrix, "rent": rent}


def scheduler(optimizer: torch.optim.Optimizer, schedule: Json, steps: int) -> lr_scheduler.LRScheduler:
    match schedule.get("kind"):
        case "step":
            return lr_scheduler.StepLR(optimizer, schedule["every"], schedule["factor"])
        case "exponential":
            return lr_scheduler.ExponentialLR(optimizer, schedule["factor"])
        case "cosine":
            return lr_scheduler.CosineAnnealingLR(optimizer, steps)
        case "inverse":
            return lr_scheduler.LambdaLR(optimizer, lambda k: 1 / (1 + schedule["decay"] * k))
    return lr_scheduler.LambdaLR(optimizer, lambda _: 1)


def run(method: str, name: str, settings: Json) -> Json:
    experiment = EXPERIMENTS[name]
    rate = LEARNING_RATES[method][list(EXPERIMENTS).index(name)]
    theta = torch.tensor(experiment["start"], dtype=torch.float64, requires_grad=True)
    hyperparameters = {key: value for key, value in settings.items() if key != "schedule"}
    optimizer = OPTIMIZERS[method]([theta], lr=rate, **hyperparameters)
    schedule = scheduler(optimizer, settings.get("schedule", {}), experiment["steps"])
    for step in range(experiment["steps"]):
        optimizer.zero_grad()
        COSTS[name](theta, step).backward()
        optimizer.step()
        schedule.step()
    request = experiment | {"optimizer": {"method": method, "learning_rate": rate, **settings}}
    return {"request": request, "theta": theta.tolist()}


ACTIVATIONS = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU, "sigmoid": torch.nn.Sigmoid}
LOSSES = {
    "linear": torch.nn.MSELoss(),
    "logistic": torch.nn.BCEWithLogitsLoss(),
    "softmax": torch.nn.CrossEntropyLoss(),
}
# For each activation and output in turn: hidden layers, the optimiser, and the batch's size.
NETWORKS: list[tuple[list[int], Json, int | None]] = [
    ([3], {"method": "gd", "learning_rate": 0.1, "clip_norm": 0.3}, None),
    ([3, 2], {"method": "adamw", "learning_rate": 0.05, "weight_decay": 0.2, "schedule": COSINE}, 5),
    ([], {"method": "nesterov", "learning_rate": 0.05}, None),
    ([4, 3], {"method": "rmsprop", "learning_rate": 0.01, "schedule": STEP}, None),
    ([3, 3, 3, 3], {"method": "adam", "learning_rate": 0.02, "clip_norm": 0.1}, None),
    ([4], {"method": "momentum", "learning_rate": 0.05, "clip_norm": 0.5}, 4),
    ([2, 1, 2], {"method": "adagrad", "learning_rate": 0.1}, None),
    ([4], {"method": "gd", "learning_rate": 1.0, "schedule": INVERSE}, 7),
    ([3, 3], {"method": "adamw", "learning_rate": 0.05}, None),
]
NETWORK_ROWS, NETWORK_STEPS = 12, 30


def network_run(activation: str, output: str, hidden: list[int], settings: Json, batch: int | None) -> Json:
    """With the derivatives at the start, and the Hessian's largest eigenvalue at the end."""
    classes = {"linear": 0, "logistic": 2, "softmax": 3}[output]
    x = torch.randn(NETWORK_ROWS, 2).round(decimals=2)
    y = torch.arange(NETWORK_ROWS) % classes if classes else torch.randn(NETWORK_ROWS).round(decimals=2)
    target = y if output == "softmax" else y.double()[:, None]
    linears = [torch.nn.Linear(*shape) for shape in pairwise([2, *hidden, 3 if output == "softmax" else 1])]
    model = torch.nn.Sequential(*[part for linear in linears for part in (linear, ACTIVATIONS[activation]())][:-1])
    parameters = dict(model.named_parameters())

    def cost(theta: torch.Tensor) -> torch.Tensor:
        parts = theta.split([value.numel() for value in parameters.values()])
        named = {name: part.view_as(value) for (name, value), part in zip(parameters.items(), parts, strict=True)}
        return LOSSES[output](torch.func.functional_call(model, named, x), target)

    start = torch.nn.utils.parameters_to_vector(parameters.values()).detach()
    decay = {name: value for name, value in settings.items() if name == "weight_decay"}
    optimizer = OPTIMIZERS[settings["method"]](parameters.values(), lr=settings["learning_rate"], **decay)
    schedule = scheduler(optimizer, settings.get("schedule", {}), NETWORK_STEPS)
    for _, rows in zip(range(NETWORK_STEPS), cycle(torch.arange(NETWORK_ROWS).split(batch or NETWORK_ROWS))):
        optimizer.zero_grad()
        LOSSES[output](model(x[rows]), target[rows]).backward()
        if "clip_norm" in settings:
            torch.nn.utils.clip_grad_norm_(parameters.values(), settings["clip_norm"])
        optimizer.step()
        schedule.step()
    theta = torch.nn.utils.parameters_to_vector(parameters.values()).detach()
    table = {"a": x[:, 0].tolist(), "b": x[:, 1].tolist(), "y": y.tolist()}
    problem = {"table": table, "scaling": "none", "hidden": hidden, "activation": activation, "output": output}
    request = {"problem": {"kind": "network", **problem}, "start": start.tolist(), "optimizer": settings}
    return {
        "request": request | {"steps": NETWORK_STEPS, "batch": batch and {"size": batch, "shuffle": False}},
        "gradient": torch.func.grad(cost)(start).tolist(),
        "hessian_times_start": torch.autograd.functional.hvp(cost, start, start)[1].tolist(),
        "theta": theta.tolist(),
        "cost": cost(theta).item(),
        "sharpness": torch.linalg.eigvalsh(torch.autograd.functional.hessian(cost, theta))[-1].item(),
    }


def write(name: str, runs: list[Json]) -> None:
    lines = ",\n".join(map(json.dumps, runs))
    text = f'{{"torch": "{torch.__version__}", "runs": [\n{lines}\n]}}\n'
    (ROOT / "tests/engine" / name).write_text(text, encoding="utf-8")


def main() -> None:
    runs = [run(method, name, {}) for method, name in product(OPTIMIZERS, EXPERIMENTS)]
    write("torch_reference.json", runs + [run(*variant) for variant in VARIANTS])
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(0)
    kinds = zip(product(ACTIVATIONS, LOSSES), NETWORKS, strict=True)
    write("torch_networks.json", [network_run(name, output, *settings) for (name, output), settings in kinds])


if __name__ == "__main__":
    main()
