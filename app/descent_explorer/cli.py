"""The `descent-explorer` command. With no subcommand: take the port, say where the page is, and serve it."""

import argparse
import contextlib
import errno
import locale
import os
import platform
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path

import uvicorn
from pydantic import ValidationError
from uvicorn.supervisors import Multiprocess

from descent_explorer.settings import PREFIX, Settings
from descent_explorer.text.messages import DEFAULT_LANGUAGE, LANGUAGES, say
from descent_explorer.web.logs import LOGGING

# One request must not take every core. NumPy reads these once, when it is imported.
BLAS_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
OPEN_FILES = 10_240  # the most that macOS grants
# uvloop accepts one connection from a socket at each turn of its loop, and a busy server's turns are long. So it
# listens on copies of the socket, or a student who joins a busy hall would wait for most of a minute.
LISTENING_COPIES = 1 if sys.platform == "win32" else 32
GRACE_SECONDS = 8  # for running requests to end when the server stops; Docker kills after 10
METAVARS = {"workers": "N", "lessons": "DIR", "root_path": "/PREFIX", "public_url": "URL"}
SUBCOMMANDS = ("site", "homework")


def main(arguments: Sequence[str] | None = None) -> None:
    lang, arguments = terminal_language(), sys.argv[1:] if arguments is None else arguments
    for name in BLAS_THREADS:
        os.environ.setdefault(name, "1")
    if arguments and arguments[0] in SUBCOMMANDS:
        from descent_explorer.publish import commands  # it imports NumPy: see BLAS_THREADS

        commands.run(arguments[0], arguments[1:], lang)
    else:
        start(read_settings(arguments, lang), lang)


def start(settings: Settings, lang: str) -> None:
    with listen(settings, lang) as listener:
        settings = settings.model_copy(update={"port": listener.getsockname()[1]})  # port 0 asks for any free one
        os.environ.update(settings.as_environment())
        if settings.lessons:
            check_lessons(settings.lessons, lang)
        print(say("cli.running", lang, url=settings.local_url), flush=True)
        if settings.join_url:
            print(say("cli.join", lang, url=settings.join_url), flush=True)
        if not settings.no_browser:  # its request waits in the socket's queue until the application has loaded
            threading.Thread(target=webbrowser.open, args=[settings.local_url], daemon=True).start()
        serve(listener, usable_workers(settings.workers, lang))


def terminal_language() -> str:
    names = [os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG")]
    code = (next(filter(None, names), None) or locale.getlocale()[0] or "")[:2].lower()
    return code if code in LANGUAGES else DEFAULT_LANGUAGE


def read_settings(arguments: Sequence[str] | None, lang: str) -> Settings:
    parser = argparse.ArgumentParser(
        prog="descent-explorer",
        description=say("cli.description", lang),
        epilog=f"{say('cli.environment', lang)} {say('publish.subcommands', lang)}",
        argument_default=argparse.SUPPRESS,
    )
    for name, field in Settings.model_fields.items():
        explanation = say(f"cli.help_{name}", lang, default=str(field.default))
        if field.annotation is bool:
            parser.add_argument(_option(name), action="store_true", help=explanation)
        else:
            parser.add_argument(_option(name), metavar=METAVARS.get(name), help=explanation)
    try:
        return Settings(**vars(parser.parse_args(arguments)))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        expected = say("cli.expected_switch" if name.startswith("no_") else f"cli.expected_{name}", lang)
        where = {"option": _option(name), "variable": PREFIX + name.upper()}
        parser.error(say("cli.invalid", lang, **where, value=str(error["input"]), expected=expected))


def listen(settings: Settings, lang: str) -> socket.socket:
    """Take the port here and not in uvicorn, so that a failure is explained before a browser opens."""
    host, port = settings.host, settings.port
    try:
        if ":" in host:
            return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=host == "::")
        return socket.create_server((host, port))
    except OSError as error:
        causes = {errno.EADDRINUSE: "cli.port_in_use", errno.EACCES: "cli.port_forbidden"}
        sys.exit(say(causes.get(error.errno or 0, "cli.bad_host"), lang, host=host, port=str(port)))


def check_lessons(folder: Path, lang: str) -> None:
    """Once, before a browser opens, and not in each worker."""
    from descent_explorer.lessons.library import LessonError, load  # it imports NumPy: see BLAS_THREADS

    try:
        load(folder, lang)
    except LessonError as error:
        sys.exit(str(error))


def usable_workers(asked: int, lang: str) -> int:
    """On Windows, processes that share a port must use select(), which fails past 512 connections. One need not."""
    if asked > 1 and platform.system() == "Windows":
        print(say("cli.one_worker", lang), flush=True)
        return 1
    return asked


def allow_many_connections() -> None:
    """A browser opens six connections, so a hall needs more than the 256 or 1,024 files that a process starts with."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        if soft != resource.RLIM_INFINITY and soft < allowed:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def serve(listener: socket.socket, workers: int) -> None:
    allow_many_connections()
    config = uvicorn.Config(
        "descent_explorer.web.app:create_app",
        factory=True,
        workers=workers,
        ws="none",
        lifespan="on",
        log_config=LOGGING,
        access_log=False,  # addresses hold what users typed
        server_header=False,
        forwarded_allow_ips="*",  # a proxy may be on any machine; its X-Forwarded-Proto only words our own links
        timeout_keep_alive=75,  # longer than a pause between two drags, and than a proxy keeps an idle connection
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_worker_healthcheck=30,  # a busy machine is not a hung worker
    )
    # Connections inherit this. Without uvloop nothing else sets it, and each small answer would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises it again once it has shut down
    sockets = [listener, *(listener.dup() for _ in range(LISTENING_COPIES - 1))]
    with contextlib.suppress(KeyboardInterrupt):
        if workers > 1:
            Multiprocess(config, sockets=sockets).run()
        else:
            uvicorn.Server(config).run(sockets=sockets)


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")
