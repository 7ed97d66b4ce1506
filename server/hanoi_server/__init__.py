"""The `hanoi-server` program. It has no Python interface."""
