"""A halted run, as the error that says which boards are possible."""

from hanoi_core import HanoiError, Position
from hanoi_core.support.words import brief, describe_move
from hanoi_robot.progress import Progress


class HaltError(HanoiError):
    """No move will be sent until the board has been observed.

    `before` is the last board that is certain. `after` is the board after the move that was in
    flight, or None where there was none.
    """

    def __init__(self, message: str, before: Position, after: Position | None) -> None:
        super().__init__(message)
        self.before, self.after = before, after

    def __reduce__(self) -> tuple[object, ...]:
        return HaltError, (str(self), self.before, self.after)


def halt_error(progress: Progress) -> HaltError:
    plan = progress.solve_plan()
    cause = progress.halt or "the runner was stopped in mid-move, and the machine was not"
    before = plan.position(progress.done)
    if not progress.in_flight:
        return HaltError(f"halted before move {brief(progress.done + 1)}: {cause}", before, None)
    number, *move = plan.move(progress.done + 1)
    message = f"halted in move {brief(number)} ({describe_move(*move)}): {cause}"
    return HaltError(message, before, plan.position(number))
