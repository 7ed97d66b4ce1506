import io
import sys
import textwrap

import click

from hanoi_cli.reporting import ExitCode, wants_colour
from hanoi_cli.solving import Solving
from hanoi_core import InvalidInputError, Solution
from hanoi_core.internal import Board, describe_move, peg_name
from hanoi_support.words import brief, counted, grouped
from hanoi_text.drawing import draw
from hanoi_text.lists.judging import read_move

# A pipe may never end, so its lines are limited in length and in number.
_LONGEST_LINE = 4_096
_MOST_SPARE_LINES = 50_000


class _Game:
    def __init__(self, solution: Solution) -> None:
        self.board = Board(solution.puzzle)
        self.moves: list[tuple[int, int]] = []
        self._solution = solution

    def instructions(self) -> str:
        """Returns the rules of this puzzle, and what to type."""
        rules = self._solution.puzzle.rules
        text = "Move one disk at a time, from the top of one peg to the top of another. "
        text += "A disk may never go on a smaller one."
        if not rules.is_classic:
            moves = [f"{peg_name(source)} to {peg_name(target)}" for source, target in rules.pairs]
            text += f" Only these moves are allowed: {', '.join(moves)}."
        return f"{textwrap.fill(text, 80)}\n{self._what_to_type()}"

    def answer(self, typed: str) -> str:
        """Does what one line of input asks, and returns the reply."""
        if typed == "hint":
            return self._hint()
        if typed in ("help", "?"):
            return self.instructions()
        if typed == "undo":
            return self._undo()
        return self._move(typed)

    def picture(self) -> str:
        return draw(self.board.position, wants_colour())

    def _what_to_type(self) -> str:
        source, target = self._solution.puzzle.rules.pairs[0]
        example = f"{peg_name(source)} {peg_name(target)}".lower()
        return f"Type two pegs, such as `{example}`, or `hint`, `undo` or `quit`."

    def _move(self, typed: str) -> str:
        move = read_move(typed, self.board)
        if not move:
            return f"{brief(typed)} is not a move. {self._what_to_type()}"
        objection = self.board.move(*move)
        if objection:
            return f"That move is illegal: {objection.detail}."
        self.moves.append(move[:2])
        return self.picture()

    def _undo(self) -> str:
        if not self.moves:
            return "There is nothing to undo."
        source, target = self.moves.pop()
        self.board.take_back(source, target)
        return self.picture()

    def _hint(self) -> str:
        position = self.board.position
        try:
            move = self._solution.best_move(position)
        except InvalidInputError as error:
            # The board is past the search's limit, so only the solution's own move can be given.
            after = self._solution.locate(position)
            if after is None:
                return f"No hint: {error}."
            move = self._solution.move(after + 1)
        if not move:
            return "This is the goal."
        return f"Hint: move {describe_move(move.disk, move.source, move.target)}."


@click.command(cls=Solving, short_help="Play the game.")
def play(solution: Solution) -> None:
    """Example: hanoi play 3

    Play the game: type two pegs, such as `a c`, or `hint`, `undo` or `quit`.
    It reads a pipe too. Exits 1 if the puzzle is left unsolved.
    """
    game = _Game(solution)
    click.echo(f"Reach this board:\n{draw(solution.goal, wants_colour())}\n")
    click.echo(game.instructions())
    click.echo(game.picture())
    _take_turns(game, solution.total_moves)
    taken = counted(len(game.moves), "move")
    if not game.board.is_at_goal:
        click.echo(f"Not solved after {taken}.")
        sys.exit(ExitCode.ANSWER_IS_NO)
    least = "minimum" if solution.proven_shortest else "presumed minimum"
    click.echo(f"Solved in {taken}; the {least} is {grouped(solution.total_moves)}.")


def _take_turns(game: _Game, total_moves: int) -> None:
    """Answers each line until the goal is reached, the player quits, or the input ends."""
    lines = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace")
    lines_read = 0
    while not game.board.is_at_goal:
        if lines.isatty():
            click.echo(f"move {len(game.moves) + 1}> ", nl=False, err=True)
        line = lines.readline(_LONGEST_LINE + 1)
        lines_read += 1
        if len(line) > _LONGEST_LINE or "\0" in line:
            raise InvalidInputError(f"expected text, up to {_LONGEST_LINE:,} characters a line")
        useful_lines = min(len(game.moves), total_moves)
        if lines_read - useful_lines > _MOST_SPARE_LINES:
            raise InvalidInputError(f"gave up after {_MOST_SPARE_LINES:,} needless lines of input")
        typed = line.strip().lower()
        if not line or typed in ("quit", "q", "exit"):
            return
        if typed:
            click.echo(game.answer(typed))
