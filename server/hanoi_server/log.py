"""One line an event on stderr, as `key=value` text or as JSON."""

import json
import logging
import re
from datetime import UTC, datetime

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
    """Escaped, so that text from a request can start neither a new field nor a new line."""
    return text if _PLAIN.fullmatch(text) else json.dumps(text)


def start_logging(as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json))
    logging.basicConfig(handlers=[handler])
    _logger.setLevel(logging.INFO)


def log(event: str, **fields: object) -> None:
    _logger.info(event, extra={"fields": fields})
