"""Findings about the step, and about how the run ended."""

import numpy as np

from descent_explorer.analysis.findings.data import best_steps, off_scale, standardising_gain
from descent_explorer.analysis.findings.issue import UNSETTLED, Fix, Issue, cleared, rate_fix
from descent_explorer.analysis.planning import open_steps
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import percent, rate_and_limit, steps_text
from descent_explorer.engine.arrays import length, rounded
from descent_explorer.engine.observation import FROZEN, NEAR
from descent_explorer.engine.stationary import MINIMUM
from descent_explorer.engine.theory import ARRIVAL, steps_needed
from descent_explorer.limits import LIMITS
from descent_explorer.problems.plane import landmarks
from descent_explorer.text.messages import number, say

_TRIED_STEPS = 1000


def _advised(trial: Trial) -> tuple[float, float]:
    """The best step and the steps that it needs; but one visibly under the limit, so that it can be typed safely."""
    rate, limit = float(trial.theory.best_rate[0]), float(trial.theory.limit[0])
    if rate > 0.99 * limit:
        rate = float(f"{0.95 * limit:.3g}")
    return rate, float(steps_needed(trial.theory.gaps(np.array([rate])).min()))


def _minimum_in_view(trial: Trial) -> bool:
    """If there is none, the slope itself leads out of the domain, and a smaller step only takes longer."""
    formula = trial.problem.terrain
    return formula is not None and MINIMUM in landmarks(formula, trial.problem.region(trial.problem.plane())).kind


def too_large(trial: Trial, lang: str) -> Issue | None:
    if trial.reason in UNSETTLED:
        envelope = trial.problem.objective.quadratic
        if (envelope and not envelope.has_minimum) or (trial.reason == "undefined" and not _minimum_in_view(trial)):
            return None
        rates = [min(trial.default_rate, trial.rate / 2) / shrink for shrink in (1, 5, 30, 1000)]
        message = say(f"findings.too_large.{trial.reason}", lang, rate=trial.rate)
        return Issue(message, guesses=[rate_fix(float(f"{rate:.2g}")) for rate in rates if rate > 1e-300])
    if trial.reason not in ("past_limit", "at_limit"):
        return None
    limit, data = float(trial.theory.limit[0]), trial.problem.data
    ratio = trial.rate / limit
    key = "at" if trial.reason == "at_limit" else "above" if ratio < 2 else "times"
    figures = {"share": percent(ratio - 1, lang), "times": number(ratio, lang, 2)} | rate_and_limit(
        trial.rate, limit, lang
    )
    rate, needed = _advised(trial)
    message, slow = say(f"findings.too_large.{key}", lang, **figures), steps_text(needed, lang)
    if data and (after := standardising_gain(trial)):
        advice = say(
            "findings.rather_scale", lang, slow=slow, names=off_scale(data, lang), fast=best_steps(after, lang)
        )
    else:
        advice = say("findings.best_step", lang, rate=rate, steps=slow)
    return Issue(f"{message} {advice}", rate_fix(rate))


def too_small(trial: Trial, lang: str) -> Issue | None:
    if trial.reached:
        return None
    if trial.plan.has_theorem:
        needed, (best, fewest) = float(trial.theory.steps_needed[0]), _advised(trial)
        if not (trial.rate < best and needed >= max(10 * fewest, 100)):
            return None
        figures = {"slow": steps_text(needed, lang), "fast": steps_text(fewest, lang)}
        return Issue(say("findings.too_small", lang, rate=trial.rate, best=best, **figures), rate_fix(best))
    if trial.reason != "moving" or trial.rate > trial.default_rate / 30:
        return None
    return Issue(
        say("findings.too_timid", lang, rate=trial.rate, safe=trial.default_rate),
        guesses=[rate_fix(trial.default_rate)],
    )


def lucky_start(trial: Trial, lang: str) -> Issue | None:
    """The verdict is of a general start; this one has no error along any direction that misbehaves."""
    envelope, theory = trial.problem.objective.quadratic, trial.plan.method.theory
    if trial.reason not in ("past_limit", "at_limit", "concave") or envelope is None or theory is None:
        return None
    s = trial.rate * envelope.eigenvalues
    unstable = (s < 0) | (s >= theory.limit(trial.plan.method.beta) * (1 - envelope.tolerance))
    start = trial.problem.start
    modes = envelope.modes(start)
    rounding = 1e-13 * (np.abs(start) + np.abs(envelope.centre)) @ np.abs(envelope.vectors)
    if envelope.slope is not None or (np.abs(modes) > rounding)[unstable].any():
        return None
    nudge = 0.1 * (float(length(modes)) or 1 + float(length(start))) * envelope.vectors[:, unstable.argmax()]
    moved = (start + rounded(nudge, 2)).tolist()
    return Issue(say("findings.lucky_start", lang), Fix("nudge", {"start": moved}))


def stalled(trial: Trial, lang: str) -> Issue | None:
    rule, left = trial.stopped_by, trial.share_left
    if (
        rule in ("relative_decrease", "gradient_norm")
        and trial.reason not in ("saddle", "maximum")
        and not trial.runs.stationary[0]
        and not left <= NEAR
    ):
        where = say("findings.far", lang, share=percent(left, lang)) if left > 0 else say("findings.nowhere", lang)
        message = say(f"findings.stalled.{rule}", lang, end=trial.end)
        rules = {name: None for name in ("relative_decrease", "gradient_norm") if getattr(trial.experiment.stop, name)}
        fix = Fix("no_stop", {"stop": rules})
        # Without the rule the run goes on, and may stall for another cause.
        sure = trial.plan.has_theorem
        return Issue(f"{message} {where}", fix if sure else None, () if sure else [fix])
    if trial.reason == "plateau":
        return Issue(say("findings.stalled.plateau", lang))
    plan = trial.plan
    share = float(plan.schedule.shares(np.array(trial.end)))
    if trial.reason == "moving" and trial.end and share < FROZEN and left > NEAR:
        message = say("findings.stalled.schedule", lang, share=percent(left, lang))
        return Issue(message, guesses=[Fix("constant", {"optimizer": {"schedule": {"kind": "constant"}}})])
    return None


def noise_floor(trial: Trial, lang: str) -> Issue | None:
    if trial.reason != "noise" or trial.plan.batches is None:
        return None
    radius = trial.runs.noise_radius(0)
    message = say("findings.noise_floor", lang, size=trial.plan.batches.size, radius=number(radius, lang, 3))
    # The step must not shrink faster than the flattest direction converges.
    pace = (
        trial.rate * float(trial.problem.objective.envelope.extremes[1])
        if trial.problem.objective.envelope and trial.plan.method.theory
        else 0.1
    )
    schedules = [{"kind": "inverse", "decay": float(f"{min(pace, 1) / 5:.1g}")}, {"kind": "cosine"}]
    return Issue(
        message,
        guesses=[Fix("decay", {"optimizer": {"schedule": schedule}}) for schedule in schedules],
        helps=lambda attempt: attempt.outcome == "converge" and attempt.runs.noise_radius(0) < radius,
    )


def _longer_run(trial: Trial, lang: str) -> list[Fix]:
    """Long enough to arrive at the pace so far, if that is short enough to try out at every move of a slider."""
    if trial.plan.batches or trial.share_left >= 1:
        return []
    steps = int(rounded(np.array(1.5 * trial.end * np.log(ARRIVAL) / np.log(trial.share_left)), 2)) + 10
    fix = Fix("steps", cleared(trial, "epochs") | {"steps": steps}, {"steps": steps_text(steps, lang)})
    return [fix] if steps <= _TRIED_STEPS else []


def not_reached(trial: Trial, lang: str) -> Issue | None:
    if trial.reached or trial.stopped_by == "patience":
        return None
    if not (trial.reason == "moving" or (trial.outcome == "converge" and trial.reason != "decayed")):
        return None
    steps, left = steps_text(trial.end, lang), trial.share_left
    if not ARRIVAL < left < 10:
        return Issue(say("findings.no_minimum_near", lang, steps=steps))
    message = say("findings.not_reached", lang, steps=steps, share=percent(left, lang))
    if not trial.plan.has_theorem:
        return Issue(message, guesses=_longer_run(trial, lang), helps=lambda attempt: attempt.reached)
    patch = cleared(trial, "epochs")
    if any(trial.experiment.stop.model_dump().values()):
        patch["stop"] = None
    needed = float(trial.theory.steps_needed[0])
    if trial.plan.has_closed_form:
        if not needed <= LIMITS.closed_form_steps:  # NaN too, when ηλ underflows
            return Issue(message)
        return Issue(message, Fix("steps", patch | {"steps": int(needed)}, {"steps": steps_text(needed, lang)}))
    # Half as many again covers the first swings of momentum, which ρ leaves out.
    within_reach = 1.5 * needed + 50 < open_steps(trial.plan)
    return Issue(message, Fix("until_arrival", patch | {"steps": None}) if within_reach else None)
