"""What every package needs, and has no mathematics in it."""
