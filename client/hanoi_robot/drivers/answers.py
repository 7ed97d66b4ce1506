"""What a controller answers, whether over `--exec`, a serial port or gRPC."""

from hanoi_core import InvalidInputError, Position
from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError, Stopped

STOPPING_SECONDS = 10.0  # the longest wait for `stopped`
AT_REST = Stopped("The controller says that it is at rest.")
MAYBE_MOVING = Stopped(
    "The controller did not answer `stop`, so the machine may still be moving. "
    "Stop it yourself before you reach in."
)


def is_answer(line: str) -> bool:
    """Blank lines, and remarks that begin with #, are for people."""
    return bool(line) and not line.startswith("#")


def read_answer(answer: str, number: int) -> Position | None:
    """Raises unless that move is done. Gives the board, if the controller can see it."""
    match answer.split(maxsplit=2):
        case ["done", given, *board] if given == str(number):
            return seen_board(board[0]) if board else None
        case ["fault", given, *reason] if given == str(number):
            raise fault("".join(reason))
        case _:
            raise unexpected(answer, f"done {brief(number)}")


def seen_board(board: str) -> Position:
    try:
        return Position(board)
    except InvalidInputError as error:
        raise DriverError(
            f"the controller sees {brief(board, 200)}, which is no legal board: {error}"
        ) from None


def fault(reason: str) -> DriverError:
    return DriverError(f"the controller reported a fault: {brief(reason, 200)}")


def unexpected(answer: str, expected: str) -> DriverError:
    return DriverError(f"the controller answered {brief(answer, 200)}, not '{expected}'")


def unasked(line: str) -> DriverError:
    return DriverError(f"the controller said {brief(line, 200)} without being asked")
