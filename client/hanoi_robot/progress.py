"""How far a run has come, what an observation changes, and the error for a halt. No I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from hanoi_core import HanoiError, InvalidInputError, Position, PositionLike, Solution
from hanoi_core.internal import (
    LocalSolution,
    Puzzle,
    describe_move,
    puzzle_of,
    rules_for,
)
from hanoi_robot.rig import Point
from hanoi_support.words import brief

_ABANDONED = "the runner was stopped in mid-move, and the machine was not told to stop"


class HaltCode(StrEnum):
    """What a halt's message told its reader. Recovery goes by this, never by the words."""

    FAULT = "fault"
    INTERRUPTED = "interrupted"
    ALARM = "alarm"  # Grbl is locked, and the next run will reset it
    HOLD = "hold"  # the halt left Grbl in a hold, and the next run will reset it
    ORIGIN = "origin"  # a machine that cannot home must be put back at its origin
    ZERO = "zero"  # the work zero has changed


@dataclass(frozen=True)
class Progress:
    """Boards are placements. A plan is a shortest solution from `plan_start` to the goal."""

    pegs: int
    start: bytes
    goal: bytes
    plan_start: bytes
    plan: int = 1
    done: int = 0  # in this plan
    in_flight: bool = False  # move done + 1 has started
    halt: str | None = None
    moves_made: int = 0  # in all plans
    observed: bytes | None = None  # the board that the operator last vouched for
    moves_made_when_observed: int = 0
    simulated: bool = False  # the simulator has moved since the board was last observed
    rules: str = "classic"
    halt_code: HaltCode | None = None  # given with `halt`
    zero: Point | None = None  # the work zero in which the pegs were measured, if it is known
    seen: bytes | None = None  # the unplanned board that the driver reported; given with `halt`
    geometry: Mapping[str, object] | None = None  # of the rig that the run uses, if it uses one

    @classmethod
    def at_start(cls, solution: Solution) -> "Progress":
        puzzle = puzzle_of(solution)
        return cls(
            puzzle.pegs, puzzle.start, puzzle.goal, plan_start=puzzle.start, rules=puzzle.rules.name
        )

    @property
    def puzzle(self) -> Puzzle:
        return Puzzle(rules_for(self.pegs, self.rules), self.start, self.goal)

    def solve_plan(self) -> Solution:
        return LocalSolution(replace(self.puzzle, start=self.plan_start))

    def after_move(self) -> "Progress":
        return replace(self, done=self.done + 1, in_flight=False, moves_made=self.moves_made + 1)

    def after_observing(self, board: PositionLike) -> "Progress":
        position = self.puzzle.fitting(board, "the observed board")
        placement, plan = self.puzzle.placement(position), self.solve_plan()
        if position == plan.position(self.done):
            progress = self
        elif self.in_flight and position == plan.position(self.done + 1):
            progress = self.after_move()
        else:
            self._refuse_stale(placement)
            progress = self.replanned(placement)
        return replace(
            progress,
            in_flight=False,
            halt=None,
            halt_code=None,
            seen=None,
            simulated=False,
            observed=placement,
            moves_made_when_observed=progress.moves_made,
        )

    def _refuse_stale(self, placement: bytes) -> None:
        has_moved = self.moves_made > self.moves_made_when_observed
        if placement == self.observed and has_moved and placement != self.seen:
            raise InvalidInputError(
                "that board was observed before, and moves have finished since, so this is most "
                "likely a stale line from the shell's history. Nothing moved. Look again; if the "
                "board really shows this, give the same observation with a new journal"
            )

    def replanned(self, placement: bytes) -> "Progress":
        """The shortest way on from another board."""
        if self.pegs > 3:  # a new plan might need a search, so keep this one if it has the board
            done = self.solve_plan().locate(self.puzzle.position(placement))
            if done is not None:
                return replace(self, done=done)
        progress = replace(self, plan=self.plan + 1, plan_start=placement, done=0)
        try:
            progress.solve_plan()
        except InvalidInputError as error:
            raise InvalidInputError(
                f"{error}. This run can carry on only from a board of its solution, or one nearer "
                "the goal: put the disks back as `hanoi robot status` shows them"
            ) from None
        return progress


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
