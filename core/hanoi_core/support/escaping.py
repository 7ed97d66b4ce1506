"""Text that may hold a user's file names, made safe for a terminal or a log."""


def escaped(text: str) -> str:
    r"""Spells out every unprintable character but the line break.

    >>> print(escaped("a\x1b[2J\u202e.txt"))
    a\x1b[2J\u202e.txt
    """
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
