"""The lines of a controller that are not answers, such as what a maker's library prints."""

import logging
import time

from hanoi_support.words import brief, counted

_MOST_IN_A_PERIOD = 20
_PERIOD_SECONDS = 10.0

_log = logging.getLogger(__name__)


class Remarks:
    """Shows them as quoted text, and so few that a flood cannot fill a terminal or a log."""

    def __init__(self) -> None:
        self.last: str | None = None  # It is quoted already.
        self._period_began = time.monotonic()
        self._count = 0  # It counts this period's remarks.

    def show(self, line: str) -> None:
        if time.monotonic() - self._period_began >= _PERIOD_SECONDS:
            self.end_period()
        self.last = brief(line, 200)
        self._count += 1
        if self._count <= _MOST_IN_A_PERIOD:
            _log.warning("The controller remarks: %s", self.last)

    def end_period(self) -> None:
        """Says how many remarks were left out, and quotes the last, which may explain a crash."""
        hidden = self._count - _MOST_IN_A_PERIOD
        if hidden > 0:
            more = counted(hidden, "more remark")
            _log.warning("The controller made %s, ending with: %s", more, self.last)
        self._period_began = time.monotonic()
        self._count = 0
