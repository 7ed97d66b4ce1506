"""A halt: what is recorded of its cause, and the error that tells the caller."""

from dataclasses import replace

from hanoi_core import HanoiError, Position
from hanoi_core.internal import describe_move
from hanoi_robot.driver import DriverError, Stopped, ZeroChangedError
from hanoi_robot.progress import HaltCode, Progress
from hanoi_support.words import brief, grouped

_ABANDONED = "the runner was stopped in mid-move, and the machine was not told to stop"
_WILL_RESET = "Once you have cleared the cause, carrying on with --observed resets and homes it."


class HaltError(HanoiError):
    """No move will be sent until the board has been observed.

    `before` is the last board that is certain. `after` is the board after the move that was in
    flight, if there was one. `observed` is the unplanned board that the driver reported, if any.
    """

    def __init__(
        self,
        message: str,
        before: Position,
        after: Position | None,
        observed: Position | None = None,
    ) -> None:
        super().__init__(message)
        self.before = before
        self.after = after
        self.observed = observed

    def __reduce__(self) -> tuple[object, ...]:
        return HaltError, (str(self), self.before, self.after, self.observed)


class UnplannedBoardError(DriverError):
    """The driver reported a board of this puzzle, from which the run may not go on."""

    def __init__(self, message: str, placement: bytes) -> None:
        super().__init__(message)
        self.placement = placement


def halted_by(error: BaseException, progress: Progress) -> Progress:
    """Returns the progress with a halt that gives the error as its cause."""
    cause = str(error) if isinstance(error, HanoiError) else repr(error)
    code = error.code if isinstance(error, DriverError) else HaltCode.FAULT
    if not isinstance(error, Exception):  # It is a second Ctrl-C.
        cause = "the runner was interrupted"
        code = HaltCode.INTERRUPTED
    return replace(
        progress.in_next_lap_if_due(),
        halt=cause,
        halt_code=code,
        seen=error.placement if isinstance(error, UnplannedBoardError) else None,
        new_zero=error.new_zero if isinstance(error, ZeroChangedError) else None,
    )


def cut_off(progress: Progress) -> Progress:
    """Returns the halt of a run that waits for a controller. A crash could not record its own."""
    return replace(progress, halt=progress.halt or _ABANDONED, halt_code=HaltCode.LOST)


def after_stopping(halted: Progress, stopped: Stopped) -> Progress:
    """Returns the halt, with how it left the machine."""
    code = stopped.code or halted.halt_code
    text = f"{halted.halt}.\n{stopped.report}"
    if code in (HaltCode.ALARM, HaltCode.HOLD):
        text += f"\n{_WILL_RESET}"
    return replace(halted, halt=text, halt_code=code)


def halt_error(progress: Progress) -> HaltError:
    """Returns the error for a run that is in doubt."""
    number = progress.done + 1
    which = f"move {brief(number)}"
    if progress.lap > 1:
        which += f" of lap {grouped(progress.lap)}"
    if progress.in_flight:
        move = progress.solve_plan().move(number)
        when = f"in {which} ({describe_move(move.disk, move.source, move.target)})"
    else:
        when = f"before {which}"
    message = f"halted {when}: {progress.halt or _ABANDONED}"
    seen = None if progress.seen is None else progress.puzzle.position(progress.seen)
    return HaltError(message, progress.board, progress.board_after_flight, seen)
