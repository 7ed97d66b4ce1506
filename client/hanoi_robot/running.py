"""How a run begins: its arguments are checked, its journal is opened, and a runner takes over."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hanoi_core import PositionLike, Solution
from hanoi_robot.checks import check_can_run, check_same_puzzle, checked_count, checked_laps
from hanoi_robot.driver import Driver
from hanoi_robot.journal import open_journal
from hanoi_robot.progress import Progress
from hanoi_robot.runner import Limits, Runner


def run(
    solution: Solution,
    driver: Driver,
    *,
    journal: str | os.PathLike[str] | None,
    observed: PositionLike | None = None,
    count: int | None = None,
    laps: float = 1,
    replans: int = 0,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Carries the solution out, from wherever the journal says that the last run stopped.

    `observed` is what the board shows now, with the gripper empty. The run stops after `count`
    moves, or once the journal has `laps` laps; even laps go back, and math.inf is for ever. Up to
    `replans` times, a legal but unplanned board from the driver starts a new plan in place of a
    halt. `on_progress` gets the moves done and the plan's total, at the start and after each move.

    The first Ctrl-C or SIGTERM waits until the move in flight has finished. Then the program's own
    handler runs, and KeyboardInterrupt is raised.
    """
    check_can_run(solution, driver)
    limits = Limits(
        count=None if count is None else checked_count(count, "count"),
        laps=laps,
        replans=checked_count(replans, "replans"),
    )

    def report(progress: Progress) -> None:
        on_progress(progress.done, progress.solve_plan().total_moves)

    path = None if journal is None else Path(journal)
    run_within(limits, solution, driver, path, observed, report)


def run_within(
    limits: Limits,
    solution: Solution,
    driver: Driver,
    path: Path | None,
    observed: PositionLike | None,
    report: Callable[[Progress], None],
) -> None:
    """Does what `run` does. The command line calls it, to allow reconnects and to see the lap."""
    fresh = Progress.at_start(solution)
    fresh = replace(fresh, laps=checked_laps(limits.laps, fresh.puzzle))
    with open_journal(path, fresh) as journal:
        check_same_puzzle(journal.progress, fresh.puzzle, path)
        progress = replace(journal.progress, laps=fresh.laps)
        runner = Runner(solution, driver, journal, progress, limits, report)
        if observed is not None:
            runner.observe(observed)
        runner.drive()
