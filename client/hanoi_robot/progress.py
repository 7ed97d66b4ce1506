"""How far a run has come, and what a move, a lap or an observation changes. It does no I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from hanoi_core import InvalidInputError, Move, Position, PositionLike, Solution
from hanoi_core.internal import LocalSolution, Puzzle, puzzle_of, rules_for
from hanoi_robot.rig import Point


class HaltCode(StrEnum):
    """What a halt's message told its reader. Recovery goes by this, never by the words."""

    FAULT = "fault"
    INTERRUPTED = "interrupted"
    LOST = "lost"  # The connection was lost, so the next controller's board may answer the halt.
    ALARM = "alarm"  # Grbl is locked, and the next run will reset it.
    HOLD = "hold"  # The halt left Grbl in a hold, and the next run will reset it.
    ORIGIN = "origin"  # A machine that cannot home must be put back at its origin.
    ZERO = "zero"  # The work zero has changed.


@dataclass(frozen=True)
class Progress:
    """All that a journal holds. Its boards are placements.

    Odd laps end at `goal`, and even laps at `start`. A plan is a shortest solution from
    `plan_start` to the end of its lap. A lap that is complete stays the present one until
    something happens in the next, so that its last move is still known.
    """

    pegs: int
    start: bytes
    goal: bytes
    plan_start: bytes
    rules: str = "classic"

    laps: float = 1  # The latest command asked for this many; math.inf is for ever.
    lap: int = 1
    plan: int = 1  # It counts from 1 in each lap.
    done: int = 0  # It counts the moves of this plan.
    in_flight: bool = False  # Move done + 1 has started.
    moves_made: int = 0  # It counts the moves of all plans and laps.

    halt: str | None = None
    halt_code: HaltCode | None = None
    seen: bytes | None = None  # The driver reported this unplanned board, which caused the halt.
    new_zero: Point | None = None  # The machine had this work zero, which caused the halt.

    observed: bytes | None = None  # The operator last vouched for this board.
    moves_made_when_observed: int = 0
    simulated: bool = False  # The simulator has moved since the board was last observed.
    zero: Point | None = None  # The pegs were measured in this work zero, if it is known.
    geometry: Mapping[str, object] | None = None  # It is the rig's, if the run uses one.

    @classmethod
    def at_start(cls, solution: Solution) -> "Progress":
        puzzle = puzzle_of(solution)
        return cls(
            puzzle.pegs, puzzle.start, puzzle.goal, plan_start=puzzle.start, rules=puzzle.rules.name
        )

    @property
    def puzzle(self) -> Puzzle:
        return Puzzle(rules_for(self.pegs, self.rules), self.start, self.goal)

    @property
    def is_going_back(self) -> bool:
        return self.lap % 2 == 0

    def solve_plan(self) -> Solution:
        end = self.start if self.is_going_back else self.goal
        return _solved(self.pegs, self.rules, self.plan_start, end)

    @property
    def board(self) -> Position:
        """Returns the last board that is certain."""
        return self.solve_plan().position(self.done)

    @property
    def last_move(self) -> Move | None:
        """Returns the plan's latest move, or None if the board has been observed since."""
        if self.done and self._has_moved_since_observed:
            return self.solve_plan().move(self.done)
        return None

    @property
    def is_in_doubt(self) -> bool:
        """Returns whether a runner must be told the board before it may send a move."""
        return self.in_flight or self.halt is not None

    @property
    def was_cut_off(self) -> bool:
        """Returns whether the only doubt comes from a lost connection or a runner's crash."""
        if self.halt is None:
            return self.in_flight
        return self.halt_code is HaltCode.LOST

    @property
    def is_finished(self) -> bool:
        return self._is_lap_complete and not self._has_another_lap

    @property
    def _is_lap_complete(self) -> bool:
        return self.done == self.solve_plan().total_moves

    @property
    def _has_another_lap(self) -> bool:
        return self.lap < self.laps and self.start != self.goal

    @property
    def _has_moved_since_observed(self) -> bool:
        return self.moves_made > self.moves_made_when_observed

    def in_next_lap_if_due(self) -> "Progress":
        """Returns the start of the next lap if the run is between two laps, and otherwise self."""
        if not (self._has_another_lap and self._is_lap_complete):
            return self
        here = self.start if self.is_going_back else self.goal
        return replace(self, lap=self.lap + 1, plan=1, plan_start=here, done=0)

    def after_move(self) -> "Progress":
        return replace(self, done=self.done + 1, in_flight=False, moves_made=self.moves_made + 1)

    def after_observing(self, board: PositionLike) -> "Progress":
        """Returns the progress once the operator has vouched for a board."""
        position = self.puzzle.fitting(board, "the observed board")
        placement = self.puzzle.placement(position)
        if position not in (self.board, self.board_after_flight):
            self._refuse_stale(placement)
        progress = self.after_seeing(position)
        return replace(
            progress,
            simulated=False,
            observed=placement,
            moves_made_when_observed=progress.moves_made,
        )

    def after_seeing(self, position: Position) -> "Progress":
        """Returns the progress once the board is known again, which ends any doubt."""
        if position == self.board:
            progress = self
        elif position == self.board_after_flight:
            progress = self.after_move()
        else:
            progress = self.in_next_lap_if_due().replanned(self.puzzle.placement(position, "it"))
        return replace(
            progress, in_flight=False, halt=None, halt_code=None, seen=None, new_zero=None
        )

    @property
    def board_after_flight(self) -> Position | None:
        """Returns the board after the move in flight, if there is one."""
        return self.solve_plan().position(self.done + 1) if self.in_flight else None

    def _refuse_stale(self, placement: bytes) -> None:
        is_repeated = placement == self.observed and self._has_moved_since_observed
        if is_repeated and placement != self.seen:
            raise InvalidInputError(
                "that board was observed before, and moves have finished since, so this is most "
                "likely a stale line from the shell's history. Nothing moved. Look again; if the "
                "board really shows this, give the same observation with a new journal"
            )

    def replanned(self, placement: bytes) -> "Progress":
        """Returns the start of the shortest way from another board to the end of this lap."""
        if self.pegs > 3:  # A new plan might need a search, so keep this one if it has the board.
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


@lru_cache(maxsize=4)  # A run asks again and again for the way there, the way back and a detour.
def _solved(pegs: int, rules: str, start: bytes, goal: bytes) -> Solution:
    """Returns a local solution, so that no server is asked while a move is in doubt."""
    return LocalSolution(Puzzle(rules_for(pegs, rules), start, goal))
