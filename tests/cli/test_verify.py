import json
import subprocess

import pytest
from click.testing import CliRunner

from hanoi_cli.main import main
from tests.support.oracles import distances, play, recursive
from tests.support.processes import HANOI, hanoi


def listing(form, between="\n", disks=3):
    return between.join(
        form.format(k=k, k0=k - 1, d=d, s=s, t=t, s0=s - 1, t0=t - 1, S=" ABC"[s], T=" ABC"[t])
        for k, (d, s, t) in enumerate(recursive(disks), 1)
    )


def check(data, *flags, disks=3):
    result = CliRunner().invoke(main, ["verify", str(disks), "-", "--json", *flags], input=data)
    assert isinstance(result.exception, SystemExit | None), result.exception
    return result.exit_code, json.loads(result.stdout) if result.stdout else result.stderr


LINES = [
    *("{s} {t}", "{s}\t{t}", "{S} -> {T}", "{S}→{T}", "{s}-->{t}", "{S} to {T}", "{S} => {T}"),
    *("{d} {S} {T}", "{k} {S} {T}", "{k}: {S} -> {T}", "{d} : {s} -> {t}", "{k0}) {s} {t}"),
    *("{k}. Move disk {d} from Peg {s} to Peg {t}.", "Move disk {d} from rod {S} to rod {T}"),
    *("Move from tower {S} to tower {T}.", "{k}. Move the top disk from pole {s} to pole {t}"),
    *("Step {k}: Move disc {d} from {S} to {T}", "Move {d} from {S} to {T}", "- {S} -> {T}"),
    *("Disk {d} moved from {S} to {T}", "{k}: Move disk {d} from peg {s} to {t}.  # why"),
    *("{s},{t}", "{d};{S};{T}", "{k},{d},{s},{t}", "({s}, {t})", "[{d}, {s}, {t}],"),
]
TEXTS = [
    *map(listing, LINES),
    listing("{k}. **Move disk #{d}** from source '{S}' to destination `{T}`"),
    listing("{k}) {S}-{T}"),
    listing('{{"from": "{S}", "to": "{T}"}}'),
    "| Step | Disk | From | To |\n|---|:-:|---|---|\n" + listing("| {k} | {d} | {S} | {T} |"),
    "7\n" + listing("{s} {t}"),
    listing("{S}->{T}", ", "),
    listing("{S}->{T}", " "),
    listing("{s} {t}", ", "),
    listing("({s}, {t})", " "),
    "moves = " + listing("({s}, {t})", ", "),
    listing("{k}: {S} -> {T}", "; "),
    "[" + listing("[{d},{s},{t}]", ",") + "]",
    "[" + listing("('{S}', '{T}')", ", ") + "]",
    "```python\n# disk, from, to\nmoves = [  # [disk]\n"
    + listing("[{d}, {s}, {t}], # ]")
    + "\n]\n```",
    json.dumps(list(recursive(3)), indent=2),
    json.dumps([{"source": s, "target": t} for _, s, t in recursive(3)], indent=2),
    listing('{{\n"source": {s},\n"target": {t}\n}}'),
    listing("\x1b[32mMove #{k}: {S} -> {T}\x1b[0m"),
    "number,from,to\n# a remark\n" + listing("#N/A,{s},{t}"),
    "Target,Disk,SOURCE,Note\n" + listing('{t},{d},{s},"a, b"'),
    'Hanoi (3 disks);;\n;;\n"From";"To";"Disk"\n' + listing('"{S}";"{T}";"{d}"') + "\n;;",
    "#\tfrom peg\tto peg\n" + listing("9.2E+18\t{s}.0\t{t}.0"),
]
SAVINGS = [
    lambda text: text,
    lambda text: "\ufeff" + text.upper().replace("\n", "\r\n") + "\r\n",
    lambda text: "\n \n" + text.replace(" ", " \u00a0").replace("\n", " \n\n  ").lower() + "\n\n",
]


@pytest.mark.parametrize("text", TEXTS, ids=lambda text: text[:30])
def test_every_form_however_it_is_saved(text):
    for save in SAVINGS:
        code, verdict = check(save(text))
        assert code == 0, verdict
        assert (verdict["optimal"], verdict["legal_moves"]) == (True, "7")


@pytest.mark.parametrize(
    "form", ["text", "text --levels", "csv", "csv --levels", "jsonl", "pairs", "packed"]
)
@pytest.mark.slow
def test_our_own_formats(form):
    puzzle = ("30", "--pegs", "12")
    written = hanoi("moves", *puzzle, "--format", *form.split(), text=False).stdout
    flags = ("--format", "packed") if form == "packed" else ()
    done = hanoi("verify", *puzzle, "-", *flags, stdin=written, text=False)
    assert done.returncode == 0
    assert b"shortest" in done.stdout


def test_our_text_stays_readable():
    assert check("1: disk 1 from A to C\n", disks=1)[0] == 0
    assert check("1: disk 1 from A (level 1) to C (level 1)\n", disks=1)[0] == 0


@pytest.mark.parametrize("form", ["[{d},{s},{t}]", "{k}. Move disk {d} from {S} to {T}", "{s} {t}"])
@pytest.mark.slow
def test_a_long_list_on_one_line(form):
    text = listing(form, ", ", disks=15) + " # " + "x" * 200_000
    assert check(text, disks=15)[1]["optimal"]


def test_zero_based():
    text = listing("[{d},{s0},{t0}]", ",")
    assert check(text, "--zero-based")[1]["optimal"]
    assert "leave out --zero-based" in check(listing("{s} {t}"), "--zero-based")[1]


def test_a_whole_verdict():
    code, verdict = check("A->C\n\nC->B\nA->B\nB->C")
    del verdict["illegal"]["detail"]
    assert code == 1
    assert verdict == {
        "solved": False,
        "optimal": False,
        "legal_moves": "2",
        "illegal": {"number": "3", "line": 4, "reason": "larger on smaller"},
        "first_wasted": "2",
        "moves_to_goal": "7",
        "position": [[3, 2], [1], []],
    }


@pytest.mark.parametrize(
    ("text", "number", "reason"),
    [
        ("A->B, A->B", "2", "larger on smaller"),
        ("A->A", "1", "same peg"),
        ("B->C", "1", "empty peg"),
        ("A->D, B->C", "1", "no such peg"),
        ("2 A C", "1", "not the top disk"),
        ("1 A C\n2 A B\n1 C B\n4 A C", "4", "not the top disk"),
        ("[[1,1,3],[2,1,2],[3,3,2]]", "3", "not the top disk"),
    ],
)
def test_illegal_moves(text, number, reason):
    illegal = check(text)[1]["illegal"]
    assert (illegal["number"], illegal["reason"]) == (number, reason)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 3\n1 2\nand then\n", "line 3: cannot read 'and then'"),
        ("Here is my answer:\n1 3\nsource,target\n1,2", "line 1"),
        ("1 3\n7\n1 2", "line 3: a move follows the lone number 7"),
        ("0 2", "--zero-based"),
        ("[[1.9,1,3]]", "'1.9' is not a disk"),
        ("1.9 A C", "'1.9' is not a disk"),
        ("Move disk 1.9 from A to C", "'1.9' is not a disk"),
        ('{"disk": 1.9, "source": 1, "target": 3}', "'1.9' is not a disk"),
        ('{"disk": null, "source": 1, "target": 3}', "'null' is not a disk"),
        ('{"source": true, "target": 3}', "'true' is not a peg"),
        ("disk,from,to\n1.9,A,C", "line 2: '1.9' is not a disk"),
        ("disk,from,to\n1,A", "line 2: this row has 2 cells"),
        ("from,to,source\n", "2 columns could be the source"),
        ("number,disk,source\n1,1,1", "no target column"),
        ("1,1,1,3\n#REF!,2,1,2", "may be a comment or a move"),
        ("#1 A C", "may be a comment or a move"),
        ('{"source": 1,\n', "cannot read"),
        ("1 3\n12 13", "write it as '1 2'"),
        ("Move 1 to C", "both pegs"),
        ("1,,3", "missing"),
        ("1 3 1 2 3 2", "cannot read"),
        ("[1,3,1,2,3,2]", "cannot tell"),
        ("1 A C\n2 A B\n3 C B\n3 A C", "line 4: this is move 4, but its number is 3"),
        ("[[1,1,3],\n[2,1", "closing bracket"),
        ("[1,1,3]]", "closes nothing"),
        ("[" * 10**6, "limit of 4"),
        ("9" * 10**6, "4,096"),
        ("8\n" + listing("{s} {t}"), "count"),
        ("1 3\n".encode("utf-16"), "UTF-8"),
        (b"\x13\x12", "--format packed"),
    ],
    ids=lambda text: repr(text[:25]),
)
def test_what_cannot_be_read_is_named(text, words):
    code, message = check(text)
    assert code == 2
    assert words in message
    assert len(message) < 300


def test_a_part_of_our_list_is_compared_as_its_refusal_says():
    part = hanoi("moves", 10, "--first", 500, "--last", 600).stdout
    code, message = check(part, disks=10)
    assert code == 2
    assert "starts at move 500" in message
    assert "hanoi moves DISKS --first K --last L | diff - FILE" in message


def test_a_failure_on_64_disks_does_not_draw_them_all():
    result = CliRunner().invoke(main, ["verify", "64", "-"], input="A B\nA B")
    assert result.exit_code == 1
    assert len(result.stdout.splitlines()) < 20


@pytest.mark.parametrize("command", ["play 3", "verify 3 -"])
@pytest.mark.parametrize("feed", ["cat /dev/zero", "cat /dev/urandom", "yes", "yes | tr -d '\\n'"])
@pytest.mark.slow
def test_endless_or_binary_input_is_refused(command, feed):
    pipeline = f"{feed} | {HANOI} {command} > /dev/null"
    done = subprocess.run(pipeline, shell=True, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr[:6]) == (2, "Error:")


def test_an_empty_list():
    assert check("")[1]["moves_to_goal"] == "7"
    assert check("", disks=0)[0] == 0


def test_four_pegs_from_a_scattered_board():
    start = ((4, 1), (3,), (), (2,))
    goal = ((), (), (), (4, 3, 2, 1))
    flags = ("--pegs", "4", "--start", "4,1/3//2")
    _, verdict = check("A B\nB A", *flags, disks=4)
    assert verdict["moves_to_goal"] == str(distances(start)[goal])
    is_closer = distances(goal)[play(start, (1, 1, 2))] < distances(goal)[start]
    assert verdict["first_wasted"] == ("2" if is_closer else "1")
    written = hanoi("moves", 4, *flags).stdout
    assert check(written, *flags, disks=4)[1]["optimal"]


def test_the_options_reach_the_reader():
    text = "Voilà :\n" + listing("{s0} vers {t0}")
    flags = ("--pattern", "{source} vers {target}", "--extract", "--zero-based")
    result = CliRunner().invoke(main, ["verify", "3", "-", *flags], input=text)
    assert (result.exit_code, result.stderr) == (0, "Note: took the list from lines 2 to 8.\n")
    assert check("[0, 1, 3]", "--zero-based-disks", disks=1)[0] == 0


def test_a_zero_based_board_is_drawn_with_numbers():
    result = CliRunner().invoke(main, ["verify", "3", "-", "--zero-based"], input="0 1")
    assert result.stdout.split()[-3:] == ["0", "1", "2"]


@pytest.mark.parametrize("flag", ["--zero-based", "--zero-based-disks", "--extract", "--pattern="])
def test_packed_moves_take_no_reading_options(flag):
    code, message = check(b"\x13", "--format", "packed", flag)
    assert code == 2
    assert f"leave out {flag.rstrip('=')}" in message
