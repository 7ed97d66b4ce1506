"""The public members of each exported class are those in the docs, and each explains itself."""

import asyncio
import inspect
import re
import subprocess
import sys
from importlib import import_module

import pytest

from hanoi_client import AsyncClient, Client
from hanoi_core import solve, verify
from hanoi_text import format_moves
from tests.support.processes import ROOT

PAGES = {
    "hanoi_core": ["python.md", "verify.md"],
    "hanoi_text": ["python.md"],
    "hanoi_client": ["python.md"],
    "hanoi_robot": ["robots.md", "gcode.md"],
}
EXPORTS = [(package, name) for package in PAGES for name in import_module(package).__all__]


def names_in_code(text):
    """Returns each word that stands in backticks, or in an example."""
    code = re.findall(r"(?s)```.*?```|`[^`]*`", text)
    return set(re.findall(r"\w+", " ".join(code)))


def documented(*pages):
    return names_in_code("".join((ROOT / "docs" / page).read_text() for page in pages))


def public_members(value):
    """Leaves out what a tuple or an exception has from Python itself."""
    kind = value if inspect.isclass(value) else type(value)
    builtin = {name for base in kind.__mro__ if base.__module__ == "builtins" for name in dir(base)}
    names = {*dir(value), *getattr(kind, "__dataclass_fields__", ())}
    return {name for name in names - builtin if not name.startswith("_")}


def without_docstrings(value):
    kind = value if inspect.isclass(value) else type(value)
    members = {name: getattr(kind, name, None) for name in public_members(value)}
    return [
        name
        for name, member in members.items()
        if (inspect.isroutine(member) or isinstance(member, property))
        and not inspect.getdoc(member)
    ]


def members_in_the_tables():
    """Returns the names in the first column of each table of a solution's members."""
    tables = re.findall(r"(?s)\| member \|.*?\n\n", (ROOT / "docs/python.md").read_text())
    cells = re.findall(r"(?m)^\| (`.*?) \|", "".join(tables))
    return set(re.findall(r"`(\w+)", " ".join(cells)))


@pytest.mark.parametrize(("package", "name"), EXPORTS)
def test_each_export_and_its_members_are_in_the_docs(package, name):
    value = getattr(import_module(package), name)
    assert name in documented("python.md", *PAGES[package])
    if inspect.isclass(value) and value.__module__.startswith("hanoi"):
        assert public_members(value) - documented(*PAGES[package]) == set()
        assert value.__doc__
        assert without_docstrings(value) == []


def test_values_have_no_members_beyond_the_docs():
    solution = solve(3)
    verdict = verify(solution, [(2, 1)])
    values = solution.start, next(solution.blocks()), verdict, verdict.illegal
    for value in (*values, format_moves(solution)):
        assert public_members(value) - documented(*PAGES["hanoi_core"]) == set()


def test_every_kind_of_solution_has_exactly_the_members_in_the_tables(server):
    async def awaited():
        async with AsyncClient(server.address) as client:
            assert public_members(client) == {"solve", "close", "bytes_received"}
            return await client.solve(3)

    with Client(server.address) as client:
        assert public_members(client) == {"solve", "close", "bytes_received"}
        remote = client.solve(3)
    local, asynchronous = solve(3), asyncio.run(awaited())
    local.move(1)
    assert public_members(local) == public_members(remote) == members_in_the_tables()
    assert public_members(asynchronous) == members_in_the_tables() - {"to_arrow"}
    for solution in (local, remote, asynchronous):
        assert without_docstrings(solution) == []


@pytest.mark.parametrize("member", ["move", "moves_at", "position", "moves", "blocks", "steps"])
def test_the_main_members_have_an_example(member):
    assert ">>> " in inspect.getdoc(getattr(solve(3), member))


@pytest.mark.slow
def test_a_type_checker_takes_numpy_s_integers_and_no_floats(tmp_path):
    (tmp_path / "program.py").write_text("""import numpy as np
from hanoi_client import Client
from hanoi_core import Position, solve, verify
k = np.int64(3)
for s in solve(k, pegs=k, source=k), Client().solve(k, pegs=k, source=k):
    s.move(k), s.position(k), s.moves(k, k), s.steps(k), s.blocks(k), s.counts(k), s.shards(k)
    s.moves_at([k]), s.columns_at(np.arange(1, 4)), s.placements_at([k]), s.best_moves([[k]])
    s.after_move(Position.from_placement([k], k), k, k), verify(s, [(k, k)]), verify(s, s)
    s.move(3.0)
    len(s)
""")
    command = [sys.executable, "-m", "mypy", "--no-error-summary", tmp_path / "program.py"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.findall(r":(\d+): error", printed) == ["9", "10"], printed
