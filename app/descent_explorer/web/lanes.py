"""Where a request's work runs.

Quick work runs on the event loop, which is fastest. The rest runs in two background processes of low priority, so that
it holds neither the loop nor the interpreter lock: one for long computations, one that keeps large tables.
"""

import asyncio
import gzip
import multiprocessing
import os
import signal
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import NamedTuple

from pydantic_core import to_json

from descent_explorer import work
from descent_explorer.limits import LIMITS

QUICK_UNITS = 30_000
IDLE_SECONDS = 900
"""An idle table lane ends, and with it the memory of any table."""
WARM_UP_SECONDS = 3
COMPRESSED_FROM = 32_000
"""Bytes. Compressing a shorter answer costs the server more than it saves the network."""

Job = Callable[[], object]


class BusyError(Exception):
    """The lane's queue is full, or the wait in it too long."""


class Encoded(NamedTuple):
    content: bytes
    is_gzipped: bool


def encoded(job: Job, may_gzip: bool) -> Encoded:
    content = to_json(job(), inf_nan_mode="null")
    if may_gzip and len(content) >= COMPRESSED_FROM:
        return Encoded(gzip.compress(content, 1, mtime=0), True)
    return Encoded(content, False)


def _enter_background() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends its lanes itself
    if hasattr(os, "nice"):
        os.nice(15)
    if parent := multiprocessing.parent_process():

        def follow_parent() -> None:
            parent.join()
            os._exit(0)

        threading.Thread(target=follow_parent, daemon=True).start()
    import_module("descent_explorer.api.operations")


class Lane:
    """One process, started at first need, behind a bounded queue."""

    def __init__(self, ends_when_idle: bool) -> None:
        self._ends_when_idle = ends_when_idle
        self._pool: ProcessPoolExecutor | None = None
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._idle: asyncio.TimerHandle | None = None

    async def run(self, job: Callable[[], Encoded], abandoned: Callable[[], Awaitable[bool]]) -> Encoded:
        if self._waiting >= LIMITS.queued_requests:
            raise BusyError
        self._waiting += 1
        try:
            await asyncio.wait_for(self._turn.acquire(), LIMITS.queue_seconds)
        except TimeoutError:
            raise BusyError from None
        finally:
            self._waiting -= 1
        try:
            if await abandoned():
                raise BusyError
            return await self._execute(job)
        finally:
            self._turn.release()

    def start(self) -> ProcessPoolExecutor:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _enter_background)
            self._pool.submit(os.getpid)  # a pool starts its process at its first job
        return self._pool

    async def _execute(self, job: Callable[[], Encoded]) -> Encoded:
        loop = asyncio.get_running_loop()
        if self._idle:
            self._idle.cancel()
        if self._ends_when_idle:
            self._idle = loop.call_later(IDLE_SECONDS, self.close)
        try:
            return await loop.run_in_executor(self.start(), job)
        except BrokenProcessPool:
            self.close()
            raise BusyError from None

    def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


class Lanes:
    def __init__(self) -> None:
        self._lanes = {"compute": Lane(ends_when_idle=False), "tables": Lane(ends_when_idle=True)}

    async def run(self, job: Job, large: bool, may_gzip: bool, abandoned: Callable[[], Awaitable[bool]]) -> Encoded:
        """A job's answer as JSON. It is tried here first, and gives up before it spends more than a quick one may."""
        lane: work.Lane = "tables"
        if not large:
            try:
                with work.quick(QUICK_UNITS):
                    return encoded(job, may_gzip)
            except work.NotQuickError as error:
                lane = error.lane
        return await self._lanes[lane].run(partial(encoded, job, may_gzip), abandoned)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Soon after the server starts, so does the first lane: the first long run need not wait for it."""
        warm_up = asyncio.get_running_loop().call_later(WARM_UP_SECONDS, self._lanes["compute"].start)
        try:
            yield
        finally:
            warm_up.cancel()
            for lane in self._lanes.values():
                lane.close()
