"""A network's run in pieces, with its pictures. A request carries what the last piece left: nothing is stored."""

from dataclasses import replace
from typing import Annotated, Any, cast

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from descent_explorer.analysis.effort import SECOND, evaluation_effort, kept_step_effort
from descent_explorer.analysis.experiment import Experiment, Setting
from descent_explorer.analysis.network.log import (
    MOST_READINGS,
    Costs,
    Curvatures,
    TrainingLog,
    cost_steps,
    steps_within,
)
from descent_explorer.analysis.planning import execute
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.allowance import Allowance, Context
from descent_explorer.api.descent import descent_of
from descent_explorer.api.encoding import plain
from descent_explorer.api.operations import Operation
from descent_explorer.api.schema.descent import Descent
from descent_explorer.api.schema.requests import Window
from descent_explorer.engine.arrays import Array, rounded
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.runs import Bookmark, Plan, Runs
from descent_explorer.errors import InputError, under
from descent_explorer.limits import LIMITS
from descent_explorer.models import Model, Number, Theta
from descent_explorer.pictures.network import Frames, NetworkPicture, NetworkScene
from descent_explorer.pictures.slice import PathSlice, slice_along

_FIRST_EFFORT = SECOND / 10
"""So that a picture follows a change at once."""
_LATER_EFFORT = SECOND / 2
_DRAWN_DIGITS = 6
_SKIP_EFFORT = 0.02
"""Of drawing one number of a batch's order or of the noise. A piece draws again those of the steps before it."""

_Step = Annotated[int, Field(ge=0, le=LIMITS.loop_steps)]
_Values = Annotated[list[Number | None], Field(max_length=LIMITS.network_parameters, fail_fast=True)]
_Reading = tuple[_Step, Number | None, Number | None]


class Resume(Model):
    """Where a piece ended. Send it back as it came. Null is a figure that is not finite."""

    step: _Step
    """How many steps have been made."""
    theta: Theta
    """The point that they led to."""
    state: Annotated[dict[str, Number | _Values | None], Field(max_length=8)]
    """What the method remembers, by name."""
    lowest_validation: tuple[_Step, Number | None]
    """The step and the cost that `patience` compares with."""
    costs: Annotated[list[_Reading], Field(min_length=1, max_length=MOST_READINGS)]
    """So far: a step, its cost and its validation cost."""
    curvatures: Annotated[list[_Reading], Field(min_length=1, max_length=MOST_READINGS)]
    """So far: a step, its curvature and the limit."""


class TrainingRequest(Model):
    experiment: Experiment
    """Of a network, and the same for every piece. Its `at`, `max_points` and `details` are not read."""
    resume: Resume | None = None
    """Left out for the first piece."""
    window: Window | None = None
    """The part of the inputs' plane to draw; by default, one that holds the rows."""


class Piece(TypedDict):
    descent: Descent
    """Its trajectory is this piece's alone, with θ to six digits. The last piece has the verdict and the findings."""
    scene: NetworkScene
    """What the picture keeps from step to step."""
    frames: Frames
    """What it changes at each step."""
    resume: Resume | None
    """Null for the last piece."""


class SliceRequest(Model):
    experiment: Setting
    """The problem on which the path was made."""
    path: Annotated[list[Theta], Field(min_length=1, max_length=LIMITS.sweep_values, fail_fast=True)]
    """Such as a trajectory's `theta`."""


def _piece(request: TrainingRequest, context: Context) -> Piece:
    resume, experiment = request.resume, request.experiment.model_copy(update={"at": None, "details": False})

    def one_piece(plan: Plan) -> Runs:
        if not plan.watched:
            raise InputError("network.needed", ("problem",))
        return execute(_cut(plan, resume, context.allowance))

    with under("experiment"):
        trial = Trial(experiment, one_piece, _log_from(resume) if resume else None)
        runs, problem, run = cast(Loop, trial.runs), trial.problem, trial.trainings[0]
        steps = np.union1d(run.log.costs.step[run.log.costs.step > runs.first], [runs.first, trial.end])
        descent = descent_of(trial, context, steps)
    assert problem.data
    thetas = descent["trajectory"]["theta"]
    box = request.window.box(run.network.layers.widths[0]) if request.window else None
    picture = NetworkPicture(run.network, problem.data, box)
    frames = picture.frames(thetas)
    if problem.data.has_classes:
        frames["accuracy"] = run.network.accuracy(thetas)
        if problem.held_out_network:
            frames["validation_accuracy"] = problem.held_out_network.accuracy(thetas)
    descent["trajectory"]["theta"] = rounded(thetas, _DRAWN_DIGITS)
    mark = runs.bookmark()
    return {
        "descent": descent,
        "scene": picture.scene(context.lang),
        "frames": frames,
        "resume": _resume_from(mark, run.log) if mark else None,
    }


def _cut(plan: Plan, resume: Resume | None, allowance: Allowance) -> Plan:
    if plan.steps > LIMITS.loop_steps:
        raise InputError("request.too_many_steps", ("steps",), needed=plan.steps, limit=LIMITS.loop_steps)
    first = resume.step if resume else 0
    count = max(steps_within(plan, _LATER_EFFORT if resume else _FIRST_EFFORT), 1)
    drawn = (plan.batches.size if plan.batches else 0) + (plan.noise.dimension if plan.noise else 0)
    allowance.admit(count * kept_step_effort(plan) + (plan.steps * (_SKIP_EFFORT * drawn + bool(drawn))))
    return replace(plan, resumes=_bookmark_from(resume, plan) if resume else None, pause=min(first + count, plan.steps))


def _bookmark_from(resume: Resume, plan: Plan) -> Bookmark:
    fresh, dimension = plan.method.init(), plan.start.shape[1]
    values = {
        name: np.nan_to_num(np.array(value, dtype=np.float64), nan=np.inf) for name, value in resume.state.items()
    }
    fits = (
        set(values) == set(fresh._fields if fresh else ())
        and all(value.shape in ((), (dimension,)) for value in values.values())
        and len(resume.theta) == dimension
        and resume.step < plan.steps
        and [reading[0] for reading in resume.costs] == [step for step in cost_steps(plan) if step <= resume.step]
    )
    if not fits:
        raise InputError("network.other_run", ())
    state: Any = fresh and fresh._replace(**{name: value[()] for name, value in values.items()})
    step, lowest = resume.lowest_validation
    return Bookmark(resume.step, np.array(resume.theta), state, np.inf if lowest is None else lowest, step)


def _log_from(resume: Resume) -> TrainingLog:
    def columns(readings: list[_Reading]) -> tuple[Any, Array, Array]:
        steps, first, second = np.array(readings, dtype=np.float64).T
        return steps.astype(np.int64), first, second

    return TrainingLog(Costs(*columns(resume.costs)), Curvatures(*columns(resume.curvatures)))


def _resume_from(mark: Bookmark, log: TrainingLog) -> Resume:
    costs, curvatures = (list(zip(*vars(readings).values(), strict=True)) for readings in (log.costs, log.curvatures))
    fields = {
        "step": mark.step,
        "theta": mark.theta,
        "state": mark.state._asdict() if mark.state else {},
        "lowest_validation": (mark.lowest_step, mark.lowest_held_out),
        "costs": costs,
        "curvatures": curvatures,
    }
    return cast(Resume, plain(fields))


def _slice(request: SliceRequest, context: Context) -> PathSlice:
    with under("experiment"):
        objective = request.experiment.build().objective
    if objective.dimension < 2 or any(len(theta) != objective.dimension for theta in request.path):
        raise InputError("network.path_length", ("path",), count=objective.dimension)
    context.allowance.admit(evaluation_effort(objective, 100))
    return slice_along(objective, np.array(request.path))


training = Operation(TrainingRequest, _piece)
path_slice = Operation(SliceRequest, _slice)
