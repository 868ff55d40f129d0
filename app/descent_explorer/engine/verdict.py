"""What becomes of each run, as the name of a reason. REASONS gives each its outcome and pattern."""

from enum import StrEnum, auto
from typing import cast

import numpy as np

from descent_explorer.engine.arrays import Array, Mask, first_true
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.observation import evidence
from descent_explorer.engine.optimizers.base import Method
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.theory import PlainTheory, Scalars, snap


class Outcome(StrEnum):
    CONVERGE = auto()
    OSCILLATE = auto()
    DIVERGE = auto()
    UNDECIDED = auto()


class Pattern(StrEnum):
    DIRECT = auto()
    ZIGZAG = auto()
    ONE_STEP = auto()
    CYCLE = auto()
    NOISE = auto()


class Basis(StrEnum):
    THEOREM = auto()
    OBSERVED = auto()


REASONS: dict[str, tuple[Outcome, Pattern | None]] = {
    # By theorem.
    "one_step": (Outcome.CONVERGE, Pattern.ONE_STEP),
    "direct": (Outcome.CONVERGE, Pattern.DIRECT),
    "zigzag": (Outcome.CONVERGE, Pattern.ZIGZAG),
    "level": (Outcome.CONVERGE, Pattern.DIRECT),
    "at_limit": (Outcome.OSCILLATE, Pattern.CYCLE),
    "past_limit": (Outcome.DIVERGE, None),
    "concave": (Outcome.DIVERGE, None),
    "tilted": (Outcome.DIVERGE, None),
    # Observed.
    "settled_at_once": (Outcome.CONVERGE, Pattern.ONE_STEP),
    "settled": (Outcome.CONVERGE, Pattern.DIRECT),
    "settled_zigzag": (Outcome.CONVERGE, Pattern.ZIGZAG),
    "decayed": (Outcome.CONVERGE, Pattern.NOISE),
    "cycle": (Outcome.OSCILLATE, Pattern.CYCLE),
    "bouncing": (Outcome.OSCILLATE, Pattern.ZIGZAG),
    "noise": (Outcome.OSCILLATE, Pattern.NOISE),
    "blown_up": (Outcome.DIVERGE, None),
    "falling": (Outcome.DIVERGE, None),
    "undefined": (Outcome.UNDECIDED, None),
    "saddle": (Outcome.UNDECIDED, None),
    "maximum": (Outcome.UNDECIDED, None),
    "plateau": (Outcome.UNDECIDED, None),
    "moving": (Outcome.UNDECIDED, None),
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
