"""The smallest controller for `hanoi robot run --exec`.

On stdout, a line that begins with `done` or `fault` is an answer. The runner shows any other line
as a remark.
"""

import json
import signal
import sys


def carry_out(step: dict[str, object]) -> None:
    """Put your robot's calls here. Return only once the motion has finished.

    `step["position"]` is the board before the move. With a camera, answer `done NUMBER BOARD`.
    """
    print(
        f"pick at peg {step['source']} level {step['pick_level']}, "
        f"place at peg {step['target']} level {step['place_level']}",
        file=sys.stderr,
    )


def stop() -> None:
    """Put the call that stops your robot here. It may be in mid-move, or already at rest."""


# The end comes as the end of input, as a broken pipe or as SIGTERM. All three must reach stop().
signal.signal(signal.SIGTERM, lambda *_: sys.exit())
try:
    for line in sys.stdin:
        step = json.loads(line)
        try:
            carry_out(step)
        except Exception as error:
            print("fault", step["number"], repr(error), flush=True)
        else:
            print("done", step["number"], flush=True)
finally:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # It may follow the end of input.
    stop()
