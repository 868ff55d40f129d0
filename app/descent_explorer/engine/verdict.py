"""What becomes of each run, as the name of a reason. REASONS gives each its outcome and pattern."""

from typing import Literal, cast

import numpy as np

from descent_explorer.engine.arrays import Array, Mask, first_true
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.observation import evidence
from descent_explorer.engine.optimizers import Method
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.theory import PlainTheory, Scalars, snap

Outcome = Literal["converge", "oscillate", "diverge", "undecided"]
Pattern = Literal["direct", "zigzag", "one_step", "cycle", "noise"]

REASONS: dict[str, tuple[Outcome, Pattern | None]] = {
    # By theorem.
    "one_step": ("converge", "one_step"),
    "direct": ("converge", "direct"),
    "zigzag": ("converge", "zigzag"),
    "level": ("converge", "direct"),
    "at_limit": ("oscillate", "cycle"),
    "past_limit": ("diverge", None),
    "concave": ("diverge", None),
    "tilted": ("diverge", None),
    # Observed.
    "settled_at_once": ("converge", "one_step"),
    "settled": ("converge", "direct"),
    "settled_zigzag": ("converge", "zigzag"),
    "decayed": ("converge", "noise"),
    "cycle": ("oscillate", "cycle"),
    "bouncing": ("oscillate", "zigzag"),
    "noise": ("oscillate", "noise"),
    "blown_up": ("diverge", None),
    "falling": ("diverge", None),
    "undefined": ("undecided", None),
    "saddle": ("undecided", None),
    "maximum": ("undecided", None),
    "plateau": ("undecided", None),
    "moving": ("undecided", None),
}


def judge(runs: Runs) -> list[str]:
    if runs.plan.has_theorem:
        return _by_theorem(runs.plan)
    return _first_that_holds(evidence(cast(Loop, runs)), "moving")


def mode_gaps(objective: Quadratic, theory: PlainTheory, rates: Array, beta: Scalars) -> Array:
    """1 − ρ along the steepest and the flattest curved direction, which bound the others: shape (2, ...)."""
    return theory.gap(_extreme_steps(objective, theory, rates, beta), beta)


def _extreme_steps(objective: Quadratic, theory: PlainTheory, rates: Array, beta: Scalars) -> Array:
    s = np.array([rates * extreme for extreme in objective.extremes])
    return snap(s, objective.tolerance, theory.limit(beta))


def flat_beta(method: Method) -> Scalars:
    """β in the shape of a plan's rates."""
    beta = method.beta
    return beta if isinstance(beta, float) else np.ravel(beta)


def _first_that_holds(conditions: dict[str, Mask], otherwise: str) -> list[str]:
    names = [*conditions, otherwise]
    return [names[index] for index in first_true(np.array(list(conditions.values()))).tolist()]


def _by_theorem(plan: Plan) -> list[str]:
    """From ηλmax against the limit, never from ρ against 1, which rounding can make equal."""
    objective, theory = cast(Quadratic, plan.method.objective), cast(PlainTheory, plan.method.theory)
    if not objective.has_minimum:
        return ["concave" if (objective.eigenvalues < 0).any() else "tilted"] * len(plan.rates)
    if not objective.curved.any():
        return ["level"] * len(plan.rates)
    beta = flat_beta(plan.method)
    steep, flat = _extreme_steps(objective, theory, plan.rates, beta)
    conditions = {
        "past_limit": steep > theory.limit(beta),
        "at_limit": steep == theory.limit(beta),
        "one_step": (steep == 1) & (flat == 1) & (beta == 0),
        "zigzag": theory.overshoots(steep, beta),
    }
    return _first_that_holds(conditions, "direct")
