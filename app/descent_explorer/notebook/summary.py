"""A run's settings and result, in a few short lines."""

from collections.abc import Sequence

import numpy as np

from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import steps_text
from descent_explorer.engine.forecast.fates import Outcome
from descent_explorer.tables import Note
from descent_explorer.text.messages import catalogue, number, say, shortened

_SHOWN_VALUES = 6
"""Of θ, or terms of the model: as many as fit on the card's line."""


def method_name(trial: Trial, lang: str) -> str:
    optimizer = trial.experiment.optimizer
    key, update = f"words.method.{optimizer.method}", getattr(optimizer, "update", None)
    return say(key, lang) if key in catalogue(lang, "api") else update.name if update else optimizer.method


def rate_text(trial: Trial, lang: str) -> str:
    """Empty for an update function that takes none."""
    update = getattr(trial.experiment.optimizer, "update", None)
    return "" if update and not update.takes_rate else f"η = {number(trial.rate, lang)}"


def facts_of(trial: Trial, notes: Sequence[Note], lang: str) -> list[str]:
    data = trial.problem.data
    settings = [method_name(trial, lang), rate_text(trial, lang), steps_text(trial.end, lang)]
    if data:
        settings += [say("notebook.rows", lang, count=len(data.rows.kept)), f'scaling="{data.spec.scaling}"']
    theta = shortened([number(value, lang) for value in trial.theta[: _SHOWN_VALUES + 1].tolist()], _SHOWN_VALUES)
    result = f"θ = ({say('number.list', lang).join(map(str, theta))}) · J = {number(trial.cost, lang, 6)}"
    facts = [" · ".join([*filter(None, settings), result]), _fit(trial, lang)]
    for note in notes:
        left_out = f" {say('notebook.left_out', lang)}" if "left_out" in note.values else ""
        facts.append(say(note.key, lang, **note.values) + left_out)
    return list(filter(None, facts))


def _fit(trial: Trial, lang: str) -> str:
    """The model as an equation in the data's own units, and how well it fits."""
    data, model = trial.problem.data, trial.problem.fitted_model(trial.theta, trial.cost)
    if data is None or model is None or trial.fate.outcome == Outcome.DIVERGE:
        return ""
    parts = []
    if trial.problem.in_data_units(trial.theta) is not None:
        weights = zip(model["coefficients"].tolist(), data.terms, strict=True)
        terms = [f"{'−' if weight < 0 else '+'} {number(abs(weight), lang)}·{name}" for weight, name in weights]
        more = " + …" if len(terms) > _SHOWN_VALUES else ""
        right = " ".join([number(model["intercept"], lang), *terms[:_SHOWN_VALUES]]) + more
        parts.append(f"P({data.rows.target}) = σ({right})" if data.has_classes else f"{data.rows.target} = {right}")
    if data.has_classes:
        parts.append(say("notebook.accuracy", lang, value=number(100 * model["accuracy"], lang, 3)))
    elif np.isfinite(model["r2"]):
        parts.append(f"R² = {number(model['r2'], lang, 3)}")
    return " · ".join(parts)
