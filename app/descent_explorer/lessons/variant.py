"""The names that one variant of a lesson can use: its numbers, its experiments' answers and its values."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from random import Random
from typing import Any

from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.findings import findings_of
from descent_explorer.analysis.trial import Trial
from descent_explorer.api import pictures
from descent_explorer.api.allowance import HOSTED, Context
from descent_explorer.api.data import data_of
from descent_explorer.api.descent import descent_of
from descent_explorer.api.refusals import RequestError, answering
from descent_explorer.api.schema.requests import LandscapeRequest
from descent_explorer.errors import InputError, under
from descent_explorer.lessons.expressions import evaluate
from descent_explorer.lessons.file import LessonFile
from descent_explorer.models import merge_patch
from descent_explorer.pictures.shapes import Landscape

PLACEHOLDER = re.compile(r"<<(.+?)(?:\|\s*(\d{1,2})\s*)?>>", re.DOTALL)
"""<<expression>>, or <<expression|significant digits>>."""

_MOST_DRAWS = 1000
"""Conditions that so many draws all miss are taken to be impossible."""


@lru_cache(maxsize=16)  # the experiments of one variant, for their findings and in the other language
def _trial(request: str) -> Trial:
    """Under a server's allowance, so that a lesson quotes the figures that the page shows."""
    return Trial(Experiment.model_validate(json.loads(request)), HOSTED.execute)


def _landscape(trial: Trial, context: Context) -> Landscape:
    asked = {name: value for name, value in trial.experiment if name in LandscapeRequest.model_fields}
    return pictures.landscape(LandscapeRequest(**asked), context)


_ON_DEMAND: dict[str, Callable[[Trial, Context], Any]] = {
    "findings": lambda trial, context: findings_of(trial, context.lang),
    "data": lambda trial, context: data_of(trial.experiment, context),
    "landscape": _landscape,
}


class Answers(Mapping[str, Any]):
    """A descent's answer. `findings`, which take longest, `data` and `landscape` are computed if a text needs them."""

    def __init__(self, trial: Callable[[], Trial], lang: str) -> None:
        self._trial, self._context = trial, Context(lang, HOSTED)
        with answering(Experiment, lang):
            self._known: dict[str, Any] = dict(descent_of(trial(), self._context, with_findings=False))
        del self._known["findings"]

    def __getitem__(self, key: str) -> Any:
        if key not in self._known:
            with answering(Experiment, self._context.lang):
                self._known[key] = _ON_DEMAND[key](self._trial(), self._context)
        return self._known[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._known | _ON_DEMAND)

    def __len__(self) -> int:
        return len(self._known | _ON_DEMAND)


@lru_cache(maxsize=256)
def _answers(request: str, lang: str) -> Answers:
    """A dict cannot be a cache's key, so the request is given as its text."""
    return Answers(partial(_trial, request), lang)


class Variant:
    """With no `numbers`, it has those that the page shows for this seed."""

    def __init__(self, file: LessonFile, seed: int, lang: str, numbers: Mapping[str, float] | None = None) -> None:
        self.lang = lang
        self.index = seed % file.variant_count
        self._file = file
        self.numbers = _practice_numbers(file, self.index, lang) if numbers is None else numbers
        self._known: dict[str, Any] = dict(self.numbers)
        self._open: set[tuple[str, str]] = set()

    def value(self, expression: str) -> Any:
        return evaluate(expression, self.look_up)

    def number(self, expression: str) -> float:
        value = self.value(expression)
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise InputError("lessons.no_value", (), text=expression)
        return value

    def meets_conditions(self) -> bool:
        for name, condition in self._file.conditions.items():
            with under("conditions", name):
                if not self.value(condition):
                    return False
        return True

    def request(self, name: str) -> dict[str, Any]:
        """A named experiment as the API takes it."""
        if not isinstance(name, str) or name not in self._file.experiments:
            raise InputError("lessons.unknown_name", (), name=name, known=list(self._file.experiments))
        with self._defining("experiments", name):
            own = self._filled(self._file.experiments[name])
            request: dict[str, Any] = merge_patch(self.request(own.pop("like")), own) if "like" in own else own
        return request

    def try_yours(self, request: dict[str, Any]) -> Answers:
        """Run a student's experiment, which texts then know as `yours`. It is never cached."""
        trial = cache(lambda: Trial(Experiment.model_validate(request), HOSTED.execute))
        self._known["yours"] = yours = Answers(trial, self.lang)
        return yours

    def look_up(self, name: str) -> Any:
        if name in self._known:
            return self._known[name]
        if name in self._file.values:
            with self._defining("values", name):
                return self.value(self._file.values[name])
        if name not in self._file.experiments:
            known = [*self._file.variants, *self._file.experiments, *self._file.values]
            raise InputError("lessons.unknown_name", (), name=name, known=known)
        request = json.dumps(self.request(name) | {"details": True}, default=str)
        try:
            self._known[name] = _answers(request, self.lang)
        except RequestError as error:
            fault = error.detail[0]
            raise InputError("lessons.refused", ("experiments", name, *fault["loc"][1:]), why=fault["msg"]) from None
        return self._known[name]

    @contextmanager
    def _defining(self, section: str, name: str) -> Iterator[None]:
        if (section, name) in self._open:
            raise InputError("lessons.circular", (), name=name)
        self._open.add((section, name))
        try:
            with under(section, name):
                yield
        finally:
            self._open.remove((section, name))

    def _filled(self, part: Any) -> Any:
        """A placeholder alone gives its value; inside a formula, its digits."""
        if isinstance(part, dict):
            return {name: self._filled(inner) for name, inner in part.items()}
        if isinstance(part, list):
            return [self._filled(inner) for inner in part]
        if not isinstance(part, str):
            return part
        if part.count("<<") == 1 and (alone := PLACEHOLDER.fullmatch(part)):
            return float(f"{self.number(alone[1]):.{alone[2]}g}") if alone[2] else self.value(alone[1])
        return PLACEHOLDER.sub(lambda found: f"{self.number(found[1]):.{found[2] or 15}g}", part)


def _practice_numbers(file: LessonFile, index: int, lang: str) -> dict[str, float]:
    """Those that are listed, and of each other range a draw that is always the same."""
    listed = {name: each.listed(index) for name, each in file.variants.items() if each.practice}
    if len(listed) == len(file.variants):
        return listed
    random = Random(index)
    for _ in range(_MOST_DRAWS):
        numbers = {name: each.drawn(random) for name, each in file.variants.items() if not each.practice} | listed
        if Variant(file, index, lang, numbers).meets_conditions():
            return numbers
    raise InputError("lessons.conditions_never_hold", ("conditions",), names=list(file.conditions))
