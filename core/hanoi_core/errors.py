"""The errors that every package raises."""


class HanoiError(Exception):
    """The base of every error that this project raises."""


class InvalidInputError(HanoiError, ValueError):
    """A malformed number, peg, position, puzzle or file."""


class OutOfRangeError(HanoiError, IndexError):
    """A well-formed move number that the solution does not have."""
