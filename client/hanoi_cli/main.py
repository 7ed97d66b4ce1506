"""The `hanoi` command: finds the subcommand, and turns errors into exit codes."""

import os
import sys
from errno import EBADF
from importlib import import_module
from typing import Any, NoReturn

import click

from hanoi_cli.reporting import ExitCode, abandon, remark
from hanoi_core import HanoiError, InvalidInputError, OutOfRangeError
from hanoi_support.errors import escaped
from hanoi_support.extras import exit_unless_posix
from hanoi_support.words import brief

_LOOKUPS = ["info", "move", "position", "locate", "explain"]  # The others have a module each.
_COMMANDS = [*_LOOKUPS, "count", "moves", "export", "verify", "watch", "play", "demo", "robot"]
_LONGEST_COMPLAINT = 400


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = "lookups" if cmd_name in _LOOKUPS else cmd_name
        # A command's module is imported only when it is used, so that each command starts quickly.
        command: click.Command = getattr(import_module(f"hanoi_cli.commands.{module}"), cmd_name)
        return command

    def main(self, *arguments: Any, **options: Any) -> Any:
        exit_unless_posix("hanoi")
        from hanoi_cli.streams import steady_streams

        steady_streams()
        try:
            return super().main(*arguments, **options)
        except OSError as error:
            abandon(sys.stdout)
            _fail(_described(error), ExitCode.BAD_INPUT)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            complaint = _better_complaint(error)
            if complaint:
                _fail(complaint, ExitCode.BAD_INPUT)
            raise
        except (InvalidInputError, OutOfRangeError) as error:
            _fail(error, ExitCode.BAD_INPUT)
        except HanoiError as error:
            _fail(error, ExitCode.SERVER_FAILED)
        except BrokenPipeError:
            abandon(sys.stdout)
        except KeyboardInterrupt:
            sys.exit(ExitCode.INTERRUPTED)


def _described(error: OSError) -> str:
    text = str(error.strerror)
    if error.filename is not None:
        text = f"{brief(str(error.filename), 200)}: {text}"
    if error.errno == EBADF:
        text += ": stdin or stdout is closed, or the wrong way round"
    return text


def _better_complaint(error: click.UsageError) -> str | None:
    """Returns what to say where click's own words would mislead, be too long, or be unsafe."""
    if isinstance(error, click.NoSuchOption) and error.option_name[1:2].isdigit():
        typed = next((word for word in sys.argv if word.startswith(error.option_name)), "")
        return f"{brief(typed)} is negative, which no number here may be"
    message = error.format_message()
    if len(message) > _LONGEST_COMPLAINT and "\n" not in message:
        return f"{message[:120]} ... {message[-120:]}"
    if escaped(message) != message:  # It has control characters, which `_fail` escapes.
        return message
    return None


def _fail(message: object, code: ExitCode) -> NoReturn:
    remark(f"Error: {message}")
    sys.exit(code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hanoi-stream")
def main() -> None:
    """Example: hanoi moves 64 --first 2^63 --count 5

    Any move of the Tower of Hanoi, computed from its number: here, or by a hanoi-server.
    Numbers may be typed as 1000000, 1,000,000, 1e18, 0xff, 2^64-1 or last.
    """
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # Our errors already give gRPC's cause.
