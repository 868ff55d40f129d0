"""Which programs are tried on a log, and in what order. The search ends once a fit is beyond doubt."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from descent_explorer.analysis.check.explaining import Fit, explain
from descent_explorer.analysis.check.fitting import KNOB, START, Effort, Fitter
from descent_explorer.analysis.check.ground import Ground, grounds_of
from descent_explorer.analysis.check.log import Log
from descent_explorer.analysis.check.program import Program
from descent_explorer.analysis.check.series import CONVERSIONS, SOUND_CONVERSIONS, Series, series_in, with_gaps
from descent_explorer.analysis.check.slips import Slip, slips_on, without_intercept
from descent_explorer.analysis.check.variants import (
    ADAGRAD,
    ADAM,
    COMMON,
    MOMENTUM,
    OTHERS,
    PENALISED,
    PLAIN,
    RMSPROP,
    SEARCHING,
    Variant,
    given_variant,
)
from descent_explorer.analysis.effort import SECOND
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.planning import plan_for
from descent_explorer.engine.batches import Batches
from descent_explorer.problems.base import Problem

EFFORT = 2.2 * SECOND
_ROW_EFFORT = 150
"""To read a row of the log and to compare it."""
CONVINCING = 8.0
"""Bits of evidence below which a fit may be luck."""
CERTAIN = 30.0
"""Bits of evidence that no coincidence gives. Only a slip that looks like the right run can then be a rival."""
_CLOSE = 0.1
"""The error at which a variant's other forms are worth trying."""
_BATCH_SIZES = (2, 4, 8, 16, 32, 5, 10, 64, 3, 20, 50, 100, 128)
_SEEDS = (42, 0)
_USUAL_START, _ANY_START = (False,), (False, True)
"""Whether the start is fitted. Most programs start at zero, which is far quicker to try."""
_CONVERSIONS = {
    "as_held": {""},
    "sound": set(SOUND_CONVERSIONS),
    "converted": {"converted"},
    "misconverted": set(CONVERSIONS) - set(SOUND_CONVERSIONS),
}


class Lead(NamedTuple):
    program: Program
    series: Series
    frames: Literal["usual", "rare"] = "usual"
    views: Literal["as_held", "sound", "converted", "misconverted"] = "as_held"


Stage = Callable[[Series], Iterator[Lead]]


@dataclass
class Search:
    experiment: Experiment
    problem: Problem
    log: Log
    fits: list[Fit] = field(default_factory=list)
    near_misses: list[Fit] = field(default_factory=list)

    def __post_init__(self) -> None:
        experiment = self.experiment
        self.effort = Effort(max(EFFORT - _ROW_EFFORT * self.log.rows, EFFORT / 3))
        self._exhausted: set[bool] = set()
        self._plan = plan_for(experiment, self.problem)
        length = experiment.steps if experiment.epochs is None else experiment.epochs
        grounds = grounds_of(experiment, self.problem)
        self.series = [series for ground in grounds for series in series_in(self.log, ground, length)]

    @property
    def best(self) -> Fit | None:
        return max(self.fits, key=lambda fit: fit.evidence, default=None)

    @property
    def _certain(self) -> Fit | None:
        """A fit that leaves room only for programs that print nearly the same."""
        best = self.best
        is_round = best and best.has_round_rate and not best.guess.free[0, KNOB] and not best.is_loose
        return best if best and is_round and best.evidence >= CERTAIN else None

    @property
    def _is_settled(self) -> bool:
        if not (best := self.best) or best.guess.free[0, KNOB]:
            return False
        return best.evidence >= (CONVINCING if best.has_round_rate and not best.is_loose else CERTAIN)

    def run(self) -> None:
        first = [series for series in self.series if series.kind == self.series[0].kind][:2]
        others = [series for series in self.series if not any(series is each for each in first)]
        spaced = [each for series in first[:1] for each in with_gaps(series)]
        for series in first + spaced + others:
            self._try(self._sound_leads, series)
        # Each later stage also holds the rivals of what it finds.
        stages = [
            *((self._slip_leads, series, _ANY_START) for series in first),
            *((self._slip_leads, series, _USUAL_START) for series in spaced[:5]),
            *((stage, first[0], (free,)) for free in _ANY_START for stage in (self._common_leads, self._other_leads)),
            *((self._slip_leads, series, _ANY_START) for series in others),
            (self._rare_leads, first[0], _ANY_START),
            *((self._slip_leads, series, _ANY_START) for series in spaced),
        ]
        if (best := self.best) and self._is_settled:
            # Its rivals read the log as it does, or in the plainest way.
            for series in {id(each): each for each in (best.fitter.series, first[0])}.values():
                self._try(self._slip_leads, series)
            return
        for stage in stages:
            self._try(*stage)
            if self._is_settled:
                return

    def _try(self, stage: Stage, series: Series, freedoms: tuple[bool, ...] = _ANY_START) -> None:
        for is_start_free in freedoms:
            for lead in stage(series):
                frames, views = self._scope(lead, is_start_free)
                if frames and views:
                    fitter = Fitter(lead.program, lead.series, self.effort)
                    attempt = explain(fitter, np.array(frames), np.array(views), is_start_free)
                    self.fits += [fit for fit in attempt.fits if fit.is_credible]
                    self.near_misses += [attempt.closest] if attempt.closest and attempt.closest.is_sound else []
            if stage == self._other_leads and self.effort.left > 0:
                self._exhausted.add(is_start_free)

    def has_tried_all_methods(self, like: Fit) -> bool:
        """From a start of the same kind as this fit's."""
        return bool(like.guess.free[0, START].any()) in self._exhausted

    def _scope(self, lead: Lead, is_start_free: bool) -> tuple[list[int], list[int]]:
        """The frames and the views in which a lead is still worth following."""
        program, series, certain = lead.program, lead.series, self._certain
        fewest_rows = 2 if series.kind == "theta" and not program.has_memory else 3
        if self.effort.left <= 0 or (is_start_free and len(series.rows) < fewest_rows):
            return [], []
        if program.variant.bits + program.bits > max(series.bits - 2 * CONVINCING, 1):
            return [], []
        frames = [index for index, each in enumerate(series.ground.frames) if each.is_rare == (lead.frames == "rare")]
        conversions = _CONVERSIONS[lead.views]
        views = [index for index, view in enumerate(series.views) if view.conversion in conversions]
        if certain:
            has_start = not certain.guess.free[0, START].any()
            if series is not certain.fitter.series or not _may_rival(program, certain) or (is_start_free and has_start):
                return [], []
            if certain.is_sound:
                return certain.guess.frame.tolist(), certain.guess.view.tolist()
        if program.variant.is_refinement:
            akin = [
                fit
                for fit in self.fits + self.near_misses
                if fit.fitter.program.variant.method == program.variant.method
            ]
            frames = sorted(
                {int(fit.guess.frame[0]) for fit in akin if fit.fitter.series is series and fit.error < _CLOSE}
            )
        elif lead.views == "as_held" and (likely := series.likely):
            frames = sorted(likely[0])
            views = [index for index in views if series.views[index].columns in likely[1]]
        return frames, views

    def likeliest(self, ground: Ground) -> Iterator[Program]:
        """The method of the request, then plain descent."""
        plan, variant = self._plan, given_variant(self.experiment.optimizer)
        for counts_epochs in (False, True) if plan.batches else (False,):
            yield Program(ground, variant, None, plan.batches, counts_epochs, plan.schedule)
        if plan.batches or not plan.method.is_plain or plan.schedule.kind != "constant":
            yield Program(ground, PLAIN)

    def _sound_leads(self, series: Series) -> Iterator[Lead]:
        for program in self.likeliest(series.ground):
            if program.variant.method in ("newton", "line_search") and series.ground.units:
                yield self._as_requested(program, series)
                continue
            yield Lead(program, series, views="sound")
            if series.kind == "slopes":
                yield Lead(replace(program, slip=without_intercept(series.ground)), series, views="sound")

    def _as_requested(self, program: Program, series: Series) -> Lead:
        """A method that searches needs the cost's own curvature, which only the request's scaling has."""
        ground = Ground(self.experiment, self.problem)
        views = tuple(
            view for view in series.views if not view.conversion and view.cost_form == series.views[0].cost_form
        )
        plain = tuple(replace(view, cost_form="") for view in views)
        return Lead(replace(program, ground=ground), replace(series, ground=ground, views=plain))

    def _slip_leads(self, series: Series) -> Iterator[Lead]:
        """With the sound programs that some slips resemble."""
        ground = series.ground
        for program in self._slips(series):
            yield Lead(program, series, views="sound" if len(series.rows) == 1 else "as_held")
        if ground.rows > 1:
            by_row = Program(ground, PLAIN, None, Batches(ground.rows, 1, False, 0), counts_epochs=True)
            yield Lead(replace(by_row, bits=3), series)
            if not self._plan.batches:
                slip = Slip("update_per_row", bits=2, is_subtle=True, rate_units=(ground.rows,))
                yield Lead(replace(by_row, slip=slip), series)
        yield Lead(Program(ground, MOMENTUM), series)
        for program in self.likeliest(ground):
            if program.variant.is_linear or program.variant.is_adaptive:
                yield Lead(program, series, views="misconverted")

    def _slips(self, series: Series) -> Iterator[Program]:
        values = series.printed(series.telling_rows, np.array([0]))[0]
        is_whole = series.kind == "theta" and (values == np.round(values)).all() and (np.abs(values) < 1e15).all()
        for program in self.likeliest(series.ground):
            for slip in slips_on(series.ground) if program.variant.is_linear or program.variant.is_adaptive else ():
                is_visible = (slip.is_linear or is_whole) and (series.kind == "theta" or not slip.knob)
                if is_visible and not (slip.needs_all_rows and program.batches):
                    yield replace(program, slip=slip)

    def _common_leads(self, series: Series) -> Iterator[Lead]:
        ground = series.ground
        yield Lead(next(self.likeliest(ground)), series, "rare", "sound")
        yield from (Lead(Program(ground, variant), series) for variant in COMMON)
        yield from self._library_slips(series, MOMENTUM, ADAM)

    def _library_slips(self, series: Series, *variants: Variant) -> Iterator[Lead]:
        """The slips that are left to make when a library takes the steps."""
        for variant, slip in product(variants, slips_on(series.ground)):
            if slip.outlives_libraries:
                yield Lead(Program(series.ground, variant, slip), series)

    def _other_leads(self, series: Series) -> Iterator[Lead]:
        ground = series.ground
        for variant in (*(PENALISED if ground.has_intercept else ()), *OTHERS):
            yield Lead(Program(ground, variant), series)
        for size in _BATCH_SIZES:
            if size < ground.rows:
                yield Lead(Program(ground, PLAIN, None, Batches(ground.rows, size, False, 0), True, bits=6), series)

    def _rare_leads(self, series: Series) -> Iterator[Lead]:
        ground, sizes = series.ground, [size for size in (1, *_BATCH_SIZES) if size < series.ground.rows]
        yield from self._library_slips(series, RMSPROP, ADAGRAD)
        yield from (Lead(program, series, views="converted") for program in self._slips(series))
        yield from (self._as_requested(Program(ground, variant), series) for variant in SEARCHING)
        for size in sizes:
            yield Lead(Program(ground, PLAIN, None, Batches(ground.rows, size, False, 0), bits=6), series)
        for seed, size in product(_SEEDS, sizes[:6]):
            yield Lead(Program(ground, PLAIN, None, Batches(ground.rows, size, True, seed), True, bits=8), series)


def _may_rival(program: Program, certain: Fit) -> bool:
    known = certain.fitter.program
    if program.variant.is_refinement:
        return program.variant.method == known.variant.method and bool(certain.guess.is_single[0])
    if not certain.is_sound:
        # Any slip may fit as well, and so may the sound programs that slips resemble.
        is_resembled = program.variant is MOMENTUM or bool(program.batches and program.bits <= 3)
        return is_resembled or (program.slip is not None and program.variant.method == known.variant.method)
    is_thin = len(certain.fitter.series.rows) < 3 or certain.guess.free.any()
    return bool(program.slip and (program.slip.is_subtle or is_thin))
