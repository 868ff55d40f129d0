"""Two maps of many runs: which minimum each start reaches, and momentum's (η, β) plane."""

from dataclasses import replace

import numpy as np

from descent_explorer.analysis.effort import horizon_for
from descent_explorer.analysis.theory import best_pair
from descent_explorer.engine.arrays import length, rounded
from descent_explorer.engine.forecast.ahead import forecast
from descent_explorer.engine.forecast.theorems import mode_gaps
from descent_explorer.engine.forecast.traps import traps_round
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.stationary import Stationary
from descent_explorer.engine.survey import basins, grid_points
from descent_explorer.engine.theory import PlainTheory
from descent_explorer.errors import InputError
from descent_explorer.pictures.landscape import levels_of, stationary_list
from descent_explorer.pictures.shapes import Basins, Stability
from descent_explorer.problems.plane import Box, landmarks

_HIGHEST_MOMENTUM = 0.995  # at 1, no step converges
_PAST_THE_LIMIT = 1.08  # so that the edge of the stable region shows
_RHO_LEVELS = np.array([0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1])  # shares of the way from the best ρ to 1


def from_every_start(plan: Plan, box: Box, size: int) -> Plan:
    starts = grid_points(box.axes(size)).reshape(-1, len(box.low))
    return replace(plan, start=starts, rates=np.full(len(starts), plan.rates[0]))


def basins_of(plan: Plan, terrain: Objective | None, box: Box, size: int) -> Basins:
    x, y, *_ = *box.axes(size), np.empty(0)
    horizon, scale = horizon_for(plan, wants_counts=False), float(length(box.sides))
    if terrain:
        found = landmarks(terrain, box)
        horizon = horizon._replace(traps=traps_round(Stationary(found.theta, found.kind), plan, scale))
    minima, labels = basins(forecast(plan, horizon), plan.method.objective, scale)
    return {"x": x, "y": y, "minima": stationary_list(minima), "basin": labels.reshape(-1, size)}


def stability_of(objective: Objective, theory: PlainTheory | None, size: int) -> Stability:
    quadratic = objective.quadratic
    if quadratic is None or not quadratic.has_minimum or not quadratic.rank:
        raise InputError("request.needs_bowl", ("problem",))
    if theory is None or (best := best_pair(quadratic, theory)) is None:
        raise InputError("request.needs_momentum", ("optimizer", "method"))
    momenta = np.linspace(0, _HIGHEST_MOMENTUM, size)
    limits = theory.limit(momenta) / quadratic.extremes[0]
    rates = np.linspace(0, _PAST_THE_LIMIT * limits.max(), size)
    grid = grid_points([rates, momenta])
    rho = 1 - mode_gaps(quadratic, theory, grid[..., 0], grid[..., 1]).min(axis=0)
    heights = np.unique(best["rho"] + (1 - best["rho"]) * _RHO_LEVELS).tolist()
    return {
        "learning_rate": rates,
        "momentum": momenta,
        "rho": rounded(rho, 6),
        "levels": levels_of(rates, momenta, rho, heights),
        "max_learning_rate": limits,
        "best": best,
    }
