"""Prints each figure beside its target, and exits 1 if a target is missed or cannot be measured."""

import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.benchmarks.measuring import missed
from tests.support.processes import PATH

GROUPS = """everyday members streaming tables wire solving lookups rules boards verifying
operating overload classroom web robots"""
OUTSIDE_PROGRAMS = {"streaming": "cc", "overload": "nginx", "web": "curl"}

for group in sys.argv[1:] or GROUPS.split():
    program = OUTSIDE_PROGRAMS.get(group)
    if program and not shutil.which(program, path=PATH):
        missed.append(f"the group {group}, which needs {program}: install it, or run .ci/tools")
        print(f"\nSkipped {missed[-1]}.", flush=True)
        continue
    # The system's temporary folder may be in memory, and writes must reach a disk.
    with tempfile.TemporaryDirectory(dir=sys.prefix) as folder:
        import_module(f"tests.benchmarks.{group}").run(Path(folder))
sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)
