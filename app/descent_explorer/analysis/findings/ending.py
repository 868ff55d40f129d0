"""Findings about where a run ends."""

from descent_explorer.analysis.effort import SECOND, kept_step_effort
from descent_explorer.analysis.findings.issue import (
    Fix,
    Issue,
    cleared,
    converges,
    is_sound,
    rate_fix,
    start_fix,
    without_weight_decay,
)
from descent_explorer.analysis.planning import open_steps
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import count_text, percent, steps_text
from descent_explorer.engine.arrival import ARRIVAL
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.runs import StoppedBy
from descent_explorer.engine.stationary import MINIMUM
from descent_explorer.limits import LIMITS
from descent_explorer.text.messages import say

_NEAR = 0.01
"""Of the starting distance: a rule that stops a run this near the minimum has done its job."""
_NEAR_WITH_NOISE = 0.05
"""A run whose noise is fading never quite arrives, so this much left is enough."""
_LONGEST_TRIED = 5000
"""Steps: about as many as a cure is given the effort for."""
_TOLERANCES = (StoppedBy.RELATIVE_DECREASE, StoppedBy.GRADIENT_NORM)
_STILL_SWINGING = 10
"""Times the starting distance. Momentum can be so far out on its way in, and a share would then read as a fault."""
_ESTIMATE_ROOM = 1.5
"""An estimated count is right to about a half."""


def stalled(trial: Trial, lang: str) -> Issue | None:
    rule, left, reason = trial.stopped_by, trial.share_left, trial.fate.reason
    if (
        rule in _TOLERANCES
        and reason not in (Reason.SADDLE, Reason.MAXIMUM)
        and not trial.runs.stationary[0]
        and not left <= _NEAR
    ):
        where = say("findings.far", lang, share=percent(left, lang)) if left > 0 else say("findings.nowhere", lang)
        message = f"{say(f'findings.stalled.{rule}', lang, end=trial.end)} {where}"
        fix = Fix(
            "no_stop", {"stop": {str(name): None for name in _TOLERANCES if getattr(trial.experiment.stop, name)}}
        )
        # The rules take no part in the run's fate, which is already known.
        return Issue(message, proved=fix if is_sound(trial) else None)
    if reason in (Reason.PLATEAU, Reason.STUCK):
        cures = [rate_fix(trial.default_rate)] * (trial.default_rate != trial.rate)
        cures.append(start_fix("start", trial.problem.default_start()))
        decay = {"method": "gd", "learning_rate": None, "schedule": {"kind": "exponential", "factor": 0.99}}
        return Issue(
            say(f"findings.stalled.{reason}", lang),
            [*cures, *[Fix("plain_decay", {"optimizer": decay})] * (reason is Reason.STUCK)],
        )
    if reason is Reason.FROZEN and MINIMUM in (trial.runs.goal.kind[0], trial.downhill.kind[0]):
        endless = {"kind": "inverse", "decay": 0.01}
        schedules = [Fix("slower_decay", {"optimizer": {"schedule": endless}})]
        schedules.insert(int(trial.plan.is_noisy), Fix("constant", {"optimizer": {"schedule": {"kind": "constant"}}}))
        cures = [*schedules, *(fix.with_default_rate() for fix in schedules)]
        return Issue(say("findings.stalled.schedule", lang), cures, tells_count=True)
    if reason is Reason.HELD_BACK:
        message = say("findings.stalled.held_back", lang, reach=trial.plan.method.reach)
        return Issue(message, without_weight_decay(trial), is_sound, tells_count=True)
    return None


def not_reached(trial: Trial, lang: str) -> Issue | None:
    fate, steps, left = trial.fate, steps_text(trial.end, lang), trial.share_left
    if trial.reached or trial.stopped_by is not StoppedBy.STEPS:
        return None
    if fate.reason in (Reason.DESCENDING, Reason.MOVING):
        return Issue(say("findings.no_minimum_near", lang, steps=steps))
    if fate.reason is Reason.DECAYED and left > _NEAR_WITH_NOISE:
        lengths = [times * max(trial.end, 10) for times in (5, 25) if times * trial.end <= _LONGEST_TRIED]
        cures = [
            Fix("steps", cleared(trial, "epochs") | {"steps": count}, {"steps": steps_text(count, lang)})
            for count in lengths
        ]
        return Issue(say("findings.ends_early", lang, steps=steps), cures)
    if not converges(trial) or fate.reason in (Reason.DECAYED, Reason.RESTS_BESIDE):
        return None
    # Without a theorem, the verdict has already said how much is left.
    key = (
        "digits_wrong"
        if left <= ARRIVAL
        else "not_reached"
        if trial.plan.has_theorem and left < _STILL_SWINGING
        else "ends_early"
    )
    return Issue(say(f"findings.{key}", lang, steps=steps, share=percent(left, lang)), proved=_longer_run(trial, lang))


def _longer_run(trial: Trial, lang: str) -> Fix | None:
    """The look-ahead has shown that it arrives; but a cosine would change with the run's length."""
    fate, plan, stop, patch = trial.fate, trial.plan, trial.experiment.stop, cleared(trial, "epochs")
    affordable = LIMITS.closed_form_steps if plan.has_closed_form else SECOND / kept_step_effort(plan)
    if plan.schedule.kind == "cosine" or not trial.end < fate.steps <= affordable:
        return None
    has_rule = any(vars(stop).values())
    if fate.is_exact and not has_rule:
        return Fix("steps", patch | {"steps": int(fate.steps)}, {"steps": count_text(fate, lang)})
    is_in_reach = not trial.experiment.is_open_ended and _ESTIMATE_ROOM * fate.steps < open_steps(plan, trial.problem)
    return Fix("until_rule" if has_rule else "until_arrival", patch | {"steps": None}) if is_in_reach else None
