"""A board as an SVG picture."""

import colorsys
from collections.abc import Sequence

from hanoi_core.errors import InvalidInputError
from hanoi_core.names import peg_name
from hanoi_support.words import counted

MAX_DRAWN_DISKS = 64
_COLUMN = 220
_MARGIN = 20


def disk_colour(disk: int, disks: int) -> tuple[int, int, int]:
    """Returns red for the smallest disk, through to violet. Each suits a black label."""
    red, green, blue = colorsys.hls_to_rgb(0.78 * (disk - 1) / max(disks - 1, 1), 0.66, 0.8)
    return round(255 * red), round(255 * green), round(255 * blue)


def draw_svg(stacks: Sequence[Sequence[int]]) -> str:
    disks = sum(map(len, stacks))
    if disks > MAX_DRAWN_DISKS:
        raise InvalidInputError(f"a picture holds up to {MAX_DRAWN_DISKS} disks, not {disks:,}")
    thickness = 22 if disks <= 16 else 12
    base = _MARGIN + (disks + 1) * thickness
    width = len(stacks) * _COLUMN + 2 * _MARGIN
    height = base + 40
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">',
        f"<title>Tower of Hanoi, {counted(disks, 'disk')}</title>",
        f'<path d="M{_MARGIN} {base + 3}H{width - _MARGIN}" stroke="#888" stroke-width="6"/>',
    ]
    for peg, stack in enumerate(stacks, 1):
        x = _MARGIN + peg * _COLUMN - _COLUMN // 2
        lines.append(f'<path d="M{x} {_MARGIN}V{base}" stroke="#888" stroke-width="6"/>')
        lines.append(
            f'<text x="{x}" y="{base + 28}" font-size="18" fill="#888">{peg_name(peg)}</text>'
        )
        for level, disk in enumerate(stack, 1):
            lines.append(_disk(disk, disks, x, base - level * thickness, thickness))
    return "\n".join([*lines, "</svg>\n"])


def _disk(disk: int, disks: int, x: int, top: int, thickness: int) -> str:
    width = 30 + (_COLUMN - 50) * disk / disks
    colour = bytes(disk_colour(disk, disks)).hex()
    return (
        f'<rect class="disk" x="{x - width / 2:.1f}" y="{top}" width="{width:.1f}" '
        f'height="{thickness - 1}" rx="{thickness // 3}" fill="#{colour}"/>'
        f'<text x="{x}" y="{top + 0.73 * thickness:.1f}" font-size="{thickness // 2 + 3}">'
        f"{disk}</text>"
    )
