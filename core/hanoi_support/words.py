"""How values are spelt in text for people."""

import reprlib

_MOST_PRINTABLE_BITS = 14_000  # str() refuses more than 4,300 digits.


def brief(value: object, longest: int = 40) -> str:
    """Returns `value` on one short line, whatever its size and whatever it contains.

    >>> brief(2**200)
    '160693804425...835301376 (61 digits)'
    """
    if isinstance(value, str):
        if len(value) <= longest:
            return repr(value)
        return f"{value[:longest] + '...'!r} ({len(value):,} characters)"
    if not isinstance(value, int):
        try:
            return reprlib.repr(value)
        except ValueError:  # It holds a number that is too long to print.
            return f"a {type(value).__name__}"
    if value.bit_length() > _MOST_PRINTABLE_BITS:
        return f"<a number of {value.bit_length():,} bits>"
    digits = str(value)
    if len(digits) <= longest:
        return digits
    return f"{shortened(value, longest)} ({len(digits):,} digits)"


def shortened(number: int, longest: int = 40) -> str:
    """Returns a number's digits, without their middle if there are more than `longest`."""
    digits = str(number)
    return digits if len(digits) <= longest else f"{digits[:12]}...{digits[-9:]}"


def grouped(number: int) -> str:
    """Returns a number with thousands separators, or shortened if it would fill the line."""
    return f"{number:,}" if number < 10**30 else brief(number, longest=30)


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{grouped(number)} {noun}{ending}"
