"""How long work tells whoever waits for it that it is still going. The listener may raise, which stops the work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[int, int], None]
"""Gets how many steps are done and how many there are at most; both are 0 for work that is not counted in steps."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def watched_by(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def checkpoint(done: int = 0, total: int = 0) -> None:
    if listener := _listener.get():
        listener(done, total)
