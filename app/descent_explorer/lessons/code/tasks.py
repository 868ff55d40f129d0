"""The functions that a lesson can ask for: what each is called with, and what the engine says that it must return."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from descent_explorer.api import operations
from descent_explorer.engine.arrays import Array
from descent_explorer.lessons.code import programs
from descent_explorer.lessons.code.schema import Arguments, PathCalls, TaskName

Request = dict[str, Any]
Run = Mapping[str, Any]
"""A descent's answer with its details, and `data`."""


@dataclass(frozen=True)
class Trial:
    arguments: Arguments
    expected: list[Any]
    """The parts of the answer: an array, or an array and a number."""


class Task(ABC):
    program: Callable[..., Array]
    slips: tuple[str, ...]
    most_slips = 3
    """Named at once. Each one more multiplies the search by about six."""

    @abstractmethod
    def requests(self, draw: random.Random) -> list[Request]:
        """An experiment for each trial. The first is the smallest, so that it can be followed by hand."""

    @abstractmethod
    def trial(self, request: Request, run: Run) -> Trial: ...

    @abstractmethod
    def path_calls(self, request: Request, run: Run) -> PathCalls: ...

    def point(self, run: Run, before: Array, result: Array) -> Array:
        """Where a call of the path leaves θ."""
        return result[: len(before)]


class Gradient(Task):
    """gradient(theta, X, y)"""

    program, slips = staticmethod(programs.gradient), programs.GRADIENT_SLIPS

    def requests(self, draw: random.Random) -> list[Request]:
        # As many rows as columns too: there, a missing transpose raises no error.
        return [_regression(draw, rows, features) for rows, features in [(3, 1), (5, 1), (7, 2), (3, 2), (6, 3)]]

    def trial(self, request: Request, run: Run) -> Trial:
        return Trial(_start_and_table(run), [run["details"]["gradient"][0]])

    def path_calls(self, request: Request, run: Run) -> PathCalls:
        return {"arguments": _start_and_table(run), "changes": [{}] * _steps(run), "carry": (1, -_eta(run))}

    def point(self, run: Run, before: Array, result: Array) -> Array:
        return before - _eta(run) * result


class Epoch(Task):
    """epoch(theta, X, y, order, batch_size, eta)"""

    program, slips = staticmethod(programs.epoch), programs.EPOCH_SLIPS

    def requests(self, draw: random.Random) -> list[Request]:
        # Batches that divide the rows, that leave a short one, of one row, and larger than the table.
        return [
            _regression(draw, rows, features) | {"batch": {"size": size, "seed": draw.randrange(1000)}, "epochs": 1}
            for rows, features, size in [(4, 1, 2), (5, 1, 2), (7, 2, 3), (5, 1, 1), (8, 2, 5), (4, 1, 6)]
        ]

    def trial(self, request: Request, run: Run) -> Trial:
        return Trial(self._arguments(request, run), [run["final"]["theta"]])

    def path_calls(self, request: Request, run: Run) -> PathCalls:
        changes = [{"order": order} for order in self._orders(run)]
        return {"arguments": self._arguments(request, run), "changes": changes, "carry": (0, 1)}

    def _arguments(self, request: Request, run: Run) -> Arguments:
        batches = {"order": self._orders(run)[0], "batch_size": request["batch"]["size"]}
        return _start_and_table(run) | batches | {"eta": _eta(run)}

    def _orders(self, run: Run) -> list[list[int]]:
        """Of each whole epoch."""
        rows = run["data"]["rows"]
        batches = run["details"].get("batch_rows", [])[: _steps(run)]
        taken = [row for batch in batches for row in batch] or list(range(rows))  # one batch is never shuffled
        return [taken[first : first + rows] for first in range(0, len(taken) - rows + 1, rows)]


class Descend(Task):
    """descend(theta, X, y, eta, tolerance, max_steps)"""

    program, slips = staticmethod(programs.descend), programs.DESCEND_SLIPS
    most_slips = 2  # its trials are long

    def requests(self, draw: random.Random) -> list[Request]:
        # Ended by the limit, by the tolerance (often, so that each wrong norm shows), and before the first step.
        ends = [(0.1, 3), (0.5, 80), (0.01, 200), (0.05, 150), (0.1, 120), (0.001, 7), (1000.0, 5)]
        return [
            _regression(draw, 4 + index % 3 * 2, 1 + index % 3) | {"stop": {"gradient_norm": small}, "steps": limit}
            for index, (small, limit) in enumerate(ends)
        ]

    def trial(self, request: Request, run: Run) -> Trial:
        ends = {"tolerance": request["stop"]["gradient_norm"], "max_steps": request["steps"]}
        return Trial(_start_and_table(run) | {"eta": _eta(run)} | ends, [run["final"]["theta"], _steps(run)])

    def path_calls(self, request: Request, run: Run) -> PathCalls:
        changes = [{"max_steps": steps + 1} for steps in range(request["steps"])]
        return {"arguments": self.trial(request, run).arguments, "changes": changes, "carry": None}


class Train(Task):
    """train(km, price, eta, steps)"""

    program, slips = staticmethod(programs.train), programs.TRAIN_SLIPS

    def requests(self, draw: random.Random) -> list[Request]:
        conventions = {"kind": "regression", "scaling": "minmax", "target_scaling": "minmax", "loss": "half_mse"}
        requests = []
        for rows, eta, steps in [(3, 0.5, 2), (5, 0.1, 10), (7, 1.0, 40), (6, 0.8, 150)]:
            km = draw.sample(range(20_000, 250_000, 1000), rows)
            table = {"km": km, "price": [9000 - each // 50 + draw.randrange(-900, 900, 50) for each in km]}
            problem = conventions | {"table": table}
            requests.append({"problem": problem, "optimizer": {"learning_rate": eta}, "steps": steps})
        return requests

    def trial(self, request: Request, run: Run) -> Trial:
        table = {"km": run["data"]["features"][0]["values"], "price": run["data"]["target"]["values"]}
        line = [run["model"]["intercept"], *run["model"]["coefficients"]]
        return Trial(table | {"eta": _eta(run), "steps": _steps(run)}, [line])

    def path_calls(self, request: Request, run: Run) -> PathCalls:
        changes = [{"steps": steps + 1} for steps in range(_steps(run))]
        return {"arguments": self.trial(request, run).arguments, "changes": changes, "carry": None}

    def point(self, run: Run, before: Array, result: Array) -> Array:
        """Her line is in the data's units, and the plot in scaled ones."""
        (intercept, slope), x, y = result, run["data"]["terms"][0], run["data"]["target_term"]
        return np.array([(intercept + slope * x["shift"] - y["shift"]) / y["scale"], slope * x["scale"] / y["scale"]])


TASKS: dict[TaskName, Task] = {"gradient": Gradient(), "epoch": Epoch(), "descend": Descend(), "train": Train()}


@lru_cache(maxsize=64)
def trials_of(name: TaskName, variant: int) -> list[Trial]:
    task = TASKS[name]
    return [task.trial(request, run_of(request)) for request in task.requests(random.Random(variant))]


def run_of(request: Request) -> Run:
    """As plain JSON, since parts of it go to the page as arguments."""
    return {**operations.run(request | {"details": True}), "data": operations.data({"problem": request["problem"]})}


def _regression(draw: random.Random, rows: int, features: int) -> Request:
    """Small round numbers, none of them 0 or 1, which would hide a slip. η is safe for any such table."""

    def column(length: int) -> list[float]:
        return draw.sample([-2.5, -2.0, -1.5, -0.5, 0.5, 1.5, 2.0, 2.5], length)

    table = {f"x{index}": column(rows) for index in range(features)} | {"y": [3 + 2 * y for y in column(rows)]}
    problem = {"kind": "regression", "table": table, "scaling": "none", "model": "linear"}
    return {"problem": problem, "start": column(features + 1), "optimizer": {"learning_rate": 0.05}}


def _start_and_table(run: Run) -> Arguments:
    return {"theta": run["trajectory"]["theta"][0], "X": run["data"]["design"], "y": run["data"]["scaled_target"]}


def _eta(run: Run) -> float:
    return float(run["analysis"]["learning_rate"])


def _steps(run: Run) -> int:
    return int(run["final"]["step"])
