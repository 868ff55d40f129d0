"""One program, with the numbers that make it print what she printed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from descent_explorer.analysis.check.fitting import DOUBLE_ROUNDING, KNOB, LOG_RATE, START, Fitter, Guesses
from descent_explorer.analysis.check.guessing import typed_rates

CONVINCING = 8.0
"""Bits of evidence below which a fit may be luck: odds of 256 to 1."""
CERTAIN = 30.0
"""Bits of evidence that no coincidence gives."""
_COST_COLUMN_BITS = 6
"""Earned where her printed cost agrees too: as much as an unusual scaling takes."""
_ROUND_BITS = 10
"""The most that a rate such as 0.03 or 0.025 takes. Any rate at all is near one of three digits, which takes 16."""
_EARLY_ROWS = 4
"""On which a miss is measured. Later, runs that differ come together at the minimum."""
_SLIGHT_FACTOR = 0.2
"""A factor within about 20% of 1, on one parameter's gradient, is no slip: an unknown scaling would look the same."""


@dataclass
class Fit:
    fitter: Fitter
    guess: Guesses
    """A single one."""
    path_evidence: float
    """From the series alone. A cost beside θ tells of her scaling, but nothing of how she goes from row to row."""
    checked: int = 0
    """How many rows it has been seen to reproduce."""
    cost_column: tuple[int, str] | None = None
    """Another column of the log that holds its cost, and in which form."""

    def __post_init__(self) -> None:
        guess, free = self.guess, self.guess.free[0]
        self.program, self.series, self.setup = self.fitter.program, self.fitter.series, self.fitter.series.setup
        self.scaling, self.first_tick = int(guess.scaling[0]), int(guess.first_tick[0])
        self.rate, self.knob, self.start = float(guess.rates[0]), guess.unknowns[0, KNOB], guess.unknowns[0, START]
        self.has_fitted_rate, self.has_fitted_knob = bool(free[LOG_RATE]), bool(free[KNOB])
        self.has_fitted_start, self.has_fitted_number = bool(free[START].any()), bool(free.any())
        self.view = self.series.views[int(guess.view[0])]
        self.evidence = self.path_evidence + _COST_COLUMN_BITS * bool(self.cost_column)
        self.is_sound = self.program.is_sound and self.view.is_sound

    @property
    def is_loose(self) -> bool:
        """It fits costs from a start of its own choosing, which many a wrong program's costs would allow."""
        return self.series.kind == "cost" and self.has_fitted_start

    @property
    def is_ordinary(self) -> bool:
        """Its numbers are those that a person types, or that the log shows. None was tuned to make it fit."""
        is_usual_start = not self.has_fitted_start and (self.start == self.start.round()).all()
        is_start_known = self.series.kind != "cost" or is_usual_start or (self.start == self.setup.problem.start).all()
        return bool(self.has_round_rate and not self.has_fitted_knob and is_start_known)

    @property
    def is_established(self) -> bool:
        """With tuned numbers, some program comes close to any smooth run, so such a fit needs far more evidence."""
        return self.path_evidence >= (CONVINCING if self.is_ordinary else CERTAIN)

    @property
    def is_credible(self) -> bool:
        """A fit with too much freedom would suit other programs as well."""
        if self.program.cause == "unknown":
            # One move of two parameters is always that of some rate and some factor.
            moves = len(self.series.rows) - (self.has_fitted_start or not self.first_tick)
            is_marked = abs(np.log(self.knob)) > _SLIGHT_FACTOR
            return is_marked and moves > 1 and not (self.has_fitted_rate and self.has_fitted_knob)
        return self.has_round_rate or not (self.is_loose or self.series.gap > 1)

    @cached_property
    def has_round_rate(self) -> bool:
        return any(each.bits <= _ROUND_BITS and each.gives(self.rate) for each in typed_rates(self.program, self.rate))

    @property
    def needs_single_precision(self) -> bool:
        rows = self.fitter.first_rows(len(self.series.rows))
        values, precision = self.series.printed(rows, self.guess.view)
        is_off = np.abs(self.fitter.shown(self.guess, rows) - values) > 2 * precision + DOUBLE_ROUNDING * np.abs(values)
        return bool(self.guess.is_single[0] and is_off.any())

    @cached_property
    def error(self) -> float:
        """The largest miss on the first rows, as a share of how far they move."""
        rows = self.fitter.first_rows(_EARLY_ROWS)
        values = self.series.printed(rows, self.guess.view)[0]
        moves = np.ptp(values, axis=0).max() or np.abs(values).max()
        return float(np.nan_to_num(np.abs(self.fitter.shown(self.guess, rows) - values).max() / moves, nan=np.inf))
