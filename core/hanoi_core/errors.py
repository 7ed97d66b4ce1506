"""The errors that the core raises."""

from hanoi_support.errors import HanoiError, InvalidInputError

__all__ = ["HanoiError", "InvalidInputError", "OutOfRangeError", "RowError"]


class OutOfRangeError(HanoiError, IndexError):
    """A well-formed move number that the solution does not have."""


class RowError(InvalidInputError):
    """One row of the argument `name` is refused. `index` counts from 0, as Python does."""

    def __init__(self, name: str, index: int, reason: str) -> None:
        super().__init__(f"row {index + 1} ({name}[{index}]): {reason}")
        self.name = name
        self.index = index
        self.reason = reason

    def __reduce__(self) -> tuple[object, ...]:
        return RowError, (self.name, self.index, self.reason)
