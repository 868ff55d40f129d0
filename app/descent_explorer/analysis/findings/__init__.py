"""Why a run goes as it does, and the change to the request that cures it."""

import math
from enum import StrEnum, auto

from typing_extensions import TypedDict

from descent_explorer.analysis.findings import data, ending, shape, step
from descent_explorer.analysis.findings.issue import Detector, converges, first_cure, label_of
from descent_explorer.analysis.findings.network import faults, progress
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import count_text
from descent_explorer.models import Patch
from descent_explorer.text.messages import say


class Code(StrEnum):
    ILL_CONDITIONED = auto()
    SEPARABLE = auto()
    OVER_FITTING = auto()
    SADDLE = auto()
    MISLEADING_CURVATURE = auto()
    LEARNING_RATE_TOO_LARGE = auto()
    LUCKY_START = auto()
    STALLED = auto()
    LEARNING_RATE_TOO_SMALL = auto()
    NOISE_FLOOR = auto()
    NO_REST = auto()
    LOCAL_MINIMUM = auto()
    NOT_REACHED = auto()
    FLAT_DIRECTION = auto()
    CONSTANT_COLUMN = auto()
    ROWS_DROPPED = auto()
    UNSCALED_INPUTS = auto()
    SYMMETRIC_START = auto()
    DEAD_UNITS = auto()
    SATURATED_UNITS = auto()
    SLOW_TRAINING = auto()
    NETWORK_TOO_SMALL = auto()
    EDGE_OF_STABILITY = auto()


class Finding(TypedDict):
    code: Code
    """What is wrong. It never changes with the language."""
    message: str
    """The cause in words, with this run's numbers."""
    fix: Patch | None
    """A JSON merge patch on the request that cures it."""
    fix_label: str | None
    """Names each change that the fix makes."""


# Root causes first: to lower η on unscaled data only trades NaN for a crawl.
DETECTORS: tuple[tuple[Code, Detector], ...] = (
    (Code.ILL_CONDITIONED, data.unscaled),
    (Code.SEPARABLE, data.separable),
    (Code.OVER_FITTING, data.over_fitting),
    (Code.SADDLE, shape.saddle),
    (Code.MISLEADING_CURVATURE, shape.misleading_curvature),
    (Code.LEARNING_RATE_TOO_LARGE, step.too_large),
    (Code.LUCKY_START, step.lucky_start),
    (Code.STALLED, ending.stalled),
    (Code.LEARNING_RATE_TOO_SMALL, step.too_small),
    (Code.ILL_CONDITIONED, shape.narrow_valley),
    (Code.NOISE_FLOOR, step.noise_floor),
    (Code.NO_REST, step.no_rest),
    (Code.LOCAL_MINIMUM, shape.local_minimum),
    (Code.NOT_REACHED, ending.not_reached),
    (Code.FLAT_DIRECTION, shape.flat_direction),
    (Code.CONSTANT_COLUMN, data.constant_column),
    (Code.ROWS_DROPPED, data.rows_dropped),
)
NETWORK_DETECTORS: tuple[tuple[Code, Detector], ...] = (
    (Code.UNSCALED_INPUTS, faults.unscaled),
    (Code.SYMMETRIC_START, faults.symmetric),
    (Code.MISLEADING_CURVATURE, faults.misled),
    (Code.LEARNING_RATE_TOO_LARGE, faults.too_large),
    (Code.DEAD_UNITS, faults.dead),
    (Code.SATURATED_UNITS, faults.saturated),
    (Code.OVER_FITTING, faults.over_fitting),
    (Code.SLOW_TRAINING, progress.too_slow),
    (Code.NETWORK_TOO_SMALL, progress.too_small),
    (Code.EDGE_OF_STABILITY, progress.edge),
    (Code.NOT_REACHED, progress.unfinished),
    (Code.ROWS_DROPPED, data.rows_dropped),
)
# To get closer to the minimum is bad advice for a model that over-fits.
_HASTENING = (step.too_small, shape.narrow_valley, ending.not_reached)


def findings_of(trial: Trial, lang: str) -> list[Finding]:
    findings: dict[Code, Finding] = {}
    detectors = DETECTORS if not trial.trainings else () if trial.trainings[0].is_paused else NETWORK_DETECTORS
    for code, detector in detectors:
        if code in findings or (Code.OVER_FITTING in findings and detector in _HASTENING):
            continue
        if issue := detector(trial, lang):
            (fix, attempt), message = first_cure(trial, issue, detector), issue.message
            if issue.tells_count and attempt and converges(attempt) and math.isfinite(attempt.fate.steps):
                message += " " + say("findings.once_cured", lang, steps=count_text(attempt.fate, lang))
            label = label_of(fix, trial, attempt, lang) if fix else None
            findings[code] = {"code": code, "message": message, "fix": fix.patch if fix else None, "fix_label": label}
    return list(findings.values())
