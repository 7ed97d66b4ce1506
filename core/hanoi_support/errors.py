"""The base of our errors, and the error for bad input. `hanoi_core` exports both."""


class HanoiError(Exception):
    """The base of every error that this project raises."""

    def __str__(self) -> str:
        return escaped(super().__str__())


class InvalidInputError(HanoiError, ValueError):
    """A malformed number, peg, position, puzzle or file."""


def escaped(text: str) -> str:
    r"""Spells out each unprintable character but the line break. Errors quote users' file names.

    >>> print(escaped("a\x1b[2J\u202e.txt"))
    a\x1b[2J\u202e.txt
    """
    return "".join(map(_escaped_character, text))


def _escaped_character(character: str) -> str:
    if character.isprintable() or character == "\n":
        return character
    return ascii(character).strip("'")
