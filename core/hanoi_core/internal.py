"""What our other packages need from the core, beyond its public names. Users get no promise."""

from hanoi_core.base_solution import BaseSolution, fewest_moves, numbering_of
from hanoi_core.blocks import (
    Pattern,
    Piece,
    join_pieces,
    moves_of,
    moves_of_columns,
    resized,
    steps_of,
)
from hanoi_core.board import Board, Objection
from hanoi_core.errors import RowError
from hanoi_core.formula import disk_of, peg_order, pegs_of
from hanoi_core.levels import heights_of, level_columns
from hanoi_core.limits import (
    MAX_DIGITS,
    MAX_DISKS,
    MAX_PEGS,
    MAX_SEARCH_STEPS,
    most_searched_disks,
    number_between,
    search_steps,
    whole_number,
)
from hanoi_core.local import LocalSolution, counts_of, pieces_of, sized_blocks
from hanoi_core.location import Location, location_of
from hanoi_core.names import describe_move, move_record, parse_peg, peg_name
from hanoi_core.numbering import Numbering
from hanoi_core.packed import SOURCES, TARGETS, move_byte, pack_move, unpack_column, unpack_move
from hanoi_core.puzzle import Puzzle, make_puzzle, puzzle_of
from hanoi_core.replay import Replay
from hanoi_core.rules import Rules, rules_for, third_peg
from hanoi_core.search_watcher import SearchWatcher, search_watcher, watching_searches
from hanoi_core.solvers import has_array_best_moves, needs_tables
from hanoi_core.solvers.counting import estimated_entries
from hanoi_core.solvers.solver import NUMBERS_WORTH_ARRAYS
from hanoi_core.svg import MAX_DRAWN_DISKS, disk_colour, draw_svg
from hanoi_core.table import batch_rows, record_batches, schema_for
from hanoi_core.values import Counts

__all__ = [
    "MAX_DIGITS",
    "MAX_DISKS",
    "MAX_DRAWN_DISKS",
    "MAX_PEGS",
    "MAX_SEARCH_STEPS",
    "NUMBERS_WORTH_ARRAYS",
    "SOURCES",
    "TARGETS",
    "BaseSolution",
    "Board",
    "Counts",
    "LocalSolution",
    "Location",
    "Numbering",
    "Objection",
    "Pattern",
    "Piece",
    "Puzzle",
    "Replay",
    "RowError",
    "Rules",
    "SearchWatcher",
    "batch_rows",
    "counts_of",
    "describe_move",
    "disk_colour",
    "disk_of",
    "draw_svg",
    "estimated_entries",
    "fewest_moves",
    "has_array_best_moves",
    "heights_of",
    "join_pieces",
    "level_columns",
    "location_of",
    "make_puzzle",
    "most_searched_disks",
    "move_byte",
    "move_record",
    "moves_of",
    "moves_of_columns",
    "needs_tables",
    "number_between",
    "numbering_of",
    "pack_move",
    "parse_peg",
    "peg_name",
    "peg_order",
    "pegs_of",
    "pieces_of",
    "puzzle_of",
    "record_batches",
    "resized",
    "rules_for",
    "schema_for",
    "search_steps",
    "search_watcher",
    "sized_blocks",
    "steps_of",
    "third_peg",
    "unpack_column",
    "unpack_move",
    "watching_searches",
    "whole_number",
]
