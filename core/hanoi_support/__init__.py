"""Helpers that every package uses. They know nothing of the puzzle."""
