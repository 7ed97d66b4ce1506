"""How far a run has come, and what an observation of the board changes. No I/O."""

from dataclasses import dataclass, replace
from enum import StrEnum

from hanoi_core import InvalidInputError, PositionLike, Solution
from hanoi_core.puzzle import Puzzle, puzzle_of
from hanoi_core.solution import LocalSolution
from hanoi_robot.rig import Point


class HaltCode(StrEnum):
    """What a halt's message told its reader. Recovery goes by this, never by the words."""

    FAULT = "fault"
    INTERRUPTED = "interrupted"
    ALARM = "alarm"  # Grbl is locked, and the next run will reset it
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
    observed: bytes | None = None
    moves_made_when_observed: int = 0
    simulated: bool = False  # the simulator has moved since the board was last observed
    rules: str = "classic"
    halt_code: HaltCode | None = None  # given with `halt`
    zero: Point | None = None  # the work zero in which the pegs were measured, if it is known

    @classmethod
    def at_start(cls, solution: Solution) -> "Progress":
        puzzle = puzzle_of(solution)
        return cls(
            puzzle.pegs, puzzle.start, puzzle.goal, plan_start=puzzle.start, rules=puzzle.rules.name
        )

    @property
    def puzzle(self) -> Puzzle:
        return Puzzle.stored(self.pegs, self.start, self.goal, self.rules)

    @property
    def plan_puzzle(self) -> Puzzle:
        return replace(self.puzzle, start=self.plan_start)

    def solve_plan(self) -> Solution:
        return LocalSolution(self.plan_puzzle)

    def after_move(self) -> "Progress":
        return replace(self, done=self.done + 1, in_flight=False, moves_made=self.moves_made + 1)

    def after_observing(self, board: PositionLike) -> "Progress":
        position = self.puzzle.fitting(board, "the observed board")
        placement = self.puzzle.placement(position)
        if placement == self.observed and self.moves_made > self.moves_made_when_observed:
            raise InvalidInputError(
                "that board was observed before, and moves have finished since, so this is most "
                "likely a stale line from the shell's history. Nothing moved. Look again; if the "
                "board really shows this, give the same observation with a new journal"
            )
        after = self.solve_plan().locate(position)
        if after == self.done:
            progress = self
        elif after == self.done + 1 and self.in_flight:
            progress = self.after_move()
        elif after is not None and self.pegs > 3:
            progress = replace(self, done=after)  # a new plan might need a search
        else:
            progress = self._planned_from(placement)
        return replace(
            progress,
            in_flight=False,
            halt=None,
            halt_code=None,
            simulated=False,
            observed=placement,
            moves_made_when_observed=progress.moves_made,
        )

    def _planned_from(self, placement: bytes) -> "Progress":
        try:
            LocalSolution(replace(self.puzzle, start=placement))
        except InvalidInputError as error:
            raise InvalidInputError(
                f"{error}. This run can carry on only from a board of its solution: "
                "put the disks back as `hanoi robot status` shows them"
            ) from None
        return replace(self, plan=self.plan + 1, plan_start=placement, done=0)
