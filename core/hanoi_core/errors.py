"""The errors that every package raises."""

from hanoi_core.support.escaping import escaped


class HanoiError(Exception):
    """The base of every error that this project raises."""

    def __str__(self) -> str:
        return escaped(super().__str__())


class InvalidInputError(HanoiError, ValueError):
    """A malformed number, peg, position, puzzle or file."""


class OutOfRangeError(HanoiError, IndexError):
    """A well-formed move number that the solution does not have."""
