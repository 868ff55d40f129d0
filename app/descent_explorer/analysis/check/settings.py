"""A fit as a person would state it, and as the merge patch that puts it in the explorer."""

from typing import Any, get_args

import numpy as np

from descent_explorer.analysis.check.explaining import Fit
from descent_explorer.analysis.check.fitting import KNOB, LOG_RATE, START
from descent_explorer.analysis.check.ground import RegressionGround
from descent_explorer.analysis.check.guessing import TypedRate, typed_rates
from descent_explorer.analysis.check.slips import Cause
from descent_explorer.engine.schedules import ScheduleName
from descent_explorer.limits import LIMITS
from descent_explorer.models import Patch


def _tidy(value: float) -> float:
    """Without the last digits, which a logarithm and its inverse disturb."""
    return float(f"{value:.12g}")


def typed_rate(fit: Fit) -> TypedRate:
    """η = 0.1 with 1/n is η = 0.05 with 2/n. The request's η decides, or else the cost that she prints."""
    program, rate = fit.fitter.program, float(fit.guess.rates[0])
    options, given = typed_rates(program, rate), program.ground.experiment.optimizer.learning_rate
    if fit.guess.free[0, LOG_RATE]:
        options = [option._replace(rate=_tidy(rate * option.factor)) for option in options]
    exact = [option for option in options if np.isclose(option.rate, rate * option.factor, rtol=1e-11, atol=0)]
    form = fit.cost_column[1] if fit.cost_column else fit.view.cost_form
    best = min(exact or options, key=lambda option: (option.rate != given, option.loss != form, option.bits))
    return best._replace(loss=form) if program.variant.is_adaptive and form in program.ground.losses else best


def meant_rate(fit: Fit) -> float:
    """The rate of the run that she meant, on the cost as the request has it."""
    typed = typed_rate(fit)
    return typed.rate * (1 if fit.fitter.program.variant.is_adaptive else fit.fitter.program.ground.losses[typed.loss])


def last_step(fit: Fit) -> int:
    fitter = fit.fitter
    return int(fitter.series.offsets[-1] + fit.guess.lead[0]) * fitter.program.corrected().steps_per_tick


def settings_of(fit: Fit) -> Patch:
    """For a program with a slip: the run that she meant."""
    program, typed, unknowns = fit.fitter.program, typed_rate(fit), fit.guess.unknowns[0]
    ground, meant = program.ground, program.corrected()
    rate = typed.rate * (ground.rows if typed.loss == "summed" else 1)
    patch: Patch = {"optimizer": {"learning_rate": rate} | _method(fit), "start": list(map(_tidy, unknowns[START]))}
    if program.schedule.kind != "cosine":  # which depends on the run's length
        patch |= {"steps": min(last_step(fit), LIMITS.closed_form_steps), "epochs": None}
    patch |= {"stop": None, "at": None}
    if ground.rows:
        batches = meant.batches
        patch["batch"] = batches and {"size": batches.size, "shuffle": batches.shuffle, "seed": batches.seed}
    if isinstance(ground, RegressionGround):
        problem = patch["problem"] = dict(ground.frames[fit.guess.frame[0]].patch)
        if typed.loss.endswith("se"):
            problem["loss"] = typed.loss
        if program.variant.name == "ridge":
            problem["ridge"] = _tidy(unknowns[KNOB] * ground.rows / (2 * ground.weight))
        if program.slip and program.is_sound:
            problem["intercept"], patch["start"], patch["plane"] = False, patch["start"][1:], None
    return patch


def _method(fit: Fit) -> dict[str, Any]:
    variant, value = fit.fitter.program.variant, _tidy(fit.guess.unknowns[0, KNOB])
    if variant.name == "given":
        return {}
    knob = variant.knob.name if variant.knob else ""
    fields: dict[str, Any] = {"method": variant.method, "schedule": None, "eps": None}
    if variant.name in get_args(ScheduleName):
        fields["schedule"] = {"kind": variant.name, knob: value}
    elif variant.method == "adam":
        fields["betas"] = [value if knob == "first_beta" else 0.9, value if knob == "second_beta" else 0.999]
    elif knob in ("momentum", "alpha"):
        fields[knob] = value
    return fields


def differences(fit: Fit) -> list[Cause]:
    """How a sound program's conventions differ from those of the request."""
    program, series = fit.fitter.program, fit.fitter.series
    typed, given = typed_rate(fit), program.ground.experiment.optimizer.learning_rate
    is_counted = series.log.steps is not None and not fit.guess.free[0, START].any()
    found: dict[Cause, bool] = {
        "other_scaling": bool(fit.guess.frame[0]),
        "other_loss": typed.loss != next(iter(program.ground.losses)) and given in (None, typed.rate),
        "off_by_one": is_counted and fit.guess.lead[0] != series.leads[0][0],
        "swapped_parameters": fit.view.is_reordered,
    }
    return [cause for cause, differs in found.items() if differs]
