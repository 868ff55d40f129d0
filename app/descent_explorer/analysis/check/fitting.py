"""The rate, the knob and the start with which a program prints what she printed, for many guesses at once."""

from dataclasses import dataclass, replace

import numpy as np

from descent_explorer.analysis.check.program import Program
from descent_explorer.analysis.check.series import TINY, Series
from descent_explorer.analysis.effort import SECOND
from descent_explorer.engine.arrays import Array, Ints, Mask

LOG_RATE, KNOB, START = 0, 1, slice(2, None)
"""The places of the unknowns."""
SIDE_EFFORT = SECOND / 3
"""What each question that comes after the search may take, so that the whole check stays within about three seconds."""
EXACT_SLACK = 1.001
"""In tolerances: a figure that ends in an exact half may have been rounded either way."""
DOUBLE_ROUNDING, _DOUBLE_DRIFT = 1e-9, 1e-15
"""The share of a figure lost in 64 bits: at first, with room for a badly scaled table, and then at each step."""
FEWEST_COSTS = 5
"""To fix a rate, a knob and a start of two figures, with one to spare. Two or three rows of θ do as much."""

_FEW = 100
"""Among fewer guesses, looking for those that share a run takes longer than it saves."""
_ODD = np.int64(0x2545F4914F6CDD1D)
"""A large odd number, to hash each row of unknowns: `np.unique` on whole rows is many times slower."""
_NUDGE = 1e-6
"""The share of its range by which an unknown is moved to measure a slope: above rounding, and below curvature."""
_SHORT_LOOP = 200
"""Steps that are cheap enough to be run many times over."""
_WORST = 1e3
"""The miss of a run that overflows, as a logarithm: more than that of any finite float."""
_FARTHEST = 1e100
"""The largest miss, in tolerances, so that its square is still a float."""
_RATE_RANGE = 10.0
"""The rates that people use span about e¹⁰."""
_FAR_MISFIT = 100
"""In tolerances. Beyond it, a guess is more likely wrong than rough."""
_HOPELESS, _STALLED = 0.6, 0.9
"""A guess is left when the next round would keep this share of its misfit: the first if it is far, else the second."""
_SLIGHT_GAIN = 0.01
"""In tolerances: a gain that is not worth a round."""
_LONGER, _SHORTER, _SHORTEST = 3, 0.25, 0.01
"""A move is lengthened after a success and shortened after a failure. Four failures in a row end it."""
_DAMPING = 1e-7
"""Small, as the rate and the start often trade off along a narrow valley, which more damping would not follow."""
_NEIGHBOUR = 0.1
"""A figure near zero counts as this share of the largest beside it, whose rounding it inherits."""
_SINGLE_ROUNDING, _SINGLE_DRIFT, _DRIFTING_STEPS = 2e-6, 3e-8, 3000
"""In 32 bits: a few dozen roundings in the data and the gradient, then half of one a step until the run settles."""
_SINGLE_NUDGE, _DOUBLE_NUDGE = 2e-7, 1e-14
"""A change of the rate as small as a rounding or a few, to see how far rounding can move a run."""
_GROWN = 1e3
"""A rounding that has grown this many times belongs to a run that bounces, and will not die away."""
_FLAT, _WANDERING_STEPS = 1e-12, 10
"""A gradient below this share of the largest is rounding alone, on which Adam wanders up to so many steps of η."""
_CHAOS_MARGIN = 20
"""Two runs that differ by a rounding give only the order of magnitude by which a third may differ."""


@dataclass(frozen=True)
class Guesses:
    scaling: Ints
    view: Ints
    first_tick: Ints
    """The ticks that have passed at the first row."""
    unknowns: Array
    free: Mask
    """Which unknowns are fitted. The others have a value that a person would choose."""
    bits: Array
    """How unexpected all that is not fitted is."""
    is_single: Mask
    """Whether it may have been computed with 32-bit floats."""

    def __len__(self) -> int:
        return len(self.scaling)

    def __getitem__(self, chosen: Ints | Mask | list[int] | slice) -> "Guesses":
        places = np.arange(len(self))[chosen]
        return Guesses(*[each.take(places, axis=0) for each in vars(self).values()])

    def __add__(self, other: "Guesses") -> "Guesses":
        return Guesses(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def repeated(self, times: int) -> "Guesses":
        return Guesses(*[each.repeat(times, axis=0) for each in vars(self).values()])

    @property
    def rates(self) -> Array:
        return np.exp(self.unknowns[:, LOG_RATE])

    @property
    def is_start_free(self) -> Mask:
        """A start is fitted whole, or not at all."""
        return self.free[:, -1]

    def is_start_unseen(self, series: Series) -> Mask:
        return np.asarray(self.is_start_free & ((self.first_tick > 0) | (series.kind != "theta")))

    def runs(self) -> tuple["Guesses", Ints]:
        """Guesses that differ only in how they read the log share a run. Gives those runs, and each guess's."""
        if len(self) < _FEW:
            return self, np.arange(len(self))
        patterns = self.unknowns.view(np.int64)
        fingerprints = (patterns ^ patterns >> 32) @ _ODD ** np.arange(1, self.unknowns.shape[1] + 1) + self.scaling
        distinct, places = np.unique(fingerprints, return_inverse=True)
        owners = np.empty_like(distinct)
        owners[places] = np.arange(len(self))  # `return_index` would need a stable sort, which is slower
        return self[owners], places

    def fixing(self, place: int | slice, values: Array, bits: Array | float) -> "Guesses":
        unknowns, free = self.unknowns.copy(), self.free.copy()
        unknowns[:, place], free[:, place] = values, False
        return replace(self, unknowns=unknowns, free=free, bits=self.bits + bits)


@dataclass
class Effort:
    """What a check may still spend, in estimated microseconds. No clock counts, so one request has one answer."""

    left: float
    fell_short: bool = False
    """A sound program was passed over, as it would have taken more than was left."""


@dataclass(frozen=True)
class Fitter:
    program: Program
    series: Series
    effort: Effort

    def first_rows(self, most: int) -> Ints:
        """The rows to fit on. A run that must be looped gets only the early ones, but enough to fix its unknowns."""
        series, program = self.series, self.program
        rows = series.telling_rows[:most]
        fewest = 2 + program.has_memory if series.kind == "theta" else FEWEST_COSTS
        quick = int((series.offsets[rows] * program.steps_per_tick <= _SHORT_LOOP).sum())
        return rows if program.is_affine else rows[: max(quick, fewest)]

    def ticks(self, guesses: Guesses, rows: Ints) -> Ints:
        return self.series.offsets[rows, None] + guesses.first_tick

    def thetas(self, guesses: Guesses, ticks: Ints) -> Array:
        distinct, runs = guesses.runs()
        self.effort.left -= self.program.effort(len(distinct), int(ticks.max()), ticks.size / len(distinct))
        knobs, starts = distinct.unknowns[:, KNOB], distinct.unknowns[:, START]
        return self.program.thetas(distinct.scaling, distinct.rates, knobs, starts, ticks, runs)

    def shown(self, guesses: Guesses, rows: Ints) -> Array:
        return self.series.shown(self.thetas(guesses, self.ticks(guesses, rows)), guesses.scaling, guesses.view)

    def shown_at_start(self, guesses: Guesses) -> Array:
        return self.series.shown(guesses.unknowns[None, :, START], guesses.scaling, guesses.view)

    def tolerance(self, guesses: Guesses, rows: Ints) -> Array:
        """How far a printed figure may be from ours: by its last digit, and by the rounding of a long loop."""
        values, precision = self.series.printed(rows, guesses.view)
        steps = self.ticks(guesses, rows) * float(self.program.steps_per_tick)
        single = _SINGLE_ROUNDING + _SINGLE_DRIFT * np.minimum(steps, _DRIFTING_STEPS)
        rounding = np.where(guesses.is_single, single, DOUBLE_ROUNDING + _DOUBLE_DRIFT * steps)
        return precision * (1 + DOUBLE_ROUNDING) + rounding[..., None] * _sizes(values) + self.wandering(guesses) + TINY

    def wandering(self, guesses: Guesses) -> Array:
        """Adam and its kin magnify the rounding of a gradient that should be zero into steps of several η."""
        if not (self.program.variant.is_adaptive and self.program.slip is None and self.series.kind == "theta"):
            return np.zeros(1)
        cost, start = self.series.setup.under(guesses.scaling), guesses.unknowns[:, START]
        slopes = np.abs(cost.gradient(start))
        is_flat = slopes <= _FLAT * slopes.max(axis=-1, keepdims=True)
        return np.where(is_flat, _WANDERING_STEPS * guesses.rates[:, None], 0)

    def shown_with_noise(self, guesses: Guesses, rows: Ints) -> tuple[Array, Array]:
        """Also how far rounding can move each figure, which in a run that bounces may be far."""
        if self.program.is_affine:
            return (shown := self.shown(guesses, rows)), np.zeros_like(shown)
        nudges = np.array([0, 1, -1])[:, None] * np.where(guesses.is_single, _SINGLE_NUDGE, _DOUBLE_NUDGE)
        twins = guesses[np.tile(np.arange(len(guesses)), 3)]
        twins.unknowns[:, LOG_RATE] += nudges.ravel()
        shown, *others = np.split(self.shown(twins, rows), 3, axis=1)
        spread = np.nan_to_num(np.abs(np.array(others) - shown).max(axis=0), posinf=0)
        lasting = np.maximum.accumulate(np.where(spread > _GROWN * np.abs(nudges[1, :, None] * shown), spread, 0))
        return shown, _CHAOS_MARGIN * np.maximum(spread, lasting)

    def misses(self, guesses: Guesses, rows: Ints, shown: Array, tolerance: Array) -> Array:
        """In tolerances, of shape (guesses, figures). Far misses count as logarithms, so that overflow is no cliff."""
        values = self.series.printed(rows, guesses.view)[0]
        size = _sizes(values) + tolerance
        apart = np.arcsinh(shown / size) - np.arcsinh(values / size)
        scaled = np.where(np.isfinite(apart), apart, _WORST) * np.hypot(size, values) / tolerance
        scaled = np.fmax(np.fmin(scaled, _FARTHEST), -_FARTHEST)  # unlike `clip`, these leave no NaN
        return np.asarray(scaled.swapaxes(0, 1).reshape(len(guesses), -1))

    def ranges(self, guesses: Guesses) -> Array:
        """How widely each unknown could have differed."""
        ranges = np.abs(guesses.unknowns)
        ranges[:, LOG_RATE], ranges[:, KNOB] = _RATE_RANGE, np.maximum(ranges[:, KNOB], 1e-9)
        ranges[:, START] += _NEIGHBOUR * np.maximum(ranges[:, START].max(axis=1, keepdims=True), 1)
        return ranges

    def linearised(self, guesses: Guesses, rows: Ints, tolerance: Array) -> tuple[Array, Array]:
        """The misses, and how they change as each free unknown crosses its range."""
        owners, places = np.nonzero(guesses.free)
        count, each = len(guesses), np.concatenate([np.arange(len(guesses)), owners])
        nudged = guesses[each]
        nudged.unknowns[count + np.arange(len(owners)), places] += _NUDGE * self.ranges(guesses)[owners, places]
        misses = self.misses(nudged, rows, self.shown(nudged, rows), tolerance[:, each])
        slopes = np.zeros((count, guesses.free.shape[1], misses.shape[1]))
        slopes[owners, places] = (misses[count:] - misses[owners]) / _NUDGE
        return misses[:count], slopes

    def improved(
        self, guesses: Guesses, rows: Ints, tolerance: Array, widths: list[int]
    ) -> tuple[Guesses, Array, Array]:
        """Rounds of Gauss and Newton's method, each on the best `width` guesses. Also gives `linearised`."""
        misses, slopes = self.linearised(guesses, rows, tolerance)
        unknowns, misfit = guesses.unknowns.copy(), misfit_of(misses)
        reach, is_moving = np.ones(len(guesses)), guesses.free.any(axis=1)
        for width in widths if is_moving.any() else ():
            move, hope = _best_move(misses, slopes, _DAMPING * (1 / reach**2 - 1))
            worthwhile = np.where(misfit > _FAR_MISFIT, _HOPELESS, _STALLED) * misfit - _SLIGHT_GAIN
            is_moving &= (hope < worthwhile) & (reach > _SHORTEST)
            active = np.flatnonzero(is_moving)
            if not len(active := active[np.argsort(misfit[active])[:width]]):
                break
            trial = self._moved(replace(guesses, unknowns=unknowns)[active], move[active], reach[active])
            new_misses, new_slopes = self.linearised(trial, rows, tolerance[:, active])
            is_better = misfit_of(new_misses) < misfit[active]
            kept = active[is_better]
            unknowns[kept] = trial.unknowns[is_better]
            misses[kept], slopes[kept] = new_misses[is_better], new_slopes[is_better]
            reach[active] = np.minimum(reach[active] * np.where(is_better, _LONGER, _SHORTER), 1)
            misfit = misfit_of(misses)
        return replace(guesses, unknowns=unknowns), misses, slopes

    def _moved(self, guesses: Guesses, move: Array, reach: Array) -> Guesses:
        move = move * self.ranges(guesses)
        # No round changes the rate by more than a factor of e.
        unknowns = guesses.unknowns + reach[:, None] * move / np.maximum(np.abs(move[:, :1]), 1)
        if knob := self.program.knob:
            unknowns[:, KNOB] = np.clip(unknowns[:, KNOB], knob.low, knob.high)
        return replace(guesses, unknowns=unknowns)


def _sizes(values: Array) -> Array:
    sizes = np.abs(values)
    # NumPy reduces a short axis many times faster when it comes first in memory.
    return np.asarray(sizes + _NEIGHBOUR * sizes.T.copy().max(axis=0).T[..., None])


def misfit_of(misses: Array) -> Array:
    return np.asarray(np.sqrt(np.vecdot(misses, misses) / misses.shape[-1]))


def _best_move(misses: Array, slopes: Array, damping: Array) -> tuple[Array, Array]:
    """The damped least-squares move, and the misfit that it promises."""
    norms = np.sqrt(np.vecdot(slopes, slopes) + 1)[..., None]
    unit = slopes / norms
    # The last two terms keep the system solvable, and hold back an unknown of which the log says nothing.
    normal = unit @ unit.swapaxes(1, 2) + (damping[:, None, None] + 1e-14 + 0.01 / norms**2) * np.eye(slopes.shape[1])
    move = -np.linalg.solve(normal, unit @ misses[..., None])
    return (move / norms)[..., 0], misfit_of(misses + np.vecmat(move[..., 0], unit))


def fitted_bits(slopes: Array) -> Array:
    """How many bits it takes to state the free unknowns as closely as the log fixes them."""
    return np.asarray(0.5 * np.log2(1 + np.linalg.svdvals(slopes) ** 2).sum(axis=-1))
