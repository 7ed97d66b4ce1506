"""The arguments that commands share."""

import errno
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hanoi_core import InvalidInputError, Position
from hanoi_core.internal import parse_peg
from hanoi_text.formats import FORMATS
from hanoi_text.notation import parse_amount, parse_number


class _Path(click.Path):
    """Also refuses a name that `pathlib` would take for another, or for one that is free."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        name = os.fspath(value)
        if not self.dir_okay and os.path.basename(name) in ("", "."):
            self.fail(f"{name!r} can only be a folder: give the name of a file", param, ctx)
        try:
            Path(name).stat()
        except OSError as error:
            if error.errno == errno.ELOOP:
                self.fail(f"{name!r}: {error.strerror}", param, ctx)
        return super().convert(value, param, ctx)


class Typed(click.ParamType):  # type: ignore[type-arg]  # Only the newest click is generic.
    """A value that one of our parsers reads."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):  # A default needs no parsing.
            return value
        try:
            return self._parse(value)
        except InvalidInputError as error:
            self.fail(str(error), param, ctx)


FILE = _Path(dir_okay=False, readable=False, path_type=Path)
FOLDER = _Path(file_okay=False, resolve_path=True, path_type=Path)
NUMBER = Typed("number", parse_number)
POSITION = Typed("position", Position)
RATE = Typed("moves_per_second", parse_amount)
SECONDS = Typed("seconds", parse_amount)
PEG = Typed("peg", parse_peg)

json_option = click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")
force_option = click.option("--force", is_flag=True, help="Replace a file that has other contents.")
levels_option = click.option(
    "--levels", is_flag=True, help="Add the heights at which disks are picked and placed."
)
format_option = click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMATS),
    default="text",
    show_default=True,
    help="Text is for people; the others are stable.",
)


def check_format(format_name: str, descriptor: int) -> None:
    """Refuses to write a binary format to a terminal."""
    if FORMATS[format_name].is_binary and os.isatty(descriptor):
        raise InvalidInputError(f"{format_name} is not for a terminal: use a pipe or a file")
