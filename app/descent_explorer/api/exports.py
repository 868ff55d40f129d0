"""A run in the forms that other tools take: a link to the page, and a Plotly figure."""

from functools import partial

from typing_extensions import TypedDict

from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.planning import plan_for
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.allowance import Context
from descent_explorer.api.operations import Operation
from descent_explorer.api.runs import verdicts_of
from descent_explorer.export.figure import PlotlyFigure, figure_of
from descent_explorer.export.link import link_of
from descent_explorer.export.run_charts import charts_of
from descent_explorer.export.trace import Trace


class Link(TypedDict):
    """The experiment is inside the address, after the `#`; the server stores nothing."""

    url: str
    """Opens the run in the page."""


def _link(page: str, experiment: Experiment, context: Context) -> Link:
    problem = experiment.build()
    plan_for(experiment, problem)  # refuses what the page would
    return {"url": link_of(experiment, problem, page, context.lang)}


def _figure(experiment: Experiment, context: Context) -> PlotlyFigure:
    trial, lang = Trial(experiment, context.allowance.execute), context.lang
    return figure_of(charts_of([Trace.of(trial)], lang), verdicts_of(trial, lang)[0]["title"], lang)


figure = Operation(Experiment, _figure)


def link_to(page: str) -> Operation[Experiment, Link]:
    """`page` is the address at which the explorer is served."""
    return Operation(Experiment, partial(_link, page))
