"""The routes' parameters. They are text, spelt as on the command line and read by its parsers."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import islice
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl

from hanoi_core import InvalidInputError, OutOfRangeError, Position
from hanoi_core.internal import (
    LocalSolution,
    make_puzzle,
    parse_peg,
)
from hanoi_server.http.problems import parameter_error
from hanoi_support.words import brief
from hanoi_text.notation import parse_number

T = TypeVar("T")

_LONGEST_QUERY = 8_000  # what proxies and caches can be relied on to pass


class Parameter(NamedTuple):
    description: str
    example: str | None = None
    default: str | None = None
    choices: Collection[str] = ()
    is_required: bool = False
    parse: Callable[[str], Any] = str


NUMBER = "written like 1000, 1e18, 2^64-1 or last"
BOARD = "each peg's stack from bottom to top"
PUZZLE = {  # a download's ETag depends on this order
    "disks": Parameter("0 to 10,000.", "3", is_required=True, parse=parse_number),
    "pegs": Parameter("3 to 15.", default="3", parse=parse_number),
    "source": Parameter("The tower's first peg: A, or 1, unless given.", parse=parse_peg),
    "target": Parameter("Its last peg: the last, or A if it starts there.", parse=parse_peg),
    "start": Parameter(f"In place of source: {BOARD}, such as 3,2/1/.", parse=Position),
    "goal": Parameter(f"In place of target: {BOARD}.", parse=Position),
    "rules": Parameter("classic, cyclic, adjacent, or a list like AB,BC,CA.", "cyclic", "classic"),
}
_BLAME_ORDER = "disks", "pegs", "rules", "source", "target", "start", "goal"
# Only after a power or `last`: elsewhere, as in 1+000, it may be a form's space.
_BARE_PLUS = re.compile(r"((?:\^|%5e|\*\*|%2a%2a)[0-9]++|last)\+(?=[0-9])", re.IGNORECASE)


class Query:
    """`changed` is the parameters that were given, less those that only repeat their default."""

    def __init__(self, text: str, parameters: Mapping[str, Parameter]) -> None:
        given = _split(text, parameters)
        self._parameters, self.changed = parameters, dict[str, str]()
        for name, parameter in parameters.items():
            value = given.get(name, parameter.default)
            if value is None and parameter.is_required:
                raise parameter_error(name, f"{name} is required")
            if value is None or value == parameter.default:
                continue
            if parameter.choices and value not in parameter.choices:
                choices = ", ".join(filter(None, parameter.choices))
                raise parameter_error(name, f"{name} cannot be {brief(value)}: use {choices}")
            self.changed[name] = value

    def __getitem__(self, name: str) -> str:
        return self.changed.get(name, self._parameters[name].default or "")

    def read(self, name: str, parse: Callable[[str], T]) -> T:
        """One parameter, with an error that names it."""
        try:
            return parse(self[name])
        except (InvalidInputError, OutOfRangeError) as error:
            hint = "; in a URL, + is a space and %2B a plus" * (" " in self[name])
            raise parameter_error(name, f"{error}{hint}") from None

    def solution(self, max_search: int) -> LocalSolution:
        parts = {n: self.read(n, PUZZLE[n].parse) for n in _BLAME_ORDER if n in self.changed}
        try:
            return LocalSolution(make_puzzle(**parts), max_search)
        except InvalidInputError:
            # Add the parts in order, and blame the first with which there is no such puzzle.
            for count, name in enumerate(parts, 1):
                try:
                    LocalSolution(make_puzzle(**dict(islice(parts.items(), count))), max_search)
                except InvalidInputError as error:
                    raise parameter_error(name, str(error)) from None
            raise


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
