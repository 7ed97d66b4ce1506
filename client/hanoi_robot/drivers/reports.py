"""What a controller reports, however it travels, and the errors for a report that is wrong."""

from collections.abc import Iterator
from typing import NamedTuple

from hanoi_core import InvalidInputError, Position, PositionLike
from hanoi_robot.driver import DriverError
from hanoi_robot.drivers.lines import ANSWER_SECONDS, LineReader
from hanoi_support.words import brief


class Report(NamedTuple):
    kind: str  # It is ready, done, fault or stopped, or else whatever the controller said.
    number: str | None = None  # A `done` gives the move's number.
    board: PositionLike | None = None  # A `ready` or a `done` may give one. It is not yet checked.
    reason: str = ""  # A `fault` gives one.

    @property
    def heading(self) -> str:
        return self.kind if self.number is None else f"{self.kind} {self.number}"


def read_lines(reader: LineReader, seconds: float) -> Iterator[str]:
    """Yields the lines of the next `seconds`, or with 0 seconds those that have come already.

    It leaves out blank lines, and comments, which begin with #.
    """
    lines = reader.listen(seconds) if seconds else reader.listen(ANSWER_SECONDS, quiet=0)
    return (line for line in lines if line and not line.startswith("#"))


def parse_report(line: str) -> Report:
    """Reads `ready [BOARD]`, `done NUMBER [BOARD]` or `fault NUMBER REASON`."""
    kind, rest = _split_word(line)
    if kind == "ready":
        return Report(kind, board=rest or None)
    number, detail = _split_word(rest)
    if kind == "done" and number:
        return Report(kind, number, board=detail or None)
    if kind == "fault":
        return Report(kind, reason=detail if number.isdigit() else rest)
    return Report(line)


def _split_word(text: str) -> tuple[str, str]:
    """Returns the first word, and the rest."""
    words = text.split(maxsplit=1)
    return (words[0], words[1]) if len(words) == 2 else (text, "")


def board_in(report: Report, expected: Report) -> Position | None:
    """Returns the report's board, if it has one. Raises unless its kind and number are expected."""
    if (report.kind, report.number) != (expected.kind, expected.number):
        raise unexpected(report, expected)
    if report.board is None or isinstance(report.board, Position):
        return report.board
    try:
        return Position(report.board)
    except InvalidInputError as error:
        raise DriverError(
            f"the controller sees {brief(report.board, 200)}, which is no legal board: {error}"
        ) from None


def unexpected(report: Report, expected: Report | None = None) -> DriverError:
    if report.kind == "fault":
        return DriverError(f"the controller reported a fault: {brief(report.reason, 200)}")
    said = f"the controller said {brief(report.heading, 200)}"
    if expected is None:
        return DriverError(f"{said} without being asked")
    return DriverError(f"{said}, not {brief(expected.heading)}")
