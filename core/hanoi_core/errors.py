"""The errors that the core raises."""

from hanoi_support.errors import HanoiError, InvalidInputError

__all__ = ["HanoiError", "InvalidInputError", "OutOfRangeError"]


class OutOfRangeError(HanoiError, IndexError):
    """A well-formed move number that the solution does not have."""
