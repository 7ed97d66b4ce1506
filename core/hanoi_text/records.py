"""Answers as JSON objects. Move numbers and counts are strings, which JavaScript cannot round."""

from dataclasses import asdict

from hanoi_core import Position, Solution, Verdict
from hanoi_core.internal import Counts, Location, move_record

Record = dict[str, object]


def json_number(number: int | None) -> str | None:
    return None if number is None else str(number)


def rules_record(solution: Solution) -> Record:
    """Returns the field `rules`, which is left out under the classic rules."""
    return {} if solution.rules == "classic" else {"rules": solution.rules}


def info_record(solution: Solution) -> Record:
    return {
        "disks": solution.disks,
        "pegs": solution.pegs,
        **rules_record(solution),
        "total_moves": str(solution.total_moves),
        "proven_shortest": solution.proven_shortest,
        "first_move": move_record(solution.move(1)) if solution.total_moves else None,
    }


def position_record(after: int, position: Position) -> Record:
    return {"after": str(after), "position": position.stacks}


def location_record(location: Location) -> Record:
    return {
        "after": json_number(location.after),
        "moves_to_goal": json_number(location.moves_to_goal),
        "best_move": move_record(location.best_move) if location.best_move else None,
    }


def counts_record(counts: Counts) -> Record:
    return {
        "counts": [
            {"disk": disk, "source": source, "target": target, "count": str(count)}
            for (disk, source, target), count in counts.items()
        ]
    }


def verdict_record(verdict: Verdict) -> Record:
    illegal = None
    if verdict.illegal:
        illegal = asdict(verdict.illegal) | {"number": str(verdict.illegal.number)}
    return {
        "solved": verdict.solved,
        "optimal": verdict.optimal,
        "legal_moves": str(verdict.legal_moves),
        "illegal": illegal,
        "first_wasted": json_number(verdict.first_wasted),
        "moves_to_goal": json_number(verdict.moves_to_goal),
        "position": verdict.position.stacks,
    }
