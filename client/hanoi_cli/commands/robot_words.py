"""How the robot's commands describe a run's progress and its halt."""

import shlex
import sys

from hanoi_robot import HaltError
from hanoi_robot.progress import Progress
from hanoi_robot.rig import Point
from hanoi_support.words import counted, grouped
from hanoi_text.drawing import draw

_SAID_ONCE = ("--observed", "--accept-zero")


def describe_progress(progress: Progress) -> str:
    """Returns words such as "3 of 7 moves done in lap 2"."""
    total = progress.solve_plan().total_moves
    text = f"{grouped(progress.done)} of {counted(total, 'move')} done"
    if progress.lap > 1 or progress.laps > 1:
        text += f" in lap {grouped(progress.lap)}"
    return text


def describe_halt(
    halt: HaltError, command: str, new_zero: Point | None, colour: bool = False
) -> str:
    """Returns the halt's cause, and each likely board with the command that carries on from it."""
    if halt.after:
        likely = {halt.before: "is as before that move", halt.after: "is as after it"}
    else:
        likely = {halt.before: "is untouched"}
    if halt.observed:
        likely.pop(halt.observed, None)
        likely = {halt.observed: "is as the robot reported", **likely}
    parts = [
        f"The run {halt}\nNo more moves will be sent. "
        "Once the machine is safe, empty the gripper and look at the board."
    ]
    for board, case in likely.items():
        parts.append(f"If it {case}:\n{draw(board, colour)}\n  {command} --observed {board}")
    if new_zero:
        parts.append(
            "That command needs the old work zero back. If the new zero is right, run this one:\n"
            f"  {command} --observed {halt.before} {accepting_zero(new_zero)}"
        )
    parts.append("If it shows another board, give that one: each stack from bottom to top.")
    return "\n\n".join(parts)


def accepting_zero(zero: Point) -> str:
    """Returns the option that accepts a new work zero."""
    numbers = ",".join(f"{value:z.2f}" for value in zero)
    return f"--accept-zero={numbers}"


def same_command() -> str:
    """Returns the command as typed, less what the operator vouched for, which counts only once."""
    kept = []
    words = iter(sys.argv)
    for word in words:
        if word in _SAID_ONCE:
            next(words, None)  # Its value is the next word.
        elif word.partition("=")[0] not in _SAID_ONCE:
            kept.append(word)
    return shlex.join(kept)
