"""A run, at the steps that are drawn."""

from dataclasses import dataclass

from descent_explorer.analysis.effort import SECOND, affordable_points
from descent_explorer.analysis.trial import Trial
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.runs import Points
from descent_explorer.engine.thinning import thin
from descent_explorer.export.chart import RUN_COLORS, ChartMark

_FEWEST_STEPS, _MOST_STEPS = 20, 300
"""Enough to show a path's shape, however slow its cost; and about one for each pixel of a chart's width."""


@dataclass(frozen=True)
class Trace:
    trial: Trial
    steps: Ints
    points: Points
    name: str = ""
    color: str = RUN_COLORS[0]

    @classmethod
    def of(cls, trial: Trial) -> "Trace":
        affordable = max(affordable_points(trial.problem.objective, SECOND), _FEWEST_STEPS)
        steps = thin(trial.end, min(affordable, _MOST_STEPS))
        return cls(trial, steps, trial.runs.at(steps[:, None]))

    @property
    def theta(self) -> Array:
        return self.points.theta[:, 0]

    def mark(self, x: Array, y: Array) -> ChartMark:
        return ChartMark("path", x, y, self.color, self.name, steps=self.steps)
