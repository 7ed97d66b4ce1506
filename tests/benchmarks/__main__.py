"""Prints each figure beside its target, and exits 1 if a target is missed."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.benchmarks.measuring import missed

GROUPS = """everyday members streaming tables wire solving lookups rules boards verifying
operating overload classroom web robots"""

for group in sys.argv[1:] or GROUPS.split():
    # Not the system's temporary folder, which may be in memory: writes must reach a disk.
    with tempfile.TemporaryDirectory(dir=sys.prefix) as folder:
        import_module(f"tests.benchmarks.{group}").run(Path(folder))
sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)
