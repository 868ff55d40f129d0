"""What can become of the endless run."""

from enum import StrEnum, auto
from typing import NamedTuple, Self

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


class Reason(StrEnum):
    """Why a run has its outcome and its pattern. The value is the key of its words in the catalogue."""

    outcome: Outcome
    pattern: Pattern | None

    def __new__(cls, key: str, outcome: Outcome, pattern: Pattern | None = None) -> Self:
        reason = str.__new__(cls, key)
        reason._value_, reason.outcome, reason.pattern = key, outcome, pattern
        return reason

    # Of a fixed linear step on a quadratic cost.
    ONE_STEP = "one_step", Outcome.CONVERGE, Pattern.ONE_STEP
    DIRECT = "direct", Outcome.CONVERGE, Pattern.DIRECT
    ZIGZAG = "zigzag", Outcome.CONVERGE, Pattern.ZIGZAG
    LEVEL = "level", Outcome.CONVERGE, Pattern.DIRECT
    AT_LIMIT = "at_limit", Outcome.OSCILLATE, Pattern.CYCLE
    PAST_LIMIT = "past_limit", Outcome.DIVERGE
    CONCAVE = "concave", Outcome.DIVERGE
    TILTED = "tilted", Outcome.DIVERGE
    # Of any other run.
    SETTLED_AT_ONCE = "settled_at_once", Outcome.CONVERGE, Pattern.ONE_STEP
    SETTLED = "settled", Outcome.CONVERGE, Pattern.DIRECT
    SETTLED_ZIGZAG = "settled_zigzag", Outcome.CONVERGE, Pattern.ZIGZAG
    RESTS_BESIDE = "rests_beside", Outcome.CONVERGE, Pattern.DIRECT
    DAMPED = "damped", Outcome.CONVERGE, Pattern.ZIGZAG
    DECAYED = "decayed", Outcome.CONVERGE, Pattern.NOISE
    CYCLE = "cycle", Outcome.OSCILLATE, Pattern.CYCLE
    BOUNCING = "bouncing", Outcome.OSCILLATE, Pattern.ZIGZAG
    RESTLESS = "restless", Outcome.OSCILLATE, Pattern.ZIGZAG
    NOISE = "noise", Outcome.OSCILLATE, Pattern.NOISE
    BLOWN_UP = "blown_up", Outcome.DIVERGE
    THROWN = "thrown", Outcome.DIVERGE
    PAST_BATCH_LIMIT = "past_batch_limit", Outcome.DIVERGE
    CLIMBING = "climbing", Outcome.DIVERGE
    FALLING = "falling", Outcome.DIVERGE
    SEPARABLE = "separable", Outcome.DIVERGE
    # It ends somewhere that is no minimum.
    SADDLE = "saddle", Outcome.UNDECIDED, Pattern.STALL
    MAXIMUM = "maximum", Outcome.UNDECIDED, Pattern.STALL
    PLATEAU = "plateau", Outcome.UNDECIDED, Pattern.STALL
    STUCK = "stuck", Outcome.UNDECIDED, Pattern.STALL
    HELD_BACK = "held_back", Outcome.UNDECIDED, Pattern.STALL
    FROZEN = "frozen", Outcome.UNDECIDED, Pattern.STALL
    UNDEFINED = "undefined", Outcome.UNDECIDED, Pattern.STALL
    # Its fate cannot be told.
    AT_BATCH_LIMIT = "at_batch_limit", Outcome.UNDECIDED
    DESCENDING = "descending", Outcome.UNDECIDED
    MOVING = "moving", Outcome.UNDECIDED
    # Of a network, which can also be blown up or stuck.
    PAUSED = "paused", Outcome.UNDECIDED
    TOO_EARLY = "too_early", Outcome.UNDECIDED
    UNSETTLED = "unsettled", Outcome.OSCILLATE, Pattern.ZIGZAG
    OVER_FITS = "over_fits", Outcome.CONVERGE, Pattern.DIRECT
    EDGE = "edge", Outcome.CONVERGE, Pattern.ZIGZAG
    FITS = "fits", Outcome.CONVERGE, Pattern.DIRECT
    LEARNING = "learning", Outcome.CONVERGE, Pattern.DIRECT
    POOR = "poor", Outcome.UNDECIDED, Pattern.STALL
    LEVELLED = "levelled", Outcome.CONVERGE, Pattern.DIRECT


class Fate(NamedTuple):
    """Of one run."""

    reason: Reason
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

    @property
    def outcome(self) -> Outcome:
        return self.reason.outcome


class Fates:
    """Of a batch of runs, as arrays. A run is open until its fate is known."""

    def __init__(self, start: Array) -> None:
        runs = len(start)
        self.reasons, self.is_open = np.array([Reason.MOVING] * runs, dtype=object), np.ones(runs, dtype=bool)
        self.goal = Stationary.none(start)
        self.steps, self.spread, self.gap = np.full((3, runs), np.nan)
        """`gap` is for mini-batches on a quadratic cost: 1 − ρ as measured, where it shows."""
        self.is_exact, self.is_proved = np.zeros(runs, dtype=bool), np.zeros(runs, dtype=bool)
        self.looked = np.zeros(runs, dtype=np.int64)

    def settle(
        self, runs: Ints, reason: Reason, goal: Stationary | None = None, **figures: Array | Mask | bool
    ) -> None:
        """`figures` are named as this class's arrays are."""
        self.reasons[runs], self.is_open[runs] = reason, False
        if goal:
            self.goal.theta[runs], self.goal.kind[runs] = goal.theta, goal.kind
        for name, values in figures.items():
            getattr(self, name)[runs] = values

    def have(self, outcome: Outcome) -> Mask:
        return np.array([reason.outcome is outcome for reason in self.reasons.tolist()], dtype=bool)

    def listed(self) -> list[Fate]:
        reasons, bases = self.reasons.tolist(), {True: Basis.THEOREM, False: Basis.OBSERVED}
        names = reasons, [reason.pattern for reason in reasons], map(bases.get, self.is_proved.tolist())
        figures = (array.tolist() for array in (self.steps, self.is_exact, self.spread, self.looked))
        return list(map(Fate._make, zip(*names, *figures, strict=True)))
