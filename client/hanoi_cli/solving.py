"""The kind of command that takes a puzzle, and solves it here or through a server."""

from contextlib import nullcontext
from typing import Any

import click

from hanoi_cli.options import NUMBER
from hanoi_cli.progress_bar import showing_searches
from hanoi_cli.puzzle_options import PUZZLE_OPTIONS, RANGE_OPTIONS, read_puzzle, with_checked_range
from hanoi_cli.server_options import SERVER_OPTIONS, read_server


class Solving(click.Command):
    """A command whose function gets a `solution`, in place of DISKS and the shared options.

    With `ranged`, the function also gets a checked range, as the numbers `first` and `last`.
    With `passes_server`, it also gets `server`, which is a `Server`, or None without --server.
    """

    def __init__(
        self,
        ranged: bool = False,
        needs_disks: bool = True,
        passes_server: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(**settings)
        disks = click.Argument(["disks"], type=NUMBER, required=needs_disks)
        range_options = RANGE_OPTIONS if ranged else []
        self.params = [disks, *range_options, *self.params, *PUZZLE_OPTIONS, *SERVER_OPTIONS]
        self._is_ranged = ranged
        self._passes_server = passes_server

    def invoke(self, ctx: click.Context) -> None:
        assert self.callback
        puzzle, options = read_puzzle(**ctx.params)
        server, options = read_server(**options)
        if self._passes_server:
            options["server"] = server
        connection = server.connect() if server else nullcontext()
        with connection as client, showing_searches():
            solution = puzzle.solve(client)
            if self._is_ranged:
                options = with_checked_range(solution, **options)
            ctx.invoke(self.callback, solution=solution, **options)
