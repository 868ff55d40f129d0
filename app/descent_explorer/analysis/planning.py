"""From an experiment to the engine's plan, with the defaults that the request left open."""

from dataclasses import replace
from typing import cast

import numpy as np

from descent_explorer.analysis.defaults import default_rate
from descent_explorer.analysis.experiment import Experiment, Schedule
from descent_explorer.analysis.network.log import curvature_steps
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.closed_form import ClosedForm
from descent_explorer.engine.forecast.theorems import flat_beta
from descent_explorer.engine.gradients import GradientNoise
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.optimizers.base import Hyperparameters, Method
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.schedules import RateSchedule
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.problems.base import Problem

_OPEN_EPOCHS = 100  # mini-batches seldom arrive, and have shown their fate by then
_OPEN_COSINE_STEPS = 1000  # a cosine needs a length to fall over


def plan_for(
    experiment: Experiment, problem: Problem, rates: Array | None = None, momenta: Array | None = None
) -> Plan:
    """One run, or one for each of `rates`, of `momenta`, or of the problem's own rows of eigenvalues."""
    optimizer, stop = experiment.optimizer, experiment.stop
    momentum = optimizer.momentum if momenta is None else momenta[:, None] if len(momenta) > 1 else float(momenta[0])
    hyper = Hyperparameters(momentum, optimizer.betas, optimizer.alpha, optimizer.eps, optimizer.weight_decay)
    method = optimizer.rule(problem.objective, hyper)
    batches = _batches(experiment, problem, method)
    schedule, steps = optimizer.schedule if method.reads_rate else Schedule(), _asked_steps(experiment, batches)
    plan = Plan(
        method,
        np.array([optimizer.learning_rate or 1.0]),
        problem.start[None],
        steps,
        RateSchedule(schedule.kind, schedule.decay, schedule.factor, schedule.every, steps),
        batches,
        asked_steps=steps,
        gradient_norm=stop.gradient_norm,
        relative_decrease=stop.relative_decrease,
        patience=stop.patience,
        held_out_cost=problem.held_out_cost,
        readout=problem.readout(),
        noise=_noise(experiment, method),
        clip_norm=optimizer.clip_norm,
    )
    if experiment.is_open_ended:
        plan = _left_open(plan, problem)
    if problem.network:
        plan = replace(plan, watched=tuple(curvature_steps(plan).tolist()))
    if rates is None:
        rates = plan.rates if optimizer.learning_rate else np.ravel(default_rate(problem, plan, optimizer.headroom))
    curvature = quadratic.extremes[0] if (quadratic := problem.objective.quadratic) else 0
    runs = np.broadcast(rates, flat_beta(method), curvature).size
    return plan if rates is plan.rates and runs == 1 else plan.at_rates(rates * np.ones(runs))


def execute(plan: Plan) -> Runs:
    return ClosedForm(plan, cast(Quadratic, plan.method.objective)) if plan.has_closed_form else Loop(plan)


def _batches(experiment: Experiment, problem: Problem, method: Method) -> Batches | None:
    batch = experiment.batch
    if batch is None:
        return None
    if problem.objective.rows is None:
        raise InputError("request.needs_rows", ("batch",), name="batch")
    rows = problem.objective.rows.row_count
    if batch.size >= rows:
        return None
    if not method.takes_batches:
        raise InputError("request.no_batches", ("batch",), method=experiment.optimizer.method)
    return Batches(rows, batch.size, batch.shuffle, batch.seed)


def _noise(experiment: Experiment, method: Method) -> GradientNoise | None:
    optimizer = experiment.optimizer
    if optimizer.gradient_noise is None:
        return None
    if not method.takes_batches:
        raise InputError("request.no_noise", ("optimizer", "gradient_noise"), method=optimizer.method)
    return GradientNoise(optimizer.gradient_noise, optimizer.noise_seed, method.objective.dimension)


def _asked_steps(experiment: Experiment, batches: Batches | None) -> int:
    """The run's length or, if that is left open, the last step that `at` asks for."""
    per_epoch, last_asked = batches.per_epoch if batches else 1, max(experiment.at or [0])
    steps = experiment.steps if experiment.epochs is None else experiment.epochs * per_epoch
    if steps is None:
        return last_asked
    if last_asked > steps:
        raise InputError("request.at_past_end", ("at",), step=last_asked, last=steps)
    if steps > LIMITS.closed_form_steps:
        raise InputError("request.too_many_steps", ("epochs",), needed=steps, limit=LIMITS.closed_form_steps)
    return steps


def _left_open(plan: Plan, problem: Problem) -> Plan:
    # A tolerance that the request sets is not cut short by ours.
    until_reached = None if plan.gradient_norm or plan.relative_decrease else plan.asked_steps
    steps = max(open_steps(plan, problem), plan.asked_steps)
    return replace(plan, steps=steps, until_reached=until_reached, schedule=replace(plan.schedule, total=steps))


def open_steps(plan: Plan, problem: Problem) -> int:
    """How long a run lasts, at most, when the request does not say."""
    if plan.has_closed_form:
        return LIMITS.closed_form_steps
    if plan.batches:
        return min(problem.open_steps, _OPEN_EPOCHS * plan.batches.per_epoch)
    return _OPEN_COSINE_STEPS if plan.schedule.kind == "cosine" else problem.open_steps
