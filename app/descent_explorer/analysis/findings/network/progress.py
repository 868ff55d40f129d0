"""Why a network with no fault has not got further: its training, its size, the edge of stability, or time."""

from collections.abc import Iterator

import numpy as np

from descent_explorer.analysis.findings.issue import Fix, Issue, cleared, rate_fix
from descent_explorer.analysis.findings.network.cures import (
    FAIR_STEPS,
    NO_WORSE,
    at_its_best,
    gains_on,
    keeps_up_with,
    passes,
    run_of,
    tried,
)
from descent_explorer.analysis.findings.network.faults import has_fault
from descent_explorer.analysis.network.log import is_scaled
from descent_explorer.analysis.network.verdict import brief
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import percent, steps_text
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.runs import StoppedBy
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.text.messages import say

_GREAT_GAIN = 0.3
"""Of the cost: far more than another seed would gain."""
_USUAL_WIDTH = 8
"""That of the default network."""


def _under_fits(trial: Trial, lang: str) -> bool:
    """It has slowed down short of a good fit, and nothing else explains why."""
    run = run_of(trial)
    has_slowed = trial.fate.reason is not Reason.TOO_EARLY and not run.is_falling_fast and run.is_poor
    return has_slowed and trial.can_try_cures and not has_fault(trial, lang)


def _first_to_learn(trial: Trial, cures: Iterator[Fix]) -> Fix | None:
    is_far_better = gains_on(run_of(trial), _GREAT_GAIN)
    for cure in cures:
        try:
            attempt = trial.changed(cure.patch)
        except InputError:  # a network past the limits
            continue
        if passes(attempt, lambda other: not other.is_poor or is_far_better(other)):
            return cure
    return None


def _quicker(trial: Trial) -> Iterator[Fix]:
    if 2 * trial.rate < trial.default_rate:
        yield rate_fix(trial.default_rate)
    # With no pattern in sight, a keener method would only learn the rows by heart.
    if not run_of(trial).misses_pattern:
        return
    if "steps" in (best := at_its_best(trial)):
        yield Fix("adam_for", best, {"steps": FAIR_STEPS})
    elif trial.experiment.optimizer.method != "adam":
        yield Fix("adam", best)


def too_slow(trial: Trial, lang: str) -> Issue | None:
    if not (_under_fits(trial, lang) and (cure := _first_to_learn(trial, _quicker(trial)))):
        return None
    key = "network.timid" if cure.label == "learning_rate" else "network.slow"
    return Issue(say(key, lang, rate=trial.rate), proved=cure, attempt=trial.changed(cure.patch))


def _larger(trial: Trial) -> Iterator[Fix]:
    hidden = run_of(trial).network.layers.widths[1:-1]
    width, steps = max(_USUAL_WIDTH, 2 * max(hidden, default=0)), max(trial.plan.steps, FAIR_STEPS)
    for layers in ([width] * max(len(hidden), 2), [2 * width] * max(len(hidden), 2)):
        patch, name = {"problem": {"hidden": layers}, **cleared(trial, "start", "plane")}, "-".join(map(str, layers))
        yield Fix("layers", patch, {"layers": name})
        if any(_quicker(trial)):
            yield Fix("layers_adam", patch | at_its_best(trial), {"layers": name, "steps": steps})


def too_small(trial: Trial, lang: str) -> Issue | None:
    """Shown by trial: at its best this network does not learn the pattern, and a larger one does."""
    if not (_under_fits(trial, lang) and run_of(trial).misses_pattern) or too_slow(trial, lang):
        return None
    if not (cure := _first_to_learn(trial, _larger(trial))):
        return None
    key = "network.linear" if len(run_of(trial).network.layers.widths) == 2 else "network.too_small"
    return Issue(say(key, lang), proved=cure, attempt=trial.changed(cure.patch))


def edge(trial: Trial, lang: str) -> Issue | None:
    if trial.fate.reason is not Reason.EDGE:
        return None
    run, key = run_of(trial), "network.edge" if trial.plan.method.is_plain else "network.edge_of_method"
    curvatures = run.log.curvatures
    limit = brief(float(np.nanmedian(curvatures.limit[2 * curvatures.step >= run.end])), 3)
    fade = Fix("decay", {"optimizer": {"schedule": {"kind": "cosine"}}})
    longer = Fix("decay_for", fade.patch | {"steps": 2 * run.end, **cleared(trial, "epochs")}, {"steps": 2 * run.end})
    # An adaptive method spends most of its training there, and needs no cure unless it ends on a jolt.
    is_harmless = is_scaled(trial.plan) and run.cost < NO_WORSE * run.log.costs.training.min()
    cures = [] if is_harmless else [fade, longer]
    return tried(trial, say(key, lang, limit=limit, rate=trial.rate), cures, keeps_up_with(run))


def unfinished(trial: Trial, lang: str) -> Issue | None:
    run = run_of(trial)
    if (
        trial.stopped_by is not StoppedBy.STEPS
        or trial.fate.reason not in (Reason.LEARNING, Reason.EDGE)
        or not run.needs_more_steps
    ):
        return None
    if has_fault(trial, lang) or too_slow(trial, lang) or too_small(trial, lang):
        return None
    steps = min(4 * run.end, LIMITS.loop_steps)
    more = Fix("steps", {"steps": steps, **cleared(trial, "epochs")}, {"steps": steps_text(steps, lang)})
    # It promises nothing but more of the same, so it is not tried.
    return Issue(say("network.unfinished", lang, share=percent(1 - run.fall, lang)), proved=more)
