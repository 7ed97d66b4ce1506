"""A GIF of the simulator, rendered without a screen."""

import math
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from PIL import Image

from hanoi_core import InvalidInputError
from hanoi_robot.drivers.scene import MM
from hanoi_robot.rig import Rig
from hanoi_support.durable import drafting

_WIDTH = 400
_HEIGHT = 260
_FRAME_MILLISECONDS = 60
_MOST_FRAMES = 400
_PROBE = "import mujoco; mujoco.Renderer(mujoco.MjModel.from_xml_string('<mujoco/>'), 8, 8).close()"


class Recorder:
    """Create it before MuJoCo is imported, since the import fixes the way of rendering."""

    def __init__(self, path: Path, force: bool) -> None:
        if path.suffix.lower() != ".gif":
            raise InvalidInputError(f"the video is a GIF, so its name must end in .gif, not {path}")
        if not os.access(path.resolve().parent, os.W_OK):
            raise InvalidInputError(f"cannot write {path}: its folder is missing, or read-only")
        os.environ["MUJOCO_GL"] = _working_backend()
        self._path = path
        self._force = force
        self._frames: list[Image.Image] = []
        self._interval = 0.25  # Frames are this many simulated seconds apart.

    def start(self, model: Any, pegs: Sequence[tuple[float, float]], rig: Rig) -> None:
        import mujoco

        self._renderer = mujoco.Renderer(model, _HEIGHT, _WIDTH)
        camera = mujoco.MjvCamera()
        x = fmean(x for x, _ in pegs)
        y = fmean(y for _, y in pegs)
        z = rig.pegs_base[0] + 0.72 * rig.pegs_height
        spread = max(math.dist((x, y), peg) for peg in pegs)
        camera.lookat[:] = x * MM, y * MM, z * MM
        camera.distance = 5.2 * max(spread, rig.pegs_height) * MM
        camera.azimuth = 68
        camera.elevation = -22
        self._camera = camera

    def see(self, data: Any) -> None:
        if data.time < len(self._frames) * self._interval:
            return
        self._renderer.update_scene(data, self._camera)
        # With one palette for all frames, the GIF stores only what changes.
        palette = self._frames[0] if self._frames else None
        frame = Image.fromarray(self._renderer.render())
        self._frames.append(frame.quantize(128, palette=palette, dither=Image.Dither.NONE))
        if len(self._frames) == _MOST_FRAMES:  # A long run becomes a time-lapse, to bound memory.
            self._frames = self._frames[::2]
            self._interval *= 2

    def close(self) -> None:
        if not self._frames:
            return
        self._renderer.close()
        first, *rest = self._frames
        with drafting(self._path, force=self._force) as draft:
            first.save(
                draft,
                format="GIF",
                save_all=True,
                append_images=rest,
                duration=_FRAME_MILLISECONDS,
                loop=0,
            )


def _working_backend() -> str:
    """Tries each way of rendering in its own process, since a failed one cannot be unloaded."""
    backends = ["cgl"] if sys.platform == "darwin" else ["egl", "osmesa"]
    for backend in filter(None, [os.environ.get("MUJOCO_GL"), *backends]):
        environment = {**os.environ, "MUJOCO_GL": backend}
        probe = subprocess.run(
            [sys.executable, "-Pc", _PROBE], env=environment, capture_output=True
        )
        if probe.returncode == 0:
            return backend
    raise InvalidInputError("a video needs EGL or OSMesa: sudo apt-get install libosmesa6")
