"""Every feature through Python, the API, the page and the static site, at its usual size and at ten times that."""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import descent_explorer
from benchmarks import servers
from benchmarks.browser import Tab, chromium, new_tab
from benchmarks.cases import CASES, Case
from benchmarks.client import Client, message, post
from benchmarks.inputs import Body
from benchmarks.parts.site import PATIENCE_MS, until_kept
from benchmarks.report import Row, duration
from benchmarks.timing import Random, timed
from descent_explorer.lessons.code.tasks import TrialCall, calls_of
from descent_explorer.lessons.library import Lesson, load

SCALES = (1, 10)
SOFTWARE_WEBGL = "--enable-unsafe-swiftshader"
FUNCTIONS = {"descent": "run", "tables": "read_table"}
FIRST_RUN = "import descent_explorer; descent_explorer.run({'problem': {'kind': 'quadratic'}})"

TABS = {"formula": "formula", "network": "network", "regression": "mydata"}
COUNT_THE_WORKER = """async () => {
  const { assets } = JSON.parse(document.getElementById("config").textContent);
  const { transport, setTransport } = await import(new URL(`${assets}js/api/transport.js`, location));
  setTransport(probe.counted(transport));
}"""
UNKNOWN_SLIP = "\nright = {0}\ndef {0}(first, *others):\n    return right(first + 0.37, *others)\n"
"""No known slip explains it, so marking tries them all."""

Runner = Callable[[Coroutine[Any, Any, Any]], Any]


def _row(what: str, python: list[float], api: list[float], page: list[float], site: list[float]) -> Row:
    cells = {"Python": python, "API": api, "page": page, "static site": site}
    return {"what": what} | {name: " → ".join(map(duration, seconds)) or "–" for name, seconds in cells.items()}


def _request(case: Case, scale: int, random: Random) -> bytes:
    path, body = f"/api/v1/{case.endpoint}", case.make(scale, random)
    return message(path, body) if isinstance(body, bytes) else post(path, body)


async def _on_page(tab: Tab, case: Case, body: Body | bytes) -> float:
    if isinstance(body, bytes):
        return await tab.read_file(body)
    seconds = await tab.open_space(TABS[body.get("experiment", body)["problem"]["kind"]], case.space(body))
    if "log" in body:  # as a paste would: a link holds only the first lines of a log
        return await tab.call("features/check/log.js", "setLog", body["log"])
    if "surface" in body:  # its library comes after the first time, and must be there for the next ones
        await tab.page.wait_for_selector("#surface canvas")
    return seconds


def _feature(case: Case, wait: Runner, client: Client, tabs: list[Tab]) -> Row:
    function = getattr(descent_explorer, FUNCTIONS.get(case.endpoint, case.endpoint))
    calls = {scale: 3 if scale == 1 else 1 for scale in SCALES}

    def on_page(tab: Tab) -> list[float]:
        random = np.random.default_rng(1414)
        return [
            median(wait(_on_page(tab, case, case.make(scale, random))) for _ in range(calls[scale]))
            for scale in case.page_scales
        ]

    python = [timed(function, partial(case.make, scale), calls[scale]) for scale in SCALES]
    api = [timed(lambda sent: wait(client.expect(sent)), partial(_request, case, each), calls[each]) for each in SCALES]
    return _row(case.title, python, api, *map(on_page, tabs))


def _lessons(wait: Runner, client: Client, tabs: list[Tab]) -> Iterator[Row]:
    """The slowest of the lessons. Each is asked for once, so no cache answers."""
    lessons = load().values()

    def opening(tab: Tab) -> list[float]:
        return [max(wait(tab.call("features/lessons/course.js", "goTo", {"id": lesson.id})) for lesson in lessons)]

    def marking(requests: list[tuple[Lesson, Body]]) -> tuple[list[float], list[float]]:
        sent = [post(f"/api/v1/lessons/{lesson.id}/mark", body) for lesson, body in requests]
        python = max(_seconds(partial(lesson.mark, body, "en")) for lesson, body in requests)
        return [python], [max(_seconds(partial(wait, client.expect(each))) for each in sent)]

    def coding(tab: Tab) -> list[float]:
        return [max(wait(_run_wrong_code(tab, lesson, body["step"])) for lesson, body in wrong_code)]

    views = [client.expect(message(f"/api/v1/lessons/{lesson.id}?lang=fr")) for lesson in lessons]
    python = max(_seconds(partial(lesson.view, 0, "fr")) for lesson in lessons)
    api = max(_seconds(partial(wait, view)) for view in views)
    yield _row("opening a lesson, the slowest", [python], [api], *map(opening, tabs))

    steps = [(lesson, index, step) for lesson in lessons for index, step in enumerate(lesson.file.steps)]
    last_questions = {lesson: {"step": index} for lesson, index, step in steps if step.exercise}
    yield _row("a worked solution, the slowest", *marking(list(last_questions.items())), [], [])

    wrong_code: list[tuple[Lesson, Body]] = [
        (lesson, {"step": index, "results": {"trials": list(map(_wrong_result, calls_of(step.code.function, 0)))}})
        for lesson, index, step in steps
        if step.code
    ]
    yield _row("marking wrong code, the slowest (the page also runs it)", *marking(wrong_code), *map(coding, tabs))


def _wrong_result(call: TrialCall) -> Body:
    return {"shapes": [np.shape(part) for part in call.expected], "numbers": (np.hstack(call.expected) + 0.37).tolist()}


async def _run_wrong_code(tab: Tab, lesson: Lesson, step: int) -> float:
    """From the click to the hint. The right function goes first, which starts Python."""
    code, page = lesson.file.steps[step].code, tab.page
    assert code
    await tab.call("features/lessons/course.js", "goTo", {"id": lesson.id, "step": step})
    for outcome, more in (("right", ""), ("wrong", UNKNOWN_SLIP.format(code.function))):
        await page.fill(".cm-content", code.starter["en"] + code.example + more, timeout=PATIENCE_MS)
        await page.evaluate("probe.watch([`#lesson-feedback[data-outcome=wrong]`])")
        began = await page.evaluate("document.querySelector('.workbench .run').click(), performance.now()")
        await page.wait_for_selector(f"#lesson-feedback[data-outcome={outcome}]", timeout=PATIENCE_MS)
    seconds = float(await page.evaluate(f"probe.painted({PATIENCE_MS})") - began) / 1000
    await page.evaluate("probe.watch([])")
    return seconds


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


async def _open_site(tab: Tab, url: str) -> float:
    """Its first picture was computed when it was built. All that follows is answered by Python in the browser."""
    seconds = await tab.visit(url)
    await until_kept(tab)
    await tab.page.evaluate(COUNT_THE_WORKER)
    return seconds


def measure() -> Iterator[Row]:
    first_run = _seconds(lambda: subprocess.run([sys.executable, "-c", FIRST_RUN], check=True))
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        subprocess.run([sys.executable, "-m", "descent_explorer", "site", folder], check=True, capture_output=True)
        stack, wait = AsyncExitStack(), runner.run
        try:
            host, start = stack.enter_context(servers.files(Path(folder))), time.perf_counter()
            server = stack.enter_context(servers.explorer())
            started, client = time.perf_counter() - start, stack.enter_context(closing(Client(server.port)))
            browser = wait(stack.enter_async_context(chromium(SOFTWARE_WEBGL)))
            page, site = tabs = [wait(stack.enter_async_context(new_tab(browser))) for _ in range(2)]
            visits = [wait(page.visit(server.url))], [wait(_open_site(site, host.url))]
            yield _row("start-up, to the first answer", [first_run], [started], *visits)
            for case in CASES:
                yield _feature(case, wait, client, tabs)
            yield from _lessons(wait, client, tabs)
        finally:
            wait(stack.aclose())
