"""The functions that a lesson can ask for: what each is called with, and what the engine says that it must return."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.trial import Trial
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.design import Design
from descent_explorer.lessons.code import programs
from descent_explorer.lessons.code.schema import Arguments, PathCalls, TaskName

Request = dict[str, Any]


class TrialCall(NamedTuple):
    """One of those on which her function is tried."""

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
    def call(self, run: Trial) -> TrialCall: ...

    @abstractmethod
    def path_calls(self, run: Trial) -> PathCalls | None:
        """None if the run lacks a setting that the function takes."""

    def point(self, run: Trial, before: Array, result: Array) -> Array:
        """Where a call of the path leaves θ."""
        return result[: len(before)]


class Gradient(Task):
    """gradient(theta, X, y)"""

    program, slips = staticmethod(programs.gradient), programs.GRADIENT_SLIPS

    def requests(self, draw: random.Random) -> list[Request]:
        # As many rows as columns too: there, a missing transpose raises no error.
        return [_regression(draw, rows, features) for rows, features in [(3, 1), (5, 1), (7, 2), (3, 2), (6, 3)]]

    def call(self, run: Trial) -> TrialCall:
        return TrialCall(_start_and_table(run), [run.problem.objective.gradient(run.problem.start)])

    def path_calls(self, run: Trial) -> PathCalls:
        return {"arguments": _start_and_table(run), "changes": [{}] * run.end, "carry": (1, -run.rate)}

    def point(self, run: Trial, before: Array, result: Array) -> Array:
        return before - run.rate * result


class Epoch(Task):
    """epoch(theta, X, y, order, batch_size, eta)"""

    program, slips = staticmethod(programs.epoch), programs.EPOCH_SLIPS

    def requests(self, draw: random.Random) -> list[Request]:
        # Batches that divide the rows, that leave a short one, of one row, and larger than the table.
        return [
            _regression(draw, rows, features) | {"batch": {"size": size, "seed": draw.randrange(1000)}, "epochs": 1}
            for rows, features, size in [(4, 1, 2), (5, 1, 2), (7, 2, 3), (5, 1, 1), (8, 2, 5), (4, 1, 6)]
        ]

    def call(self, run: Trial) -> TrialCall:
        assert run.experiment.batch
        batches = {"order": self._orders(run)[0], "batch_size": run.experiment.batch.size}
        return TrialCall(_start_and_table(run) | batches | {"eta": run.rate}, [run.theta])

    def path_calls(self, run: Trial) -> PathCalls | None:
        if not (run.experiment.batch and (changes := [{"order": order} for order in self._orders(run)])):
            return None
        return {"arguments": self.call(run).arguments, "changes": changes, "carry": (0, 1)}

    def _orders(self, run: Trial) -> list[list[int]]:
        """Of each whole epoch. A single batch is never shuffled."""
        rows = _design(run).rows
        taken = [row for batch in islice(run.plan.batches or (), run.end) for row in batch.tolist()] or [*range(rows)]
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

    def call(self, run: Trial) -> TrialCall:
        ends = {"tolerance": run.experiment.stop.gradient_norm, "max_steps": run.experiment.steps}
        return TrialCall(_start_and_table(run) | {"eta": run.rate} | ends, [run.theta, run.end])

    def path_calls(self, run: Trial) -> PathCalls | None:
        if not (run.experiment.stop.gradient_norm and run.experiment.steps):
            return None
        changes = [{"max_steps": steps + 1} for steps in range(run.experiment.steps)]
        return {"arguments": self.call(run).arguments, "changes": changes, "carry": None}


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

    def call(self, run: Trial) -> TrialCall:
        design = _design(run)
        table = {"km": design.table.features[:, 0].tolist(), "price": design.table.targets.tolist()}
        return TrialCall(table | {"eta": run.rate, "steps": run.end}, [design.in_data_units(run.theta)])

    def path_calls(self, run: Trial) -> PathCalls:
        changes = [{"steps": steps + 1} for steps in range(run.end)]
        return {"arguments": self.call(run).arguments, "changes": changes, "carry": None}

    def point(self, run: Trial, before: Array, result: Array) -> Array:
        """Her line is in the data's units, and the plot in scaled ones."""
        (intercept, slope), x, y = result, _design(run).scaling, _design(run).target_scaling
        return np.append(y.apply(intercept + slope * x.shift[0]), slope * x.scale[0] / y.scale)


TASKS: dict[TaskName, Task] = {"gradient": Gradient(), "epoch": Epoch(), "descend": Descend(), "train": Train()}


@lru_cache(maxsize=64)
def calls_of(name: TaskName, variant: int) -> list[TrialCall]:
    return [TASKS[name].call(run_of(request)) for request in TASKS[name].requests(random.Random(variant))]


@np.errstate(all="ignore")
def run_of(request: Request) -> Trial:
    return Trial(Experiment.model_validate(request))


def _regression(draw: random.Random, rows: int, features: int) -> Request:
    """Small round numbers, none of them 0 or 1, which would hide a slip. η is safe for any such table."""

    def column(length: int) -> list[float]:
        return draw.sample([-2.5, -2.0, -1.5, -0.5, 0.5, 1.5, 2.0, 2.5], length)

    table = {f"x{index}": column(rows) for index in range(features)} | {"y": [3 + 2 * y for y in column(rows)]}
    problem = {"kind": "regression", "table": table, "scaling": "none", "model": "linear"}
    return {"problem": problem, "start": column(features + 1), "optimizer": {"learning_rate": 0.05}}


def _design(run: Trial) -> Design:
    assert run.problem.data
    return run.problem.data.design


def _start_and_table(run: Trial) -> Arguments:
    return {"theta": run.problem.start.tolist(), "X": _design(run).matrix.tolist(), "y": _design(run).targets.tolist()}
