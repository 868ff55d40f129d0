"""The operations that the API and the Python call share: validate, answer within the work budget, or refuse."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from descent_explorer import work
from descent_explorer.analysis import tuning
from descent_explorer.analysis.check.check import check_run
from descent_explorer.api.data import data_of
from descent_explorer.api.descent import descend
from descent_explorer.api.refusals import RequestError as RequestError
from descent_explorer.api.refusals import refuse, refuse_invalid
from descent_explorer.api.schema import requests
from descent_explorer.api.sweep import sweep_of
from descent_explorer.api.upload import Upload, read_upload
from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.export.script import scripts_of
from descent_explorer.limits import LIMITS
from descent_explorer.pictures.landscape import landscape_of
from descent_explorer.pictures.maps import basins_of, stability_of
from descent_explorer.tables import ReadOptions
from descent_explorer.text.messages import DEFAULT_LANGUAGE, LANGUAGES

RequestT = TypeVar("RequestT", bound=BaseModel)
AnswerT = TypeVar("AnswerT")


@contextmanager
def _answering(model: type[BaseModel], lang: str, source: str = "body") -> Iterator[None]:
    if lang not in LANGUAGES:
        raise refuse(InputError("request.choice", ("lang",), expected=LANGUAGES), DEFAULT_LANGUAGE, "query")
    try:
        # Overflow is an outcome that the engine looks for, not an accident to warn of.
        with work.budget(), np.errstate(all="ignore"):
            yield
    except ValidationError as error:
        raise refuse_invalid(error, model, lang, source) from None
    except InputError as error:
        raise refuse(error, lang) from None


def _check_shape(body: bytes) -> None:
    """Parsed, JSON takes many times its own size. A count of its punctuation refuses the worst before that."""
    if len(body) <= LIMITS.json_containers:
        return
    containers = sum(map(body.count, (b"[", b"{", b":", b'"')))
    if containers > LIMITS.json_containers or body.count(b",") > LIMITS.cells + LIMITS.json_containers:
        raise TooLargeError("request.too_many_values", (), cells=LIMITS.cells, others=LIMITS.json_containers)


@dataclass(frozen=True)
class Operation(Generic[RequestT, AnswerT]):
    model: type[RequestT]
    function: Callable[[RequestT, str], AnswerT]

    def __call__(self, request: Mapping[str, Any] | bytes, lang: str = DEFAULT_LANGUAGE) -> AnswerT:
        """Answer a request, given as a dict or as JSON. Raises RequestError if it is refused."""
        with _answering(self.model, lang):
            if isinstance(request, bytes):
                _check_shape(request)
                return self.function(self.model.model_validate_json(request), lang)
            return self.function(self.model.model_validate(request), lang)


run = Operation(requests.Experiment, descend)
landscape = Operation(requests.LandscapeRequest, landscape_of)
sweep = Operation(requests.SweepRequest, sweep_of)
tune = Operation(requests.Experiment, tuning.tune)
basins = Operation(requests.BasinsRequest, basins_of)
stability = Operation(requests.StabilityRequest, stability_of)
data = Operation(requests.Setting, data_of)
check = Operation(requests.CheckRequest, check_run)
script = Operation(requests.Experiment, scripts_of)


def read_table(content: bytes, lang: str = DEFAULT_LANGUAGE, options: Mapping[str, Any] | None = None) -> Upload:
    """Read a file's bytes. `options` settle what the file leaves ambiguous."""
    with _answering(ReadOptions, lang, "query"):
        return read_upload(content, ReadOptions.model_validate(options or {}), lang)
