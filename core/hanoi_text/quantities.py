"""Times and sizes in round figures, however large."""

from decimal import Decimal

_YEAR = 31_557_600
_TIMES = {
    "trillion years": 10**12 * _YEAR,
    "billion years": 10**9 * _YEAR,
    "million years": 10**6 * _YEAR,
    "years": _YEAR,
    "days": 86_400,
    "hours": 3_600,
    "minutes": 60,
    "seconds": 1,
}
_SIZES = {"PB": 10**15, "TB": 10**12, "GB": 10**9, "MB": 10**6, "kB": 10**3, "bytes": 1}


def duration(moves: int, rate: float) -> str:
    """Returns how long some moves take, at `rate` moves a second.

    >>> duration(2**64 - 1, rate=1)
    '585 billion years'
    """
    return _rounded(moves / Decimal(rate), _TIMES, "years")


def size(count: int) -> str:
    return _rounded(Decimal(count), _SIZES, "bytes")


def _rounded(amount: Decimal, units: dict[str, int], unit_when_huge: str) -> str:
    if amount >= 1000 * max(units.values()):
        return f"{amount / units[unit_when_huge]:.2e} {unit_when_huge}"
    smallest = list(units)[-1]
    unit = next((name for name, worth in units.items() if amount >= worth), smallest)
    three_digits = float(f"{amount / units[unit]:.3g}")
    if three_digits == 1 and " " not in unit:  # It is "1 year", but "1 million years".
        unit = unit.removesuffix("s")
    return f"{three_digits:,g} {unit}"
