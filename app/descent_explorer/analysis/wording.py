"""The verdict in words, with this run's numbers."""

import math
from collections.abc import Sequence

from typing_extensions import TypedDict

from descent_explorer.analysis.theory import Theory
from descent_explorer.engine.runs import Runs
from descent_explorer.engine.verdict import REASONS
from descent_explorer.text.messages import number, say

SLOW_STEPS = 1000
"""Past this many steps needed, the headline itself says so."""


class Words(TypedDict):
    title: str
    message: str
    slow: bool


def rho_text(gap: float, lang: str) -> str:
    """Never "1" for a ρ that is not 1."""
    if 0 < abs(gap) < 1e-3:
        return f"1 {'−' if gap > 0 else '+'} {number(abs(gap), lang, 2)}"
    return number(1 - gap, lang, 4 if abs(gap) < 0.01 else 3)


def percent(share: float, lang: str) -> str:
    return say("words.percent", lang, value=number(100 * share, lang, 3 if share > 0.99 else 2))


def steps_text(steps: float, lang: str) -> str:
    if steps == 0:
        return say("words.no_steps", lang)
    shown = number(int(steps), lang) if steps < 1e7 else number(steps, lang, 2)
    return say("words.steps", lang, count=steps, shown=shown)


def rate_and_limit(rate: float, limit: float, lang: str) -> dict[str, str]:
    """With enough digits to tell the two apart."""
    apart = abs(rate / limit - 1)
    digits = max(4, 2 - math.floor(math.log10(apart))) if 1e-14 < apart < 1e-2 else 4
    return {"rate": number(rate, lang, digits), "limit": number(limit, lang, digits)}


def quoted(names: Sequence[str], lang: str, most: int = 4) -> str:
    shown = [say("words.quoted", lang, name=name) for name in names[:most]]
    return ", ".join(shown + ["…"] * (len(names) > most))


def describe(runs: Runs, theory: Theory, reasons: list[str], lang: str) -> list[Words]:
    """A title and a message for each run."""
    if not runs.plan.has_theorem:
        return [_observed(runs, run, reason, lang) for run, reason in enumerate(reasons)]
    columns = (runs.plan.rates, theory.limit, theory.gap, theory.steps_needed, runs.ends, runs.reached)
    rows = zip(reasons, *(column.tolist() for column in columns), strict=True)
    return [_by_theorem(lang, *row) for row in rows]


def _by_theorem(
    lang: str, reason: str, rate: float, limit: float, gap: float, needed: float, end: int, reached: bool
) -> Words:
    title = say(f"verdict.title.{reason}", lang)
    if math.isnan(limit):
        return Words(title=title, message=say(f"verdict.{reason}", lang), slow=False)
    if reason == "zigzag" and rate > 0.999 * limit:
        message = say("verdict.zigzag_near_limit", lang, rho=rho_text(gap, lang), limit=limit)
    else:
        message = say(f"verdict.{reason}", lang, rho=rho_text(gap, lang), **rate_and_limit(rate, limit, lang))
    converges = REASONS[reason][0] == "converge"
    slow = converges and needed > SLOW_STEPS and (end > SLOW_STEPS or not reached)
    if slow:
        title = say("verdict.title.slow", lang, steps=steps_text(needed, lang))
    if converges and not reached:
        # Momentum's first swings can outlast the count that ρ alone gives.
        progress = "verdict.not_arrived" if needed > end else "verdict.nearly_arrived"
        message += " " + say(progress, lang, steps=steps_text(needed, lang), end=end)
    elif reached and reason in ("direct", "zigzag"):
        message += " " + say("verdict.arrived", lang)
    return Words(title=title, message=message, slow=slow)


def _observed(runs: Runs, run: int, reason: str, lang: str) -> Words:
    ends = runs.ends_points
    message = say(
        f"verdict.{reason}",
        lang,
        end=int(runs.ends[run]),
        steps=steps_text(int(runs.ends[run]), lang),
        slope=number(float(ends.gradient_norm[1, run]), lang, 2),
        distance=number(float(ends.distance[1, run]), lang, 2),
        radius=number(runs.noise_radius(run), lang, 3),
    )
    if reason.startswith("settled"):
        message += " " + say(
            "verdict.arrived" if runs.reached[run] else "verdict.nearly_arrived", lang, end=int(runs.ends[run])
        )
    return Words(title=say(f"verdict.title.{reason}", lang), message=message, slow=False)
