"""The opening page, a drag and a lesson, in Firefox and in WebKit, which is Safari's engine."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from ..explorer import link
from .drivers import eventually, firefox, webkit

KATEX_DELAY_SECONDS = 2
READY = "document.querySelector('#explorer').dataset.status === 'ready'"


class Window:
    def __init__(self, send):
        self.send = send

    def open(self, url):
        self.send("Navigate", url="about:blank")
        self.send("Navigate", url=url)
        self.wait_for(READY)

    def value(self, expression):
        return self.send("ExecuteScript", script=f"return {expression};", args=[])

    def wait_for(self, expression):
        return eventually(lambda: self.value(expression))

    def drag(self, selector, start, end):
        box = self.value(f"(e => (e.scrollIntoView(), e.getBoundingClientRect().toJSON()))({element(selector)})")
        y = round(box["y"] + box["height"] / 2)
        there, here = ({"type": "pointerMove", "x": round(box["x"] + at * box["width"]), "y": y} for at in (end, start))
        steps = [here, {"type": "pointerDown", "button": 0}, there, {"type": "pointerUp", "button": 0}]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


def element(selector):
    return f'document.querySelector("{selector}")'


@pytest.fixture(scope="module", params=[firefox, webkit], ids=["firefox", "webkit"])
def window(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as send:
        yield Window(send)


@pytest.fixture
def slow_katex_url(server_url):
    """The server, behind a proxy that holds KaTeX back."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.endswith("katex.min.js"):
                time.sleep(KATEX_DELAY_SECONDS)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = upstream.request(self.command, self.path, content=body)
            self.send_response(answer.status_code)
            self.send_header("Content-Type", answer.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(answer.content)

        do_POST = do_GET

    with (
        httpx2.Client(base_url=server_url, timeout=60) as upstream,
        ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy,
    ):
        threading.Thread(target=proxy.serve_forever).start()
        yield f"http://127.0.0.1:{proxy.server_port}"
        proxy.shutdown()


def test_the_page_opens_and_a_drag_makes_it_diverge(window, server_url):
    window.open(f"{server_url}/?lang=en")
    window.wait_for(f"{element('#verdict-title')}.textContent.startsWith('Converges')")
    assert not window.value(f"{element('#old-browser')}.checkVisibility()")
    window.drag("#learning-rate", 0.72, 0.98)
    window.wait_for(f"{element('#verdict-title')}.textContent.startsWith('Diverges')")


def test_a_lesson_marks_an_answer(window, server_url):
    window.open(f"{server_url}/?lang=en&lesson=step-size")
    step = element(".lesson-dots [data-step='3']")
    window.wait_for(step)
    window.value(f"{step}.click()")
    window.wait_for(f"{element('#lesson-number')} && {READY}")
    box = element("#lesson-number")
    window.value(f"({box}.value = '1000', {box}.dispatchEvent(new Event('input', {{ bubbles: true }})))")
    window.value(f"{element('#lesson-check')}.click()")
    assert window.wait_for(f"{element('#lesson-feedback')}?.dataset.outcome") == "wrong"


def test_two_parts_may_wait_for_katex_together(window, slow_katex_url):
    both = "?lesson=step-size" + link("valley", {"problem": {"kind": "quadratic"}}, side="formulas")
    window.open(f"{slow_katex_url}/")
    window.value("(window.faults = [], onerror = onunhandledrejection = console.error = (e) => faults.push(`${e}`), 0)")
    window.value(f"(history.pushState(null, '', '{both}'), dispatchEvent(new Event('popstate')))")
    window.wait_for(f"faults.length || !!{element('#lesson .katex')}")
    assert window.value("faults") == []


def test_the_address_catches_up_after_too_many_writes(window, server_url):
    window.open(f"{server_url}/?lang=en")
    window.value(
        "(() => { try { for (let i = 0; i < 250; i++) history.replaceState(history.state, ''); } catch {} })()"
    )
    if not window.value("(() => { try { history.replaceState(history.state, ''); } catch { return true; } })()"):
        pytest.skip("this browser refuses no write")
    window.value(f"{element('[data-tab=cars]')}.click()")
    window.value(f"{element('#language')}.click()")
    window.wait_for("location.hash && location.search === '?lang=fr'")
