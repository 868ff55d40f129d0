"""Writes tests/engine/torch_reference.json: descent requests, and where torch.optim ends for each.

Run it with a Python that has torch. It shares no code with the product, which does not depend on torch.
"""

import csv
import json
from collections.abc import Callable
from functools import partial
from itertools import product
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
}
# One rate for each experiment, small enough that no run has arrived: at the minimum, a wrong rule would pass too.
LEARNING_RATES = {
    "gd": (0.001, 0.05, 0.01),
    "momentum": (0.0005, 0.02, 0.002),
    "nesterov": (0.0005, 0.02, 0.002),
    "adagrad": (0.1, 0.3, 50.0),
    "rmsprop": (0.01, 0.02, 5.0),
    "adam": (0.03, 0.05, 10.0),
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


def main() -> None:
    runs = [run(method, name, {}) for method, name in product(OPTIMIZERS, EXPERIMENTS)]
    runs += [run(*variant) for variant in VARIANTS]
    lines = ",\n".join(map(json.dumps, runs))
    text = f'{{"torch": "{torch.__version__}", "runs": [\n{lines}\n]}}\n'
    (ROOT / "tests/engine/torch_reference.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
