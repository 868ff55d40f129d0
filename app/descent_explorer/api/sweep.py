"""One experiment over many values of one setting, as one batch."""

from dataclasses import replace

import numpy as np

from descent_explorer.analysis.effort import evaluation_effort
from descent_explorer.analysis.planning import plan_for
from descent_explorer.analysis.trial import Ensemble
from descent_explorer.api.allowance import Context
from descent_explorer.api.details import boundaries_of, theory_line
from descent_explorer.api.runs import analyses_of, finals_of, verdicts_of, whole
from descent_explorer.api.schema.answers import Sweep, SweptRun
from descent_explorer.api.schema.descent import RunTrajectory
from descent_explorer.api.schema.requests import SweepRequest
from descent_explorer.engine.arrays import Array, rounded
from descent_explorer.engine.forecast.fates import Basis
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.thinning import thin
from descent_explorer.errors import InputError, under
from descent_explorer.pictures.landscape import ellipses_of
from descent_explorer.problems.base import Problem


def sweep_of(request: SweepRequest, context: Context) -> Sweep:
    values = np.array(request.values)
    with under("experiment"):
        problem = request.experiment.build()
        plan = _plan(request, problem, values)
    if request.starts:
        plan = replace(plan, start=_checked(request.starts, problem))
    with under("experiment"):
        # Only a path comes with a count. But without a theorem, the run that counts also tells the pattern.
        wants_counts = request.paths or not plan.has_theorem
        ensemble = Ensemble(problem, context.allowance.execute(plan), wants_counts=wants_counts)
    runs, theory, fates = ensemble.runs, ensemble.theory, ensemble.fates
    ends, quadratic = runs.ends_points, plan.method.objective.quadratic
    return {
        "values": request.values,
        "learning_rate": plan.rates,
        "outcome": [fate.outcome for fate in fates],
        "pattern": [fate.pattern for fate in fates],
        "basis": Basis.OBSERVED if Basis.OBSERVED in {fate.basis for fate in fates} else Basis.THEOREM,
        "rho": 1 - theory.gap,
        "steps_needed": whole(theory.steps_needed),
        "lambda_min": (quadratic.extremes[1] if quadratic else np.nan) * np.ones(len(values)),
        "best_learning_rate": theory.best_rate,
        "best_rho": 1 - theory.best_gap,
        "final_step": runs.ends,
        "final_theta": ends.theta[1],
        "final_cost": ends.cost[1],
        "cost_ratio": ends.cost[1] / ends.cost[0],
        "reached": runs.reached,
        "runs": _runs(request, ensemble, context) if request.paths else None,
    }


def _plan(request: SweepRequest, problem: Problem, values: Array) -> Plan:
    experiment = request.experiment
    if request.setting == "learning_rate":
        return plan_for(experiment, problem, rates=values)
    if request.setting == "momentum":
        return plan_for(experiment, problem, momenta=values)
    return plan_for(experiment, problem.varied(request.setting, values))


def _checked(starts: list[list[float]], problem: Problem) -> Array:
    for index, start in enumerate(starts):
        try:
            problem.check_start(np.array(start))
        except InputError as error:
            error.loc = ("starts", index)
            raise
    return np.array(starts)


def _runs(request: SweepRequest, ensemble: Ensemble, context: Context) -> list[SweptRun]:
    problem, theory, quadratic = ensemble.problem, ensemble.theory, ensemble.plan.method.objective.quadratic
    gap = np.where(np.isnan(theory.best_rate), np.nan, theory.gap)
    predicted = theory_line(ensemble.runs.ends_points.excess[0], gap, ensemble.runs.ends).tolist()
    parts = finals_of(ensemble), analyses_of(ensemble), verdicts_of(ensemble, context.lang), predicted
    runs = [
        SweptRun(trajectory=trajectory, final=final, analysis=analysis, verdict=verdict, predicted_end=end)
        for trajectory, final, analysis, verdict, end in zip(_paths(request, ensemble, context), *parts, strict=True)
    ]
    if request.setting == "condition" and quadratic:
        plane, values = problem.plane(), np.atleast_2d(quadratic.eigenvalues)
        shapes = ellipses_of(plane.centre, plane.start, values, quadratic.vectors.T, problem.region(plane))[0]
        for run, ellipses in zip(runs, shapes, strict=True):
            run["ellipses"] = ellipses
        for run, curve in zip(runs, theory.rho_curves() if ensemble.plan.has_theorem else [], strict=False):
            run["rho_curve"] = curve
    if problem.data and problem.data.has_class_plane and not problem.network:
        boundaries = boundaries_of(problem.data, ensemble.runs.ends_points.theta[1], context.allowance, "values")
        for run, boundary in zip(runs, boundaries, strict=True):
            run["boundary"] = boundary
    return runs


def _paths(request: SweepRequest, ensemble: Ensemble, context: Context) -> list[RunTrajectory]:
    runs, objective, ends = ensemble.runs, ensemble.problem.objective, ensemble.runs.ends.tolist()
    by_end = {end: thin(end, request.experiment.max_points) for end in set(ends)}
    steps = np.tile(runs.ends, (max(map(len, by_end.values())), 1))
    context.allowance.admit(2 * evaluation_effort(objective, steps.size))
    context.allowance.admit_answer(steps.size * max(4, objective.dimension), "values")
    for end, chosen in by_end.items():
        steps[: len(chosen), runs.ends == end] = chosen[:, None]
    points, plane = runs.at(steps), ensemble.problem.plane(request.experiment.plane)
    arrays = plane.position(points.theta).swapaxes(0, 1), points.cost.T, points.excess.T
    positions, costs, excess = (rounded(array, request.digits) if request.digits else array for array in arrays)
    paths = []
    for run, (end, has_minimizer) in enumerate(zip(ends, runs.has_minimizer.tolist(), strict=True)):
        shown = run, slice(len(by_end[end]))
        path = RunTrajectory(step=by_end[end], cost=costs[shown], excess_cost=excess[shown] if has_minimizer else None)
        path["position" if plane.is_slice else "theta"] = positions[shown]
        paths.append(path)
    return paths
