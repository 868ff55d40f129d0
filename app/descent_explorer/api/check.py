"""Is the θ that a student's own program printed right? If not, which known slip reproduces it?"""

import numpy as np

from descent_explorer.analysis.check.slips import Candidate, Cause, candidates
from descent_explorer.analysis.planning import plan_for
from descent_explorer.api.allowance import Context
from descent_explorer.api.schema.answers import Check, CheckedPoint
from descent_explorer.api.schema.requests import CheckRequest
from descent_explorer.engine.arrays import Array, Mask
from descent_explorer.errors import InputError, under
from descent_explorer.models import merge_patch
from descent_explorer.text.messages import say
from descent_explorer.text.numbers import readings

# What a long loop may lose to rounding, relative to a value: in double, then in single precision.
_DOUBLE, _SINGLE = 1e-9, 2e-5


def check_run(request: CheckRequest, context: Context) -> Check:
    lang = context.lang
    steps = np.array([point.step for point in request.observed])
    with under("experiment"):
        problem = request.experiment.build()
        experiment = merge_patch(request.experiment, {"stop": None, "at": None})
        given = plan_for(experiment, problem)
        # A cosine schedule depends on the run's length, so that stays; other runs need only reach the last point.
        last = given.steps if given.schedule.kind == "cosine" else int(steps.max()) + 1
        rate = {"learning_rate": float(given.rates[0])}
        experiment = merge_patch(experiment, {"steps": last, "epochs": None, "optimizer": rate})
        plan = plan_for(experiment, problem)
        context.allowance.admit_steps(plan, plan.steps)
    observed, precision = _read(request, problem.objective.dimension)
    tried = list(candidates(experiment, problem, plan, steps))

    def agrees(candidate: Candidate, rounding: float) -> Mask:
        thetas = observed * np.nan if candidate.thetas is None else candidate.thetas
        slack = precision * (1 + 1e-9) + rounding * (np.abs(thetas) + 1e-3 * np.abs(thetas).max(axis=1, keepdims=True))
        close: Mask = (np.abs(observed - thetas) <= slack).all(axis=1) & np.isfinite(thetas).all(axis=1)
        return close

    for rounding in (_DOUBLE, _SINGLE):
        if fitting := [candidate for candidate in tried if agrees(candidate, rounding).all()]:
            break
    causes = list(dict.fromkeys(candidate.cause for candidate in fitting))
    cause: Cause = "correct" if "correct" in causes else causes[0] if len(causes) == 1 else "unknown"
    reference = next((candidate for candidate in fitting if candidate.cause == "correct"), tried[0])
    message = _explain(fitting, cause, any(candidate.thetas is None for candidate in tried), lang)
    if fitting and rounding == _SINGLE:
        message += " " + say("check.single_precision", lang)
    expected = observed * np.nan if reference.thetas is None else reference.thetas
    # Values that she converted back to the data's units lie on the right path, not where they read.
    drawn = tried[0].thetas if reference is not tried[0] and tried[0].thetas is not None else observed
    positions, costs = problem.plane(experiment.plane).position(drawn), problem.objective.cost(drawn)
    rows = zip(steps.tolist(), observed.tolist(), expected, positions, costs, agrees(reference, rounding), strict=True)
    return {
        "cause": cause,
        "causes": causes,
        "message": message,
        "points": [
            CheckedPoint(step=step, observed=hers, expected=right, position=position, cost=cost, agrees=bool(same))
            for step, hers, right, position, cost, same in rows
        ],
    }


def _explain(fitting: list[Candidate], cause: Cause, some_untried: bool, lang: str) -> str:
    def sentence(candidate: Candidate) -> str:
        values = {name: say(f"check.{key}", lang) for name, key in candidate.values.items()}
        return say(f"check.{candidate.message}", lang, **values)

    if not fitting:
        return say("check.unknown_long" if some_untried else "check.unknown", lang)
    if cause == "correct":
        right = sentence(next(candidate for candidate in fitting if candidate.cause == "correct"))
        alone = all(candidate.cause == "correct" for candidate in fitting)
        return right if alone else f"{right} {say('check.not_telling', lang)}"
    sentences = list(dict.fromkeys(map(sentence, fitting)))
    if len(sentences) == 1:
        return sentences[0]
    return say("check.several", lang, causes=" ".join(f"({i + 1}) {text}" for i, text in enumerate(sentences[:5])))


def _read(request: CheckRequest, dimension: int) -> tuple[Array, Array]:
    """The observed values, and half a unit of each one's last digit."""
    values, halves = np.zeros((2, len(request.observed), dimension))
    for row, point in enumerate(request.observed):
        loc = ("observed", row, "theta")
        if len(point.theta) != dimension:
            raise InputError("request.wrong_length", loc, name="theta", given=len(point.theta), count=dimension)
        for column, typed in enumerate(point.theta):
            # JSON cannot tell 524 from 524.0, so a whole number claims no decimals.
            found = readings(typed if isinstance(typed, str) else repr(typed).removesuffix(".0"))
            if not found:
                raise InputError("request.not_a_number", (*loc, column), text=str(typed))
            values[row, column], last_digit, _ = found[0]
            halves[row, column] = (last_digit if request.decimals is None else 10.0**-request.decimals) / 2
    return values, halves
