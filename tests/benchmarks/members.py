"""Every public member and format on each kind of puzzle, as one table, so that a cliff shows."""

import random
from itertools import islice

import numpy as np

from hanoi_core import Position, solve, verify
from hanoi_text import format_moves, verify_text
from hanoi_text.formats import FORMATS
from tests.benchmarks.measuring import drain, heading, seconds

ENOUGH_SECONDS = 0.02
FEWEST_ROUNDS = 3  # In a single round, one garbage collection would look like a cliff.
MOST_ROUNDS = 20


def scattered(disks, seed, pegs=3):
    placement = random.Random(seed).choices(range(1, pegs + 1), k=disks)
    return Position.from_placement(placement, pegs)


def between_boards(disks, pegs=3, **options):
    ends = {"start": scattered(disks, 1, pegs), "goal": scattered(disks, 2, pegs)}
    return {"disks": disks, "pegs": pegs, **ends, **options}


# Those marked * go past move 2^64.
PUZZLES = {
    "classic 13": {"disks": 13},
    "classic 57": {"disks": 57, "source": 2},
    "classic 700*": {"disks": 700},
    "boards 13": between_boards(13),
    "boards 57": between_boards(57),
    "boards 700*": between_boards(700),
    "rules 9": {"disks": 9, "rules": "AB,BC,CA,AC", "source": 3},
    "rules 37": between_boards(37, rules="cyclic"),
    "rules 150*": {"disks": 150, "rules": "adjacent"},
    "4 pegs 8, searched": between_boards(8, pegs=4),
    "4 pegs 11": {"disks": 11, "pegs": 4},
    "4 pegs 350": {"disks": 350, "pegs": 4},
    "4 pegs 2,500*": {"disks": 2_500, "pegs": 4},
    "7 pegs 8": {"disks": 8, "pegs": 7},
    "7 pegs 6,000": {"disks": 6_000, "pegs": 7},
}


def members(puzzle):
    """Returns each row's work, and how many calls, moves, numbers or boards that work is."""
    s, rng = solve(**puzzle), random.Random(2)
    total = s.total_moves
    numbers = [rng.randint(1, total) for _ in range(20_000)]
    few = numbers[:20]
    positions = [s.position(k - 1) for k in few]
    # Many pegs have a best move only near the goal, where a search reaches.
    near = positions if s.proven_shortest else [s.position(total - 1 - k % 5) for k in few]
    boards = np.array([position.placement for position in near] * 100, np.uint8)
    steps = [(position, *s.move(k)[2:]) for position, k in zip(positions, few, strict=True)]
    first = total // 3 + 1

    def each(member, values):
        return lambda: drain(map(member, values)), len(values)

    def ranged(read, most):
        last = min(total, first + most - 1)
        return lambda: drain(read(first, last)), last - first + 1

    def listing(**options):
        return ranged(lambda first, last: format_moves(s, first, last, **options), 200_000)

    pairs = [move[2:] for move in islice(s, 20_000)]
    sentences = "".join(f"Move from {source} to {target}.\n" for source, target in pairs[:1_000])
    return {
        "`solve`, and move 1": (lambda: solve(**puzzle).move(1), 1),
        "`start`": (lambda: s.start, 1),
        "`shards(8)`": (lambda: s.shards(8), 1),
        "`move`": each(s.move, few),
        "`in`": each(s.__contains__, s.moves_at(few)),
        "`position`": each(s.position, few),
        "`locate`": each(s.locate, positions),
        "`locate`, of a string": each(s.locate, list(map(str, positions))),
        "`legal_moves`": each(s.legal_moves, positions),
        "`after_move`": each(lambda step: s.after_move(*step), steps),
        "`moves_to_goal`": each(s.moves_to_goal, near),
        "`best_move`": each(s.best_move, near),
        "`counts`": (lambda: s.counts(first), 1),
        "`moves_at`, a number": (lambda: s.moves_at(numbers), len(numbers)),
        "`columns_at`, a number": (lambda: s.columns_at(numbers), len(numbers)),
        "`placements_at`, a number": (lambda: s.placements_at(numbers[:2_500]), 2_500),
        "`best_moves`, a board": (lambda: s.best_moves(boards), len(boards)),
        "`verify`, a move": (lambda: verify(s, pairs), len(pairs)),
        "`verify_text`, a move": (lambda: verify_text(s, sentences), len(pairs[:1_000])),
        "`moves`, a move": ranged(s.moves, 50_000),
        "`steps`, a move": ranged(s.steps, 50_000),
        "`blocks`, a move": ranged(s.blocks, 10**7),
        "`to_arrow`, a move": ranged(s.to_arrow, 200_000),
        **{f"{name}, a move": listing(format=name) for name in FORMATS},
        "csv with levels, a move": listing(format="csv", levels=True),
        "parquet with levels, a move": listing(format="parquet", levels=True),
    }


def microseconds(work, count):
    """Times the work once its caches are warm, and takes the best of a few rounds."""
    rounds = int(ENOUGH_SECONDS / seconds(work))
    rounds = min(max(rounds, FEWEST_ROUNDS), MOST_ROUNDS)
    return 1e6 * min(seconds(work) for _ in range(rounds)) / count


def run(_):
    columns = [
        {name: microseconds(*work) for name, work in members(puzzle).items()}
        for puzzle in PUZZLES.values()
    ]
    heading("Microseconds for each member, by kind of puzzle and disks", "member", *PUZZLES)
    for name in columns[0]:
        cells = (f"{float(f'{column[name]:.2g}'):,g}" for column in columns)
        print(f"| {name} | {' | '.join(cells)} |")
