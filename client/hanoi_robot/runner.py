"""The run: one move in flight, recorded before it starts and after it has finished.

A run is *in doubt* if the journal shows a move in flight or a halt. No move is then sent until the
board is known again. It was *cut off* if the doubt comes only from a lost connection or a crash,
and only then may a controller's board stand in for a person's.
`progress.py` explains laps and plans.

The driver's hooks that begin with an underscore are the runner's to call. See `driver.py`.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

from hanoi_core import InvalidInputError, Position, PositionLike, Solution, Step
from hanoi_robot.checks import check_same_length, check_same_machine, check_same_step
from hanoi_robot.driver import Driver, DriverError, Handover, Order, RefusedError, Stopped
from hanoi_robot.halts import (
    HaltError,
    UnplannedBoardError,
    after_stopping,
    cut_off,
    halt_error,
    halted_by,
)
from hanoi_robot.journal import Journal
from hanoi_robot.progress import HaltCode, Progress
from hanoi_robot.rig import Point, Rig
from hanoi_support.interrupts import Shield, shielding
from hanoi_support.words import brief

_log = logging.getLogger(__name__)
_UNCONFIRMED_STOP = Stopped(
    "Nothing has confirmed a stop, so the machine may still be moving. "
    "Stop it yourself before you reach in."
)


@dataclass(frozen=True)
class Limits:
    """How far one command may go. `count` is of moves. `laps` and `reconnects` may be math.inf."""

    count: int | None = None
    laps: float = 1
    replans: int = 0
    reconnects: float = 0


class Runner:
    def __init__(
        self,
        solution: Solution,
        driver: Driver,
        journal: Journal,
        progress: Progress,
        limits: Limits,
        report: Callable[[Progress], None],
    ) -> None:
        self._solution = solution
        self._driver = driver
        self._journal = journal
        self._progress = progress
        self._report = report
        self._count = limits.count
        self._made_before: int | None = None  # It is `moves_made` before this command's first move.
        self._replans_left = limits.replans
        self._reconnects_left = limits.reconnects
        rig = getattr(driver, "rig", None)
        self._geometry = rig.geometry if isinstance(rig, Rig) else None

    def observe(self, board: PositionLike) -> None:
        """Records the operator's word for the board, which also accepts this driver's rig."""
        progress = self._progress.after_observing(board)
        self._record(replace(progress, geometry=self._geometry))

    def drive(self) -> None:
        """Makes every move that is due. Raises HaltError if the run is halted, or halts."""
        if self._progress.is_in_doubt and not self._take_reconnect():
            raise halt_error(self._progress)
        self._report(self._progress)
        if not (self._progress.is_in_doubt or self._moves_due):
            if self._progress.lap == self._progress.laps:
                # This replaces the journal's number of laps, which may be larger.
                self._record(self._progress)
            return
        check_same_machine(self._progress, self._driver._is_simulated, self._geometry)
        check_same_length(self._given_solution(self._progress), self._progress.solve_plan())
        self._record(self._progress)  # The number of laps may be new.
        try:
            with shielding() as shield:
                self._drive_through_reconnects(shield)
        finally:
            self._driver._hand_back(self._progress.is_finished)

    def _drive_through_reconnects(self, shield: Shield) -> None:
        while True:
            if self._progress.is_in_doubt:
                self._record(cut_off(self._progress))
                halt = halt_error(self._progress)
                # The error's text begins with "halted".
                _log.warning("The run %s\nIt goes on once a controller reports the board.", halt)
            try:
                self._start(shield)
                while self._moves_due:
                    self._follow_plan(shield)
                return
            except HaltError:
                if shield.interrupted or not self._take_reconnect():
                    raise

    def _take_reconnect(self) -> bool:
        """Uses up one reconnect, if the next controller's board may end the doubt."""
        if not (self._reconnects_left and self._progress.was_cut_off):
            return False
        self._reconnects_left -= 1
        return True

    @property
    def _moves_due(self) -> int:
        """Returns how many moves to make in the plan that comes next."""
        progress = self._progress.in_next_lap_if_due()
        if progress.lap > progress.laps:
            return 0
        remaining = progress.solve_plan().total_moves - progress.done
        if self._count is None:
            return remaining
        made = 0 if self._made_before is None else progress.moves_made - self._made_before
        return min(remaining, self._count - made)

    def _given_solution(self, progress: Progress) -> Solution:
        """Returns the caller's solution where it is the plan, and otherwise the local plan."""
        if progress.plan == 1 and not progress.is_going_back:
            return self._solution
        return progress.solve_plan()

    def _start(self, shield: Shield) -> None:
        self._driver._take_over(self._handover())
        with shield:
            before = self._progress
            with self._halting():
                seen = self._driver.start(before.board)
                if before.is_in_doubt:
                    self._end_doubt(seen)
                elif isinstance(seen, Position) and seen != before.board:
                    self._plan_again(self._progress.in_next_lap_if_due(), seen)
            if before.is_in_doubt or self._progress.board != before.board:
                self._report(self._progress)

    def _handover(self) -> Handover:
        """Tells the driver what the journal held when it was opened, before any observation."""
        found = self._journal.progress
        return Handover(
            begun=(found.moves_made > 0 or found.in_flight) and not found.simulated,
            last_move=self._progress.last_move,
            answered=found.halt_code,
            lock=self._journal.lock,
            zero=found.zero,
            keep_zero=self._keep_zero,
        )

    def _keep_zero(self, zero: Point | None) -> None:
        self._record(replace(self._progress, zero=zero))

    def _end_doubt(self, seen: Position | None) -> None:
        """Takes the board of a controller that has come back, in place of an observation."""
        if seen is None:
            raise DriverError("the run was cut off, and the next controller cannot see the board")
        try:
            progress = self._progress.after_seeing(seen)
        except InvalidInputError as error:
            raise DriverError(f"{_describe_surprise(seen)}: {error}") from None
        self._record(progress)
        _log.warning("Carrying on: the board shows %s.", brief(str(seen), 200))

    def _follow_plan(self, shield: Shield) -> None:
        """Makes the moves that are due, unless a new plan replaces this one first."""
        progress = self._progress.in_next_lap_if_due()
        first = progress.done + 1
        last = progress.done + self._moves_due
        with closing(self._given_solution(progress).steps(first, last)) as given_steps:
            for step in progress.solve_plan().steps(first, last):
                check_same_step(next(given_steps, None), step)
                with shield:
                    is_as_planned = self._move(step)
                    self._report(self._progress)
                if not is_as_planned:
                    return

    def _move(self, step: Step) -> bool:
        """Makes one move, and returns whether the plan still holds."""
        flying = replace(
            self._progress.in_next_lap_if_due(),
            in_flight=True,
            simulated=self._driver._is_simulated,
            geometry=self._geometry,
        )
        self._record(flying)
        if self._made_before is None:
            self._made_before = flying.moves_made
        with self._halting():
            seen = self._driver._obey(Order(step, flying.solve_plan(), flying.lap))
            planned = self._progress.after_move()
            board = seen if seen is None or isinstance(seen, Position) else Position(seen)
            if board is None or board == planned.board:
                self._record(planned)
                return True
            self._plan_again(planned, board)
            return False

    def _plan_again(self, planned: Progress, board: Position) -> None:
        """Starts a new plan from an unplanned board, or raises if that is not allowed."""
        surprise = _describe_surprise(board)
        try:
            placement = planned.puzzle.placement(board, name="it")
        except InvalidInputError as error:
            raise DriverError(f"{surprise}: {error}") from None
        if not self._replans_left:
            raise UnplannedBoardError(surprise, placement)
        try:
            progress = planned.replanned(placement)
        except InvalidInputError as error:
            raise UnplannedBoardError(f"{surprise}: {error}", placement) from None
        self._record(progress)
        self._replans_left -= 1
        _log.warning("Planning again: %s.", surprise)

    @contextmanager
    def _halting(self) -> Iterator[None]:
        """Turns any error but a refusal into a halt."""
        try:
            yield
        except RefusedError:
            raise
        except Exception as error:
            self._halt(error)
            raise halt_error(self._progress) from error
        except BaseException as interruption:
            self._halt(interruption)
            raise

    def _halt(self, error: BaseException) -> None:
        """Stops the machine first, since a write to the journal may have to wait."""
        halted = halted_by(error, self._progress)
        assert halted.halt is not None
        outcome = after_stopping(halted, _UNCONFIRMED_STOP)  # It stands if stopping is cut short.
        if halted.halt_code is not HaltCode.LOST:
            self._journal.note_halt(outcome.halt or "")
        try:
            stopped = self._driver._bring_to_rest(halted.halt, partial(self._record_halt, outcome))
            # A user's `stop` may return anything.
            outcome = after_stopping(halted, stopped) if isinstance(stopped, Stopped) else halted
        except Exception as failure:
            report = f"The driver's `stop` raised {failure!r}, so the machine may still be moving."
            outcome = after_stopping(halted, Stopped(report))
        finally:
            self._record_halt(outcome)

    def _record_halt(self, halted: Progress) -> None:
        self._progress = halted
        # A journal that cannot be written raises InvalidInputError. The halt is still noted,
        # which halts the next run.
        with suppress(InvalidInputError):
            self._journal.save(halted)

    def _record(self, progress: Progress) -> None:
        self._journal.save(progress)
        self._progress = progress


def _describe_surprise(board: Position) -> str:
    return f"the board shows {brief(str(board), 200)}, which is not as planned"
