"""From the request for a picture to its drawing."""

from descent_explorer.analysis.effort import step_effort
from descent_explorer.analysis.planning import plan_for
from descent_explorer.api.allowance import Context
from descent_explorer.api.schema.requests import BasinsRequest, LandscapeRequest, StabilityRequest
from descent_explorer.engine.forecast.ahead import FIRST_LOOK
from descent_explorer.errors import InputError, under
from descent_explorer.pictures.landscape import landscape_of
from descent_explorer.pictures.maps import basins_of, from_every_start, stability_of
from descent_explorer.pictures.shapes import Basins, Landscape, Stability


def landscape(request: LandscapeRequest, context: Context) -> Landscape:
    problem = request.build()
    box = request.window.box(problem.objective.dimension) if request.window else None
    return landscape_of(problem, problem.plane(request.plane), context.lang, box, request.aspect, request.surface or 0)


def basins(request: BasinsRequest, context: Context) -> Basins:
    with under("experiment"):
        problem = request.experiment.build()
        if problem.objective.dimension > 2:
            raise InputError("request.basins_dimension", ("problem",))
        plan = plan_for(request.experiment, problem)
    box = (request.window and request.window.box(problem.objective.dimension)) or problem.region(problem.plane())
    plan = from_every_start(plan, box, request.size)
    # A cosine's fate lies at its end, so all its steps must be made.
    context.allowance.admit(max(plan.schedule.total * (plan.schedule.kind == "cosine"), FIRST_LOOK) * step_effort(plan))
    return basins_of(plan, problem.terrain, box, request.size)


def stability(request: StabilityRequest, context: Context) -> Stability:
    with under("experiment"):
        return stability_of(
            request.experiment.build().objective, request.experiment.optimizer.rule.theory, request.size
        )
