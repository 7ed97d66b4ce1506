"""The `hanoi-server` command."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import click

from hanoi_api.transport.address import DEFAULT_ADDRESS, parse_address
from hanoi_core import InvalidInputError
from hanoi_server.log import log, start_logging
from hanoi_server.options import Options
from hanoi_support.extras import exit_unless_posix
from hanoi_text.notation import parse_number

_FILE = click.Path(dir_okay=False, path_type=Path)


def _parsed(parse: Callable[[str], object]) -> Callable[[str], object]:
    def convert(text: str) -> object:
        try:
            return parse(text)
        except InvalidInputError as error:  # Some versions of click drop a ValueError's message.
            raise click.BadParameter(str(error)) from None

    return convert


def _option(flag: str, **settings: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    variable = "HANOI_SERVER_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, envvar=variable, show_envvar=True, show_default=True, **settings)


_address_option = partial(_option, type=_parsed(parse_address), metavar="HOST:PORT")


def _fail(message: str) -> NoReturn:
    with suppress(OSError):
        click.echo(f"Error: {message}", err=True)
    os._exit(2)  # Python's own exit would flush stdout again, and complain again.


class _Command(click.Command):
    def main(self, *arguments: Any, **settings: Any) -> Any:
        try:
            return super().main(*arguments, **settings)
        except InvalidInputError as error:
            _fail(str(error))
        except OSError as error:  # click writes --help and --version itself.
            _fail(f"cannot write to stdout: {error.strerror}")


@click.command(cls=_Command, context_settings={"help_option_names": ["-h", "--help"]})
@_address_option("--listen", default=DEFAULT_ADDRESS, help="For gRPC; port 0 takes a free one.")
@_address_option("--http-listen", help="Also serve HTTP, and the browser page, here.")
@_address_option("--metrics-listen", help="Serve Prometheus metrics here, over plain HTTP.")
@_option(
    "--max-streams",
    type=click.IntRange(1, 100_000),
    metavar="N",
    default=Options.max_streams,
    help="Refuse streams beyond this many.",
)
@_option(
    "--max-search",
    type=_parsed(parse_number),
    metavar="STEPS",
    default=str(Options.max_search),
    help="The largest search, which scattered boards and other rules need on 4 or more pegs. "
    "The default reaches 11 disks on 4 pegs, 2^27 reaches 12, and 0 turns searches off.",
)
@_option(
    "--grace",
    metavar="SECONDS",
    default=Options.grace,
    help="Exit this soon after SIGTERM or SIGINT.",
)
@_option(
    "--max-connection-age",
    type=click.IntRange(1, 2_000_000),
    metavar="SECONDS",
    default=Options.max_connection_age,
    help="Have clients connect anew this often, so that they find new replicas.",
)
@_option("--tls-cert", type=_FILE, help="The server's certificate chain (PEM).")
@_option("--tls-key", type=_FILE, help="Its private key (PEM).")
@_option("--tls-client-ca", type=_FILE, help="Accept only clients that this authority signed.")
@_option("--plaintext", is_flag=True, help="Allow an address other than loopback without TLS.")
@_option("--gzip", is_flag=True, help="Compress answers, for slow links.")
@_option(
    "--log-format",
    type=click.Choice(["text", "json"]),
    default="text",
    help="The form of the log on stderr.",
)
@click.version_option(package_name="hanoi-stream")
def main(log_format: str, **settings: Any) -> None:
    """Example: hanoi-server --listen 127.0.0.1:50051

    Serve Tower of Hanoi moves over gRPC, and over HTTP if asked.
    Prints `listening on HOST:PORT` once it answers.
    """
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # Its lines would break the log's format.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start an idle one a core.
    exit_unless_posix("hanoi-server")
    from hanoi_server.process import exit_within, prepare_process, wait_for_signal

    prepare_process()
    start_logging(as_json=log_format == "json")
    from hanoi_server.server import Server

    options = Options(**settings)
    server = Server(options)
    click.echo("\n".join(f"{name} on {address}" for name, address in server.addresses.items()))
    signal_name = wait_for_signal()
    log("stopping", signal=signal_name, open_streams=server.calls.streams.open)
    exit_within(options.grace, server.stop)
