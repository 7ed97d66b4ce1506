from pathlib import Path

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_robot.rig_file import BUILT_IN_RIG, load_rig
from tests.support.processes import hanoi

BLOCKS = {"height": None, "diameter": None, "hole": None}


def test_the_printed_rig_is_the_built_in_one_however_it_is_saved(tmp_path):
    text = hanoi("robot", "rig").stdout
    (tmp_path / "rig").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_rig(tmp_path / "rig") == load_rig(BUILT_IN_RIG)
    load_rig(BUILT_IN_RIG).check_fits(solve(8).start)


def test_a_version_1_rig_keeps_opening():
    rig = load_rig(Path(__file__).with_name("rig-1.toml"))
    assert (rig.travel_z, rig.gripper_grip[7], rig.pegs_positions[2]) == (126, ("M8",), (280, 100))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"clearance": "10\nclearence = 3"}, "'motion.clearence' is an unknown key"),
        ({"clearance": -1}, "motion.clearance must be a number"),
        ({"height": "nan"}, "pegs.height must be a number"),
        ({"height": '"110"'}, "pegs.height must be a number"),
        ({"height": "true"}, "pegs.height must be a number"),
        ({"height": "110,5"}, r"not valid TOML.*line \d+"),
        ({"positions": "[[0, 0], [60,5, 0], [200, 0]]"}, r"pegs.positions must give each peg as"),
        ({"diameters": "[50, 40]"}, "disks.diameters must rise"),
        ({"hole": 8}, "disks.hole"),
        ({"grip": '["M8!"]'}, "gripper.grip"),
        ({"grip": r'["M8\nG0 X0"]'}, "gripper.grip"),
        ({"grip": '[["M8"], ["M7"]]'}, "as many entries as disks.diameters, 8, not 2"),
        ({"grip": '["M8", ["M7"]]', "diameters": "[30, 40]"}, "gripper.grip must be a list"),
        ({"base": "[0, 5]"}, "pegs.base must list as many entries as pegs.positions, 3, not 2"),
        ({"base": '[0, 5, "x"]'}, "pegs.base must be a number"),
        ({"frame": '"G92"'}, 'motion.frame must be one of "G54" to "G59"'),
        ({"x": "300"}, r"limits.x must give \[lowest, highest\]"),
        ({"z": "[0, -80]"}, r"limits.z must give the lowest first: \[-80, 0\]"),
        ({"x": "[0, 230]"}, "X runs from 0 to 230 mm, but peg C needs X280"),
        ({"y": "[101, 200]"}, "peg A needs Y100"),
        ({"z": "[0, 125]"}, "peg A needs Z126"),
        ({"z": "[0, 200]", "base": "[0, -7, 0]"}, "peg B needs Z-1"),
        ({"height": None}, "pegs.height is missing; for blocks with no pegs, leave out all"),
        ({"diameters": "[40, 40, 40]"}, "disks.diameters must rise from"),
        ({**BLOCKS, "diameters": "[40, 30, 40]"}, "must rise or stay equal"),
        ({**BLOCKS, "diameters": "[110, 110, 110]"}, "hit its neighbour"),
        ({"version": 2}, "version"),
        ({"height": 30}, "pegs.height is 30 mm, but 3 disks"),
        ({"diameters": "[30, 40]"}, "disks.diameters has 2 disks"),
        ({"positions": "[[0, 0], [200, 0], [45, 0]]"}, "A and C 45 mm apart.*hit its neighbour"),
    ],
)
def test_errors_name_the_key_and_the_cause(rig_file, changes, words):
    with pytest.raises(InvalidInputError, match=words):
        load_rig(rig_file(**changes)).check_fits(solve(3).start)


def test_a_missing_key_gets_no_default(rig_file):
    path = rig_file()
    path.write_text(path.read_text().replace("base =", "# base ="))
    with pytest.raises(InvalidInputError, match=r"pegs\.base is missing"):
        load_rig(path)


def test_limits_include_their_ends_and_only_the_pegs_in_use(rig_file):
    positions = "[[60, 100], [170, 100], [280, 100], [390, 100]]"
    rig = load_rig(rig_file(positions=positions, x="[60, 280]", y="[100, 100]", z="[6, 126]"))
    rig.check_fits(solve(3).start)
    with pytest.raises(InvalidInputError, match="peg D needs X390"):
        rig.check_fits(solve(3, pegs=4).start)


def test_equal_blocks_on_bases_of_their_own(rig_file):
    path = rig_file(**BLOCKS, diameters="[30, 30, 30]", thickness=30, base="[5, 40, -20]")
    rig, [step] = load_rig(path), solve(3).steps(1, 1)
    rig.check_fits(solve(3).start)
    # Travel clears three blocks on the highest base: 40 + 90, 10 of clearance and half a block.
    assert [pose.z for pose in rig.poses(step)] == [155, 80, 80, 155, 155, -5, -5, 155]


@pytest.mark.parametrize("changes", [BLOCKS, {"base": "[0, 0, 5]"}])
@pytest.mark.slow
def test_the_simulator_refuses_what_it_cannot_model(rig_file, changes):
    done = hanoi("robot", "run", 3, "--sim", "--rig", rig_file(**changes))
    assert (done.returncode, "only rings on pegs" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version =\xa01", r"'version =\xa01'"),
        ("# A rig", "```toml\n# A rig", "'```toml'"),
        ("version = 1", 'version = "1"', "no quotes"),
    ],
)
def test_a_rig_that_was_pasted_from_a_page_is_shown_its_fault(rig_file, old, new, words):
    path = rig_file()
    path.write_text(path.read_text().replace(old, new), encoding="utf-8")
    with pytest.raises(InvalidInputError) as caught:
        load_rig(path)
    assert words in str(caught.value)
