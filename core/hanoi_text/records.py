"""Answers as JSON objects. Move numbers and counts are strings, which JavaScript cannot round."""

from dataclasses import asdict

from hanoi_core import Move, Position, Solution, Verdict
from hanoi_core.internal import move_record

Record = dict[str, object]


def json_number(number: int | None) -> str | None:
    return None if number is None else str(number)


def rules_record(solution: Solution) -> Record:
    """The classic rules go without saying."""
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


def location_record(after: int | None, moves_to_goal: int | None, best_move: Move | None) -> Record:
    return {
        "after": json_number(after),
        "moves_to_goal": json_number(moves_to_goal),
        "best_move": best_move and move_record(best_move),
    }


def verdict_record(verdict: Verdict) -> Record:
    illegal = verdict.illegal
    return {
        "solved": verdict.solved,
        "optimal": verdict.optimal,
        "legal_moves": str(verdict.legal_moves),
        "illegal": illegal and {**asdict(illegal), "number": str(illegal.number)},
        "first_wasted": json_number(verdict.first_wasted),
        "moves_to_goal": json_number(verdict.moves_to_goal),
        "position": verdict.position.stacks,
    }
