"""A halted run, as the error that says which boards are possible."""

from hanoi_core import HanoiError, Position
from hanoi_core.support.words import brief, describe_move
from hanoi_robot.progress import Progress

_ABANDONED = "the runner was stopped in mid-move, and the machine was not told to stop"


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
        self.before, self.after, self.observed = before, after, observed

    def __reduce__(self) -> tuple[object, ...]:
        return HaltError, (str(self), self.before, self.after, self.observed)


def halt_error(progress: Progress) -> HaltError:
    plan, number = progress.solve_plan(), progress.done + 1
    cause = progress.halt or _ABANDONED
    when, after = f"before move {brief(number)}", None
    if progress.in_flight:
        when = f"in move {brief(number)} ({describe_move(*plan.move(number)[1:])})"
        after = plan.position(number)
    seen = None if progress.seen is None else progress.puzzle.position(progress.seen)
    return HaltError(f"halted {when}: {cause}", plan.position(progress.done), after, seen)
