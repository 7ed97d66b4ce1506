"""A Franka Panda in PyBullet that stacks blocks for `hanoi robot run --listen`.

    pip install grpcio protobuf pybullet pillow
    hanoi robot run 3 --journal panda.db --listen 127.0.0.1:50052
    python examples/panda.py 127.0.0.1:50052    # in another terminal

From hanoi-stream it imports only what protoc generates from the .proto files. It lays the blocks
out as the first step's `position` says. From then on only the fingers move them, and each `done`
gives the board that the physics shows, as a camera would.
"""

import argparse
import colorsys
import math
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import grpc
import pybullet as bullet
import pybullet_data

from hanoi_api.v1 import controller_pb2 as pb
from hanoi_api.v1.controller_pb2_grpc import ControllerServiceStub

# Lengths are in metres, from the foot of the arm.
REACH = 0.5
SPACING = 0.13
HEIGHT = 0.03
OPEN = 0.04
SPEED = 0.3
STEPS_A_SECOND = 240
MOST_BLOCKS = 6
MOST_PEGS = 5
# These are the numbers of the model's joints.
ARM = range(7)
FINGERS = (9, 10)
GRASP_POINT = 11
READY = (0, -0.3, 0, -2.2, 0, 2, math.pi / 4)
# The hand points down, and the fingers close across the row of stacks.
DOWN = bullet.getQuaternionFromEuler((math.pi, 0, math.pi / 2))
# These pings notice a runner that has frozen or vanished.
KEEPALIVE = [
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
]

halted = threading.Event()


def tick() -> None:
    if halted.is_set():
        raise InterruptedError
    bullet.stepSimulation()


class Table:
    """The blocks, and where they lie."""

    def __init__(self, stacks: list[list[int]]) -> None:
        count = sum(map(len, stacks))
        if count > MOST_BLOCKS or len(stacks) > MOST_PEGS:
            raise ValueError(f"there is room for {MOST_BLOCKS} blocks in {MOST_PEGS} stacks")
        middle = (len(stacks) - 1) / 2
        self.places = [(REACH, (i - middle) * SPACING) for i in range(len(stacks))]
        self.clear_height = (count + 2) * HEIGHT
        bullet.loadURDF("plane.urdf")
        self._blocks = {
            disk: self._block(disk, self.spot(peg, level))
            for peg, stack in enumerate(stacks, 1)
            for level, disk in enumerate(stack, 1)
        }

    @staticmethod
    def _block(disk: int, centre: tuple[float, ...]) -> int:
        half = 0.015 + 0.003 * disk
        shape = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=(half, half, HEIGHT / 2))
        block = bullet.createMultiBody(0.05, shape, basePosition=centre)
        colour = colorsys.hsv_to_rgb((disk - 1) / MOST_BLOCKS, 0.75, 0.95)
        bullet.changeVisualShape(block, -1, rgbaColor=(*colour, 1))
        bullet.changeDynamics(block, -1, lateralFriction=1)
        return block

    def spot(self, peg: int, level: int) -> tuple[float, ...]:
        return *self.places[peg - 1], (level - 0.5) * HEIGHT

    def board(self) -> list[list[int]]:
        centres = {}
        for disk, block in self._blocks.items():
            centres[disk], _ = bullet.getBasePositionAndOrientation(block)
        stacks: list[list[int]] = [[] for _ in self.places]
        for disk in sorted(centres, key=lambda disk: centres[disk][2]):  # The lowest is first.
            for peg, stack in enumerate(stacks, 1):
                if math.dist(centres[disk], self.spot(peg, len(stack) + 1)) < HEIGHT / 3:
                    stack.append(disk)
                    break
            else:
                raise RuntimeError(f"block {disk} is not on a stack")
        return stacks


class Arm:
    def __init__(self, table: Table, grip_force: float) -> None:
        self._table = table
        self._grip_force = grip_force
        body = bullet.loadURDF("franka_panda/panda.urdf", useFixedBase=True)
        self._body = body
        for joint, value in zip((*ARM, *FINGERS), (*READY, OPEN, OPEN), strict=True):
            bullet.resetJointState(body, joint, value)
        # The real fingers are geared together, which keeps a block in the middle.
        gear = bullet.createConstraint(
            body, FINGERS[0], body, FINGERS[1], bullet.JOINT_GEAR, (1, 0, 0), (0, 0, 0), (0, 0, 0)
        )
        bullet.changeConstraint(gear, gearRatio=-1, erp=0.1, maxForce=50)
        self._at = bullet.getLinkState(body, GRASP_POINT)[4]
        self._go((*self._at[:2], 0.3))
        self._fingers(OPEN, 20)

    def pick(self, peg: int, level: int) -> None:
        self._visit(self._table.spot(peg, level), 0, self._grip_force)

    def place(self, peg: int, level: int) -> None:
        self._visit(self._table.spot(peg, level), OPEN, 20)

    def _visit(self, spot: tuple[float, ...], opening: float, force: float) -> None:
        above = (*spot[:2], self._table.clear_height)
        self._go(above)
        self._go(spot)
        self._fingers(opening, force)
        self._go(above)

    def _go(self, target: tuple[float, ...]) -> None:
        start = self._at
        steps = math.ceil(max(math.dist(start, target) / SPEED, 0.3) * STEPS_A_SECOND)
        for step in range(1, steps + 30):  # The last few let it settle.
            part = (1 - math.cos(math.pi * min(step / steps, 1))) / 2
            point = [a + part * (b - a) for a, b in zip(start, target, strict=True)]
            angles = bullet.calculateInverseKinematics(self._body, GRASP_POINT, point, DOWN)
            bullet.setJointMotorControlArray(self._body, ARM, bullet.POSITION_CONTROL, angles[:7])
            tick()
        self._at = target

    def _fingers(self, opening: float, force: float) -> None:
        for finger in FINGERS:
            bullet.setJointMotorControl2(
                self._body, finger, bullet.POSITION_CONTROL, opening, force=force, maxVelocity=0.1
            )
        for _ in range(STEPS_A_SECOND // 2):
            tick()


def photograph(path: str) -> None:
    from PIL import Image

    width, height = 1280, 960
    view = bullet.computeViewMatrix((1.3, -0.55, 0.6), (0.33, 0, 0.26), (0, 0, 1))
    lens = bullet.computeProjectionMatrixFOV(42, width / height, 0.1, 20)
    pixels = bullet.getCameraImage(width, height, view, lens, lightDirection=(3, -1, 4))[2]
    Image.frombytes("RGBA", (width, height), bytes(pixels)).convert("RGB").reduce(2).save(path)


class Controller:
    def __init__(self, grip_force: float, picture: str | None) -> None:
        self._grip_force = grip_force
        self._picture = picture
        self._arm: Arm | None = None
        self._reports: SimpleQueue[pb.ControlRequest] = SimpleQueue()

    def serve(self, address: str) -> None:
        """Obeys the runner. The arm has its own thread, so that this one can hear `stop`."""
        channel = grpc.insecure_channel(address, KEEPALIVE)
        with channel, ThreadPoolExecutor(1) as arm_thread:
            self._report(ready={})
            reports = iter(self._reports.get, None)
            call = ControllerServiceStub(channel).Control(reports, wait_for_ready=True)
            try:
                for order in call:
                    if order.HasField("step"):
                        arm_thread.submit(self._carry_out, order.step)
                    elif order.HasField("stop"):
                        halted.set()
                        arm_thread.submit(self._report, stopped={})  # It follows the motion.
            finally:
                halted.set()  # However the call ends, the arm stops.
            print(f"The run is {dict(call.trailing_metadata())['hanoi-state']}.")

    def _carry_out(self, step: pb.Step) -> None:
        move = step.move
        print(f"move {move.number}: block {move.disk} to stack {move.target}", flush=True)
        try:
            if self._arm is None:
                self._table = Table([list(stack.disks) for stack in step.position.stacks])
                self._arm = Arm(self._table, self._grip_force)
            self._arm.pick(move.source, step.pick_level)
            self._arm.place(move.target, step.place_level)
            if self._picture:
                photograph(self._picture)
            board = {"stacks": [{"disks": stack} for stack in self._table.board()]}
            self._report(done={"number": move.number, "position": board})
        except Exception as error:
            if not halted.is_set():
                self._report(fault={"number": move.number, "reason": str(error)})

    def _report(self, **report: dict[str, object]) -> None:
        self._reports.put(pb.ControlRequest(**report))


def main() -> None:
    parser = argparse.ArgumentParser(description="A Franka Panda for `hanoi robot run --listen`.")
    parser.add_argument("address", help="where the runner listens, as HOST:PORT")
    parser.add_argument("--grip-force", type=float, default=20, help="newtons; 0.01 misses")
    parser.add_argument("--picture", help="save a picture here after each move")
    options = parser.parse_args()
    bullet.connect(bullet.DIRECT)
    bullet.setAdditionalSearchPath(pybullet_data.getDataPath())
    bullet.setGravity(0, 0, -9.81)
    try:
        Controller(options.grip_force, options.picture).serve(options.address)
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")


if __name__ == "__main__":
    main()
