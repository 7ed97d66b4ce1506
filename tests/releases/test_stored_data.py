"""Whatever a release stored still opens."""

import json
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest
import serial

from tests.support.bench import START
from tests.support.grbl import Grbl
from tests.support.machine import Machine
from tests.support.oracles import recursive
from tests.support.ports import on_loopback
from tests.support.processes import ROOT, hanoi, hanoi_json
from tests.support.releases import Release

pytestmark = pytest.mark.slow
NEWEST_JOURNAL = {"0.1.0": 1, "0.2.0": 2}
CONTROLLER = shlex.join([sys.executable, str(ROOT / "tests/support/controller.py"), "."])


def test_a_journal_that_was_halted_in_mid_move_finishes(release, tmp_path):
    journal = ("--journal", tmp_path / "run.db")
    run = ("robot", "run", 3, *journal, "--exec", CONTROLLER)
    (tmp_path / "script").write_text("after 4 exit")
    assert release.hanoi(*run, cwd=tmp_path).returncode == 4

    then = json.loads(release.hanoi("robot", "status", *journal, "--json").stdout)
    assert (then["state"], then["in_flight"]) == ("halted", "4")
    del then["halt"]  # for people
    assert then.items() <= hanoi_json("robot", "status", *journal).items()

    assert hanoi(*run, cwd=tmp_path).returncode == 4
    assert hanoi(*run, "--observed", "/2,1/3", cwd=tmp_path).returncode == 0
    made = map(json.loads, (tmp_path / "moves").read_text().splitlines())
    assert [(move["disk"], move["source"], move["target"]) for move in made] == list(recursive(3))


@pytest.mark.parametrize("dialect", ["grbl", "marlin", "linuxcnc"])
def test_a_rig_gives_the_same_gcode(release, tmp_path, dialect):
    (tmp_path / "rig.toml").write_text(release.hanoi("robot", "rig").stdout)
    command = ("robot", "gcode", 4, "--dialect", dialect, "--rig", tmp_path / "rig.toml")
    then, now = release.hanoi(*command), hanoi(*command)
    assert (now.returncode, now.stdout) == (0, then.stdout)


@pytest.mark.parametrize(
    "form", ["text", "csv", "jsonl", "pairs", "packed", "text --levels", "jsonl --levels"]
)
def test_a_list_is_still_read(release, tmp_path, form):
    name, *levels = form.split()
    assert (
        release.hanoi("moves", 10, "--format", name, *levels, "-o", tmp_path / "list").stdout == ""
    )
    verdict = hanoi_json("verify", 10, tmp_path / "list", "--format", name)
    assert (verdict["optimal"], verdict["legal_moves"]) == (True, "1023")


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_release_refuses_just_the_journals_that_are_newer(release, tmp_path, version):
    journal = Path(shutil.copy(ROOT / f"tests/robot/journal-{version}.db", tmp_path))
    before = journal.read_bytes()
    status = release.hanoi("robot", "status", "--journal", journal)
    if version <= NEWEST_JOURNAL[release.version]:
        assert status.returncode == 0
        return
    run = release.hanoi("robot", "run", 4, "--pegs", 4, "--journal", journal, "--exec", "true")
    for done in (status, run):
        assert (done.returncode, "needs a newer" in done.stderr) == (2, True)
    assert journal.read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "is_searched"),
    [
        ("--observed 3/4,1//2", True),
        ("--start 3/4,1//2", True),
        ("--start 3/4,1//2 --observed /4,3,2,1//", True),
        ("--rules cyclic", True),
        ("--observed /4,3,2,1//", False),
    ],
)
def test_a_release_reads_a_journal_on_more_pegs_unless_it_was_searched(
    release, tmp_path, flags, is_searched
):
    journal = ("--journal", tmp_path / "run.db")
    run = ("robot", "run", 4, "--pegs", 4, *journal, "--exec", CONTROLLER, "--count", 2)
    assert hanoi(*run, *flags.split(), cwd=tmp_path).returncode == 0
    then = release.hanoi("robot", "status", *journal, "--json")
    if is_searched:
        assert (then.returncode, "needs a newer" in then.stderr) == (2, True)
    else:
        assert json.loads(then.stdout).items() <= hanoi_json("robot", "status", *journal).items()


@pytest.mark.parametrize("fault", ["limit", "restart"])
def test_a_halt_that_0_2_0_saved_in_words_is_recovered_from_as_it_said(tmp_path, fault):
    release = Release("0.2.0")
    if not release.is_installed:
        pytest.skip("release 0.2.0 is missing: run .ci/install-releases")
    # The release is installed without pyserial, so lend it ours.
    (tmp_path / "serial").symlink_to(Path(serial.__file__).parent)
    old_hanoi = partial(release.hanoi, env={"PYTHONPATH": str(tmp_path)})
    grbl = Grbl(Machine(START), homing=fault == "limit", resets_on_open=True)
    rig = release.hanoi("robot", "rig").stdout
    (tmp_path / "rig.toml").write_text(rig if fault == "limit" else rig.replace('["$H"]', "[]"))
    with on_loopback(grbl) as url:
        run = ("robot", "run", 3, "--journal", tmp_path / "run.db", "--rig", tmp_path / "rig.toml")
        run += ("--serial", url, "--dialect", "grbl")
        if fault == "limit":
            grbl.on("G1 X60", grbl.hit_limit, nth=2)
            assert old_hanoi(*run).returncode == 4
            grbl.resets_on_open = False  # so that only the runner can reset it
        else:
            assert old_hanoi(*run, "--count", 1).returncode == 0
            assert old_hanoi(*run).returncode == 4
            grbl.machine.at = (0, 0, 0)
        assert hanoi(*run, "--observed", "3,2//1").returncode == 0
    assert (grbl.machine.moves, grbl.machine.accidents) == (list(recursive(3)), [])
