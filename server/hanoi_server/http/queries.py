"""The routes' parameters. They are text, spelt as on the command line and read by its parsers."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl

from hanoi_core import InvalidInputError, OutOfRangeError, Position
from hanoi_core.internal import LocalSolution, make_puzzle, numbering_of, parse_peg
from hanoi_server.http.problems import parameter_error
from hanoi_support.words import brief
from hanoi_text.notation import parse_number

T = TypeVar("T")

_LONGEST_QUERY = 8_000  # Proxies and caches can be relied on to pass this much.


class Parameter(NamedTuple):
    description: str
    example: str | None = None
    default: str | None = None
    choices: Collection[str] = ()
    is_required: bool = False
    parse: Callable[[str], Any] = str


NUMBER = "written like 1000, 1e18, 2^64-1 or last"
BOARD = "each peg's stack from bottom to top"
PUZZLE = {  # A download's ETag depends on this order.
    "disks": Parameter("0 to 10,000.", "3", is_required=True, parse=parse_number),
    "pegs": Parameter("3 to 15.", default="3", parse=parse_number),
    "source": Parameter("The tower's first peg: A, or 1, unless given.", parse=parse_peg),
    "target": Parameter("Its last peg: the last, or A if it starts there.", parse=parse_peg),
    "start": Parameter(f"In place of source: {BOARD}, such as 3,2/1/.", parse=Position),
    "goal": Parameter(f"In place of target: {BOARD}.", parse=Position),
    "rules": Parameter("classic, cyclic, adjacent, or a list like AB,BC,CA.", "cyclic", "classic"),
}
RANGE = {
    "first": Parameter(f"The first move, {NUMBER}.", default="1"),
    "last": Parameter("The last move, included."),
    "count": Parameter("How many moves, in place of last."),
}
_BLAME_ORDER = "disks", "pegs", "rules", "source", "target", "start", "goal"
# A bare + is a plus only after a power or `last`. Elsewhere, as in 1+000, it may be a form's space.
_BARE_PLUS = re.compile(r"((?:\^|%5e|\*\*|%2a%2a)[0-9]++|last)\+(?=[0-9])", re.IGNORECASE)


class Query:
    """`changed` holds the parameters that were given, less those that only repeat their default."""

    def __init__(self, text: str, parameters: Mapping[str, Parameter]) -> None:
        given = _split(text, parameters)
        self._parameters = parameters
        self.changed: dict[str, str] = {}
        for name, parameter in parameters.items():
            value = given.get(name, parameter.default)
            if value is None and parameter.is_required:
                raise parameter_error(name, f"{name} is required")
            if value is None or value == parameter.default:
                continue
            if parameter.choices and value not in parameter.choices:
                choices = ", ".join(choice for choice in parameter.choices if choice)
                raise parameter_error(name, f"{name} cannot be {brief(value)}: use {choices}")
            self.changed[name] = value

    def __getitem__(self, name: str) -> str:
        return self.changed.get(name, self._parameters[name].default or "")

    def read(self, name: str, parse: Callable[[str], T]) -> T:
        """Returns what `parse` makes of one parameter. If it raises, the error names that one."""
        try:
            return parse(self[name])
        except (InvalidInputError, OutOfRangeError) as error:
            detail = str(error)
            if " " in self[name]:
                detail += "; in a URL, + is a space and %2B a plus"
            raise parameter_error(name, detail) from None

    def solution(self, max_search: int) -> LocalSolution:
        """Returns the puzzle's solution, which solves nothing until it is asked for a move."""
        given = [name for name in _BLAME_ORDER if name in self.changed]
        parts = {name: self.read(name, PUZZLE[name].parse) for name in given}
        try:
            return LocalSolution(make_puzzle(**parts), max_search)
        except InvalidInputError:
            _blame_a_part(parts, max_search)
            raise

    def range(self, solution: LocalSolution) -> tuple[int, int]:
        """Returns the first and the last move that the parameters in `RANGE` ask for."""
        total = solution.total_moves
        checked = numbering_of(solution).range
        first, last = self.read("first", lambda text: checked(parse_number(text, total), None))
        if "last" in self.changed and "count" in self.changed:
            raise parameter_error("count", "give last or count, not both")
        if "last" in self.changed:
            return self.read("last", lambda text: checked(first, parse_number(text, total)))
        if "count" in self.changed:
            return self.read("count", lambda text: checked(first, None, parse_number(text)))
        return first, last


def _blame_a_part(parts: dict[str, Any], max_search: int) -> None:
    """Adds the parts in order, and raises for the first with which there is no such puzzle."""
    so_far = {}
    for name, value in parts.items():
        so_far[name] = value
        try:
            LocalSolution(make_puzzle(**so_far), max_search)
        except InvalidInputError as error:
            raise parameter_error(name, str(error)) from None


def _split(text: str, names: Collection[str]) -> dict[str, str]:
    pairs = parse_qsl(_BARE_PLUS.sub(r"\1%2B", text), keep_blank_values=True)
    if len(text) > _LONGEST_QUERY:
        longest, _ = max(pairs, key=lambda pair: len(pair[1]), default=("", ""))
        detail = f"the query has {len(text):,} characters, and the limit is {_LONGEST_QUERY:,}"
        raise parameter_error(longest, f"{detail}: for a large board, use gRPC or `hanoi`", 414)
    given: dict[str, str] = {}
    for name, value in pairs:
        if name not in names:
            raise parameter_error(name, f"{brief(name)} is not a parameter of this route")
        if name in given:
            raise parameter_error(name, f"{brief(name)} is given more than once: give it once")
        given[name] = value
    return given
