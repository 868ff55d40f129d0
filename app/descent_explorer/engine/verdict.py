"""What becomes of each run, as the name of a reason. REASONS gives each its outcome and pattern."""

from typing import Literal, cast

import numpy as np

from descent_explorer import work
from descent_explorer.engine.arrays import Array, Ints, Mask, length
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.optimizers import Method
from descent_explorer.engine.quadratic import Quadratic
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.stationary import FLAT, MAXIMUM, MINIMUM, SADDLE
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
_TAIL = 2048
_LONGEST_PERIOD = 12


def judge(runs: Runs) -> list[str]:
    return _by_theorem(runs.plan) if runs.plan.has_theorem else _as_observed(cast(Loop, runs))


def mode_gaps(objective: Quadratic, theory: PlainTheory, rates: Array, beta: Scalars) -> Array:
    """1 − ρ along the steepest and the flattest curved direction, which bound the others: shape (2, ...)."""
    return theory.gap(_extreme_steps(objective, theory, rates, beta), beta)


def _extreme_steps(objective: Quadratic, theory: PlainTheory, rates: Array, beta: Scalars) -> Array:
    s = np.stack([rates * extreme for extreme in objective.extremes])
    return snap(s, objective.tolerance, theory.limit(beta))


def flat_beta(method: Method) -> Scalars:
    """β in the shape of a plan's rates."""
    beta = method.beta
    return beta if isinstance(beta, float) else np.ravel(beta)


def _first_that_holds(conditions: dict[str, Mask], otherwise: str) -> list[str]:
    names = [*conditions, otherwise]
    table = np.broadcast_arrays(*conditions.values(), np.True_)
    return [names[index] for index in np.argmax(table, axis=0).tolist()]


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


def _as_observed(runs: Loop) -> list[str]:
    """Each test asks for clear evidence. A run that gives none is still `moving`."""
    ends, kind, stopped = runs.ends_points, runs.goal.kind, np.array(runs.stopped_by)
    travelled = length(ends.theta[1] - ends.theta[0])
    # A first step that overflows leaves no later cost to compare.
    climbing = ends.cost[1] >= ends.cost[0]
    # Downhill, a long way is no escape if the minimum itself is that far.
    far = travelled > 1e4 * np.fmax(1 + length(ends.theta[0]), np.where(climbing, 0, ends.distance[0]))
    far &= ~(ends.distance[1] < ends.distance[0]) | (kind != MINIMUM)
    names = ("zigzag", "closing", "cycle", "bouncing", "wandering", "growing")
    tail = {name: np.zeros(len(kind), dtype=bool) for name in names}
    open_runs = (stopped != "overflow") & (stopped != "undefined")
    for end in np.unique(runs.ends[open_runs]):
        group = np.flatnonzero(open_runs & (runs.ends == end))
        for name, holds in _read_path(runs, int(end), group).items():
            tail[name][group] = holds
    noisy, decaying = runs.plan.batches is not None, runs.plan.schedule.kind != "constant"
    left = np.where(kind == MINIMUM, ends.distance[1] / ends.distance[0], np.nan)
    settled = runs.reached | ((left <= 1e-3) & tail["closing"] & ~tail["cycle"] & (not noisy))
    escaping = (stopped == "overflow") | (far & tail["growing"])
    conditions = {
        "undefined": stopped == "undefined",
        "blown_up": (escaping & climbing) | (tail["growing"] & (left > 1e3)),
        "falling": escaping,
        "settled_at_once": runs.reached & (runs.arrivals() == 1),
        "settled_zigzag": settled & tail["zigzag"],
        "settled": settled,
        "saddle": runs.stationary & (kind == SADDLE),
        "maximum": runs.stationary & (kind == MAXIMUM),
        "plateau": runs.stationary & (kind == FLAT),
        "decayed": (left <= 0.05) & tail["closing"] & (noisy and decaying),
        "noise": (tail["wandering"] | tail["cycle"]) & (noisy and not decaying),
        "cycle": tail["cycle"] & (not noisy),
        "bouncing": tail["bouncing"] & (not noisy and not decaying),
    }
    return _first_that_holds(conditions, "moving")


def _read_path(runs: Loop, end: int, group: Ints) -> dict[str, Mask]:
    """What the paths of some runs, all `end` steps long, show."""
    work.spend(150 + 0.1 * min(end, _TAIL) * len(group) * runs.history.shape[-1])
    early = np.diff(runs.history[: min(end, 256) + 1, group], axis=0)
    turns = np.einsum("kri,kri->kr", early[1:], early[:-1])
    # Rounding dust after arrival turns back too, and is no zigzag.
    signs = {"zigzag": (turns < -1e-12 * np.abs(turns).max(axis=0, initial=0)).sum(axis=0) >= 2}
    if end < 4:
        return signs | {"closing": np.ones(len(group), dtype=bool)}
    # An odd stride samples both sides of a zigzag.
    stride = (end // 2 // _TAIL) | 1
    half = runs.history[end : end // 2 - 1 : -stride, group][::-1]
    reach = length(half - runs.plan.start[group])
    distance = length(half - runs.goal.theta[group])
    middle = len(half) // 2
    before, after = _mean_square(distance[:middle]), _mean_square(distance[middle:])
    signs["growing"] = reach[middle:].max(axis=0) > 1.5 * reach[:middle].max(axis=0)
    signs["closing"] = after < 0.98 * before
    if runs.plan.batches is not None:
        # Noise hides a slow trend from one quarter to the next, so compare with the run's first half.
        signs["closing"] = after < 0.8 * _mean_square(
            length(runs.history[: end // 2 : stride, group] - runs.goal.theta[group])
        )
    if runs.reached[group].all():
        return signs
    signs["cycle"] = _repeats(runs.history[max(end - 2 * _LONGEST_PERIOD, 0) : end + 1, group])
    if end >= 16:
        extent = length(np.ptp(half, axis=0))
        restless = length(np.diff(half, axis=0)).sum(axis=0) > 3 * extent
        spread = _mean_square(length(half - half.mean(axis=0)))
        steady = (after > 0.1 * before) & (after < 10 * before)
        signs["wandering"] = restless & steady & (after < 25 * spread)
        signs["bouncing"] = restless & _keeps_its_range(half) & (end >= 64)
    return signs


def _mean_square(lengths: Array) -> Array:
    mean: Array = (lengths * lengths).mean(axis=0)
    return mean


def _repeats(last: Array) -> Mask:
    """The last points come round again, far more closely than they move."""
    moves = length(last[-1] - last[-2])
    periods = range(2, min(_LONGEST_PERIOD, len(last) - 2) + 1)
    misses = np.array([length(last[-2:] - last[-2 - period : -period]).max(axis=0) for period in periods])
    repeats: Mask = (misses.min(axis=0) <= 1e-9 * moves) & (moves > 1e-12 * length(last[-1]))
    return repeats


def _keeps_its_range(half: Array) -> Mask:
    """Over eight stretches, no coordinate drifts and the swing neither fades nor grows steadily."""
    stretches = half[len(half) % 8 :].reshape(8, -1, *half.shape[1:])
    low, high = stretches.min(axis=1), stretches.max(axis=1)
    swings = length(high - low)
    changes = np.diff(swings, axis=0)
    trending = (changes < 0).all(axis=0) | (changes > 0).all(axis=0)
    middles = np.diff(low + high, axis=0)
    drifting = ((middles < 0).all(axis=0) | (middles > 0).all(axis=0)).any(axis=-1)
    first, second = swings[:4].max(axis=0), swings[4:].max(axis=0)
    shift = length(stretches[:4].mean(axis=(0, 1)) - stretches[4:].mean(axis=(0, 1)))
    keeps: Mask = ~trending & ~drifting & (second > 0.8 * first) & (first > 0.8 * second) & (shift < 0.2 * second)
    return keeps
