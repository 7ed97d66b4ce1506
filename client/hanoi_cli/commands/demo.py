"""`hanoi demo`: a server, a client, and ten billion moves between them."""

import os
import resource
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import click

from hanoi_cli.progress_bar import ProgressBar
from hanoi_core import HanoiError, Solution
from hanoi_support.caches import KIB, MIB
from hanoi_text import format_moves
from hanoi_text.quantities import size

_MIDDLE = 2**63
_STREAMED = 10**10


@click.command(short_help="Start a server and stream ten billion moves from it.")
def demo() -> None:
    """Example: hanoi demo

    Start a hanoi-server, stream and checksum ten billion moves of 64 disks, and stop it.
    """
    with _server() as address:
        # This import comes late, because a child's peak memory starts at its parent's.
        from hanoi_client import Client

        click.echo(f"Started hanoi-server on {address}.")
        with Client(address) as client:
            solution = client.solve(64)
            click.echo(f"64 disks take {solution.total_moves:,} moves. Around move 2^63:\n")
            click.echo(b"".join(format_moves(solution, _MIDDLE - 2, _MIDDLE + 2)))
            _stream(solution)
            click.echo(f"They repeat, so only {size(client.bytes_received)} crossed the wire.")
    server_peak = _peak_mib(resource.RUSAGE_CHILDREN)
    own_peak = _peak_mib(resource.RUSAGE_SELF)
    click.echo(f"Peak memory: server {server_peak} MiB, client {own_peak} MiB. Server stopped.")


@contextmanager
def _server() -> Iterator[str]:
    """Runs a server that has the default settings, and yields its address."""
    command = [sys.executable, "-Pm", "hanoi_server", "--listen", "127.0.0.1:0"]
    defaults = {
        name: os.environ[name] for name in os.environ if not name.startswith("HANOI_SERVER")
    }
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=defaults
    ) as process:
        try:
            assert process.stdout
            line = process.stdout.readline()
            if not line:
                _, complaint = process.communicate()
                raise HanoiError(f"the server did not start: {complaint.strip()}")
            yield line.split()[-1]
        finally:
            process.terminate()
            process.wait()


def _stream(solution: Solution) -> None:
    received = 0
    checksum = 0
    began = time.perf_counter()
    with ProgressBar(delay=0) as bar:
        bar.update(0, _STREAMED)
        for block in solution.blocks(_MIDDLE, _MIDDLE + _STREAMED - 1):
            received += len(block.packed)
            checksum = zlib.crc32(block.packed, checksum)
            bar.update(received, _STREAMED)
    seconds = time.perf_counter() - began
    click.echo(
        f"Streamed {received:,} moves from there, and read each into a CRC-32 ({checksum:08x}).\n"
        f"That took {seconds:.2f} s: {received / seconds / 1e9:.1f} billion moves a second."
    )


def _peak_mib(who: int) -> int:
    unit = 1 if sys.platform == "darwin" else KIB  # macOS counts bytes.
    return resource.getrusage(who).ru_maxrss * unit // MIB
