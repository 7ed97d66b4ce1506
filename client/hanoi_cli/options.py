"""The arguments that commands share."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hanoi_cli.progress_bar import showing_searches
from hanoi_core import InvalidInputError, Position, Solution, solve
from hanoi_core.support.words import parse_peg
from hanoi_text.formats import FORMATS
from hanoi_text.notation import parse_amount, parse_number

Command = Callable[..., None]
FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


class Typed(click.ParamType):  # type: ignore[type-arg]  # generic only in the newest click
    """A value that one of our parsers reads."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except InvalidInputError as error:
            self.fail(str(error), param, ctx)


NUMBER = Typed("number", parse_number)
POSITION = Typed("position", Position)
RATE = Typed("moves_per_second", parse_amount)
SECONDS = Typed("seconds", parse_amount)
_PEG = Typed("peg", parse_peg)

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

_PUZZLE: list[Callable[[Command], Command]] = [
    click.option("--pegs", type=NUMBER, default=3, help="3 to 15.  [default: 3]"),
    click.option("--source", type=_PEG, help="Where the tower starts.  [default: A]"),
    click.option("--target", type=_PEG, help="Where it ends.  [default: the last peg]"),
    click.option("--start", type=POSITION, help="Start from this board, such as 3,2/1/."),
    click.option("--goal", type=POSITION, help="End on this board."),
    click.option(
        "--rules",
        default="classic",
        help="classic, cyclic, adjacent, or the allowed moves, such as AB,BC,CA,AC.",
        show_default=True,
    ),
    click.option(
        "--server",
        metavar="HOST:PORT,...",
        envvar="HANOI_SERVER",
        show_envvar=True,
        help="Ask a hanoi-server, or its replicas.",
    ),
    click.option(
        "--give-up-after",
        type=SECONDS,
        default=60.0,
        help="How long to try to resume a stream.  [default: 60]",
    ),
    click.option("--tls", is_flag=True, help="Use TLS; any --tls option implies this."),
    click.option("--tls-ca", type=FILE, help="Trust this authority (PEM)."),
    click.option("--tls-cert", type=FILE, help="The client's certificate (PEM)."),
    click.option("--tls-key", type=FILE, help="Its private key (PEM)."),
    click.option("--tls-server-name", metavar="NAME", help="The name on the server's certificate."),
]
_RANGE: list[Callable[[Command], Command]] = [
    click.option("--first", metavar="K", default="1", help="The first move.  [default: 1]"),
    click.option("--last", metavar="K", help="The last move.  [default: last]"),
    click.option("--count", type=NUMBER, help="How many moves, in place of --last."),
]
_PUZZLE_NAMES = ("pegs", "source", "target", "start", "goal", "rules")
_TLS_NAMES = ("tls", "tls_ca", "tls_cert", "tls_key", "tls_server_name")


def solution_options(command: Command) -> Command:
    """The puzzle and server options, given to the command as `solution`, along with DISKS.

    Put it below the command's own options, and `disks_argument` above them.
    """

    @functools.wraps(command)
    def solved(disks: int, server: str | None, give_up_after: float, **options: Any) -> None:
        puzzle = {name: options.pop(name) for name in _PUZZLE_NAMES}
        tls = {name: options.pop(name) for name in _TLS_NAMES}

        def run(solution: Solution) -> None:
            with showing_searches() as limit:
                command(solution.limited(limit), **options)

        if server:
            from hanoi_cli.connection import connect  # grpc takes longer to import than all else

            with connect(server, give_up_after, **tls) as client:
                run(client.solve(disks, **puzzle))
        elif any(tls.values()):
            raise InvalidInputError("the --tls options need --server")
        else:
            run(solve(disks, **puzzle))

    return _with(_PUZZLE, solved)


disks_argument = click.argument("disks", type=NUMBER)


def range_options(command: Command) -> Command:
    return _with(_RANGE, command)


def _with(options: list[Callable[[Command], Command]], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def read_range(
    solution: Solution, first: str, last: str | None, count: int | None
) -> tuple[int, int]:
    if last is not None and count is not None:
        raise InvalidInputError("give --last or --count, not both")
    total = solution.total_moves
    return solution.numbering.range(
        parse_number(first, total), None if last is None else parse_number(last, total), count
    )


def check_format(format_name: str, descriptor: int) -> None:
    if (format_name == "packed" or FORMATS[format_name].is_table) and os.isatty(descriptor):
        raise InvalidInputError(f"{format_name} is not for a terminal: use a pipe or a file")
