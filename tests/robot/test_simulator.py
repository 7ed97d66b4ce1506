import ctypes.util
import os
from types import SimpleNamespace

import pytest
from PIL import Image, ImageChops

from hanoi_client import Client
from hanoi_core import InvalidInputError, solve
from hanoi_robot import HaltError, run
from hanoi_robot.drivers.simulator import Simulator
from hanoi_robot.drivers.video import Recorder
from hanoi_robot.rig import SimulatorRig
from hanoi_robot.rig_file import BUILT_IN_RIG, read_rig
from tests.support.processes import hanoi


@pytest.mark.slow
def test_four_disks_from_a_real_server(server):
    simulator = Simulator(read_rig(BUILT_IN_RIG, SimulatorRig))
    with Client(server.address) as client:
        run(client.solve(4), simulator, journal=None)
    for disk, height in {4: 6, 3: 18, 2: 30, 1: 42}.items():
        lies_at = simulator.data.body(f"disk{disk}").xpos * 1000
        assert lies_at == pytest.approx([280, 100, height], abs=1)
    assert 0 < simulator.peak_force < 15
    assert simulator.model.neq == 0  # no welds


@pytest.mark.parametrize("change", [{"clearance": 0.01}, {"grip_force": 0.3}])
@pytest.mark.slow
def test_a_bad_rig_fails_and_halts(rig_file, change):
    done = hanoi("robot", "run", 4, "--sim", "--rig", rig_file(**change))
    assert done.returncode == 4
    assert "halted in move" in done.stderr


def test_a_level_too_low_jams():
    class TooLow(Simulator):
        def carry_out(self, step):
            return super().carry_out(step._replace(place_level=step.place_level - 1))

    with pytest.raises(HaltError, match="jammed"):
        run(solve(2), TooLow(read_rig(BUILT_IN_RIG, SimulatorRig)), journal=None)


@pytest.mark.slow
def test_a_run_resumes_on_the_board_where_it_stopped(tmp_path):
    command = ("robot", "run", 3, "--sim", "--journal", tmp_path / "run.db")
    assert "3 of 7" in hanoi(*command, "--count", 3).stderr
    assert "Finished" in hanoi(*command).stderr


def test_a_video_must_be_named_as_a_gif(tmp_path):
    done = hanoi("robot", "run", 1, "--sim", "--video", tmp_path / "run.mp4")
    assert done.returncode == 2
    assert "must end in .gif" in done.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_video_needs_no_screen_and_no_variable(tmp_path):
    if not ctypes.util.find_library("OSMesa"):
        pytest.skip("OSMesa is missing: run .ci/tools")
    env = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "MUJOCO_GL")
    }
    done = hanoi("robot", "run", 1, "--sim", "--video", tmp_path / "run.gif", env=env)
    assert done.returncode == 0
    with Image.open(tmp_path / "run.gif") as video:
        first = video.convert("RGB")
        video.seek(video.n_frames - 1)
        assert video.n_frames > 10
        assert ImageChops.difference(first, video.convert("RGB")).getbbox()


@pytest.mark.parametrize("mishap", ["a full disk", "a newcomer"])
def test_a_video_that_cannot_be_kept_harms_no_other_file(tmp_path, monkeypatch, mishap):
    def save(draft, **options):
        draft.write_text("half a video")
        if mishap == "a full disk":
            raise OSError("No space left on device")

    monkeypatch.setenv("MUJOCO_GL", "")  # The recorder sets it.
    monkeypatch.setattr("hanoi_robot.drivers.video._working_backend", lambda: "")
    video = tmp_path / "run.gif"
    recorder = Recorder(video, force=mishap == "a full disk")
    recorder._frames = [SimpleNamespace(save=save)]
    recorder._renderer = SimpleNamespace(close=lambda: None)
    video.write_text("mine")
    with pytest.raises((OSError, InvalidInputError), match=r"No space|--force"):
        recorder.close()
    assert (list(tmp_path.iterdir()), video.read_text()) == ([video], "mine")
