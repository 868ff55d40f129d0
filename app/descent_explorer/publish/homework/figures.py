"""A question's figure. Like the page, it leaves the path out until the question is answered."""

import json
from dataclasses import dataclass

import numpy as np

from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.allowance import HOSTED
from descent_explorer.export.fit_chart import fit_chart
from descent_explorer.export.run_charts import landscape_chart
from descent_explorer.export.still import svg_of
from descent_explorer.export.trace import Trace
from descent_explorer.models import merge_patch
from descent_explorer.publish.homework.problem import Problem

WIDTH = 340
"""In pixels, of which its letters take 12: they are still legible on a third of a page."""
_START_ONLY = {"steps": 0, "epochs": None, "stop": None, "at": None, "optimizer": None, "batch": None}
_OF_THE_DATA = ("scatter", "fit")
_OF_THE_COST = ("plot", "surface")


@dataclass(frozen=True)
class Figure:
    svg: str
    title: str


class Figures:
    """Many problems share one figure, which is drawn once."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._drawn: dict[str, Figure | None] = {}

    def of(self, problem: Problem) -> Figure | None:
        step = problem.step
        request = problem.shown if step.hide is False else merge_patch(problem.shown, _START_ONLY)
        key = json.dumps([request, step.main, repr(step.window)], sort_keys=True)
        if key not in self._drawn:
            with np.errstate(all="ignore"):
                self._drawn[key] = self._draw(problem, Trial(Experiment.model_validate(request), HOSTED.execute))
        return self._drawn[key]

    def _draw(self, problem: Problem, trial: Trial) -> Figure | None:
        """The first of the step's large views that paper can show."""
        traces, window = [Trace.of(trial)], problem.step.window
        for view in problem.step.main or ["plot"]:
            chart = None
            if view in _OF_THE_DATA:
                chart = fit_chart(traces, self._lang)
            elif view in _OF_THE_COST:
                box = window and window.box(trial.problem.objective.dimension)
                box = box or trial.problem.region(trial.problem.plane(trial.experiment.plane))
                chart = landscape_chart(traces, self._lang, box)
            if chart:
                # A title would speak of a path that is not there.
                return Figure(
                    svg_of([chart._replace(title="")], self._lang, WIDTH), f"{chart.x.label}, {chart.y.label}"
                )
        return None
