"""Which programs are tried on a log, and in what order. The search ends once a fit is beyond doubt."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from descent_explorer.analysis.check import variants
from descent_explorer.analysis.check.explaining import explain
from descent_explorer.analysis.check.fit import CERTAIN, CONVINCING, Fit
from descent_explorer.analysis.check.fitting import Effort, Fitter
from descent_explorer.analysis.check.log import Log
from descent_explorer.analysis.check.program import Program
from descent_explorer.analysis.check.series import (
    CONVERSIONS,
    FEWEST_ROWS,
    SOUND_CONVERSIONS,
    Series,
    series_in,
    with_gaps,
)
from descent_explorer.analysis.check.setups import Setup, setups_of
from descent_explorer.analysis.check.slips import Slip, slips_on, without_intercept
from descent_explorer.analysis.check.variants import MOMENTUM, PLAIN, RuleVariant, given_variant
from descent_explorer.analysis.effort import SECOND
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.planning import plan_for
from descent_explorer.engine.batches import Batches
from descent_explorer.problems.base import Problem

EFFORT = 2.2 * SECOND
"""What a search may take before it gives up: enough to try every usual program on a usual table."""
_ROW_EFFORT = 150
"""The microseconds that it takes to read a row of the log and to compare it."""
_MANY_ROWS = 200
"""A fit that matches this many rows needs less evidence, since evidence counts only the first dozen."""
_CLOSE = 0.1
"""The `Fit.error` under which a method's other forms are tried. They differ from it by far less."""
_ALL_WHOLE = 1e15
"""Beyond about this, every float is a whole number."""
_BY_ROW_BITS, _BATCH_BITS, _SHUFFLED_BITS = 3, 6, 8
"""To update after each row is as common as a slip. Other batches also take a size, and shuffled ones a seed."""
_BATCH_SIZES, _SEEDS = (2, 4, 8, 16, 32, 5, 10, 64, 3, 20, 50, 100, 128), (42, 0)
"""Those that people type, the commonest first."""
_GAPS_TRIED_EARLY, _SIZES_SHUFFLED = 5, 6
"""How many of the commonest gaps go before the other methods, and how many of those sizes are tried shuffled."""
_USUAL_START, _ANY_START = (False,), (False, True)
"""Whether the start is fitted. Most programs start at zero, which is far quicker to try."""
_CONVERSIONS = {
    "as_held": {""},
    "sound": set(SOUND_CONVERSIONS),
    "converted": {"converted"},
    "misconverted": set(CONVERSIONS) - set(SOUND_CONVERSIONS),
}


class Candidate(NamedTuple):
    program: Program
    series: Series
    is_rare: bool = False
    """Try it under the rare scalings, and not the usual ones."""
    views: Literal["as_held", "sound", "converted", "misconverted"] = "as_held"


Stage = Callable[[Series], Iterator[Candidate]]


class Search:
    def __init__(self, experiment: Experiment, problem: Problem, log: Log) -> None:
        self.experiment, self.problem, self._plan = experiment, problem, plan_for(experiment, problem)
        self.fits: list[Fit] = []
        self.near_misses: list[Fit] = []
        self.effort = Effort(max(EFFORT - _ROW_EFFORT * log.rows, EFFORT / 3))
        self._exhausted: set[bool] = set()
        """For a fitted start and for a usual one, whether every method has been tried from it."""
        length = experiment.steps if experiment.epochs is None else experiment.epochs
        self.series = [series for setup in setups_of(experiment, problem) for series in series_in(log, setup, length)]

    @property
    def best(self) -> Fit | None:
        return max(self.fits, key=lambda fit: fit.evidence, default=None)

    @property
    def _certain(self) -> Fit | None:
        """A fit that leaves room only for programs that print nearly the same."""
        if not (best := self.best) or not best.is_ordinary:
            return None
        is_long = best.checked >= _MANY_ROWS and not best.has_fitted_number
        return best if best.evidence >= (2 * CONVINCING if is_long else CERTAIN) else None

    @property
    def _is_settled(self) -> bool:
        return (best := self.best) is not None and best.is_established and not best.has_fitted_knob

    def run(self) -> None:
        first = [series for series in self.series if series.kind == self.series[0].kind][:2]
        others = [series for series in self.series if series not in first]
        spaced = [each for series in first[:1] for each in with_gaps(series)]
        for series in first + spaced + others:
            self._try(self._sound, series)
        # Each later stage also holds the rivals of what it finds.
        stages = [
            *((self._with_slips, series, _ANY_START) for series in first),
            *((self._with_slips, series, _USUAL_START) for series in spaced[:_GAPS_TRIED_EARLY]),
            *((stage, first[0], (free,)) for free in _ANY_START for stage in (self._common, self._others)),
            *((self._with_slips, series, _ANY_START) for series in others),
            (self._rare, first[0], _ANY_START),
            *((self._with_slips, series, _ANY_START) for series in spaced),
        ]
        if (best := self.best) and self._is_settled:
            # Its rivals read the log as it does, or in the plainest way.
            for series in dict.fromkeys((best.series, first[0])):
                self._try(self._with_slips, series)
        for stage in stages:
            if self._is_settled:
                break
            self._try(*stage)
        if (best := self.best) and not (best.is_sound or best.is_ordinary):
            # A slip at an odd rate may be another method at a round one, as a stale gradient may be a clipped one.
            for methods in (self._common, self._others):
                self._try(methods, best.series)

    def _try(self, stage: Stage, series: Series, freedoms: tuple[bool, ...] = _ANY_START) -> None:
        for is_start_free in freedoms:
            for candidate in map(self._runnable, stage(series)):
                scalings, views = self._scope(candidate, is_start_free)
                if scalings and views:
                    fitter = Fitter(candidate.program, candidate.series, self.effort)
                    fits, nearest = explain(fitter, np.array(scalings), np.array(views), is_start_free)
                    self.fits += [fit for fit in fits if fit.is_credible]
                    self.near_misses += [nearest] if nearest and nearest.is_sound else []
            if stage == self._others and self.effort.left > 0 and not self.effort.fell_short:
                self._exhausted.add(is_start_free)

    def has_tried_all_methods(self, like: Fit) -> bool:
        """Whether every method was tried from a start of the same kind as this fit's: fitted, or usual."""
        return like.has_fitted_start in self._exhausted

    def _scope(self, candidate: Candidate, is_start_free: bool) -> tuple[list[int], list[int]]:
        """The scalings and the views in which a candidate is still worth trying."""
        program, series, certain = candidate.program, candidate.series, self._certain
        fewest_rows = 2 if series.kind == "theta" and not program.has_memory else FEWEST_ROWS
        if self.effort.left <= 0 or (is_start_free and len(series.rows) < fewest_rows):
            return [], []
        if program.variant.bits + program.bits > max(series.bits - 2 * CONVINCING, 1):  # too few digits to pay for it
            return [], []
        scalings = [index for index, each in enumerate(series.setup.scalings) if each.is_rare == candidate.is_rare]
        views = [index for index, view in enumerate(series.views) if view.conversion in _CONVERSIONS[candidate.views]]
        if certain:
            has_start = not certain.has_fitted_start
            if series is not certain.series or not _may_rival(program, certain) or (is_start_free and has_start):
                return [], []
            if certain.is_sound:
                return [certain.scaling], certain.guess.view.tolist()
        if program.variant.is_refinement:
            akin = [fit for fit in self.fits + self.near_misses if fit.program.variant.method == program.variant.method]
            scalings = sorted({fit.scaling for fit in akin if fit.series is series and fit.error < _CLOSE})
        elif candidate.views == "as_held" and (likely := series.likely):
            scalings = sorted(likely[0])
            views = [index for index in views if series.views[index].columns in likely[1]]
        return scalings, views

    def likeliest(self, setup: Setup) -> Iterator[Program]:
        """The method of the request, then plain descent."""
        plan, variant = self._plan, given_variant(self.experiment.optimizer)
        for counts_epochs in (False, True) if plan.batches else (False,):
            yield Program(setup, variant, None, plan.batches, counts_epochs, plan.schedule)
        if plan.batches or not plan.method.is_plain or plan.schedule.kind != "constant":
            yield Program(setup, PLAIN)

    def _sound(self, series: Series) -> Iterator[Candidate]:
        for program in self.likeliest(series.setup):
            yield Candidate(program, series, views="sound")
            if series.kind == "slopes" and not program.variant.searches:
                yield Candidate(replace(program, slip=without_intercept(series.setup)), series, views="sound")

    def _runnable(self, candidate: Candidate) -> Candidate:
        """A method that searches needs the cost's own curvature, which only the request's scaling has."""
        program, series = candidate.program, candidate.series
        if not (program.variant.searches and series.setup.units):
            return candidate
        setup = Setup(self.experiment, self.problem)
        views = (view for view in series.views if not view.conversion and view.cost_form == series.views[0].cost_form)
        series = replace(series, setup=setup, views=tuple(replace(view, cost_form="") for view in views))
        return candidate._replace(program=replace(program, setup=setup), series=series)

    def _with_slips(self, series: Series) -> Iterator[Candidate]:
        """Every slip, and the sound programs that some slips resemble."""
        setup = series.setup
        for program in self._slips(series):
            yield Candidate(program, series, views="sound" if len(series.rows) == 1 else "as_held")
        if setup.rows > 1:
            yield Candidate(by_row := _in_batches(setup, 1, _BY_ROW_BITS), series)
            if not self._plan.batches:
                slip = Slip("update_per_row", bits=2, is_subtle=True, rate_units=(setup.rows,))
                yield Candidate(replace(by_row, slip=slip, bits=0), series)
        yield Candidate(Program(setup, MOMENTUM), series)
        for program in self.likeliest(setup):
            yield Candidate(program, series, views="misconverted")

    def _slips(self, series: Series) -> Iterator[Program]:
        values = series.table()[0][series.telling_rows]
        is_whole = series.kind == "theta" and ((values == np.round(values)) & (np.abs(values) < _ALL_WHOLE)).all()
        for program in self.likeliest(series.setup):
            for slip in () if program.variant.searches else slips_on(series.setup):
                is_visible = (slip.is_linear or is_whole) and (series.kind == "theta" or not slip.knob)
                if is_visible and not (slip.needs_all_rows and program.batches):
                    yield replace(program, slip=slip)

    def _common(self, series: Series) -> Iterator[Candidate]:
        setup = series.setup
        yield Candidate(next(self.likeliest(setup)), series, is_rare=True, views="sound")
        yield from (Candidate(Program(setup, variant), series) for variant in variants.COMMON)
        yield from self._library_slips(series, MOMENTUM, variants.ADAM)

    def _library_slips(self, series: Series, *methods: RuleVariant) -> Iterator[Candidate]:
        """The slips that are left to make when a library takes the steps."""
        for variant, slip in product(methods, slips_on(series.setup)):
            if slip.outlives_libraries:
                yield Candidate(Program(series.setup, variant, slip), series)

    def _others(self, series: Series) -> Iterator[Candidate]:
        setup = series.setup
        for variant in (*(variants.PENALISED if setup.has_intercept else ()), *variants.OTHERS):
            yield Candidate(Program(setup, variant), series)
        for size in _BATCH_SIZES:
            if size < setup.rows:
                yield Candidate(_in_batches(setup, size, _BATCH_BITS), series)

    def _rare(self, series: Series) -> Iterator[Candidate]:
        setup, sizes = series.setup, [size for size in (1, *_BATCH_SIZES) if size < series.setup.rows]
        yield from self._library_slips(series, variants.RMSPROP, variants.ADAGRAD)
        yield from (Candidate(program, series, views="converted") for program in self._slips(series))
        yield from (Candidate(Program(setup, variant), series) for variant in variants.SEARCHING)
        for size in sizes:
            yield Candidate(replace(_in_batches(setup, size, _BATCH_BITS), counts_epochs=False), series)
        for seed, size in product(_SEEDS, sizes[:_SIZES_SHUFFLED]):
            yield Candidate(_in_batches(setup, size, _SHUFFLED_BITS, seed), series)


def _in_batches(setup: Setup, size: int, bits: float, seed: int | None = None) -> Program:
    """Plain descent that prints after its epochs. It shuffles if it has a seed."""
    return Program(setup, PLAIN, None, Batches(setup.rows, size, seed is not None, seed or 0), True, bits=bits)


def _may_rival(program: Program, certain: Fit) -> bool:
    """Whether this program could print nearly what a fit beyond doubt prints."""
    known = certain.program
    if program.variant.is_refinement:
        return program.variant.method == known.variant.method and bool(certain.guess.is_single[0])
    if not certain.is_sound:
        # Any slip may fit as well, and so may the sound programs that slips resemble.
        is_resembled = program.variant is MOMENTUM or bool(program.batches and program.bits <= _BY_ROW_BITS)
        return is_resembled or (program.slip is not None and program.variant.method == known.variant.method)
    is_thin = len(certain.series.rows) < FEWEST_ROWS or certain.has_fitted_number
    return bool(program.slip and (program.slip.is_subtle or is_thin))
