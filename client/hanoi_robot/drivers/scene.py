"""A rig as a MuJoCo model: a gantry whose fingers hold ring disks by friction alone."""

import math

from hanoi_core import Position
from hanoi_core.internal import disk_colour
from hanoi_robot.rig import SimulatorRig

MM = 0.001
TIMESTEP = 0.002
FINGER_STIFFNESS = 2_500.0  # It is in newtons a metre.
AXIS_FORCE_LIMIT = 60.0
_PAD = 3.0  # It is half the thickness of a finger, in millimetres.
_RING_SEGMENTS = 12
_STEEL = 'rgba=".35 .37 .42 1"'
# By these bit masks, solids touch one another, and a peg touches only the lining of a disk's hole.
_SOLID = 'contype="1" conaffinity="1"'
_PEG = 'contype="2" conaffinity="0"'
_LINING = 'contype="0" conaffinity="2"'
_SCENERY = 'contype="0" conaffinity="0"'


def _metres(*millimetres: float) -> str:
    return " ".join(f"{value * MM:.6f}" for value in millimetres)


def open_radius(rig: SimulatorRig, disks: int) -> float:
    """Returns how far each open finger is from the middle, in millimetres."""
    return rig.disks_diameters[disks - 1] / 2 + 5


def scene_xml(rig: SimulatorRig, position: Position) -> str:
    base = rig.pegs_base[0]
    pegs = [
        f'<geom type="cylinder" size="{_metres(rig.pegs_diameter / 2)}" {_PEG} rgba=".8 .7 .5 1" '
        f'fromto="{_metres(x, y, base, x, y, base + rig.pegs_height)}"/>'
        for x, y in rig.pegs_positions[: position.pegs]
    ]
    disks = [
        _disk(rig, disk, position.disks, peg, level)
        for peg, stack in enumerate(position.stacks, 1)
        for level, disk in enumerate(stack, 1)
    ]
    axis = f'kp="30000" kv="250" forcerange="{-AXIS_FORCE_LIMIT} {AXIS_FORCE_LIMIT}"'
    force = rig.simulator_grip_force
    finger = f'kp="{FINGER_STIFFNESS}" kv="20" forcerange="{-force} {max(force, 5)}"'
    return f"""
    <mujoco>
      <option timestep="{TIMESTEP}" integrator="implicitfast" cone="elliptic" impratio="10"/>
      <visual><headlight ambient=".55 .55 .55" specular="0 0 0"/><global fovy="25"/></visual>
      <asset><material name="floor" emission=".27"/></asset>
      <default><geom solref="0.005 1" friction="0.6 0.005 0.0001"/></default>
      <worldbody>
        <geom type="plane" size="0 0 1" pos="{_metres(0, 0, base)}" {_SOLID}
              material="floor"/>
        {_gantry(rig, position.disks)}{"".join(pegs)}{"".join(disks)}
      </worldbody>
      <actuator>
        <position joint="x" {axis}/><position joint="y" {axis}/><position joint="z" {axis}/>
        <position joint="near" {finger}/><position joint="far" {finger}/>
      </actuator>
    </mujoco>"""


def _disk(rig: SimulatorRig, disk: int, disks: int, peg: int, level: int) -> str:
    """Returns a cylinder whose hole is lined with massless boxes, as a ring mesh collides whole."""
    x, y = rig.pegs_positions[peg - 1]
    z = rig.level_z(peg, level)
    radius = rig.disks_diameters[disk - 1] / 2
    half = rig.disks_thickness / 2
    hole = rig.disks_hole / 2
    middle = (radius + hole) / 2
    depth = (radius - hole) / 2
    width = radius * math.tan(math.pi / _RING_SEGMENTS)
    angles = [math.tau * i / _RING_SEGMENTS for i in range(_RING_SEGMENTS)]
    lining = [
        f'<geom type="box" size="{_metres(depth, width, half)}" mass="0" group="3" {_LINING} '
        f'pos="{_metres(middle * math.cos(angle), middle * math.sin(angle), 0)}" '
        f'euler="0 0 {math.degrees(angle)}"/>'
        for angle in angles
    ]
    mass = rig.simulator_density * math.pi * (radius**2 - hole**2) * 2 * half * MM**3
    colour = " ".join(f"{part / 255:.2f}" for part in disk_colour(disk, disks))
    return f"""
    <body name="disk{disk}" pos="{_metres(x, y, z)}"><freejoint/>
      <geom type="cylinder" size="{_metres(radius, half)}" mass="{mass}"
            rgba="{colour} 1" {_SOLID}/>
      {"".join(lining)}
    </body>"""


def _gantry(rig: SimulatorRig, disks: int) -> str:
    """Returns the gantry, whose origin is the middle of a held disk."""
    # The fingers close across the row of pegs.
    ax, ay = rig.pegs_positions[0]
    bx, by = rig.pegs_positions[1]
    heading = math.degrees(math.atan2(by - ay, bx - ax))
    top = rig.pegs_height + 10  # The hand stays above a peg, even at level 1.
    # A pad is thinner than a disk, so it misses the larger disk below.
    pad = _metres(10, _PAD, rig.disks_thickness / 3)
    fingers = [
        f"""<body gravcomp="1" pos="{_metres(0, side * _PAD, 0)}">
          <joint name="{name}" type="slide" axis="0 {side} 0"/>
          <geom type="box" size="{pad}" mass="0.05" condim="4" {_SOLID} rgba=".1 .1 .1 1"/>
          <geom type="box" size="{_metres(4, _PAD / 2, top / 2)}" pos="{_metres(0, 0, top / 2)}"
                mass="0" {_SCENERY} {_STEEL}/>
        </body>"""
        for name, side in (("near", -1), ("far", 1))
    ]
    return f"""
    <body name="gantry" gravcomp="1">
      <joint name="x" type="slide" axis="1 0 0"/><joint name="y" type="slide" axis="0 1 0"/>
      <joint name="z" type="slide" axis="0 0 1"/>
      <geom type="box" size="{_metres(7, 7, 200)}" pos="{_metres(0, 0, top + 200)}" mass="0.5"
            {_SCENERY} {_STEEL}/>
      <body euler="0 0 {heading}" gravcomp="1">
        <geom type="box" size="{_metres(12, open_radius(rig, disks) + 8, 5)}" mass="0.1"
              pos="{_metres(0, 0, top)}" {_SCENERY} {_STEEL}/>
        {"".join(fingers)}
      </body>
    </body>"""
