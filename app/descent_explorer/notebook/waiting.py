"""What every public function does round its work: show progress, and word a refusal without a long traceback."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from time import monotonic
from types import TracebackType
from typing import Any, ParamSpec, TypeVar

from descent_explorer.api.refusals import RequestError
from descent_explorer.notebook import own_function, own_method
from descent_explorer.progress import watched_by
from descent_explorer.text.messages import DEFAULT_LANGUAGE, LANGUAGES, say

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

QUIET_SECONDS = 1.0
"""Work that ends sooner shows nothing."""
REDRAW_SECONDS = 0.25
"""Often enough to look alive. A notebook keeps every message that it is sent."""
_CALLERS_OF_USER_CODE = (own_function.__name__, own_method.__name__)


class _Progress:
    """One line that is rewritten in place, in a notebook or a terminal. A pipe or a file gets none."""

    def __init__(self, lang: str) -> None:
        self._lang, self._began = lang if lang in LANGUAGES else DEFAULT_LANGUAGE, monotonic()
        self._due, self._steps = self._began + QUIET_SECONDS, (0, 0)
        self._output: Any = None
        self._width = 0

    def __call__(self, done: int, total: int) -> None:
        if total:
            self._steps = done, total
        if (now := monotonic()) >= self._due:
            self._due, (done, total) = now + REDRAW_SECONDS, self._steps
            key = "notebook.progress_steps" if total else "notebook.progress"
            self._write(say(key, self._lang, done=done, total=total, seconds=round(now - self._began)))

    def clear(self) -> None:
        if self._width:
            self._write("")

    def _write(self, text: str) -> None:
        ipython = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            bundle = {"text/plain": text} if text else {}
            if self._output:
                self._output.update(bundle, raw=True)
            else:
                self._output = ipython.display.display(bundle, raw=True, display_id=True)
        elif sys.stderr and sys.stderr.isatty():
            print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(text)


@contextmanager
def showing_progress(lang: str) -> Iterator[None]:
    progress = _Progress(lang)
    try:
        with watched_by(progress):
            yield
    finally:
        progress.clear()


def public(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A refusal, a Ctrl+C or a bug in the user's function points at her lines, not at the package's."""

    @wraps(function)
    def call(*arguments: Parameters.args, **named: Parameters.kwargs) -> Result:
        __tracebackhide__ = True  # for IPython and pytest
        try:
            return function(*arguments, **named)
        except (RequestError, KeyboardInterrupt) as error:
            raise error.with_traceback(None) from None
        except Exception as error:
            raise error.with_traceback(_from_user_code(error.__traceback__) or error.__traceback__)  # noqa: B904

    return call


def _from_user_code(traceback: TracebackType | None) -> TracebackType | None:
    """The part that follows the package's call to a function of the user's, if there was one."""
    caller = ""
    while traceback:
        module = traceback.tb_frame.f_globals.get("__name__", "")
        if caller in _CALLERS_OF_USER_CODE and not module.startswith("descent_explorer."):
            break
        caller, traceback = module, traceback.tb_next
    return traceback
