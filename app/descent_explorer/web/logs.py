"""What the server logs: warnings and crashes, without anything that a user sent."""

import logging
import traceback
from asyncio import CancelledError
from types import TracebackType


class DiscreetFormatter(logging.Formatter):
    """Says where a crash happened and its type. An exception's message is left out: it may quote a user's data."""

    def formatException(
        self, info: tuple[type[BaseException] | None, BaseException | None, TracebackType | None]
    ) -> str:
        return "".join(traceback.format_tb(info[2])) + type(info[1]).__name__


def is_news(record: logging.LogRecord) -> bool:
    """A download that is cut off because the server stops is no crash."""
    return not (record.exc_info and record.exc_info[0] is CancelledError)


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": DiscreetFormatter, "format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet", "filters": [is_news]}},
    "root": {"level": "WARNING", "handlers": ["stderr"]},
}
