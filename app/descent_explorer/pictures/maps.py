"""Two maps of many runs: which minimum each start reaches, and momentum's (η, β) plane."""

from dataclasses import replace

import numpy as np

from descent_explorer import work
from descent_explorer.analysis.planning import plan_for
from descent_explorer.analysis.theory import best_pair
from descent_explorer.api.encoding import listed, rounded
from descent_explorer.api.schema.answers import Basins, Stability
from descent_explorer.api.schema.requests import BasinsRequest, StabilityRequest
from descent_explorer.engine.arrays import length
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.engine.survey import basins, grid_points
from descent_explorer.engine.verdict import mode_gaps
from descent_explorer.errors import InputError, under
from descent_explorer.pictures.landscape import levels_of, stationary_list
from descent_explorer.problems.base import prepare
from descent_explorer.problems.plane import Plane

_BASIN_STEPS = 300


def basins_of(request: BasinsRequest, lang: str) -> Basins:
    with under("experiment"):
        problem = prepare(request.experiment)
        if problem.objective.dimension > 2:
            raise InputError("request.basins_dimension", ("problem",))
        plan = plan_for(request.experiment, problem)
    box = Plane(problem, None).window(request.window)[0]
    axes = box.axes(request.size)
    starts = grid_points(axes).reshape(-1, len(axes))
    steps = _BASIN_STEPS if request.experiment.is_open_ended else plan.steps
    plan = replace(plan, start=starts, rates=np.full(len(starts), plan.rates[0]), steps=steps)
    minima, labels = basins(plan, float(length(box.sides)))
    return {
        "x": axes[0].tolist(),
        "y": axes[1].tolist() if len(axes) == 2 else [],
        "minima": stationary_list(minima),
        "basin": labels.reshape(-1, request.size).tolist(),
    }


def stability_of(request: StabilityRequest, lang: str) -> Stability:
    theory = METHODS[request.experiment.optimizer.method].theory
    with under("experiment"):
        bowl = prepare(request.experiment).quadratic
        if bowl is None or not bowl.has_minimum or not bowl.curved.any():
            raise InputError("request.needs_bowl", ("problem",))
        if theory is None or (best := best_pair(bowl, theory)) is None:
            raise InputError("request.needs_momentum", ("optimizer", "method"))
    work.spend(0.5 * request.size**2)
    momenta = np.linspace(0, 0.995, request.size)
    limits = theory.limit(momenta) / bowl.extremes[0]
    rates = np.linspace(0, 1.08 * limits.max(), request.size)
    grid = grid_points([rates, momenta])
    rho = 1 - mode_gaps(bowl, theory, grid[..., 0], grid[..., 1]).min(axis=0)
    heights = np.unique(best["rho"] + (1 - best["rho"]) * np.array([0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1])).tolist()
    return {
        "learning_rate": rates.tolist(),
        "momentum": momenta.tolist(),
        "rho": listed(rounded(rho, 6)),
        "levels": levels_of(rates, momenta, rho, heights),
        "max_learning_rate": listed(limits),
        "best": best,
    }
