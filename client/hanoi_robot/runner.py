"""The run: one move in flight, recorded before it starts and after it has finished."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from hanoi_core import (
    HanoiError,
    InvalidInputError,
    Position,
    PositionLike,
    Solution,
    Step,
)
from hanoi_core.limits import whole_number
from hanoi_core.support.interrupts import shielding
from hanoi_core.support.words import brief, counted
from hanoi_robot.driver import (
    Driver,
    DriverError,
    Handover,
    MachineDriver,
    RefusedError,
    SimulatedDriver,
)
from hanoi_robot.halt import halt_error
from hanoi_robot.journal import Journal, open_journal
from hanoi_robot.progress import HaltCode, Progress
from hanoi_robot.rig import Point

_WILL_RESET = "Once you have cleared the cause, carrying on with --observed resets and homes it."


def run(
    solution: Solution,
    driver: Driver,
    *,
    journal: str | os.PathLike[str] | None,
    observed: PositionLike | None = None,
    count: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Carry the solution out, from wherever the journal says that the last run stopped.

    `observed` is what the board shows now, with the gripper empty. The run stops after `count`
    moves. `on_progress` gets the moves done and the plan's total, at the start and after each
    move. The first Ctrl-C or SIGTERM waits until the move in flight has finished; then the
    program's own handler runs, and KeyboardInterrupt is raised.
    """
    if count is not None and whole_number(count, "count") < 0:
        raise InvalidInputError(f"count must be 0 or more, not {brief(count)}")
    fresh = Progress.at_start(solution)
    with open_journal(None if journal is None else Path(journal), fresh) as opened:
        progress = opened.progress
        if progress.puzzle != fresh.puzzle:
            raise InvalidInputError(
                f"the journal {journal} belongs to a different puzzle, of "
                f"{counted(progress.puzzle.disks, 'disk')} on {progress.pegs} pegs under the "
                f"rules {progress.rules}: see `hanoi robot status`, or name a new journal"
            )
        if observed is not None:
            opened.save(progress := progress.after_observing(observed))
        if progress.in_flight or progress.halt is not None:
            raise halt_error(progress)
        plan = solution if progress.plan == 1 else progress.solve_plan()
        on_progress(progress.done, plan.total_moves)
        last = plan.total_moves if count is None else min(plan.total_moves, progress.done + count)
        if progress.done < last:
            _Runner(plan, driver, progress, opened).drive(last, on_progress)


class _Runner:
    def __init__(
        self, plan: Solution, driver: Driver, progress: Progress, journal: Journal
    ) -> None:
        self._plan, self._driver, self._progress, self._save = plan, driver, progress, journal.save
        self._expected = progress.solve_plan()  # local: no server is asked while a move is in doubt
        if isinstance(driver, MachineDriver):
            driver.handover = self._handover(journal)

    def _handover(self, journal: Journal) -> Handover:
        found, progress = journal.progress, self._progress
        unobserved = progress.moves_made > progress.moves_made_when_observed
        return Handover(
            begun=(found.moves_made > 0 or found.in_flight) and not found.simulated,
            last_move=self._expected.move(progress.done) if unobserved else None,
            answered=found.halt_code,
            lock=journal.lock,
            zero=found.zero,
            keep_zero=self._keep_zero,
        )

    def _keep_zero(self, zero: Point | None) -> None:
        if zero != self._progress.zero:
            self._record(replace(self._progress, zero=zero))

    def drive(self, last: int, on_progress: Callable[[int, int], None]) -> None:
        simulated = isinstance(self._driver, SimulatedDriver)
        if self._progress.simulated and not simulated:
            raise InvalidInputError(
                "this journal's last moves were simulated, so the real board is unknown: "
                "name a new journal, or say what the board shows with --observed"
            )
        if self._plan.total_moves != self._expected.total_moves:
            raise _another_plan(
                f"it has {counted(self._plan.total_moves, 'move')}",
                brief(self._expected.total_moves),
            )
        first = self._progress.done + 1
        steps = self._plan.steps(first, last)
        with closing(steps), shielding() as shield:
            with shield, self._halting():
                seen = self._driver.start(self._expected.position(self._progress.done))
                self._check(seen, self._progress.done)
            for step in self._expected.steps(first, last):
                if (given := next(steps, None)) != step:
                    raise _another_plan(f"it gives {_fields(given)}", _fields(step))
                with shield:
                    self._record(replace(self._progress, in_flight=True, simulated=simulated))
                    with self._halting():
                        if isinstance(self._driver, MachineDriver):
                            self._driver.board = self._expected.position(step.number - 1)
                        self._check(self._driver.carry_out(step), step.number)
                        self._record(self._progress.after_move())
                    on_progress(step.number, self._plan.total_moves)

    def _check(self, seen: Position | None, done: int) -> None:
        if seen is None:
            return
        board = self._progress.puzzle.fitting(seen)
        if board != self._expected.position(done):
            raise DriverError(f"the board shows {brief(str(board), 200)}, which is not as planned")

    @contextmanager
    def _halting(self) -> Iterator[None]:
        try:
            yield
        except RefusedError:
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, HanoiError) else repr(error)
            code = error.code if isinstance(error, DriverError) else HaltCode.FAULT
            raise halt_error(self._halt(cause, code)) from error
        except BaseException:  # a second Ctrl-C
            if isinstance(self._driver, MachineDriver):
                self._halt("the runner was interrupted", HaltCode.INTERRUPTED)
            raise

    def _halt(self, cause: str, code: HaltCode) -> Progress:
        try:
            if isinstance(self._driver, MachineDriver):
                stopped = self._driver.stop(cause)
                cause += f".\n{stopped.report}"
                if stopped.in_alarm:
                    code = HaltCode.ALARM
        finally:
            if code is HaltCode.ALARM:
                cause += f"\n{_WILL_RESET}"
            halted = replace(self._progress, halt=cause, halt_code=code)
            # If the journal is failing too, the move that it shows in flight is latch enough.
            with suppress(InvalidInputError):
                self._record(halted)
        return halted

    def _record(self, progress: Progress) -> None:
        self._save(progress)
        self._progress = progress


def _another_plan(given: str, planned: str) -> InvalidInputError:
    return InvalidInputError(
        "the solution differs from the journal's plan, which is that of `solve`: "
        f"{given}, not {planned}. That move was not sent"
    )


def _fields(step: Step | None) -> str:
    if step is None:
        return "no further step"
    return f"Step({', '.join(map(brief, step))})"
