"""The verdict where no theorem applies. Each test asks for clear evidence; a run that gives none is `moving`."""

from collections import defaultdict

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask, length
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.stationary import FLAT, MAXIMUM, MINIMUM, SADDLE

NEAR = 0.01
"""A run is near a point when this share of its starting distance is left."""
FROZEN = 1e-3
"""A schedule has all but ended a run when this share of η is left."""
_TAIL = 2048
_LONGEST_PERIOD = 12


def evidence(runs: Loop) -> dict[str, Mask]:
    """For each reason, strongest first, the runs that show it."""
    plan, ends, kind, stopped = runs.plan, runs.ends_points, runs.goal.kind, np.array(runs.stopped_by)
    path = _read_paths(runs, (stopped != "overflow") & (stopped != "undefined"))
    noisy, decaying = plan.batches is not None, plan.schedule.kind != "constant"
    share_left = ends.distance[1] / ends.distance[0]
    left = np.where(kind == MINIMUM, share_left, np.nan)

    # A first step that overflows leaves no later cost to compare.
    climbing = ends.cost[1] >= ends.cost[0]
    scale = np.fmax(1 + length(ends.theta[0]), np.where(kind == MINIMUM, ends.distance[0], 0))
    away = length(ends.theta[1] - ends.theta[0]) / scale
    # Mini-batches leave in bursts, so their cost tells it better than their path.
    swollen = ends.cost[1] / ends.cost[0] if noisy else np.zeros(len(kind))
    blown_up = (away > 1e4) | ((away > 100) & path["growing"]) | ((swollen > 1e3) & (away > 1))

    # Noise fades by itself only where every row can be fitted exactly.
    calm = ends.cost[1] - ends.excess[1] <= 1e-12 * ends.cost[0] if noisy else ~path["cycle"]
    settled = runs.reached | ((left <= NEAR) & path["closing"] & calm)
    at_rest = runs.stationary | (np.isin(stopped, ["gradient_norm", "relative_decrease"]) & (share_left <= NEAR))
    frozen = plan.schedule.shares(runs.ends) < FROZEN
    return {
        "undefined": stopped == "undefined",
        "blown_up": climbing & ((stopped == "overflow") | blown_up),
        "falling": (stopped == "overflow") | ((away > 1e4) & path["growing"]),
        "settled_at_once": runs.reached & (runs.arrivals == 1),
        "settled_zigzag": settled & path["zigzag"],
        "settled": settled,
        "saddle": at_rest & (kind == SADDLE),
        "maximum": at_rest & (kind == MAXIMUM),
        "plateau": runs.stationary & (kind == FLAT),
        "decayed": (left <= np.where(frozen, NEAR, 0.05)) & path["closing"] & (noisy and decaying),
        "noise": (path["wandering"] | path["cycle"]) & (swollen < 30) & (noisy and not decaying),
        "cycle": path["cycle"] & (not noisy),
        "bouncing": np.where(noisy, path["wandering"], path["bouncing"]) & (not decaying),
    }


def _read_paths(runs: Loop, unbroken: Mask) -> dict[str, Mask]:
    """Runs of the same length are read together."""
    signs: dict[str, Mask] = defaultdict(lambda: np.zeros(len(unbroken), dtype=bool))
    for end in np.unique(runs.ends[unbroken]):
        group = np.flatnonzero(unbroken & (runs.ends == end))
        for name, holds in _read_group(runs, int(end), group).items():
            signs[name][group] = holds
    return signs


def _read_group(runs: Loop, end: int, group: Ints) -> dict[str, Mask]:
    history, goal = runs.history, runs.goal.theta[group]
    early = np.diff(history[: min(end, 256) + 1, group], axis=0)
    turns = np.einsum("kri,kri->kr", early[1:], early[:-1])
    # Rounding dust after arrival turns back too, and is no zigzag.
    signs = {"zigzag": (turns < -1e-12 * np.abs(turns).max(axis=0, initial=0)).sum(axis=0) >= 2}
    if end == 0 or runs.reached[group].all():
        return signs
    # An odd stride samples both sides of a zigzag.
    stride = (end // 2 // _TAIL) | 1
    half = history[end // 2 : end + 1][::-stride, group][::-1]
    middle = len(half) // 2
    reach, distance = length(half - runs.plan.start[group]), length(half - goal)
    before, after = _mean_square(distance[:middle]), _mean_square(distance[middle:])
    signs["growing"] = reach[middle:].max(axis=0) > 1.5 * reach[:middle].max(axis=0)
    if runs.plan.batches is None:
        # The step after the last, too: a run that flies through the minimum is not closing in on it.
        stays = length(history[end + 1, group] - goal) <= 3 * NEAR * length(history[0, group] - goal)
        signs["closing"] = (after < 0.98 * before) & stays
    else:
        # Noise hides a slow trend from one quarter to the next, so compare with the run's first half.
        signs["closing"] = after < 0.8 * _mean_square(length(history[: end // 2 + 1 : stride, group] - goal))
    if end >= 4:
        now, earlier = (
            _miss(history[max(step - 2 * _LONGEST_PERIOD, 0) : step + 1, group]) for step in (end, end // 2 + 2)
        )
        # A swing that fades misses by the same share each time round; one that is closing on a cycle, by ever less.
        signs["cycle"] = (now <= 1e-6) | ((now <= 1e-2) & (now <= 0.3 * earlier) & ~signs["closing"])
    if end >= 16:
        restless = length(np.diff(half, axis=0)).sum(axis=0) > 3 * length(np.ptp(half, axis=0))
        spread = _mean_square(length(half - half.mean(axis=0)))
        signs["wandering"] = restless & (after > 0.1 * before) & (after < 10 * before) & (after < 25 * spread)
        signs["bouncing"] = restless & _keeps_its_range(half) & (end >= 64)
    return signs


def _mean_square(lengths: Array) -> Array:
    mean: Array = (lengths * lengths).mean(axis=0)
    return mean


def _miss(last: Array) -> Array:
    """How far the last points are from coming round again, as a share of their move; NaN if they do not move."""
    moves = length(last[-1] - last[-2])
    periods = range(2, min(_LONGEST_PERIOD, len(last) - 2) + 1)
    misses = np.array([length(last[-2:] - last[-2 - period : -period]).max(axis=0) for period in periods])
    return np.where(moves > 1e-12 * length(last[-1]), misses.min(axis=0) / moves, np.nan)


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
