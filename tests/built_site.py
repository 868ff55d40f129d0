"""A static site as a teacher gets it, and a way to send the numerical tests' requests to it."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from descent_explorer.api import operations
from descent_explorer.notebook import calls

CHECKOUT = Path(__file__).parents[1]
SUB_PATH = "~teacher/course 2/descent"
_ASK = """async ([path, language, body]) => {
  const { assets } = JSON.parse(document.getElementById("config").textContent);
  const { compute } = await import(new URL(`${assets}js/site/engine.js`, location));
  return JSON.stringify(await compute({ method: body === null ? "GET" : "POST", path, language, body: body ?? "" }));
}"""


def ask(page, path, body=None, lang="en"):
    """The status and the JSON that the engine of this page gives."""
    text = body.decode() if isinstance(body, bytes) else json.dumps(body, default=lambda array: array.tolist())
    answer = json.loads(page.evaluate(_ASK, [f"api/v1/{path}", lang, None if body is None else text]))
    return answer["status"], answer["json"]


@contextmanager
def served(folder):
    """Gives the address, without a final slash. The site also has the lesson `bowl`."""
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "wheel", *offline, "--wheel-dir", folder, CHECKOUT], check=True)
    subprocess.run([*pip, "install", *offline, "--target", folder / "lib", *folder.glob("*.whl")], check=True)
    build = ["site", folder / "www" / SUB_PATH, "--lessons", CHECKOUT / "tests" / "stored" / "lessons"]
    installed = os.environ | {"PYTHONPATH": str(folder / "lib")}
    subprocess.run([sys.executable, "-m", "descent_explorer", *build], cwd=folder, env=installed, check=True)

    serve = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", folder / "www"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as server:
        try:
            yield re.search(r"http://[\d.:]+/", server.stdout.readline())[0] + SUB_PATH.replace(" ", "%20")
        finally:
            server.terminate()


@contextmanager
def answering(browser, url):
    paths = {operation: name for name, operation in vars(operations).items() if type(operation) is operations.Operation}
    paths[operations.run] = "descent"

    def answer(operation, request, lang):
        status, content = ask(page, paths[operation], request, lang)
        assert status != 500, faults[-1]
        if status != 200:
            raise operations.RequestError(content["detail"], status)
        return content

    with browser.new_context(service_workers="block") as context, pytest.MonkeyPatch.context() as patch:
        page, faults = context.new_page(), []
        page.on("console", lambda message: faults.append(message.text))
        page.goto(f"{url}/")
        expect.set_options(timeout=60_000)  # Python is slower in a browser, and loads some of its parts on demand
        patch.setattr(calls, "_answer", answer)
        yield
