"""What to say when something that we need is not installed."""

import re
import shlex
import sys
from importlib.util import find_spec

from hanoi_support.errors import InvalidInputError


def require_extra(flag: str, extra: str, *modules: str) -> None:
    """Raises unless the modules are installed.

    The advice names the packages and this interpreter, so it holds however we were installed.
    """
    if all(map(find_spec, modules)):
        return
    from importlib.metadata import requires

    marker = re.compile(rf"; *extra == .{extra}.$")
    requirements = filter(marker.search, requires("hanoi-stream") or ())
    packages = [marker.sub("", requirement) for requirement in requirements]
    if find_spec("pip"):
        install = [sys.executable, "-m", "pip", "install"]
    else:  # The environments that uv makes have no pip.
        install = ["uv", "pip", "install", "--python", sys.executable]
    raise InvalidInputError(
        f"{flag} needs the extra `{extra}`: run {shlex.join([*install, *packages])}"
    )


def exit_unless_posix(program: str) -> None:
    if not find_spec("termios"):
        sys.exit(f"Error: {program} needs POSIX signals, locks and terminals. On Windows, use WSL.")
