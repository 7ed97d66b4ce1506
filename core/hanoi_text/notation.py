"""Numbers as people type them."""

import math
import re

from hanoi_core import InvalidInputError
from hanoi_core.internal import MAX_DIGITS
from hanoi_support.words import brief

_DECIMAL = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+(?:_[0-9]+)*"
_TERM = re.compile(
    rf"""(?P<sign>^|[+-])\s*
    (?: (?P<last>last)
      | (?P<prefixed>0x[0-9a-f]+(?:_[0-9a-f]+)*|0b[01]+(?:_[01]+)*)
      | (?P<digits>{_DECIMAL})
        (?: \s*(?:\^|\*\*)\s*(?P<power>[0-9]+) | (?:\.(?P<fraction>[0-9]+))?e\+?(?P<tens>[0-9]+) )?
    )\s*""",
    re.VERBOSE,
)
_LIMIT = 10**MAX_DIGITS
# A server reads a number before it knows the request's cost, so a sum may not be much work.
_MOST_TERMS = 100
_MOST_BITS = 5 * _LIMIT.bit_length()


def parse_number(text: str, last: int | None = None) -> int:
    """Reads a number exactly, with no `eval`. If `last` is given, the word "last" stands for it.

    >>> [parse_number(text) for text in ("1,000", "1.5e3", "0xff", "2^10-1")]
    [1000, 1500, 255, 1023]
    """
    if len(text) > 2 * MAX_DIGITS:
        raise _too_large(text)
    if len(text) <= MAX_DIGITS and text.isascii() and text.isdigit():
        return int(text)
    if not text.strip():
        raise InvalidInputError("the number is missing")
    total = _sum_of_terms(text, last)
    if total < 0:
        raise InvalidInputError(f"{brief(text)} is negative, which no number here may be")
    if total >= _LIMIT:
        raise _too_large(text)
    return total


def _sum_of_terms(text: str, last: int | None) -> int:
    typed = text.strip().lower()
    index = total = terms = bits = 0
    while index < len(typed):
        term = _TERM.match(typed, index)
        if not term or (term["last"] and last is None) or (index == 0 and term["sign"]):
            or_last = "" if last is None else " or last"
            raise InvalidInputError(
                f"{brief(text)} is not a whole number from 0 up: write it like 1000000, "
                f"1,000,000, 1e18, 0xff or 2^64-1{or_last}"
            )
        value = (last or 0) if term["last"] else _value(term, text)
        total += -value if term["sign"] == "-" else value
        index = term.end()
        terms += 1
        bits += value.bit_length()
        if terms > _MOST_TERMS or bits > _MOST_BITS:
            raise InvalidInputError(
                f"{brief(text)} is too long a sum: the limit is {_MOST_TERMS} terms, "
                f"of {5 * MAX_DIGITS:,} digits in all"
            )
    return total


def _value(term: re.Match[str], text: str) -> int:
    if term["prefixed"]:
        return int(term["prefixed"], 0)
    fraction = term["fraction"] or ""
    exponent = term["power"] or term["tens"] or "0"
    digits = re.sub("[,_]", "", term["digits"]) + fraction
    if len(digits) > MAX_DIGITS or len(exponent) > 9:
        raise _too_large(text)
    base = int(digits) if term["power"] else 10
    if base > 1 and int(exponent) * math.log10(base) > MAX_DIGITS:
        raise _too_large(text)
    power: int = base ** int(exponent)
    if term["power"]:
        return power
    whole, rest = divmod(int(digits) * power, int(10 ** len(fraction)))
    if rest:
        raise InvalidInputError(f"{brief(text)} is not a whole number")
    return whole


def _too_large(text: str) -> InvalidInputError:
    return InvalidInputError(f"{brief(text)} is too large: the limit is {MAX_DIGITS:,} digits")


def parse_amount(text: str) -> float:
    """Reads a rate or a time, which may have a fraction."""
    try:
        is_fraction = re.fullmatch(r"[0-9]*\.[0-9]+|[0-9.]+e-[0-9]+", text.strip())
        amount = float(text if is_fraction else parse_number(text))
    except (ValueError, OverflowError):
        amount = math.nan
    if not 1e-9 <= amount <= 1e30:
        raise InvalidInputError(f"{brief(text)} is not a number from 1e-9 to 1e30, such as 2.5")
    return amount


def parse_shard(text: str) -> tuple[int, int]:
    part, slash, parts = text.partition("/")
    if not slash or not 1 <= parse_number(part) <= parse_number(parts):
        raise InvalidInputError(f"{brief(text)} is not a shard: write I/N, with I from 1 to N")
    return parse_number(part), parse_number(parts)
