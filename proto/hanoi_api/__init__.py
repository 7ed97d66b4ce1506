"""What both ends of the wire share. Only the generated code under `v1` is public."""
