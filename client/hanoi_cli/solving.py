"""The kind of command that takes a puzzle, and solves it here or through a server."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import click
from click import Option

from hanoi_cli.options import FILE, NUMBER, PEG, POSITION, SECONDS
from hanoi_cli.progress_bar import showing_searches
from hanoi_core import InvalidInputError, Solution, solve
from hanoi_core.internal import numbering_of
from hanoi_text.notation import parse_number

_RANGE = [
    Option(["--first"], metavar="K", default="1", help="The first move.  [default: 1]"),
    Option(["--last"], metavar="K", help="The last move.  [default: last]"),
    Option(["--count"], type=NUMBER, help="How many moves, in place of --last."),
]
_PUZZLE = [
    Option(["--pegs"], type=NUMBER, default=3, help="3 to 15.  [default: 3]"),
    Option(["--source"], type=PEG, help="Where the tower starts.  [default: A]"),
    Option(["--target"], type=PEG, help="Where it ends.  [default: the last peg]"),
    Option(["--start"], type=POSITION, help="Start from this board, such as 3,2/1/."),
    Option(["--goal"], type=POSITION, help="End on this board."),
    Option(
        ["--rules"],
        default="classic",
        help="classic, cyclic, adjacent, or the allowed moves, such as AB,BC,CA,AC.",
        show_default=True,
    ),
]
_SERVER = [
    Option(
        ["--server"],
        metavar="HOST:PORT,...",
        envvar="HANOI_SERVER",
        show_envvar=True,
        help="Ask a hanoi-server, or its replicas.",
    ),
    Option(
        ["--give-up-after"],
        type=SECONDS,
        default=60.0,
        help="How long to try to resume a stream.  [default: 60]",
    ),
    Option(["--tls"], is_flag=True, help="Use TLS; any --tls option implies this."),
    Option(["--tls-ca"], type=FILE, help="Trust this authority (PEM)."),
    Option(["--tls-cert"], type=FILE, help="The client's certificate (PEM)."),
    Option(["--tls-key"], type=FILE, help="Its private key (PEM)."),
    Option(["--tls-server-name"], metavar="NAME", help="The name on the server's certificate."),
]


class Solving(click.Command):
    """Its function gets a `solution`, in place of DISKS and the options for puzzle and server.

    With `ranged`, the function also gets a checked range, as the numbers `first` and `last`.
    The context's `obj` makes a new client, in any process; it is None without --server.
    """

    def __init__(self, ranged: bool = False, needs_disks: bool = True, **settings: Any) -> None:
        super().__init__(**settings)
        disks = click.Argument(["disks"], type=NUMBER, required=needs_disks)
        self.params = [disks, *_RANGE * ranged, *self.params, *_PUZZLE, *_SERVER]
        self._is_ranged = ranged

    def invoke(self, ctx: click.Context) -> None:
        def take(options: list[Option]) -> dict[str, Any]:
            return {name: ctx.params.pop(name) for name in (str(one.name) for one in options)}

        disks, puzzle, ctx.obj = ctx.params.pop("disks"), take(_PUZZLE), _connector(take(_SERVER))
        with ctx.obj() if ctx.obj else nullcontext() as client, showing_searches():
            solution = (client.solve if client else solve)(disks, **puzzle)
            if self._is_ranged:
                ctx.params["first"], ctx.params["last"] = _read_range(solution, **take(_RANGE))
            ctx.params["solution"] = solution
            super().invoke(ctx)


def _connector(options: dict[str, Any]) -> partial[Any] | None:
    if not options["server"]:
        if any(value for name, value in options.items() if name.startswith("tls")):
            raise InvalidInputError("the --tls options need --server")
        return None
    # A Dask worker has another working folder.
    options |= {name: file.absolute() for name, file in options.items() if isinstance(file, Path)}
    return partial(_connect, **options)


def _connect(server: str, give_up_after: float, **tls: Any) -> Any:
    import grpc  # only now, since it takes longer to import than all else

    from hanoi_api.transport.certificates import read_certificates, read_identity
    from hanoi_client import Client

    authority, certificate, key = tls["tls_ca"], tls["tls_cert"], tls["tls_key"]
    if bool(certificate) != bool(key):
        raise InvalidInputError("--tls-cert and --tls-key go together: give both")
    trusted = read_certificates(authority) if authority else None
    identity = read_identity(certificate, key) if key else ()
    credentials = grpc.ssl_channel_credentials(trusted, *identity) if any(tls.values()) else None
    name = tls["tls_server_name"]
    return Client(server, credentials=credentials, server_name=name, give_up_after=give_up_after)


def _read_range(
    solution: Solution, first: str, last: str | None, count: int | None
) -> tuple[int, int]:
    if last is not None and count is not None:
        raise InvalidInputError("give --last or --count, not both")
    total = solution.total_moves
    return numbering_of(solution).range(
        parse_number(first, total), None if last is None else parse_number(last, total), count
    )
