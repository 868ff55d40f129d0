"""`descent-explorer site` and `descent-explorer homework`."""

import argparse
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from descent_explorer.errors import InputError
from descent_explorer.lessons.library import LessonError
from descent_explorer.publish.folder import write_folder
from descent_explorer.publish.site.build import site_files
from descent_explorer.runtime import FetchError
from descent_explorer.text.messages import say

_ADDRESS = re.compile(r"https?://[^\s/?#]+[^\s?#]*")


def run(command: str, arguments: Sequence[str], lang: str) -> None:
    parser = argparse.ArgumentParser(prog=f"descent-explorer {command}", description=say(f"publish.{command}", lang))
    try:
        _COMMANDS[command](parser, arguments, lang)
    except InputError as error:
        sys.exit(say(error.key, lang, **error.values))
    except LessonError as error:
        sys.exit(str(error))
    except FetchError as error:
        sys.exit(say("publish.no_runtime", lang, why=str(error)))
    except OSError as error:
        sys.exit(say("publish.unwritable", lang, file=str(error.filename), why=str(error.strerror)))


def _site(parser: argparse.ArgumentParser, arguments: Sequence[str], lang: str) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help=say("publish.help_folder", lang))
    parser.add_argument("--lessons", metavar="DIR", type=Path, help=say("cli.help_lessons", lang))
    parser.add_argument("--public-url", metavar="URL", help=say("publish.help_public_url", lang))
    asked = parser.parse_args(arguments)
    if asked.lessons and not asked.lessons.is_dir():
        parser.error(_invalid("--lessons", asked.lessons, say("cli.expected_lessons", lang), lang))
    if asked.public_url and not _ADDRESS.fullmatch(asked.public_url):
        parser.error(_invalid("--public-url", asked.public_url, say("cli.expected_public_url", lang), lang))
    # Links are relative to it, so it must name the folder.
    public_url = asked.public_url and asked.public_url.removesuffix("index.html").rstrip("/") + "/"
    files = site_files(asked.lessons, public_url, lang)
    write_folder(asked.folder, files)
    megabytes = round(sum(map(len, files.values())) / 1e6)
    print(say("publish.site_written", lang, folder=str(asked.folder), megabytes=megabytes))


def _invalid(option: str, value: object, expected: str, lang: str) -> str:
    return say("publish.invalid", lang, option=option, value=str(value), expected=expected)


_COMMANDS: Mapping[str, Callable[[argparse.ArgumentParser, Sequence[str], str], None]] = {"site": _site}
