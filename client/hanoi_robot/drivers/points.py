"""Points as firmware reports them: X, Y and Z in millimetres."""

import math
import re

from hanoi_robot.rig import Point

ORIGIN = (0.0, 0.0, 0.0)
_TOLERANCE_MILLIMETRES = 0.25  # A reported position is rounded to whole motor steps.
_POINT = r"[\s,]*".join(rf"(?:{axis}:?\s*)?(-?[0-9]+\.[0-9]+)" for axis in "XYZ")


def find_point(label: str, text: str, unit: float = 1) -> Point | None:
    """Returns the last point with this label, as in `MPos:1.0,2.0,3.0` or `Min: X1.0 Y2.0 Z3.0`."""
    found = re.findall(rf"{label}\s*{_POINT}", text, re.MULTILINE)
    if not found:
        return None
    return tuple(float(value) * unit for value in found[-1])


def plus(*points: Point) -> Point:
    return tuple(sum(values) for values in zip(*points, strict=True))


def minus(one: Point, other: Point) -> Point:
    return tuple(a - b for a, b in zip(one, other, strict=True))


def same_place(one: Point, other: Point) -> bool:
    return math.dist(one, other) <= _TOLERANCE_MILLIMETRES


def describe_point(point: Point) -> str:
    return " ".join(f"{axis}{value:z.2f}" for axis, value in zip("XYZ", point, strict=True))
