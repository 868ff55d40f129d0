"""One experiment over many values of one setting, as one batch."""

from dataclasses import replace
from typing import cast

import numpy as np

from descent_explorer import work
from descent_explorer.analysis.planning import execute, plan_for
from descent_explorer.analysis.theory import Theory
from descent_explorer.analysis.wording import Words, describe
from descent_explorer.api.details import theory_line
from descent_explorer.api.encoding import check_answer_size, listed, rounded, whole
from descent_explorer.api.schema.answers import Sweep, SweptPath
from descent_explorer.api.schema.problems import QuadraticProblem
from descent_explorer.api.schema.requests import SweepRequest
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.base import evaluation_work
from descent_explorer.engine.objectives.quadratic import Quadratic, Valley
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.thinning import thin
from descent_explorer.engine.verdict import REASONS, judge
from descent_explorer.errors import InputError, under
from descent_explorer.pictures.landscape import ellipses_of
from descent_explorer.problems.base import Prepared, check_start, prepare
from descent_explorer.problems.plane import Plane


def sweep_of(request: SweepRequest, lang: str) -> Sweep:
    values = np.array(request.values)
    with under("experiment"):
        problem = prepare(request.experiment)
        plan = _plan(request, problem, values)
    if request.starts:
        plan = replace(plan, start=_checked(request.starts, problem))
    runs, theory = execute(plan), Theory(plan)
    reasons, ends, bowl = judge(runs), runs.ends_points, plan.method.objective
    work.spend(len(values) * (3 + 0.15 * problem.objective.dimension))
    flattest = bowl.extremes[1] if isinstance(bowl, Quadratic) else np.nan
    return {
        "values": request.values,
        "learning_rate": listed(plan.rates),
        "outcome": [REASONS[reason][0] for reason in reasons],
        "pattern": [REASONS[reason][1] for reason in reasons],
        "basis": plan.basis,
        "rho": listed(1 - theory.gap),
        "steps_needed": [whole(steps) for steps in theory.steps_needed.tolist()],
        "lambda_min": listed(flattest * np.ones(len(values))),
        "best_learning_rate": listed(theory.best_rate),
        "best_rho": listed(1 - theory.best_gap),
        "final_step": runs.ends.tolist(),
        "final_theta": listed(ends.theta[1]),
        "final_cost": listed(ends.cost[1]),
        "cost_ratio": listed(ends.cost[1] / ends.cost[0]),
        "reached": runs.reached.tolist(),
        "paths": _paths(request, problem, runs, theory, describe(runs, theory, reasons, lang))
        if request.paths
        else None,
    }


def _plan(request: SweepRequest, problem: Prepared, values: Array) -> Plan:
    experiment = request.experiment
    if request.setting == "learning_rate":
        return plan_for(experiment, problem, rates=values)
    if request.setting == "momentum":
        return plan_for(experiment, problem, momenta=values)
    valley = cast(QuadraticProblem, experiment.problem)
    conditions = values if len(values) > 1 else float(values[0])
    return plan_for(experiment, replace(problem, objective=Valley(conditions, valley.lambda_max, valley.angle)))


def _checked(starts: list[list[float]], problem: Prepared) -> Array:
    work.spend(len(starts) * (30 + 2 * evaluation_work(problem.objective, 1)))
    for index, start in enumerate(starts):
        try:
            check_start(problem.objective, np.array(start), given=True)
        except InputError as error:
            error.loc = ("starts", index)
            raise
    return np.array(starts)


def _paths(request: SweepRequest, problem: Prepared, runs: Runs, theory: Theory, words: list[Words]) -> list[SweptPath]:
    experiment, ends = request.experiment, runs.ends.tolist()
    by_end = {end: thin(end, experiment.max_points) for end in set(ends)}
    longest = max(map(len, by_end.values()))
    check_answer_size(len(ends) * longest * max(4, problem.objective.dimension), "values")
    work.spend(len(ends) * (20 + 0.5 * longest))
    steps = np.tile(runs.ends, (longest, 1))
    for end, chosen in by_end.items():
        steps[: len(chosen), runs.ends == end] = chosen[:, None]
    points, plane = runs.at(steps), Plane(problem, experiment.plane)
    excess = runs.has_minimizer
    predicted = theory_line(points.excess[0], theory.gap + 0 * theory.limit, runs.ends)
    arrays = [plane.position(points.theta).swapaxes(0, 1), np.where(excess, points.excess, points.cost).T, predicted]
    positions, costs, predictions = (
        listed(rounded(array, request.digits) if request.digits else array) for array in arrays
    )
    step_lists = {end: chosen.tolist() for end, chosen in by_end.items()}
    paths: list[SweptPath] = [
        {
            "title": words[run]["title"],
            "message": words[run]["message"],
            "slow": words[run]["slow"],
            "step": step_lists[end],
            "theta": positions[run][: len(step_lists[end])],
            "cost": costs[run][: len(step_lists[end])],
            "excess": bool(excess[run]),
            "predicted_end": predictions[run],
        }
        for run, end in enumerate(ends)
    ]
    if request.setting == "condition":
        valley = cast(Valley, runs.plan.method.objective)
        values = np.atleast_2d(valley.eigenvalues)
        shapes = ellipses_of(plane.centre, plane.start, values, valley.vectors.T, plane.window()[0])[0]
        for path, ellipses in zip(paths, shapes, strict=True):
            path["ellipses"] = ellipses
        for path, curve in zip(paths, theory.rho_curves() if runs.plan.has_theorem else [], strict=False):
            path["rho_curve"] = curve
    return paths
