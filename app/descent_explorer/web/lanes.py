"""Where a request's work runs.

Quick work runs on the event loop, which is fastest. The rest runs in two background processes of low priority, so that
it holds neither the loop nor the interpreter lock: one for long computations, one that keeps large tables.
"""

import asyncio
import gzip
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import astuple
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from descent_explorer.analysis.effort import SECOND
from descent_explorer.api.allowance import HOSTED, Allowance, Context
from descent_explorer.api.encoding import as_json
from descent_explorer.limits import LIMITS
from descent_explorer.progress import watched_by
from descent_explorer.routes.route import Job
from descent_explorer.web.background import Background, InterruptedWorkError

QUICK_SECONDS = 0.03
"""Of the processor, what a request may take on the event loop before it starts again in the background."""
LARGE_BODY = 100_000
"""Bytes. A longer body is not even parsed on the event loop."""
CANCEL_POLL_SECONDS = 0.1  # so that Cancel feels immediate
IDLE_SECONDS = 900
"""An idle table lane ends, and with it the memory of any table."""
WARM_UP_SECONDS = 3  # by then the first page has loaded
COMPRESSED_FROM = 32_000
"""Bytes. Compressing a shorter answer costs the server more than it saves the network."""
KEPT_FROM_SECONDS = 0.005
"""A hall that opens one link sends one request hundreds of times. An answer that took so long is kept for them."""
KEPT_BYTES = 16_000_000
"""Of such answers, each counted with the longest request. That is about a hundred."""

Abandoned = Callable[[], Awaitable[bool]]


class BusyError(Exception):
    """The lane's queue is full, the wait in it too long, or the client has left."""


class _TooLongError(Exception):
    """A request that was tried on the event loop must start again in the background."""


class _LargeTableError(Exception):
    """Likewise, in the process that keeps large tables."""


class _QuickAllowance(Allowance):
    """Admits what any request is allowed, and sends to the background what is known to be long."""

    def admit(self, effort: float) -> None:
        super().admit(effort)
        if effort > QUICK_SECONDS * SECOND:
            raise _TooLongError

    def admit_large_table(self) -> None:
        raise _LargeTableError


_QUICK = _QuickAllowance(*astuple(HOSTED))


class Work(NamedTuple):
    job: Job
    body: bytes
    lang: str
    address: Hashable
    """All else that the answer depends on."""
    may_gzip: bool

    @property
    def key(self) -> Hashable:
        return self.body, self.lang, self.address, self.may_gzip


class Encoded(NamedTuple):
    content: bytes
    is_gzipped: bool


def _encoded(job: Job, context: Context, may_gzip: bool) -> Encoded:
    content = as_json(job(context))
    if may_gzip and len(content) >= COMPRESSED_FROM:
        return Encoded(gzip.compress(content, 1, mtime=0), True)
    return Encoded(content, False)


def _on_the_loop(work: Work) -> Encoded:
    """The clock decides only where a request runs, never what it is answered."""
    deadline = time.thread_time() + QUICK_SECONDS

    def check_time(done: int, total: int) -> None:
        if time.thread_time() > deadline:
            raise _TooLongError

    with watched_by(check_time):
        return _encoded(work.job, Context(work.lang, _QUICK), work.may_gzip)


class Lane:
    """One process, started at first need, behind a bounded queue."""

    def __init__(self, ends_when_idle: bool) -> None:
        self._ends_when_idle = ends_when_idle
        self._process: Background | None = None
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._idle: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting >= LIMITS.queued_requests:
            raise BusyError
        self._waiting += 1
        try:
            async with asyncio.timeout(LIMITS.queue_seconds):
                await self._turn.acquire()
        except TimeoutError:
            raise BusyError from None
        finally:
            self._waiting -= 1
        try:
            yield
        finally:
            self._turn.release()

    def start(self) -> Background:
        if self._process and not self._process.is_alive:
            self.close()
        self._process = self._process or Background()
        return self._process

    async def run(self, work: Work, abandoned: Abandoned) -> Encoded:
        """Only during a turn."""
        if await abandoned():
            raise BusyError
        loop, process = asyncio.get_running_loop(), self.start()
        if self._idle:
            self._idle.cancel()
        if self._ends_when_idle:
            self._idle = loop.call_later(IDLE_SECONDS, self.close)
        process.cancelled.clear()
        task = partial(_encoded, work.job, Context(work.lang, HOSTED), work.may_gzip)
        running = loop.run_in_executor(None, process.call, task)
        try:
            while not (await asyncio.wait([running], timeout=CANCEL_POLL_SECONDS))[0]:
                if await abandoned():
                    process.cancelled.set()
            return running.result()
        except InterruptedWorkError:
            raise BusyError from None
        finally:
            if running.cancel():  # the server is stopping: nobody will read its outcome
                self.close()

    def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._process:
            self._process.close()
        self._process = None


class Lanes:
    def __init__(self) -> None:
        self._compute, self._tables = Lane(ends_when_idle=False), Lane(ends_when_idle=True)
        self._kept = LRUCache[Hashable, Encoded](KEPT_BYTES, getsizeof=lambda answer: len(answer.content) + LARGE_BODY)
        self._known_long: set[Hashable] = set()
        """Requests that wait in the background: their copies need not be tried here first."""

    async def run(self, work: Work, abandoned: Abandoned) -> Encoded:
        """The answer as JSON. It is tried here first, and gives up before it spends more than a quick one may."""
        if len(work.body) > LARGE_BODY:
            return await self._with_the_tables(work, abandoned)
        if work.key in self._known_long:
            return await self._at_length(work, abandoned)
        began = time.perf_counter()
        try:
            answer = self._kept.get(work.key) or _on_the_loop(work)
        except _TooLongError:
            elsewhere = self._at_length
        except _LargeTableError:
            elsewhere = self._with_the_tables
        else:
            return self._keep(work, answer) if time.perf_counter() - began > KEPT_FROM_SECONDS else answer
        return await elsewhere(work, abandoned)

    async def _at_length(self, work: Work, abandoned: Abandoned) -> Encoded:
        self._known_long.add(work.key)
        try:
            async with self._compute.turn():  # meanwhile, the same request may have been answered
                return self._kept.get(work.key) or self._keep(work, await self._compute.run(work, abandoned))
        finally:
            self._known_long.discard(work.key)

    async def _with_the_tables(self, work: Work, abandoned: Abandoned) -> Encoded:
        """The answer is not kept, since it says that this process now holds the table."""
        async with self._tables.turn():
            return await self._tables.run(work, abandoned)

    def _keep(self, work: Work, answer: Encoded) -> Encoded:
        with suppress(ValueError):  # it is larger than the whole cache
            self._kept[work.key] = answer
        return answer

    @contextmanager
    def running(self) -> Iterator[None]:
        """Soon after the server starts, so does the first lane: the first long run need not wait for it."""
        warm_up = asyncio.get_running_loop().call_later(WARM_UP_SECONDS, self._compute.start)
        try:
            yield
        finally:
            warm_up.cancel()
            self._compute.close()
            self._tables.close()
