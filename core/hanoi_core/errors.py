"""The errors that every package raises."""


class HanoiError(Exception):
    """The base of every error that this project raises."""

    def __str__(self) -> str:
        return escaped(super().__str__())


class InvalidInputError(HanoiError, ValueError):
    """A malformed number, peg, position, puzzle or file."""


class OutOfRangeError(HanoiError, IndexError):
    """A well-formed move number that the solution does not have."""


def escaped(text: str) -> str:
    r"""Spells out each unprintable character but the line break. Errors quote users' file names.

    >>> print(escaped("a\x1b[2J\u202e.txt"))
    a\x1b[2J\u202e.txt
    """
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
