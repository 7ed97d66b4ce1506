"""Trying a rig before any disk is lifted: the empty gripper visits each peg at travel height."""

from collections.abc import Callable

from hanoi_core import Position
from hanoi_core.support.interrupts import shielding
from hanoi_core.support.words import peg_name
from hanoi_robot.driver import DriverError
from hanoi_robot.drivers.firmware import FirmwareDriver
from hanoi_robot.drivers.protocol import describe_point
from hanoi_robot.halt import HaltError


def visit_pegs(driver: FirmwareDriver, board: Position, on_peg: Callable[[str], None]) -> None:
    """`on_peg` is told what the machine reports, and the machine waits there until it returns.

    Ctrl-C stops the machine at once, since there is no move to finish. The interrupt's note says
    whether it could.
    """
    with shielding():  # so that SIGTERM does the same
        try:
            driver.home(board.pegs)
            for peg in range(1, board.pegs + 1):
                reported = describe_point(driver.go_above(peg))
                on_peg(f"Over peg {peg_name(peg)}, the machine reports {reported}.")
        except DriverError as error:
            raise HaltError(f"halted: {error}.\n{driver.stop().report}", board, None) from error
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(driver.stop().report)
            raise
