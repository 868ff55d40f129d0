"""What can become of the endless run."""

from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask
from descent_explorer.engine.stationary import Stationary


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
    STALL = auto()


class Basis(StrEnum):
    THEOREM = auto()
    OBSERVED = auto()


REASONS: dict[str, tuple[Outcome, Pattern | None]] = {
    # Of a fixed linear step on a quadratic cost.
    "one_step": (Outcome.CONVERGE, Pattern.ONE_STEP),
    "direct": (Outcome.CONVERGE, Pattern.DIRECT),
    "zigzag": (Outcome.CONVERGE, Pattern.ZIGZAG),
    "level": (Outcome.CONVERGE, Pattern.DIRECT),
    "at_limit": (Outcome.OSCILLATE, Pattern.CYCLE),
    "past_limit": (Outcome.DIVERGE, None),
    "concave": (Outcome.DIVERGE, None),
    "tilted": (Outcome.DIVERGE, None),
    # Of any other run.
    "settled_at_once": (Outcome.CONVERGE, Pattern.ONE_STEP),
    "settled": (Outcome.CONVERGE, Pattern.DIRECT),
    "settled_zigzag": (Outcome.CONVERGE, Pattern.ZIGZAG),
    "rests_beside": (Outcome.CONVERGE, Pattern.DIRECT),
    "damped": (Outcome.CONVERGE, Pattern.ZIGZAG),
    "decayed": (Outcome.CONVERGE, Pattern.NOISE),
    "cycle": (Outcome.OSCILLATE, Pattern.CYCLE),
    "bouncing": (Outcome.OSCILLATE, Pattern.ZIGZAG),
    "restless": (Outcome.OSCILLATE, Pattern.ZIGZAG),
    "noise": (Outcome.OSCILLATE, Pattern.NOISE),
    "blown_up": (Outcome.DIVERGE, None),
    "thrown": (Outcome.DIVERGE, None),
    "past_batch_limit": (Outcome.DIVERGE, None),
    "climbing": (Outcome.DIVERGE, None),
    "falling": (Outcome.DIVERGE, None),
    "separable": (Outcome.DIVERGE, None),
    # It ends somewhere that is no minimum.
    "saddle": (Outcome.UNDECIDED, Pattern.STALL),
    "maximum": (Outcome.UNDECIDED, Pattern.STALL),
    "plateau": (Outcome.UNDECIDED, Pattern.STALL),
    "stuck": (Outcome.UNDECIDED, Pattern.STALL),
    "held_back": (Outcome.UNDECIDED, Pattern.STALL),
    "frozen": (Outcome.UNDECIDED, Pattern.STALL),
    "undefined": (Outcome.UNDECIDED, Pattern.STALL),
    # Its fate cannot be told.
    "at_batch_limit": (Outcome.UNDECIDED, None),
    "descending": (Outcome.UNDECIDED, None),
    "moving": (Outcome.UNDECIDED, None),
}


class Fate(NamedTuple):
    """Of one run. Its words are `verdict.title.<reason>` and `verdict.<reason>`."""

    reason: str
    outcome: Outcome
    pattern: Pattern | None
    basis: Basis = Basis.OBSERVED
    steps: float = np.nan
    """When it arrives, overflows or leaves the domain."""
    is_exact: bool = False
    """That step was seen or computed, not estimated."""
    spread: float = np.nan
    """How far from its goal it ends up, or how widely it swings."""
    looked: int = 0
    """The step that the look-ahead had come to."""


class Fates:
    """Of a batch of runs, as arrays. A run is open until its fate is known."""

    def __init__(self, start: Array) -> None:
        runs = len(start)
        self.reasons, self.is_open = np.full(runs, "", dtype=object), np.ones(runs, dtype=bool)
        self.goal = Stationary.none(start)
        self.steps, self.spread, self.gap = np.full((3, runs), np.nan)
        """`gap` is for mini-batches on a quadratic cost: 1 − ρ as measured, where it shows."""
        self.is_exact, self.is_proved = np.zeros(runs, dtype=bool), np.zeros(runs, dtype=bool)
        self.looked = np.zeros(runs, dtype=np.int64)

    def settle(self, runs: Ints, reason: str, goal: Stationary | None = None, **figures: Array | Mask | bool) -> None:
        """`figures` are named as this class's arrays are."""
        self.reasons[runs], self.is_open[runs] = reason, False
        if goal:
            self.goal.theta[runs], self.goal.kind[runs] = goal.theta, goal.kind
        for name, values in figures.items():
            getattr(self, name)[runs] = values

    def have(self, outcome: Outcome) -> Mask:
        return np.array([REASONS[reason][0] is outcome for reason in self.reasons.tolist()], dtype=bool)

    def listed(self) -> list[Fate]:
        reasons, bases = self.reasons.tolist(), (Basis.OBSERVED, Basis.THEOREM)
        outcomes, patterns = zip(*map(REASONS.__getitem__, reasons), strict=True)
        proved, *figures = (
            array.tolist() for array in (self.is_proved, self.steps, self.is_exact, self.spread, self.looked)
        )
        columns = reasons, outcomes, patterns, map(bases.__getitem__, proved), *figures
        return list(map(Fate._make, zip(*columns, strict=True)))
