import errno
import math
import shutil
import sqlite3
import zlib
from contextlib import closing
from functools import partial, reduce
from pathlib import Path
from random import Random

import pytest

from hanoi_client import Client, ServerError
from hanoi_core import InvalidInputError, Position, solve
from hanoi_robot import Driver, HaltError, Pose, load_rig, run
from hanoi_robot.status import read_status
from tests.support.oracles import CYCLIC, distances, play, recursive, triples


class Arm(Driver):
    def __init__(self, sees=None):
        self.steps, self._sees = [], sees

    def carry_out(self, step):
        self.steps.append(step)
        return self._sees


@pytest.fixture
def journal(tmp_path):
    run(solve(3), Arm(), journal=tmp_path / "run.db", count=5)
    return tmp_path / "run.db"


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE photos (name)")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_text("my notes"), "not a robot journal"),
        (foreign, "not a robot journal"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: execute(path, "UPDATE run SET done = '4'"), "damaged"),
        (lambda path: execute(path, "DELETE FROM run"), "damaged"),
        (lambda path: execute(path, "PRAGMA user_version = 6"), "newer"),
    ],
)
def test_a_journal_that_is_not_sound_is_refused_and_left_untouched(journal, spoil, words):
    spoil(journal)
    before, arm = journal.read_bytes(), Arm()
    with pytest.raises(InvalidInputError, match=words):
        run(solve(3), arm, journal=journal)
    assert (arm.steps, journal.read_bytes()) == ([], before)
    assert list(journal.parent.iterdir()) == [journal]


def test_a_version_1_journal_keeps_opening(tmp_path):
    # Three disks, observed as 2/3/1, then halted in move 2 of that second plan.
    journal, arm = shutil.copy(Path(__file__).with_name("journal-1.db"), tmp_path), Arm()
    with pytest.raises(HaltError, match="move 2") as caught:
        run(solve(3), arm, journal=journal)
    assert str(caught.value.before) == "2,1/3/"
    run(solve(3), arm, journal=journal, observed=caught.value.before)
    assert triples(arm.steps) == [(3, 2, 3), *recursive(2)]


def test_a_version_2_journal_keeps_opening(tmp_path):
    # Three disks under the cyclic rules, observed as 2/3/1, then halted in move 2 of that plan.
    journal, arm = shutil.copy(Path(__file__).with_name("journal-2.db"), tmp_path), Arm()
    with pytest.raises(InvalidInputError, match=r"different puzzle.*cyclic"):
        run(solve(3), arm, journal=journal)
    with pytest.raises(HaltError, match="move 2") as caught:
        run(solve(3, rules="cyclic"), arm, journal=journal)
    stacks = caught.value.before.stacks
    run(solve(3, rules="cyclic"), arm, journal=journal, observed=stacks)
    assert len(arm.steps) == distances(stacks, CYCLIC)[solve(3).goal.stacks]
    assert {step[2:4] for step in arm.steps} <= set(CYCLIC)
    assert reduce(play, triples(arm.steps), stacks) == solve(3).goal.stacks


def test_a_version_3_journal_keeps_opening(tmp_path):
    # Four disks on four pegs under Grbl, observed as 3/4,1//2, then locked by a limit in move 2.
    journal, arm = shutil.copy(Path(__file__).with_name("journal-3.db"), tmp_path), Arm()
    progress = read_status(Path(journal)).progress
    assert (progress.halt_code, progress.zero) == ("alarm", (-10.5, 20, -30))
    with pytest.raises(HaltError, match="move 2") as caught:
        run(solve(4, pegs=4), arm, journal=journal)
    stacks, goal = caught.value.before.stacks, solve(4, pegs=4).goal.stacks
    run(solve(4, pegs=4), arm, journal=journal, observed=stacks)
    assert len(arm.steps) == distances(stacks)[goal]
    assert reduce(play, triples(arm.steps), stacks) == goal


def test_a_version_5_journal_keeps_opening(tmp_path):
    # Three disks for ever, observed as 2/3/1 in lap 2, and halted by a new zero after one move.
    journal, arm = shutil.copy(Path(__file__).with_name("journal-5.db"), tmp_path), Arm()
    progress = read_status(Path(journal)).progress
    assert (progress.laps, progress.zero) == (math.inf, (-10.5, 20, -30))
    assert progress.new_zero == (40, 0, -2.5)
    with pytest.raises(HaltError, match="before move 2 of lap 2") as caught:
        run(solve(3), arm, journal=journal, laps=2)
    stacks, start = caught.value.before.stacks, solve(3).start.stacks
    run(solve(3), arm, journal=journal, laps=2, observed=stacks)
    assert len(arm.steps) == distances(stacks)[start]
    assert reduce(play, triples(arm.steps), stacks) == start
    assert read_status(Path(journal)).progress.new_zero is None


def test_a_board_that_differs_from_the_plan_halts(tmp_path):
    arm = Arm(sees=solve(3).start)
    with pytest.raises(HaltError, match="not as planned") as caught:
        run(solve(3), arm, journal=tmp_path / "run.db")
    assert (len(arm.steps), caught.value.after) == (1, solve(3).position(1))


def test_any_error_while_starting_is_latched(journal):
    arm = Arm()
    arm.start = lambda position: solve(-1)
    for driver in (arm, Arm()):
        with pytest.raises(HaltError, match="before move 6"):
            run(solve(3), driver, journal=journal)


def test_a_journal_that_fails_after_motion_is_a_halt(journal):
    arm = Arm()
    arm.carry_out = lambda step: journal.unlink()
    with pytest.raises(HaltError, match=r"in move 6.*cannot use the journal"):
        run(solve(3), arm, journal=journal)


def test_a_file_that_has_the_name_of_the_lock_is_kept(tmp_path):
    (tmp_path / "uv.lock").write_text("mine")
    run(solve(1), Arm(sees=[[], [], [1]]), journal=tmp_path / "uv")
    assert (tmp_path / "uv.lock").read_text() == "mine"


def version_of(journal):
    return int.from_bytes(journal.read_bytes()[60:64])


@pytest.mark.parametrize(("disks", "pegs"), [(5, 4), (14, 4), (14, 6)])
def test_on_more_pegs_a_board_of_the_solution_carries_on_in_the_same_plan(tmp_path, disks, pegs):
    solution, arm, journal = solve(disks, pegs=pegs), Arm(), tmp_path / "run.db"
    run(solution, arm, journal=journal, observed=solution.position(9), count=4)
    assert (arm.steps, read_status(journal).progress.plan) == (list(solution.steps(10, 13)), 1)


@pytest.mark.parametrize("pegs", [4, 5])
@pytest.mark.parametrize("rules", ["classic", "cyclic"])
@pytest.mark.parametrize("seed", range(4))
def test_on_more_pegs_any_board_is_finished_in_the_fewest_moves(tmp_path, pegs, rules, seed):
    solution, arm, journal = solve(4, pegs=pegs, rules=rules), Arm(), tmp_path / "run.db"
    board = Position.from_placement(Random(seed).choices(range(1, pegs + 1), k=4), pegs).stacks
    ring = tuple((peg, peg % pegs + 1) for peg in range(1, pegs + 1))
    allowed = ring if rules == "cyclic" else None
    run(solution, Arm(), journal=journal, count=2)
    run(solution, arm, journal=journal, observed=board, count=1)
    run(solution, arm, journal=journal)
    assert reduce(play, triples(arm.steps), board) == solution.goal.stacks
    assert len(arm.steps) == distances(board, allowed)[solution.goal.stacks]
    assert not allowed or {step[2:4] for step in arm.steps} <= set(allowed)


def test_a_board_that_is_past_the_limit_of_a_search_is_refused(tmp_path):
    solution, journal = solve(13, pegs=4), tmp_path / "run.db"
    run(solution, Arm(), journal=journal, count=1)
    before, board = journal.read_bytes(), Position.from_placement([1, 2, 3, 4] * 3 + [1], 4)
    with pytest.raises(InvalidInputError, match=r"12 smallest disks.*put the disks back"):
        run(solution, Arm(), journal=journal, observed=board)
    assert journal.read_bytes() == before


@pytest.mark.parametrize("how", ["observed", "seen"])
def test_a_new_plan_near_the_goal_needs_no_large_search(tmp_path, how):
    solution, journal = solve(13, pegs=4), tmp_path / "run.db"
    board = ((4, 1), (3, 2), (), tuple(range(13, 4, -1)))
    arm = Arm()
    if how == "seen":
        arm.start = lambda position: Position(board)
    run(solution, arm, journal=journal, observed=board if how == "observed" else None, replans=1)
    assert reduce(play, triples(arm.steps), board) == solution.goal.stacks
    assert len(arm.steps) == distances((*board[:3], ()))[(), (), (), (4, 3, 2, 1)]
    assert read_status(journal)[0] == "finished"


def test_a_drivers_own_rig_is_remembered(tmp_path, rig_file):
    arm, journal = Arm(), tmp_path / "run.db"
    arm.rig = "not one of ours"
    run(solve(3), arm, journal=journal, count=1)
    arm.rig = load_rig(str(rig_file()))
    run(solve(3), arm, journal=journal, count=1)
    assert arm.rig.poses(arm.steps[1])[2] == Pose("grip", 60, 100, 18, True)
    arm.rig = load_rig(rig_file(clearance=11))
    with pytest.raises(InvalidInputError, match=r"clearance was 10\.0, and is now 11\.0"):
        run(solve(3), arm, journal=journal)


def test_a_new_journal_has_the_newest_version_and_needs_no_serialize(tmp_path, monkeypatch):
    class Lacking(sqlite3.Connection):
        serialize = property()

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Lacking))
    journal = tmp_path / "a run?#%41.db"
    run(solve(3), Arm(), journal=journal, count=0)
    assert (version_of(journal), read_status(journal).state) == (5, "ready")
    assert list(tmp_path.iterdir()) == [journal]


def test_a_migration_that_fails_half_way_changes_nothing(tmp_path, monkeypatch):
    def checksum(row):
        if len(row) > 12:
            raise OSError(errno.EIO, "Input/output error")
        return zlib.crc32(ascii(row).encode())

    journal, arm = Path(shutil.copy(Path(__file__).with_name("journal-1.db"), tmp_path)), Arm()
    before = journal.read_bytes()
    monkeypatch.setattr("hanoi_robot.journal_format._checksum", checksum)
    with pytest.raises(InvalidInputError, match="Input/output"):
        run(solve(3), arm, journal=journal, observed="2,1/3/")
    assert (journal.read_bytes(), arm.steps) == (before, [])


def test_a_stream_that_fails_between_moves_just_resumes(tmp_path, start_server):
    server, arm, journal = start_server(), Arm(), tmp_path / "run.db"
    arm.start = lambda position: server.kill()
    with Client(server.address, give_up_after=0.2) as client, pytest.raises(ServerError):
        run(client.solve(3), arm, journal=journal)
    run(solve(3), arm, journal=journal)
    assert triples(arm.steps) == list(recursive(3))


def test_each_write_is_flushed_to_the_disk(journal, monkeypatch):
    connections, connect, arm = [], sqlite3.connect, Arm()

    def spy(*arguments, **options):
        connections.append(connect(*arguments, **options))
        return connections[-1]

    monkeypatch.setattr(sqlite3, "connect", spy)
    arm.start = lambda _: arm.steps.append(connections[-1].execute("PRAGMA synchronous").fetchone())
    run(solve(3), arm, journal=journal)
    assert arm.steps[0] == (3,)  # EXTRA: the file, and then its folder


def test_a_run_outlasts_a_reader(journal, monkeypatch, caplog):
    """Each pause of the runner's counts as a second."""
    arm, states = Arm(), []
    monkeypatch.setattr("hanoi_robot.journal._BUSY_MILLISECONDS", 0)
    with closing(sqlite3.connect(journal, isolation_level=None)) as reader:

        def pause(seconds):
            states.append(read_status(journal).state)  # other readers still get in
            if len(states) == 13:
                reader.execute("COMMIT")

        monkeypatch.setattr("time.sleep", pause)
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM run").fetchall()
        run(solve(3), arm, journal=journal)
    assert (triples(arm.steps), states) == (list(recursive(3))[5:], ["running"] * 13)
    assert caplog.messages == ["Waiting for another program to leave the journal."]
    assert list(journal.parent.iterdir()) == [journal]


@pytest.mark.parametrize("failing", ["os.fsync", "hanoi_robot.journal.write_progress"])
def test_a_journal_that_cannot_be_created_leaves_nothing(tmp_path, monkeypatch, failing):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(failing, fail)
    with pytest.raises(InvalidInputError, match="No space"):
        run(solve(3), Arm(), journal=tmp_path / "run.db")
    assert list(tmp_path.iterdir()) == []


class Altered:
    """A user's own solution: the usual one, but for the given members."""

    def __init__(self, **members):
        vars(self).update(members)

    def __getattr__(self, name):
        return getattr(solve(3), name)


@pytest.mark.parametrize("change", [{"target": 3}, {"place_level": 2}, {"number": 3}, None])
def test_a_step_that_differs_from_the_plan_is_never_sent(tmp_path, change):
    def steps(first, last):
        one, two = solve(3).steps(1, 2)
        yield one
        if change:
            yield two._replace(**change)

    arm = Arm()
    with pytest.raises(InvalidInputError, match=r"not Step\(2, 2, 1, 2, 2, 1\)"):
        run(Altered(steps=steps), arm, journal=tmp_path / "run.db")
    run(solve(3), arm, journal=tmp_path / "run.db")
    assert triples(arm.steps) == list(recursive(3))


def test_a_solution_of_another_length_is_refused():
    arm = Arm()
    with pytest.raises(InvalidInputError, match="it has 8 moves, not 7"):
        run(Altered(total_moves=8), arm, journal=None)
    assert arm.steps == []
