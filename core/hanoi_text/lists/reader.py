"""The name under which `play` still imports this."""

from hanoi_text.lists import read_move

__all__ = ["read_move"]
