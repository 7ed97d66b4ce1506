"""Runs every `console` and `pycon` block of the docs, in order, against a real server."""

import doctest
import importlib
import os
import re
import subprocess

import pytest

from tests.support.processes import PATH, ROOT, tool

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language, server):
    text = page.read_text().replace("127.0.0.1:50051", server.address)
    text = text.replace("127.0.0.1:8000", server.http_address)
    return "\n".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", text))


def pages_with(language):
    pages = [page for page in PAGES if f"```{language}" in page.read_text()]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("console")
@pytest.mark.slow
def test_commands(page, server, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    examples = re.findall(
        r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", blocks(page, "console", server)
    )
    assert examples
    for command, expected in examples:
        if command.startswith("node"):
            tool("buf")  # installed together with the example's packages
        tool(command.split()[0])
        printed = subprocess.run(
            ["bash", "-c", command],
            cwd=tmp_path,
            env={**os.environ, "PATH": PATH, "no_proxy": "127.0.0.1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout
        assert doctest.OutputChecker().check_output(expected, printed, OPTIONS), (command, printed)


@pages_with("pycon")
def test_python(page, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(
        blocks(page, "pycon", server), {}, page.name, None, 0
    )
    result = doctest.DocTestRunner(optionflags=OPTIONS).run(test)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


@pytest.mark.parametrize(
    "module",
    [
        ".".join(path.relative_to(ROOT).with_suffix("").parts[1:])
        for path in sorted(ROOT.glob("*/hanoi_*/**/*.py"))
        if ">>> " in path.read_text()
    ],
)
def test_docstring_examples(module):
    result = doctest.testmod(importlib.import_module(module))
    assert result.attempted
    assert not result.failed
