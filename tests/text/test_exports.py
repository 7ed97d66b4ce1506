import io

import pytest

from hanoi_core import InvalidInputError, OutOfRangeError, solve
from hanoi_text import format_moves, verify_text
from hanoi_text.formats import available_formats
from tests.support.processes import hanoi


@pytest.mark.parametrize("name", available_formats())
def test_format_moves_gives_the_bytes_of_the_command(name):
    chunks = list(format_moves(solve(12), 5, 3000, format=name))
    assert {type(chunk) for chunk in chunks} == {bytes}
    written = hanoi("moves", 12, "--first", 5, "--last", 3000, "--format", name, text=False)
    assert b"".join(chunks) == written.stdout


def test_format_moves_is_lazy_but_checks_at_the_call():
    assert next(format_moves(solve(64), 2**63)).startswith(b"9223372036854775808: disk 64")
    with pytest.raises(OutOfRangeError):
        format_moves(solve(3), last=8)
    for options in ({"format": "xml"}, {"format": "pairs", "levels": True}):
        with pytest.raises(InvalidInputError):
            format_moves(solve(3), **options)


def test_verify_text_takes_a_string_or_a_text_file():
    for text in ("A B\r\nA B\r\n", "A B\rA B", io.StringIO("A B\nA B\n")):
        assert verify_text(solve(2), text).illegal.line == 2
    for wrong in (b"A B", io.BytesIO(b"A B"), None):
        with pytest.raises(InvalidInputError, match="text file"):
            verify_text(solve(2), wrong)
