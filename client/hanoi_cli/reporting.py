"""Answers on stdout, remarks on stderr, and exit codes."""

import json
import os
import sys
from collections.abc import Mapping
from enum import IntEnum
from typing import TextIO

import click

from hanoi_support.errors import escaped


class ExitCode(IntEnum):
    ANSWER_IS_NO = 1
    BAD_INPUT = 2
    SERVER_FAILED = 3
    ROBOT_HALTED = 4
    INTERRUPTED = 130


def report(as_json: bool, fields: Mapping[str, object], text: str) -> None:
    """Prints a command's answer on stdout, as JSON or as text."""
    try:
        click.echo(json.dumps(fields) if as_json else text)
    except BrokenPipeError:  # The exit code must still give the answer.
        abandon(sys.stdout)


def remark(text: str) -> None:
    """Prints a message for people on stderr."""
    try:
        click.echo(escaped(text), err=True)
    except OSError:  # A remark that is lost must not change the exit code.
        abandon(sys.stderr)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def abandon(stream: TextIO) -> None:
    """Keeps Python from complaining, as it exits, of what it could not write."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
