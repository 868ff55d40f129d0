"""Why a run goes as it does, and the change to the request that cures it."""

from typing_extensions import TypedDict

from descent_explorer.analysis.findings import data, shape, step
from descent_explorer.analysis.findings.issue import Check, first_cure
from descent_explorer.analysis.trial import Trial
from descent_explorer.models import Patch
from descent_explorer.text.messages import say

# Root causes first: to lower η on unscaled data only trades NaN for a crawl.
CHECKS: tuple[tuple[str, Check], ...] = (
    ("ill_conditioned", data.unscaled),
    ("separable", data.separable),
    ("over_fitting", data.over_fitting),
    ("saddle", shape.saddle),
    ("learning_rate_too_large", step.too_large),
    ("lucky_start", step.lucky_start),
    ("stalled", step.stalled),
    ("learning_rate_too_small", step.too_small),
    ("ill_conditioned", shape.narrow_valley),
    ("noise_floor", step.noise_floor),
    ("local_minimum", shape.local_minimum),
    ("not_reached", step.not_reached),
    ("flat_direction", shape.flat_direction),
    ("constant_column", data.constant_column),
    ("rows_dropped", data.rows_dropped),
)
# To get closer to the minimum is bad advice for a model that over-fits.
_HASTENING = (step.too_small, shape.narrow_valley, step.not_reached)


class Finding(TypedDict):
    code: str
    message: str
    fix: Patch | None
    """A JSON merge patch on the request that cures it."""
    fix_label: str | None


def findings_of(trial: Trial, lang: str) -> list[Finding]:
    findings: dict[str, Finding] = {}
    for code, check in CHECKS:
        if code in findings or ("over_fitting" in findings and check in _HASTENING):
            continue
        if issue := check(trial, lang):
            fix = first_cure(trial, issue, check)
            findings[code] = {
                "code": code,
                "message": issue.message,
                "fix": fix.patch if fix else None,
                "fix_label": say(f"findings.fix.{fix.label}", lang, **fix.values) if fix else None,
            }
    return list(findings.values())
