"""Moves and boards as text, for the command line, the server and your own programs."""

from hanoi_text.moves_file import Listing, format_moves
from hanoi_text.verdicts import verify_text

__all__ = ["Listing", "format_moves", "verify_text"]
