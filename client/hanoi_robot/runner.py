"""The run: one move in flight, recorded before it starts and after it has finished."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hanoi_core import HanoiError, InvalidInputError, Position, PositionLike, Solution, Step
from hanoi_core.internal import whole_number
from hanoi_robot.driver import (
    Driver,
    DriverError,
    Handover,
    Order,
    RefusedError,
    Stopped,
)
from hanoi_robot.journal import Journal, open_journal
from hanoi_robot.progress import HaltCode, Progress, halt_error
from hanoi_robot.rig import Point, Rig
from hanoi_support.interrupts import Shield, shielding
from hanoi_support.words import brief, counted

_WILL_RESET = "Once you have cleared the cause, carrying on with --observed resets and homes it."


def run(
    solution: Solution,
    driver: Driver,
    *,
    journal: str | os.PathLike[str] | None,
    observed: PositionLike | None = None,
    count: int | None = None,
    replans: int = 0,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Carry the solution out, from wherever the journal says that the last run stopped.

    `observed` is what the board shows now, with the gripper empty. The run stops after `count`
    moves. Up to `replans` times, a legal but unplanned board from the driver starts a new plan in
    place of a halt. `on_progress` gets the moves done and the plan's total, at the start and after
    each move. The first Ctrl-C or SIGTERM waits until the move in flight has finished; then the
    program's own handler runs, and KeyboardInterrupt is raised.
    """
    for name, amount in ("count", 0 if count is None else count), ("replans", replans):
        if whole_number(amount, name) < 0:
            raise InvalidInputError(f"{name} must be 0 or more, not {brief(amount)}")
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
            progress = progress.after_observing(observed)
            opened.save(progress := replace(progress, geometry=_geometry_of(driver)))
        if progress.in_flight or progress.halt is not None:
            raise halt_error(progress)
        _Runner(solution, driver, opened, progress, count, replans, on_progress).drive()


@dataclass
class _Runner:
    solution: Solution
    driver: Driver
    journal: Journal
    progress: Progress
    moves_left: int | None
    replans_left: int
    on_progress: Callable[[int, int], None]

    def __post_init__(self) -> None:
        # Local, so that no server is asked while a move is in doubt.
        self.plan = self.progress.solve_plan()
        self.geometry = _geometry_of(self.driver)
        self.simulated = self.driver._is_simulated

    @property
    def moves_due(self) -> int:
        remaining = self.plan.total_moves - self.progress.done
        return remaining if self.moves_left is None else min(remaining, self.moves_left)

    def drive(self) -> None:
        self._report_progress()
        if not self.moves_due:
            return
        self._check_same_run()
        with shielding() as shield:
            self.driver._take_over(self._handover())
            with shield, self._halting():
                seen = self.driver.start(self.plan.position(self.progress.done))
                is_as_planned = not isinstance(seen, Position) or self._accept(self.progress, seen)
            if not is_as_planned:
                self._report_progress()
            while self.moves_due:
                self._follow_plan(shield)

    def _check_same_run(self) -> None:
        if self.progress.simulated and not self.simulated:
            raise InvalidInputError(
                "this journal's last moves were simulated, so the real board is unknown: "
                "name a new journal, or say what the board shows with --observed"
            )
        if self.progress.geometry and self.progress.geometry != self.geometry:
            raise InvalidInputError(
                f"{_describe_change(self.progress.geometry, self.geometry)}\nNothing moved. Give "
                "the earlier rig with --rig. Or, if this change is right, look at the board and "
                f"give it with --observed; the journal has {self.plan.position(self.progress.done)}"
            )
        if self.progress.plan == 1 and self.solution.total_moves != self.plan.total_moves:
            raise _another_plan(
                f"it has {counted(self.solution.total_moves, 'move')}", brief(self.plan.total_moves)
            )

    def _handover(self) -> Handover:
        found, progress = self.journal.progress, self.progress
        has_moved = progress.done and progress.moves_made > progress.moves_made_when_observed
        return Handover(
            begun=(found.moves_made > 0 or found.in_flight) and not found.simulated,
            last_move=self.plan.move(progress.done) if has_moved else None,
            answered=found.halt_code,
            lock=self.journal.lock,
            zero=found.zero,
            keep_zero=self._keep_zero,
        )

    def _keep_zero(self, zero: Point | None) -> None:
        self._record(replace(self.progress, zero=zero))

    def _follow_plan(self, shield: Shield) -> None:
        """Makes the moves that are due, unless a new plan replaces this one first."""
        first, last = self.progress.done + 1, self.progress.done + self.moves_due
        source = self.solution if self.progress.plan == 1 else self.plan
        with closing(source.steps(first, last)) as steps:
            for step in self.plan.steps(first, last):
                if (given := next(steps, None)) != step:
                    raise _another_plan(f"it gives {_fields(given)}", _fields(step))
                with shield:
                    is_as_planned = self._move(step)
                    self._report_progress()
                if not is_as_planned:
                    return

    def _move(self, step: Step) -> bool:
        if self.moves_left is not None:
            self.moves_left -= 1
        self._record(
            replace(self.progress, in_flight=True, simulated=self.simulated, geometry=self.geometry)
        )
        with self._halting():
            seen = self.driver._obey(Order(step, self.plan, lap=1))
            return self._accept(self.progress.after_move(), seen)

    def _accept(self, planned: Progress, seen: PositionLike | None) -> bool:
        """Records `planned`, unless another board was seen: then it plans anew, or raises."""
        board = seen if seen is None or isinstance(seen, Position) else Position(seen)
        if board is None or board == self.plan.position(planned.done):
            self._record(planned)
            return True
        surprise = f"the board shows {brief(str(board), 200)}, which is not as planned"
        try:
            placement = planned.puzzle.placement(board, "it")
            self.progress = replace(self.progress, seen=placement)  # a halt will record it
            if not self.replans_left:
                raise DriverError(surprise)
            progress = planned.replanned(placement)
        except InvalidInputError as error:
            raise DriverError(f"{surprise}: {error}") from None
        self._record(progress)
        self.plan = progress.solve_plan()
        self.replans_left -= 1
        logging.getLogger(__name__).warning("Planning again: %s.", surprise)
        return False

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
            self._halt("the runner was interrupted", HaltCode.INTERRUPTED)
            raise

    def _halt(self, cause: str, code: HaltCode) -> Progress:
        try:
            stopped = self.driver.stop(cause)
            if isinstance(stopped, Stopped):
                cause += f".\n{stopped.report}"
                code = stopped.code or code
        except Exception as error:
            cause += f".\nThe driver's `stop` raised {error!r}, so the machine may still be moving."
        finally:
            if code in (HaltCode.ALARM, HaltCode.HOLD):
                cause += f"\n{_WILL_RESET}"
            halted = replace(self.progress, halt=cause, halt_code=code)
            # If this write fails, the journal still shows the move in flight, which halts the
            # next run.
            with suppress(InvalidInputError):
                self._record(halted)
        return halted

    def _record(self, progress: Progress) -> None:
        if progress != self.progress:
            self.journal.save(progress)
            self.progress = progress

    def _report_progress(self) -> None:
        self.on_progress(self.progress.done, self.plan.total_moves)


def _geometry_of(driver: Driver) -> Mapping[str, object] | None:
    rig = getattr(driver, "rig", None)
    return rig.geometry if isinstance(rig, Rig) else None


def _describe_change(old: Mapping[str, object], new: Mapping[str, object] | None) -> str:
    if new is None:
        return "this journal's run has a rig, and --rig is now left off."
    changes = [
        f"\n  {key} was {old.get(key)}, and is now {value}"
        for key, value in new.items()
        if old.get(key) != value
    ]
    return f"the rig's geometry is not the journal's (lengths are in mm):{''.join(changes)}"


def _another_plan(given: str, planned: str) -> InvalidInputError:
    return InvalidInputError(
        "the solution differs from the journal's plan, which is that of `solve`: "
        f"{given}, not {planned}. That move was not sent"
    )


def _fields(step: Step | None) -> str:
    if step is None:
        return "no further step"
    return f"Step({', '.join(map(brief, step))})"
