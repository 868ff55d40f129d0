"""A lecture hall replays the real page's requests, alone and then beside a sender of the largest ones."""

import asyncio
import gc
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
import psutil
import uvloop

from benchmarks import heavy, servers
from benchmarks.client import Client
from benchmarks.recording import DRAG_EVERY, Recording, record
from benchmarks.report import Row, duration, row
from descent_explorer.engine.arrays import Array

STUDENTS = 300
ARRIVAL_SECONDS = 10
DRAG_SECONDS = 60
SECONDS = ARRIVAL_SECONDS + DRAG_SECONDS
WORKER_MEGABYTES = 300


@dataclass(frozen=True)
class Outcome:
    requests: Array
    """A row each: when it was due, how long after that its answer was complete, its status and its bytes."""
    samples: Array
    """A row each: when, the worker's megabytes, those with its background processes, and its CPU seconds."""

    def p99(self, since: float = 0, until: float = np.inf) -> float:
        due, wait = self.requests.T[:2]
        return float(np.quantile(wait[(due >= since) & (due < until)], 0.99))

    def worker_at(self, second: float) -> Array:
        return np.array([np.interp(second, self.samples[:, 0], column) for column in self.samples.T[1:]])


def _schedule(recording: Recording) -> list[tuple[float, int, bytes]]:
    """When each student sends each request. Each begins at another place in the round of drags."""
    random, due = np.random.default_rng(5), []
    for student in range(STUDENTS):
        arrival, phase = random.uniform(0, ARRIVAL_SECONDS), random.uniform(0, DRAG_EVERY)
        due += [(arrival + delay, student, request) for delay, request in recording.load]
        for turn, began in enumerate(np.arange(ARRIVAL_SECONDS + phase, SECONDS, DRAG_EVERY).tolist()):
            drag = recording.drags[(student + turn) % len(recording.drags)]
            due += [(began + delay, student, request) for delay, request in drag]
    return sorted(due)


def _usage(worker: psutil.Process) -> tuple[float, float, float]:
    own = total = worker.memory_info().rss / 1e6
    for child in worker.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss / 1e6
    return own, total, sum(worker.cpu_times()[:2])


async def _replay(server: servers.Server, recording: Recording) -> Outcome:
    """Open loop: a request goes when it is due, however late the answers before it are."""
    schedule, clients = _schedule(recording), [Client(server.port) for _ in range(STUDENTS)]
    requests, samples, worker = [], [], psutil.Process(server.process.pid)
    gc.freeze()  # or the generator's own pauses would count as the server's
    start = time.perf_counter()

    def now() -> float:
        return time.perf_counter() - start

    async def send(due: float, client: Client, request: bytes) -> None:
        answer = await client.send(request)
        requests.append((due, now() - due, answer.status, len(answer.body)))

    async def watch() -> None:
        while now() < SECONDS:
            samples.append((now(), *_usage(worker)))
            await asyncio.sleep(0.25)

    async with asyncio.timeout(SECONDS + 60), asyncio.TaskGroup() as tasks:
        tasks.create_task(watch())
        for due, student, request in schedule:
            if due > now():
                await asyncio.sleep(due - now())
            tasks.create_task(send(due, clients[student], request))
    for client in clients:
        client.close()
    return Outcome(np.array(requests), np.array(samples))


def _errors_and_memory(name: str, hall: Outcome, most: int | None = None) -> Iterator[Row]:
    errors, (own, total) = int((hall.requests[:, 2] != 200).sum()), hall.samples[:, 1:3].max(axis=0)
    yield row(f"{name}: errors", f"{errors} in {len(hall.requests):,}", "", "0", errors == 0)
    for what, peak in (("the worker's peak memory", own), ("the same with its background processes", total)):
        yield row(f"{name}: {what}", f"{peak:.0f} MB", "", f"{most} MB" if most else "", peak < most if most else None)


def _alone(hall: Outcome) -> Iterator[Row]:
    for what, p99 in (("the load", hall.p99(until=ARRIVAL_SECONDS)), ("the drags", hall.p99(ARRIVAL_SECONDS))):
        yield row(f"the hall: p99 during {what}", duration(p99), "", "250 ms", p99 < 0.25)
    yield from _errors_and_memory("the hall", hall, WORKER_MEGABYTES)
    # The last loads end a few seconds after the last arrival.
    edges = np.linspace(ARRIVAL_SECONDS + 6, SECONDS, 4)
    p99s, usage = list(map(hall.p99, edges, edges[1:])), np.array([hall.worker_at(edge) for edge in edges])
    is_flat = p99s[-1] <= 1.5 * p99s[0]
    yield row("the hall: p99 in each third of the drags", ", ".join(map(duration, p99s)), "", "flat", is_flat)
    memory = ", ".join(f"{own:.0f} MB" for own in usage[1:, 0])
    yield row("the hall: the worker after each third", memory, "", "flat", usage[-1, 0] <= 1.05 * usage[1, 0])
    busy, (due, _, _, sizes) = (usage[-1, 2] - usage[0, 2]) / (edges[-1] - edges[0]), hall.requests.T
    megabits = 8e-6 * sizes[due >= edges[0]].sum() / (edges[-1] - edges[0])
    yield row("the hall: what the drags take", f"{busy:.0%} of a core, {megabits:.0f} Mbit/s")


def measure() -> Iterator[Row]:
    with servers.explorer() as server:
        recording = asyncio.run(record(server.url))
        alone = uvloop.run(_replay(server, recording))
    yield from _alone(alone)
    with ProcessPoolExecutor(1, get_context("spawn")) as sender:
        largest = sender.submit(heavy.largest_requests).result()
        with servers.explorer() as server:
            answered = sender.submit(heavy.pester, server.port, largest, SECONDS)
            beside = uvloop.run(_replay(server, recording))
            yield row("the largest requests: answered meanwhile", str(answered.result()))
    p99, before = beside.p99(), alone.p99()
    peer = f"without: {duration(before)} ({p99 / before:.1f}×)"
    yield row("the hall beside them: p99", duration(p99), peer, "2× at most", p99 <= 2 * before)
    yield from _errors_and_memory("the hall beside them", beside)
