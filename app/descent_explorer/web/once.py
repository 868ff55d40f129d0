"""Slow work done on first use, away from the event loop, and only once even when a whole class asks together."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import anyio

Result = TypeVar("Result")


class Once(Generic[Result]):
    """Every result is kept, so the arguments must have few possible values."""

    def __init__(self, work: Callable[..., Result]) -> None:
        self._work = work
        self._results: dict[Hashable, Result] = {}
        self._lock = anyio.Lock()

    async def __call__(self, *arguments: Hashable) -> Result:
        if arguments not in self._results:
            async with self._lock:
                if arguments not in self._results:
                    self._results[arguments] = await anyio.to_thread.run_sync(self._work, *arguments)
        return self._results[arguments]
