"""Writes one line for each event on stderr, as `key=value` text or as JSON."""

import json
import logging
import queue
import re
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener
from typing import TextIO

from prometheus_client import Counter

DROPPED_LINES = Counter("hanoi_log_lines_dropped", "Lines that stderr did not take.", registry=None)
_lines: queue.Queue[logging.LogRecord] = queue.Queue(maxsize=1_024)
_logger = logging.getLogger("hanoi_server")
_PLAIN = re.compile(r"[\w.:%+-]+", re.ASCII)


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {"time": time, "event": record.getMessage(), **getattr(record, "fields", {})}
        if record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        if self._as_json:
            return json.dumps(fields)
        return " ".join(f"{key}={_quoted(str(value))}" for key, value in fields.items())


def _quoted(text: str) -> str:
    """Escapes a value, so that text from a request can start neither a new field nor a new line."""
    return text if _PLAIN.fullmatch(text) else json.dumps(text)


class _Dropping(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        try:
            _lines.put_nowait(record)
        except queue.Full:
            DROPPED_LINES.inc()


class _Writing(logging.StreamHandler[TextIO]):
    def handleError(self, record: logging.LogRecord) -> None:
        DROPPED_LINES.inc()


def start_logging(as_json: bool) -> None:
    """Gives all the writing to one thread, so that a stderr that nobody reads holds up no call."""
    handler = _Dropping(_lines)
    handler.setFormatter(_Formatter(as_json))
    logging.basicConfig(handlers=[handler])
    _logger.setLevel(logging.INFO)
    QueueListener(_lines, _Writing()).start()


def flush_log(seconds: float) -> None:
    with _lines.all_tasks_done:
        _lines.all_tasks_done.wait_for(lambda: not _lines.unfinished_tasks, seconds)


def log(event: str, **fields: object) -> None:
    _logger.info(event, extra={"fields": fields})


def log_failure() -> None:
    """Logs a fault of our own, with the traceback of the exception that is being handled."""
    _logger.exception("failed")
