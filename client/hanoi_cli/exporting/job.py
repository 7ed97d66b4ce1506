"""What an export writes, and the record of that in its folder."""

import json
from pathlib import Path
from typing import NamedTuple

from hanoi_cli.puzzle_options import PuzzleChoice
from hanoi_core import InvalidInputError, Solution
from hanoi_support.durable import drafting
from hanoi_support.words import brief
from hanoi_text.formats import FORMATS
from hanoi_text.moves_file import MovesFile

RECORD = "_export.json"
VERSION = 2  # Folders of version 1 have no checksums.

_MOST_PARTS = 100_000  # Each takes memory in the scheduler while it waits.
_USUAL_PART_MOVES = 1 << 24
_USUAL_MOST_PARTS = 10_000


class ExportJob(NamedTuple):
    """What an export writes. It travels to the workers."""

    puzzle: PuzzleChoice
    first: int
    last: int
    part_moves: int
    format: str
    levels: bool

    @property
    def parts(self) -> range:
        """The numbers of the parts. An empty range has one part too, which gives the columns."""
        count = max(0, self.last - self.first) // self.part_moves + 1
        return range(1, count + 1)

    def name(self, part: int) -> str:
        return f"part-{part:06}{FORMATS[self.format].ending}"

    def file(self, part: int, solution: Solution) -> MovesFile:
        first = self.first + (part - 1) * self.part_moves
        last = min(first + self.part_moves - 1, self.last)
        return MovesFile(solution, first, last, self.format, self.levels, highest=self.last)

    def record(self) -> dict[str, object]:
        """Returns the job as JSON's values. Large numbers are strings, lest a reader round them."""
        return {
            "disks": self.puzzle.disks,
            "pegs": self.puzzle.pegs,
            "rules": self.puzzle.rules,
            "start": str(self.puzzle.start),
            "goal": str(self.puzzle.goal),
            "first": str(self.first),
            "last": str(self.last),
            "part_moves": str(self.part_moves),
            "format": self.format,
            "levels": self.levels,
        }


def job_for(whole: MovesFile, part_moves: int | None) -> ExportJob:
    """Returns the job that writes a file's moves in parts of the given size, or the usual."""
    solution = whole.solution
    puzzle = PuzzleChoice(
        solution.disks, solution.pegs, solution.rules, str(solution.start), str(solution.goal)
    )
    part_moves = _checked_part_moves(part_moves, whole.moves)
    return ExportJob(puzzle, whole.first, whole.last, part_moves, whole.format, whole.levels)


def _checked_part_moves(asked: int | None, moves: int) -> int:
    if asked is None:
        multiple = moves // (_USUAL_PART_MOVES * _USUAL_MOST_PARTS) + 1
        return multiple * _USUAL_PART_MOVES
    fewest = max(1, (moves + _MOST_PARTS - 1) // _MOST_PARTS)
    if asked < fewest:
        raise InvalidInputError(
            f"--part-moves must be {brief(fewest)} or more: "
            f"a folder holds up to {_MOST_PARTS:,} parts"
        )
    return asked


def write_record(folder: Path, job: ExportJob) -> None:
    with drafting(folder / RECORD, force=True, hidden=True) as draft:
        draft.write_text(json.dumps({"version": VERSION, **job.record()}, indent=2) + "\n")


def check_record(folder: Path, job: ExportJob) -> int:
    """Returns the folder's format version. It raises unless the folder's record is this job's."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version = record["version"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InvalidInputError(f"{folder / RECORD} is not the record of an export") from None
    if version not in range(1, VERSION + 1):
        raise InvalidInputError(
            f"{folder / RECORD} has format version {brief(version)}, and this release "
            f"reads up to {VERSION}: upgrade hanoi-stream, or choose a new folder"
        )
    for name, value in job.record().items():
        if record.get(name) != value:
            raise InvalidInputError(
                f"{folder} holds another job, with {name} {brief(record.get(name))} and not "
                f"{brief(value)}: repeat that job's options, or choose a new folder"
            )
    return int(version)
