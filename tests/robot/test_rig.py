from pathlib import Path

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_robot.rig_file import load_rig
from tests.support.processes import hanoi


def test_the_printed_rig_is_the_built_in_one_however_it_is_saved(tmp_path):
    text = hanoi("robot", "rig").stdout
    (tmp_path / "rig").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_rig(tmp_path / "rig") == load_rig(None)
    load_rig(None).check_fits(solve(8).start)


def test_a_version_1_rig_keeps_opening():
    rig = load_rig(Path(__file__).with_name("rig-1.toml"))
    assert (rig.travel_z, rig.gripper_grip, rig.pegs_positions[2]) == (126, ("M8",), (280, 100))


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
