"""From an experiment to the engine's plan, with the defaults that the request left open."""

from dataclasses import replace
from typing import cast

import numpy as np

from descent_explorer.analysis.experiment import Experiment
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.closed_form import ClosedForm
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.optimizers.base import Hyperparameters, Method
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.schedules import Schedule
from descent_explorer.engine.theory import PlainTheory, Scalars
from descent_explorer.engine.verdict import flat_beta
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.problems.base import Problem

_OPEN_EPOCHS = 100
_OPEN_COSINE_STEPS = 1000


def plan_for(
    experiment: Experiment, problem: Problem, rates: Array | None = None, momenta: Array | None = None
) -> Plan:
    """One run, or one for each of `rates`, of `momenta`, or of the problem's own rows of eigenvalues."""
    optimizer, stop = experiment.optimizer, experiment.stop
    momentum = optimizer.momentum if momenta is None else momenta[:, None] if len(momenta) > 1 else float(momenta[0])
    hyper = Hyperparameters(momentum, optimizer.betas, optimizer.alpha, optimizer.eps)
    method = optimizer.rule(problem.objective, hyper)
    batches = _batches(experiment, problem, method)
    if rates is None:
        rates = np.atleast_1d(optimizer.learning_rate or default_rate(problem, method, batches, optimizer.headroom))
    curvature = quadratic.extremes[0] if (quadratic := problem.objective.quadratic) else 0
    rates = rates * np.ones(np.broadcast(rates, flat_beta(method), curvature).shape)
    schedule = optimizer.schedule
    plan = Plan(
        method,
        rates,
        np.tile(problem.start, (len(rates), 1)),
        0,
        Schedule(schedule.kind, schedule.decay, schedule.factor, schedule.every, 0),
        batches,
        gradient_norm=stop.gradient_norm,
        relative_decrease=stop.relative_decrease,
        patience=stop.patience,
        held_out_cost=problem.held_out_cost,
    )
    return _with_length(plan, experiment)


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


def _with_length(plan: Plan, experiment: Experiment) -> Plan:
    per_epoch = plan.batches.per_epoch if plan.batches else 1
    steps = experiment.steps if experiment.epochs is None else experiment.epochs * per_epoch
    last_asked = max(experiment.at or [0])
    if steps is not None and last_asked > steps:
        raise InputError("request.at_past_end", ("at",), step=last_asked, last=steps)
    if steps is not None and steps > LIMITS.closed_form_steps:
        raise InputError("request.too_many_steps", ("epochs",), needed=steps, limit=LIMITS.closed_form_steps)
    if steps is not None:
        return replace(plan, steps=steps, asked_steps=steps, schedule=replace(plan.schedule, total=steps))
    # A tolerance that the request sets is not cut short by ours.
    until_reached = None if plan.gradient_norm or plan.relative_decrease else last_asked
    steps = max(open_steps(plan), last_asked)
    schedule = replace(plan.schedule, total=steps)
    return replace(plan, steps=steps, asked_steps=last_asked, until_reached=until_reached, schedule=schedule)


def open_steps(plan: Plan) -> int:
    """How long a run lasts, at most, when the request does not say."""
    if plan.has_closed_form:
        return LIMITS.closed_form_steps
    if plan.batches:
        return min(LIMITS.open_loop_steps, _OPEN_EPOCHS * plan.batches.per_epoch)
    return _OPEN_COSINE_STEPS if plan.schedule.kind == "cosine" else LIMITS.open_loop_steps


def highest_rate(objective: Quadratic, theory: PlainTheory, beta: Scalars) -> Array:
    """Just clear of the limit, with which the best step merges in floating point when κ is huge."""
    return theory.limit(beta) / objective.extremes[0] * (1 - 4 * objective.tolerance)


def best_rate(objective: Quadratic, theory: PlainTheory, beta: Scalars) -> Array:
    return np.minimum(theory.best_rate(*objective.extremes, beta), highest_rate(objective, theory, beta))


def default_rate(problem: Problem, method: Method, batches: Batches | None, headroom: float) -> Scalars:
    """The best fixed step where theory gives one, else a safe one."""
    quadratic, rows = problem.objective.quadratic, problem.objective.rows
    if quadratic and quadratic.has_minimum and quadratic.curved.any() and method.theory and not batches:
        beta = flat_beta(method)
        highest = (1 - headroom) * highest_rate(quadratic, method.theory, beta)
        return np.minimum(best_rate(quadratic, method.theory, beta), highest)
    curvature, distance = problem.scales()
    if batches and rows:
        # The expected curvature of a batch lies between the whole table's and the worst row's.
        curvature = 2 * (curvature + (rows.row_curvature() - curvature) / batches.size)
    rate = method.safe_rate(curvature or 10.0, distance or 1.0)
    return float(f"{np.clip(rate, 1e-300, 1e300):.2g}")
