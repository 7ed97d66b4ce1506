import io
import sys

import click

from hanoi_cli.reporting import ExitCode, wants_colour
from hanoi_cli.solving import Solving
from hanoi_core import InvalidInputError, Solution
from hanoi_core.internal import Board, describe_move
from hanoi_support.words import brief, counted, grouped
from hanoi_text.drawing import draw
from hanoi_text.lists.judging import read_move

_HELP = "Type two pegs, such as `a c`, or `hint`, `undo` or `quit`."
_LONGEST_LINE, _MOST_SPARE_LINES = 4_096, 50_000  # a pipe may never end


class _Game:
    def __init__(self, solution: Solution) -> None:
        self.board, self.moves = Board(solution.puzzle), list[tuple[int, int]]()
        self._solution = solution

    def answer(self, typed: str) -> str:
        if typed == "hint":
            return self._hint()
        if typed in ("help", "?"):
            return _HELP
        if typed == "undo":
            if not self.moves:
                return "There is nothing to undo."
            self.board.take_back(*self.moves.pop())
        elif not (move := read_move(typed, self.board)):
            return f"{brief(typed)} is not a move. {_HELP}"
        elif objection := self.board.move(*move):
            return f"That move is illegal: {objection.detail}."
        else:
            self.moves.append(move[:2])
        return draw(self.board.position, wants_colour())

    def _hint(self) -> str:
        position, solution = self.board.position, self._solution
        try:
            move = solution.best_move(position)
        except InvalidInputError as error:
            if (after := solution.locate(position)) is None:
                return f"No hint: {error}."
            move = solution.move(after + 1)  # which is presumed best
        return f"Hint: move {describe_move(*move[1:])}." if move else "This is the goal."


@click.command(cls=Solving, short_help="Play the game.")
def play(solution: Solution) -> None:
    """Example: hanoi play 3

    Play the game: type two pegs, such as `a c`, or `hint`, `undo` or `quit`.
    It reads a pipe too. Exits 1 if the puzzle is left unsolved.
    """
    game, goal, lines_read = _Game(solution), solution.goal, 0
    lines = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace")
    start, end = draw(solution.start, wants_colour()), draw(goal, wants_colour())
    click.echo(f"Reach this board:\n{end}\n\n{_HELP}\n{start}")
    while game.board.position != goal:
        if lines.isatty():
            click.echo(f"move {len(game.moves) + 1}> ", nl=False, err=True)
        line, lines_read = lines.readline(_LONGEST_LINE + 1), lines_read + 1
        if len(line) > _LONGEST_LINE or "\0" in line:
            raise InvalidInputError(f"expected text, up to {_LONGEST_LINE:,} characters a line")
        if lines_read - min(len(game.moves), solution.total_moves) > _MOST_SPARE_LINES:
            raise InvalidInputError(f"gave up after {_MOST_SPARE_LINES:,} needless lines of input")
        if not line or (typed := line.strip().lower()) in ("quit", "q", "exit"):
            click.echo(f"Not solved after {counted(len(game.moves), 'move')}.")
            sys.exit(ExitCode.ANSWER_IS_NO)
        if typed:
            click.echo(game.answer(typed))
    least = "minimum" if solution.proven_shortest else "presumed minimum"
    taken = counted(len(game.moves), "move")
    click.echo(f"Solved in {taken}; the {least} is {grouped(solution.total_moves)}.")
