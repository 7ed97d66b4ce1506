"""The interface that users' own drivers have."""

import asyncio
import signal

import pytest

from hanoi_client import AsyncClient
from hanoi_core import InvalidInputError, solve
from hanoi_robot import Driver, HaltError, run
from hanoi_robot.status import read_status


class Arm(Driver):
    """It fails in the hook that `failing` names, and notes why it was stopped."""

    def __init__(self, failing=None):
        self.failing, self.reasons = failing, []

    def start(self, position):
        if self.failing == "start":
            raise OSError("no power")

    def carry_out(self, step):
        if self.failing == "carry_out":
            raise OSError("no power")

    def stop(self, reason):
        self.reasons.append(reason)
        return 0  # Makers' libraries often return a status.


@pytest.mark.parametrize("failing", ["start", "carry_out"])
def test_stop_is_called_once_for_a_halt(tmp_path, failing):
    arm = Arm(failing)
    for _ in range(2):
        with pytest.raises(HaltError, match="no power"):
            run(solve(2), arm, journal=tmp_path / "run.db")
    assert arm.reasons == ["OSError('no power')"]


def test_stop_is_not_called_at_a_clean_end(tmp_path):
    arm = Arm()
    run(solve(2), arm, journal=tmp_path / "run.db", count=1)
    run(solve(2), arm, journal=tmp_path / "run.db")
    assert (arm.reasons, read_status(tmp_path / "run.db").state) == ([], "finished")


def test_stop_is_called_for_a_second_ctrl_c(tmp_path):
    class Interrupted(Arm):
        def carry_out(self, step):
            signal.raise_signal(signal.SIGINT)
            signal.raise_signal(signal.SIGINT)

    arm = Interrupted()
    with pytest.raises(KeyboardInterrupt):
        run(solve(2), arm, journal=tmp_path / "run.db")
    assert arm.reasons == ["the runner was interrupted"]
    assert read_status(tmp_path / "run.db").state == "halted"


def test_a_stop_that_fails_hides_neither_fault(tmp_path):
    class Stuck(Arm):
        def stop(self, reason):
            raise TimeoutError("the brake is stuck")

    with pytest.raises(HaltError) as caught:
        run(solve(2), Stuck("carry_out"), journal=tmp_path / "run.db")
    for halt in (caught.value, read_status(tmp_path / "run.db").halt):
        for words in ("no power", "the brake is stuck", "may still be moving"):
            assert words in str(halt)


def test_a_driver_keeps_every_other_name_for_itself():
    moves = []

    class Busy(Driver):
        board, handover, rig, simulated = "a board", "a handover", "a rig", True

        def connect(self):
            raise AssertionError

        close = halt = connect

        def carry_out(self, step):
            moves.append((step.number, self.board, self.handover))

    run(solve(1), Busy(), journal=None)
    assert moves == [(1, "a board", "a handover")]


def test_a_driver_must_derive_from_driver(tmp_path):
    with pytest.raises(InvalidInputError, match="derive its class from Driver"):
        run(solve(1), object(), journal=tmp_path / "run.db")
    assert list(tmp_path.iterdir()) == []


def test_a_driver_that_cannot_move_does_not_finish():
    class Misspelt(Driver):
        def carryout(self, step):
            pass

    with pytest.raises(HaltError, match="must define carry_out"):
        run(solve(1), Misspelt(), journal=None)


def test_a_stop_that_is_cut_short_leaves_the_warning(tmp_path):
    class Impatient(Arm):
        def stop(self, reason):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(solve(2), Impatient("carry_out"), journal=tmp_path / "run.db")
    assert "may still be moving" in str(read_status(tmp_path / "run.db").halt)


@pytest.mark.parametrize("hook", ["start", "carry_out", "stop"])
def test_a_hook_that_would_have_to_be_awaited_is_refused(hook, tmp_path):
    async def never_run(self, argument):
        pass

    with pytest.raises(InvalidInputError, match="is async"):
        run(solve(2), type("Awaited", (Arm,), {hook: never_run})(), journal=tmp_path / "run.db")
    assert list(tmp_path.iterdir()) == []


def test_an_asyncio_solution_is_refused_before_the_machine_starts(server):
    async def main():
        async with AsyncClient(server.address) as client:
            run(await client.solve(2), Arm("start"), journal=None)

    with pytest.raises(InvalidInputError, match="asyncio"):
        asyncio.run(main())
