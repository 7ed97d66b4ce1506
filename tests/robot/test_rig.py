import json
from pathlib import Path

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_robot.rig import GcodeRig, PlainRig, Rig, SimulatorRig
from hanoi_robot.rig_file import BUILT_IN_RIG, load_rig, read_rig
from tests.support.processes import hanoi

BLOCKS = {"height": None, "diameter": None, "hole": None}


def test_the_printed_rig_is_the_built_in_one_however_it_is_saved(tmp_path):
    text = hanoi("robot", "rig").stdout
    (tmp_path / "rig").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_rig(tmp_path / "rig") == load_rig(BUILT_IN_RIG)
    load_rig(BUILT_IN_RIG).check_fits(solve(8).start)


def test_a_version_1_rig_keeps_opening():
    rig = read_rig(Path(__file__).with_name("rig-1.toml"), GcodeRig)
    assert (rig.travel_z, rig.gripper_grip[7], rig.pegs_positions[2]) == (126, ("M8",), (280, 100))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"clearance": "10\nclearence = 3"}, "'motion.clearence' is an unknown key"),
        ({"clearance": -1}, "motion.clearance must be a number"),
        ({"height": "1" + "0" * 400}, "pegs.height must be a number"),
        (
            {"units": '"m"'},
            "pegs.positions must be a number from -100,000 to 100,000 mm, not 170.0 m",
        ),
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
        ({"units": '"cm"'}, 'units must be "mm", "m" or "in"'),
        ({"units": '["in"]'}, 'units must be "mm", "m" or "in"'),
        ({"density": '1\nunits = "in"'}, "units must stand at the top"),
        ({"version": 2}, "version"),
        ({"height": 30}, "pegs.height is 30 mm, but 3 disks"),
        ({"diameters": "[30, 40]"}, "disks.diameters has 2 disks"),
        ({"positions": "[[0, 0], [200, 0], [45, 0]]"}, "A and C 45 mm apart.*hit its neighbour"),
    ],
)
def test_errors_name_the_key_and_the_cause(rig_file, changes, words):
    with pytest.raises(InvalidInputError, match=words):
        load_rig(rig_file(**changes)).check_fits(solve(3).start)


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


INCHES = {
    "positions": "[[2, 4], [6.5, 4], [11, 4]]",
    "base": "[0, 0.25, 0]",
    "height": 4.5,
    "diameter": 0.3,
    "thickness": 0.5,
    "hole": 0.5,
    "diameters": "[1.5, 2, 3]",
    "clearance": 0.4,
    "travel_feed": 200,
    "vertical_feed": 100,
    "x": "[0, 12]",
}
MILLIMETRES = {
    "positions": "[[50.8, 101.6], [165.1, 101.6], [279.4, 101.6]]",
    "base": "[0, 6.35, 0]",
    "height": 114.3,
    "diameter": 7.62,
    "thickness": 12.7,
    "hole": 12.7,
    "diameters": "[38.1, 50.8, 76.2]",
    "clearance": 10.16,
    "travel_feed": 5080,
    "vertical_feed": 2540,
    "x": "[0, 304.8]",
}


METRES = {
    "positions": "[[0.0508, 0.1016], [0.1651, 0.1016], [0.2794, 0.1016]]",
    "base": "[0, 0.00635, 0]",
    "height": 0.1143,
    "diameter": 0.00762,
    "thickness": 0.0127,
    "hole": 0.0127,
    "diameters": "[0.0381, 0.0508, 0.0762]",
    "clearance": 0.01016,
    "travel_feed": 5.08,
    "vertical_feed": 2.54,
    "x": "[0, 0.3048]",
}


@pytest.mark.parametrize("kind", [Rig, GcodeRig, SimulatorRig])
@pytest.mark.parametrize(("units", "lengths"), [('"in"', INCHES), ('"m"', METRES)])
def test_a_rig_in_other_units_is_the_same_rig_in_millimetres(rig_file, kind, units, lengths):
    rig = read_rig(str(rig_file(units=units, **lengths)), kind)
    assert rig == read_rig(rig_file(**MILLIMETRES), kind)


@pytest.mark.parametrize("changes", [INCHES, INCHES | BLOCKS, METRES, METRES | BLOCKS])
def test_a_rig_too_small_for_millimetres_must_give_its_units(rig_file, changes):
    with pytest.raises(InvalidInputError, match='put `units = "m"`, `units = "in"`'):
        load_rig(rig_file(**changes))


def test_a_tiny_rig_may_say_that_it_is_in_millimetres(rig_file):
    assert load_rig(rig_file(units='"mm"', **INCHES)).disks_thickness == 0.5


def test_one_length_in_millimetres_among_metres_is_refused(rig_file):
    with pytest.raises(InvalidInputError, match=r"90 high.*too large to be in metres"):
        load_rig(rig_file(units='"m"', **METRES | {"height": 90}))


GEOMETRY = "positions base height diameter thickness hole diameters clearance"
NEEDS = {
    Rig: GEOMETRY,
    PlainRig: GEOMETRY,
    SimulatorRig: f"{GEOMETRY} travel_feed vertical_feed dwell grip_force density",
    GcodeRig: f"{GEOMETRY} travel_feed vertical_feed dwell grip release baud",
}
EVERY_KEY = sorted({*" ".join(NEEDS.values()).split(), "grbl_homing"})


@pytest.mark.parametrize("kind", NEEDS)
def test_a_rig_needs_exactly_what_its_driver_uses(rig_file, kind):
    needed = NEEDS[kind].split()
    unused = [key for key in EVERY_KEY if key not in needed]
    rig = read_rig(rig_file(**dict.fromkeys(unused)), kind)
    assert rig.geometry == load_rig(BUILT_IN_RIG).geometry
    for key in needed:
        with pytest.raises(InvalidInputError, match=rf"\.{key} is missing"):
            read_rig(rig_file(**{key: None}), kind)


def test_a_small_board_has_a_usual_baud_rate(rig_file):
    assert read_rig(rig_file(baud=None), PlainRig).serial_baud == 115200
    assert read_rig(rig_file(baud=9600), PlainRig).serial_baud == 9600


ARM = """version = 1
units = "m"
pegs = { positions = [[0.4, -0.2], [0.4, 0], [0.4, 0.2]], base = 0.005 }
disks = { thickness = 0.04, diameters = [0.04, 0.04, 0.04] }
motion = { clearance = 0.05 }
"""


@pytest.mark.slow
def test_an_arms_rig_gives_poses_in_millimetres_but_no_gcode(bench, tmp_path):
    (tmp_path / "arm.toml").write_text(ARM)
    assert bench.run("--rig", tmp_path / "arm.toml").returncode == 0
    grip = bench.steps[0]["poses"][2]
    assert (grip["x"], grip["y"], grip["z"]) == (400, -200, 105)
    done = hanoi("robot", "gcode", 3, "--dialect", "grbl", "--rig", tmp_path / "arm.toml")
    assert (done.returncode, done.stdout) == (2, "")
    assert "motion.travel_feed is missing" in done.stderr


@pytest.mark.parametrize("part", [".a", " . a", '."a.\\""', ".'a'", ".1"])
@pytest.mark.parametrize("form", ["a{} = 1", "[a{}]", "x = {{a{} = 1}}"])
def test_a_long_dotted_key_is_refused_before_it_is_parsed(tmp_path, part, form):
    (tmp_path / "rig").write_text("version = 1\n" + form.format(part * 2000))
    with pytest.raises(InvalidInputError, match="line 2 has a key with too many dots"):
        load_rig(tmp_path / "rig")


def test_a_rig_may_hold_a_million_characters_and_no_more(rig_file):
    path = rig_file()
    path.write_text(text := path.read_text().ljust(1_000_000, "#"))
    assert load_rig(path) == load_rig(BUILT_IN_RIG)
    path.write_text(text + "#")
    with pytest.raises(InvalidInputError, match="limit of 1,000,000 characters"):
        load_rig(path)


def test_a_long_list_of_decimals_is_no_dotted_key(rig_file):
    diameters = ",".join(f"{20 + disk / 1000:.3f}" for disk in range(10_000))
    assert len(load_rig(rig_file(diameters=f"[{diameters}]")).disks_diameters) == 10_000


@pytest.mark.parametrize(
    ("changes", "keys"),
    [
        ({"positions": "[[60, 100], [170, 101], [280, 100]]"}, ["pegs.positions"]),
        ({"base": 1, "height": 111}, ["pegs.base", "pegs.height"]),
        ({"thickness": 11, "diameters": "[30, 40]"}, ["disks.thickness", "disks.diameters"]),
        ({"clearance": 9, "frame": '"G55"'}, ["motion.clearance", "motion.frame"]),
        ({"travel_feed": 9, "dwell": 1, "baud": 9600, "x": "[0, 300]", "grip": '["M7"]'}, []),
        ({"base": "[0, 0, 0]", "height": 110, "units": '"mm"'}, []),
    ],
)
def test_the_geometry_is_what_decides_where_the_machine_goes(rig_file, changes, keys):
    saved = json.loads(json.dumps(load_rig(BUILT_IN_RIG).geometry))
    geometry = load_rig(rig_file(**changes)).geometry
    assert [key for key in saved if saved[key] != geometry[key]] == keys


@pytest.mark.parametrize(
    ("solution", "words"), [(solve(3, pegs=4), "only 3 pegs"), (solve(11), "level 11")]
)
def test_a_step_that_does_not_fit_has_no_poses(solution, words):
    with pytest.raises(InvalidInputError, match=words):
        list(map(load_rig(BUILT_IN_RIG).poses, solution.steps()))
