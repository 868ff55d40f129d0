"""The API's endpoints as Python functions: each takes the same body and gives the same answer, with no server."""

from collections.abc import Mapping
from typing import Any

from descent_explorer.api import operations
from descent_explorer.api.refusals import refuse
from descent_explorer.errors import InputError
from descent_explorer.notebook.answers import Answer
from descent_explorer.notebook.waiting import public, showing_progress
from descent_explorer.text.messages import DEFAULT_LANGUAGE

Request = Mapping[str, Any] | bytes


def _answer(operation: operations.Operation[Any, Any], request: Request, lang: str) -> Answer:
    # These are easily taken for `explore`, which wants the data itself.
    if not (isinstance(request, Mapping | bytes) and isinstance(lang, str)):
        raise refuse(InputError("notebook.not_a_request"), DEFAULT_LANGUAGE)
    with showing_progress(lang):
        return Answer(operation(request, lang))


@public
def run(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Run one descent, as `POST /api/v1/descent` does. For arrays, a frame or a picture, use `explore`.

    >>> answer = run({"problem": {"kind": "regression", "dataset": "rent"}, "optimizer": {"learning_rate": 0.1}})
    >>> answer["verdict"]["outcome"]
    'converge'

    `request` holds `problem`, and may hold `optimizer`, `start`, `steps`, `batch`, `stop` and more: see docs/api.md.
    `lang` is that of the messages, "en" or "fr". The answer is a dict, whose main keys are `verdict`, `findings`,
    `final`, `trajectory`, `analysis` and `model`. A bad request raises `RequestError`.
    """
    return _answer(operations.run, request, lang)


@public
def sweep(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Run one `experiment` for each of many `values` of one `setting`: by default, the learning rate.

    >>> sweep({"experiment": {"problem": {"kind": "quadratic"}}, "values": [0.4, 1, 1.1]})["outcome"]
    ['converge', 'oscillate', 'diverge']
    """
    return _answer(operations.sweep, request, lang)


@public
def tune(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Find the settings with which a method arrives soonest. It takes the request of `run`; `fix` is a patch on it.

    >>> round(tune({"problem": {"kind": "quadratic"}})["fix"]["optimizer"]["learning_rate"], 3)
    0.909
    """
    return _answer(operations.tune, request, lang)


@public
def landscape(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Give the level curves and stationary points of a `problem`, in an optional `window`.

    >>> len(landscape({"problem": {"kind": "formula", "expression": "x^4 - 2x^2"}})["stationary_points"])
    3
    """
    return _answer(operations.landscape, request, lang)


@public
def basins(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Say which minimum an `experiment` reaches from each start of a grid, `size` points a side.

    >>> len(basins({"experiment": {"problem": {"kind": "formula", "expression": "x^4 - 2x^2"}}})["minima"])
    2
    """
    return _answer(operations.basins, request, lang)


@public
def stability(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Give ρ over the (η, β) plane, for an `experiment` with momentum or Nesterov on a quadratic cost.

    >>> experiment = {"problem": {"kind": "quadratic", "condition": 9}, "optimizer": {"method": "momentum"}}
    >>> round(stability({"experiment": experiment})["best"]["rho"], 3)
    0.5
    """
    return _answer(operations.stability, request, lang)


@public
def data(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Give the rows of a `problem`, raw and scaled.

    >>> data({"problem": {"kind": "regression", "dataset": "rent"}})["rows"]
    8
    """
    return _answer(operations.data, request, lang)


@public
def check(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Say whether your own descent is right, and if not, why. `explore(...).check(history)` does the same.

    `request` holds the `experiment`, and what your program gave: its `history`, with a row of θ or a cost for each
    step; or its `log`, the text that it printed; or a few `observed` points.

    >>> experiment = {"problem": {"kind": "formula", "expression": "x^2"}, "optimizer": {"learning_rate": 0.1}}
    >>> check({"experiment": experiment | {"start": [1]}, "observed": [{"step": 2, "theta": [0.64]}]})["cause"]
    'correct'
    """
    return _answer(operations.check, request, lang)


@public
def script(request: Request, lang: str = DEFAULT_LANGUAGE) -> Answer:
    """Write a run as a short program. It takes the request of `run`; print the answer's `numpy` to read it.

    >>> "import numpy" in script({"problem": {"kind": "quadratic"}, "steps": 20})["numpy"]
    True
    """
    return _answer(operations.script, request, lang)


@public
def read_table(content: bytes, lang: str = DEFAULT_LANGUAGE, options: Mapping[str, Any] | None = None) -> Answer:
    r"""Read the bytes of a CSV file or a workbook. `options` settle what the file leaves ambiguous: see docs/files.md.

    >>> read_table(b"surface;rent\n30,5;1200\n45;1550\n")["table"]
    {'surface': [30.5, 45.0], 'rent': [1200.0, 1550.0]}
    """
    if not isinstance(content, bytes | bytearray | memoryview):
        raise refuse(InputError("notebook.not_bytes"), DEFAULT_LANGUAGE)
    with showing_progress(lang):
        return Answer(operations.read_table(content, lang, options))
