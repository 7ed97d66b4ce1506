"""The `hanoi` program. It has no Python interface."""
