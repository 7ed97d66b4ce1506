"""Moves and boards as text, for the command line, the server and your own programs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hanoi_text.moves_file import Listing, format_moves
    from hanoi_text.verdicts import verify_text

__all__ = ["Listing", "format_moves", "verify_text"]
_HOMES = {"Listing": "moves_file", "format_moves": "moves_file", "verify_text": "verdicts"}


def __getattr__(name: str) -> object:
    """Imports on first use: a command that reads no list need not compile their patterns."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
