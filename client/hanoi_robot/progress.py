"""How far a run has come, and what an observation of the board changes. No I/O."""

from dataclasses import dataclass, replace

from hanoi_core import InvalidInputError, Solution
from hanoi_core.local import LocalSolution
from hanoi_core.position import placement_of
from hanoi_core.puzzle import PositionLike, Puzzle, fitting_position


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

    @classmethod
    def at_start(cls, solution: Solution) -> "Progress":
        start = placement_of(solution.start)
        return cls(solution.start.pegs, start, placement_of(solution.goal), plan_start=start)

    @property
    def puzzle(self) -> Puzzle:
        return Puzzle(self.pegs, self.start, self.goal)

    def solve_plan(self) -> Solution:
        return LocalSolution(Puzzle(self.pegs, self.plan_start, self.goal))

    def after_move(self) -> "Progress":
        return replace(self, done=self.done + 1, in_flight=False, moves_made=self.moves_made + 1)

    def after_observing(self, board: PositionLike) -> "Progress":
        position = fitting_position(board, len(self.start), self.pegs, "the observed board")
        placement = placement_of(position)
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
        elif self.pegs == 3:
            progress = replace(self, plan=self.plan + 1, plan_start=placement, done=0)
        elif after is not None:
            progress = replace(self, done=after)
        else:
            raise InvalidInputError(
                f"on {self.pegs} pegs a run can carry on only from a board of its solution: "
                "put the disks back as `hanoi robot status` shows them"
            )
        return replace(
            progress,
            in_flight=False,
            halt=None,
            simulated=False,
            observed=placement,
            moves_made_when_observed=progress.moves_made,
        )
