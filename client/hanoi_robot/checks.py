"""What a run refuses with no halt, because the refusal leaves no doubt about the board."""

import inspect
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from hanoi_core import InvalidInputError, Solution, Step
from hanoi_core.internal import BaseSolution, LocalSolution, Puzzle, whole_number
from hanoi_robot.driver import Driver
from hanoi_robot.progress import Progress
from hanoi_support.words import brief, counted

Geometry = Mapping[str, object]


def check_can_run(solution: object, driver: object) -> None:
    """Refuses what is no driver, and whatever would have to be awaited."""
    if isinstance(solution, BaseSolution) and not isinstance(solution, Solution):
        raise InvalidInputError(
            "run cannot wait for an asyncio client's solution: "
            "give it one from solve() or Client.solve()"
        )
    if not isinstance(driver, Driver):
        raise InvalidInputError(f"{brief(driver)} is no driver: derive its class from Driver")
    for hook in (driver.start, driver.carry_out, driver.stop):
        if inspect.iscoroutinefunction(hook):
            raise InvalidInputError(
                f"the driver's {hook.__name__} is async, and would never run: use a plain def"
            )


def checked_count(value: object, name: str, least: int = 0) -> int:
    count = whole_number(value, name)
    if count < least:
        raise InvalidInputError(f"{name} must be {least} or more, not {brief(count)}")
    return count


def checked_laps(laps: float, puzzle: Puzzle) -> float:
    """Returns the number of laps. Raises if it needs a way back that cannot be solved."""
    if laps != math.inf:
        laps = checked_count(laps, "laps", least=1)
    if laps > 1:
        try:
            LocalSolution(replace(puzzle, start=puzzle.goal, goal=puzzle.start))
        except InvalidInputError as error:
            raise InvalidInputError(
                f"the way back cannot be solved, so this puzzle has only one lap: {error}"
            ) from None
    return laps


def check_same_puzzle(progress: Progress, puzzle: Puzzle, journal: Path | None) -> None:
    if progress.puzzle != puzzle:
        raise InvalidInputError(
            f"the journal {journal} belongs to a different puzzle, of "
            f"{counted(progress.puzzle.disks, 'disk')} on {progress.pegs} pegs under the "
            f"rules {progress.rules}: see `hanoi robot status`, or name a new journal"
        )


def check_same_machine(progress: Progress, is_simulated: bool, geometry: Geometry | None) -> None:
    if progress.simulated and not is_simulated:
        raise InvalidInputError(
            "this journal's last moves were simulated, so the real board is unknown: "
            "name a new journal, or say what the board shows with --observed"
        )
    if progress.geometry and progress.geometry != geometry:
        raise InvalidInputError(
            f"{_describe_change(progress.geometry, geometry)}\nNothing moved. Give "
            "the earlier rig with --rig. Or, if this change is right, look at the board and "
            f"give it with --observed; the journal has {progress.board}"
        )


def _describe_change(old: Geometry, new: Geometry | None) -> str:
    if new is None:
        return "this journal's run has a rig, and --rig is now left off."
    changes = [
        f"\n  {key} was {old.get(key)}, and is now {value}"
        for key, value in new.items()
        if old.get(key) != value
    ]
    return f"the rig's geometry is not the journal's (lengths are in mm):{''.join(changes)}"


def check_same_length(solution: Solution, plan: Solution) -> None:
    if solution.total_moves != plan.total_moves:
        given = f"it has {counted(solution.total_moves, 'move')}"
        raise _another_plan(given, brief(plan.total_moves))


def check_same_step(given: Step | None, planned: Step) -> None:
    if given != planned:
        raise _another_plan(f"it gives {_describe_step(given)}", _describe_step(planned))


def _another_plan(given: str, planned: str) -> InvalidInputError:
    return InvalidInputError(
        "the solution differs from the journal's plan, which is that of `solve`: "
        f"{given}, not {planned}. That move was not sent"
    )


def _describe_step(step: Step | None) -> str:
    if step is None:
        return "no further step"
    return f"Step({', '.join(map(brief, step))})"
