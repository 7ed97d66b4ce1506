import pytest

from hanoi_core import InvalidInputError, Position
from hanoi_text.notation import parse_amount, parse_number
from hanoi_text.quantities import duration


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, 10**6) for text in ("1000000", "1_000_000", "1,000,000", "1e6", " 1E+6 ")),
        ("1e23", 10**23),
        ("9.007199254740993e15", 2**53 + 1),
        ("0xFF", 255),
        ("007", 7),
        ("2**63", 2**63),
        ("2 ^ 64 - 1", 2**64 - 1),
        ("2^53+1", 2**53 + 1),
        ("2^10000-2^5000", 2**10000 - 2**5000),
        ("2^9999+2^9998+2^9997+2^9996+2^9995-1", 31 * 2**9995 - 1),
        ("+".join(f"2^{bit}" for bit in range(64)), 2**64 - 1),
        ("last", 15),
        ("LAST-1", 14),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers(text, value):
    assert parse_number(text, last=15) == value


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "1.5", "1.25e1", "1,00", "0,500", "1 000", "1__0", "-1", "1-2", "2^", "2^-1"),
        *("\u0663", "9^9^9", "9^999999999", "1e999999999", "9" * 2**20, "9" * 4001, "len('a')"),
        *("3^8000-3^8000+" * 490 + "1", "3^8000-3^8000+" * 3 + "1", "1+" * 100 + "1"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_a_number_is_refused_briefly(text):
    with pytest.raises(InvalidInputError) as caught:
        parse_number(text, last=15)
    assert text[:20] in str(caught.value)
    assert len(str(caught.value)) < 220


def test_amounts():
    assert [parse_amount(text) for text in ("0.5", "1e-3", "2^10", "1,000")] == [
        0.5,
        1e-3,
        1024,
        1e3,
    ]
    for text in ("0", "nan", "inf", "1e400", "0,5"):
        with pytest.raises(InvalidInputError):
            parse_amount(text)


@pytest.mark.parametrize(
    "text",
    [
        "[[3,2],[1],[]]",
        "[3, 2] [1] []",
        "3,2/1/",
        " 3 2 / 1 / ",
        "[3,2],[1],[]",
        "((3, 2), (1,), ())",
        "{'A': [3, 2], 'B': [1], 'C': []}",
        '{"c": [], "a": [3, 2], "b": [1]}',
        "{0: [3, 2], 1: [1], 2: []}",
        "A=[3, 2] B=[1] C=[]",
    ],
)
def test_positions(text):
    assert Position(text).stacks == ((3, 2), (1,), ())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("CCA", r"the peg of each disk.*3,2/1/"),
        ("2,3/1/", "top to bottom"),
        ("3/1/", "disk 2 is missing"),
        ("2,1/1/", "doubled"),
        ("[[1.9],[],[]]", "'1.9' is not a disk"),
        ("[[2,1],[],[]", "not a board"),
        ("[" * 100_000, "not a board"),
        ("{'A': [2], 'B': [1], 'D': []}", "each peg once"),
        ("{'A': [2], 'A': [1], 'C': []}", "each peg once"),
        ("2,1/", "3 to 15 stacks"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_positions(text, words):
    with pytest.raises(InvalidInputError, match=words):
        Position(text)


def test_durations():
    assert [duration(seconds, 1) for seconds in (0, 1, 90, 86_400)] == [
        *("0 seconds", "1 second", "1.5 minutes", "1 day")
    ]
    assert duration(2**10_000, 1) == "6.32e+3002 years"
