"""What the routes answer and refuse, against the command line and the oracles."""

import json
import threading
from urllib.parse import urlencode

import pytest

from hanoi_core import solve
from hanoi_server.http import routes
from hanoi_text.formats import FORMATS
from tests.support.oracles import descend, distances, play
from tests.support.processes import hanoi
from tests.support.web import WITH_HTTP, get, in_this_process, problem_of


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("info?disks=64", "info 64 --json"),
        ("info?disks=5&rules=cyclic&target=B", "info 5 --rules cyclic --target B --json"),
        ("move?disks=30&pegs=5&number=last-1", "move 30 last-1 --pegs 5 --format jsonl"),
        ("moves?disks=3&start=3//2,1&levels", "moves 3 --start 3//2,1 --levels --format jsonl"),
        ("moves?disks=3&first=last%2B1&format=csv", "moves 3 --first last+1 --format csv"),
        *(
            (
                f"moves?disks=64&first=2^63&count=4e4&format={name}",
                f"moves 64 --first 2^63 --count 4e4 --format {name}",
            )
            for name in ("text", "csv", "pairs", "packed", "arrow", "feather", "parquet")
        ),
        ("counts?disks=64&first=2^63&count=1e15", "count 64 --first 2^63 --count 1e15 --json"),
        ("position?disks=64&after=2^62", "position 64 2^62 --json"),
        ("position?disks=8&after=100&format=svg", "position 8 100 --format svg"),
        ("locate?disks=3&position=/3,2,1/", "locate 3 /3,2,1/ --json"),
    ],
)
@pytest.mark.slow
def test_an_answer_is_that_of_the_command(site, path, command):
    response = get(site, f"/v1/{path}")
    assert (response.status, response.body) == (200, hanoi(*command.split(), text=False).stdout)
    assert "Set-Cookie" not in response.headers


@pytest.mark.parametrize(
    "typed", ["2^53+1", "2%5E53+1", "2**53+1", "2%2A%2A53+1", "2^53%2B1", "2^53+%2B+1"]
)
def test_a_plus_is_a_plus(site, typed):
    move = json.loads(get(site, f"/v1/move?disks=64&number={typed}").body)
    assert list(move.values()) == [str(2**53 + 1), *descend(64, 2**53 + 1)]


@pytest.mark.parametrize(
    ("path", "parameter", "words"),
    [
        ("move?disks=64&number=1+000", "number", "%2B"),
        ("move?disks=4&number=20", "number", "move 20 does not exist: 4 disks take 15 moves"),
        ("move?disks=4", "number", "number is required"),
        ("info?disk=4", "disk", "'disk' is not a parameter"),
        ("info?%1B%7F%C2%9B=4", r"\x1b\x7f\x9b", r"'\x1b\x7f\x9b' is not a parameter"),
        ("info?disks=4&disks=5", "disks", "given more than once"),
        ("info?disks=", "disks", "is missing"),
        ("info?disks=10001&pegs=4", "disks", "0 to 10,000"),
        ("info?disks=5&pegs=2", "pegs", "3 to 15"),
        ("info?disks=4&rules=AB&target=B", "rules", "strand"),
        ("info?disks=2000&rules=cyclic", "rules", "1,000 disks"),
        ("info?disks=4&source=D&target=B", "source", "does not exist"),
        ("info?disks=4&source=B&target=D", "target", "does not exist"),
        ("info?disks=2&source=B&start=2,1//", "start", "not both"),
        ("info?disks=2&start=2/1/&goal=1//", "goal", "missing"),
        ("openapi.json?disks=4", "disks", "not a parameter"),
        ("moves?disks=21", "last", "last or count"),
        ("moves?disks=3&first=9&last=9", "first", "move 9 does not exist"),
        ("moves?disks=3&first=5&last=2", "last", "backwards"),
        ("moves?disks=3&count=x", "count", "not a whole number"),
        ("moves?disks=3&last=2&count=2", "count", "not both"),
        ("moves?disks=64&count=2^30%2B1&format=parquet", "format", "at most 1,073,741,824 moves"),
        ("moves?disks=3&format=xml", "format", "jsonl"),
        ("moves?disks=3&format=packed&levels=true", "levels", "levels need"),
        ("moves?disks=3&levels=maybe", "levels", "levels cannot be 'maybe'"),
        ("position?disks=3&after=8", "after", "does not exist"),
        ("position?disks=65&after=0&format=svg", "format", "64 disks"),
        ("locate?disks=3&position=2,1//", "position", "missing"),
    ],
)
def test_a_refusal_names_the_parameter_at_fault(site, path, parameter, words):
    response = get(site, f"/v1/{path}")
    assert (response.status, response.headers["Cache-Control"]) == (400, "no-store")
    assert problem_of(response)["parameter"] == parameter
    assert words in problem_of(response)["detail"]


@pytest.mark.parametrize("disks", [3_000, 10_000])
def test_a_board_too_long_for_a_url(site, disks):
    query = urlencode({"disks": disks, "start": solve(disks).goal, "goal": solve(disks).start})
    problem = problem_of(get(site, f"/v1/info?{query}"))
    assert (problem["status"], problem["parameter"]) == (414, "start")
    assert "gRPC" in problem["detail"]


@pytest.mark.parametrize("path", ["/v1/nothing", "/v1/info/", "/page/../main.py", "/page/"])
def test_an_unknown_path(site, path):
    problem = problem_of(get(site, path))
    assert (problem["status"], "openapi.json" in problem["detail"]) == (404, True)


@pytest.mark.parametrize("path", ["/", "/v1/info?disks=3", "/v1/moves?disks=3&format=csv"])
def test_it_is_read_only_and_answers_head(site, path):
    refused = get(site, path, method="POST")
    assert (problem_of(refused)["status"], refused.headers["Allow"]) == (405, "GET, HEAD")
    head, whole = get(site, path, method="HEAD"), get(site, path)
    del head.headers["Date"], whole.headers["Date"]
    assert (head.status, head.headers.items(), head.body) == (200, whole.headers.items(), b"")


@pytest.mark.parametrize("has_pyarrow", [True, False])
def test_it_offers_the_formats_that_it_can_write(start_server, tmp_path, has_pyarrow):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['pyarrow'] = None")
    env = {} if has_pyarrow else {"PYTHONPATH": str(tmp_path)}
    site = start_server(*WITH_HTTP, env=env).http_address
    offered = json.loads(get(site, "/page/server.json").body)["formats"]
    described = get(site, "/v1/openapi.json").body.decode()
    for name, form in FORMATS.items():
        is_offered = has_pyarrow or name not in ("arrow", "feather", "parquet")
        row = {"name": name, "media_type": form.media_type, "ending": form.ending}
        row["is_compressed"] = form.is_compressed
        assert (row in offered) == (form.media_type in described) == is_offered
        response = get(site, f"/v1/moves?disks=2&format={name}")
        if is_offered:
            assert response.headers.get_content_type() == form.media_type
            assert response.headers.get_filename().endswith(form.ending)
        else:
            assert problem_of(response)["parameter"] == "format"


def test_a_trivial_look_up_needs_no_thread_of_its_own(monkeypatch):
    monkeypatch.setattr(routes, "move_record", lambda _: {"thread": threading.get_ident()})
    with in_this_process() as site:
        threads = threading.active_count()
        small = get(site, "/v1/move?disks=64&number=2^63").body
        assert threading.active_count() <= threads
        assert get(site, "/v1/move?disks=10000&number=1").body != small


SCATTERED, TOWER = ((5, 1), (4,), (3, 2), ()), ((), (), (), (5, 4, 3, 2, 1))
ON_FOUR_PEGS = "disks=5&pegs=4"
SEARCHED = f"{ON_FOUR_PEGS}&start=5,1/4/3,2/"
LOCATE = f"/v1/locate?{ON_FOUR_PEGS}&position=5,1/4/3,2/"


def test_every_route_answers_for_a_searched_puzzle(site):
    def ask(path):
        return [json.loads(line) for line in get(site, f"/v1/{path}").body.splitlines()]

    board, moves = SCATTERED, ask(f"moves?{SEARCHED}")
    assert len(moves) == distances(SCATTERED)[TOWER]
    for k, move in enumerate(moves, 1):
        board = play(board, (move["disk"], move["source"], move["target"]))
        assert ask(f"move?{SEARCHED}&number={k}") == [move]
        assert ask(f"position?{SEARCHED}&after={k}")[0]["position"] == list(map(list, board))
        typed = "/".join(",".join(map(str, stack)) for stack in board)
        where = {"after": str(k), "moves_to_goal": str(len(moves) - k)}
        [located] = ask(f"locate?{SEARCHED}&position={typed}")
        best = located.pop("best_move")
        assert (located, best is None) == (where, board == TOWER)
        if best:
            nearer = play(board, (best["disk"], best["source"], best["target"]))
            assert distances(nearer)[TOWER] == len(moves) - k - 1
    assert board == TOWER
    assert ask(f"info?{SEARCHED}")[0]["first_move"] == moves[0]
    assert ask("info?disks=5&pegs=4&rules=adjacent")[0]["total_moves"] == "57"  # OEIS A160002


def test_what_the_limit_on_searches_withholds_is_not_kept_for_long(site, start_server):
    limited = start_server(*WITH_HTTP, "--max-search", 0).http_address
    for route in ("info", "moves"):
        refused = get(limited, f"/v1/{route}?{SEARCHED}")
        assert (refused.status, refused.headers["Cache-Control"]) == (400, "no-store")
        assert problem_of(refused)["parameter"] == "start"
    unknown = get(limited, LOCATE)
    assert json.loads(unknown.body) == {"after": None, "moves_to_goal": None, "best_move": None}
    assert unknown.headers["Cache-Control"] == "public, max-age=300"
    known = get(site, LOCATE, If_None_Match=unknown.headers["ETag"])
    assert json.loads(known.body)["moves_to_goal"] == str(distances(SCATTERED)[TOWER])
    assert known.headers["Cache-Control"].endswith("immutable")
