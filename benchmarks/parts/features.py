"""Every feature through Python, the API and the page, at its usual size and at ten times that."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, closing
from functools import partial
from statistics import median
from typing import Any

import numpy as np

import descent_explorer
from benchmarks import servers
from benchmarks.browser import Tab, chromium, new_tab
from benchmarks.cases import CASES, Case
from benchmarks.client import Client, message, post
from benchmarks.inputs import Body
from benchmarks.report import Row, duration
from benchmarks.timing import Random, timed
from descent_explorer.lessons.library import load

SCALES = (1, 10)
SOFTWARE_WEBGL = "--enable-unsafe-swiftshader"
FUNCTIONS = {"descent": "run", "tables": "read_table"}
FIRST_RUN = "import descent_explorer; descent_explorer.run({'problem': {'kind': 'quadratic'}})"

Runner = Callable[[Coroutine[Any, Any, Any]], Any]


def _row(what: str, python: list[float], api: list[float], page: list[float]) -> Row:
    cells = {"Python": python, "API": api, "page": page}
    return {"what": what} | {name: " → ".join(map(duration, seconds)) or "–" for name, seconds in cells.items()}


def _request(case: Case, scale: int, random: Random) -> bytes:
    path, body = f"/api/v1/{case.endpoint}", case.make(scale, random)
    return message(path, body) if isinstance(body, bytes) else post(path, body)


async def _on_page(tab: Tab, case: Case, body: Body | bytes) -> float:
    if isinstance(body, bytes):
        return await tab.read_file(body)
    name = "formula" if body.get("experiment", body)["problem"]["kind"] == "formula" else "mydata"
    seconds = await tab.open_space(name, case.space(body))
    if "log" in body:  # as a paste would: a link holds only the first lines of a log
        return await tab.call("features/check/log.js", "setLog", body["log"])
    if "surface" in body:  # its library comes after the first time, and must be there for the next ones
        await tab.page.wait_for_selector("#surface canvas")
    return seconds


def _feature(case: Case, wait: Runner, client: Client, tab: Tab) -> Row:
    function = getattr(descent_explorer, FUNCTIONS.get(case.endpoint, case.endpoint))
    python, api, page, random = [], [], [], np.random.default_rng(1414)
    for scale in SCALES:
        make = partial(case.make, scale)
        calls = 3 if scale == 1 else 1
        python.append(timed(function, make, calls))
        api.append(timed(lambda sent: wait(client.expect(sent)), partial(_request, case, scale), calls))
        if scale in case.page_scales:
            page.append(median(wait(_on_page(tab, case, make(random))) for _ in range(calls)))
    return _row(case.title, python, api, page)


def _lessons(wait: Runner, client: Client, tab: Tab) -> Iterator[Row]:
    """The slowest of the lessons. Each is asked for once, so no cache answers."""
    lessons = load().values()

    def slowest(call: Callable[[Any], object]) -> list[float]:
        return [max(_seconds(partial(call, lesson)) for lesson in lessons)]

    yield _row(
        "opening a lesson, the slowest",
        slowest(lambda lesson: lesson.view(0, "fr")),
        slowest(lambda lesson: wait(client.expect(message(f"/api/v1/lessons/{lesson.id}?lang=fr")))),
        [max(wait(tab.call("features/lessons/course.js", "goTo", {"id": lesson.id})) for lesson in lessons)],
    )

    def last_question(lesson: Any) -> Body:
        return {"step": max(index for index, step in enumerate(lesson.file.steps) if step.exercise)}

    yield _row(
        "a worked solution, the slowest",
        slowest(lambda lesson: lesson.mark(last_question(lesson), "en")),
        slowest(lambda lesson: wait(client.expect(post(f"/api/v1/lessons/{lesson.id}/mark", last_question(lesson))))),
        [],
    )


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure() -> Iterator[Row]:
    first_run = _seconds(lambda: subprocess.run([sys.executable, "-c", FIRST_RUN], check=True))
    start = time.perf_counter()
    with servers.explorer() as server, asyncio.Runner() as runner, closing(Client(server.port)) as client:
        started, stack, wait = time.perf_counter() - start, AsyncExitStack(), runner.run
        try:
            tab = wait(stack.enter_async_context(new_tab(wait(stack.enter_async_context(chromium(SOFTWARE_WEBGL))))))
            yield _row("start-up, to the first answer", [first_run], [started], [wait(tab.visit(server.url))])
            for case in CASES:
                yield _feature(case, wait, client, tab)
            yield from _lessons(wait, client, tab)
        finally:
            wait(stack.aclose())
