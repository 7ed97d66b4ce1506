"""Boards on the wire, through the generated stub, against a plain search."""

import random
from itertools import pairwise, product

import grpc
import pytest

from hanoi_api.costs import CHEAP, price_of
from hanoi_api.messages import decode_move
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_core import Position, solve
from tests.support.oracles import board, distances, play, recursive
from tests.support.processes import wait_until

Code = grpc.StatusCode


def placements_at(stub, puzzle, numbers, size=8):
    data = b"".join(number.to_bytes(size, "little") for number in numbers)
    request = pb.BatchGetPlacementsRequest(puzzle=puzzle, numbers=data, number_bytes=size)
    return rows(stub.BatchGetPlacements(request).placements, puzzle["disks"])


def best_moves(stub, puzzle, boards, goals=()):
    """(distance, disk, source, target) for each board."""
    fields = {"placements": b"".join(map(bytes, boards)), "goals": b"".join(map(bytes, goals))}
    answer = stub.BatchGetBestMoves(pb.BatchGetBestMovesRequest(puzzle=puzzle, **fields))
    columns = rows(answer.moves_to_goal, answer.number_bytes), rows(answer.disks, 2), answer.packed
    return [
        (int.from_bytes(distance, "little"), int.from_bytes(disk, "little"), *divmod(move, 16))
        for distance, disk, move in zip(*columns, strict=True)
    ]


def rows(data, size):
    return [data[begin : begin + size] for begin in range(0, len(data), size)]


def refusal(ask, *arguments):
    with pytest.raises(grpc.RpcError) as caught:
        ask(*arguments)
    assert caught.value.code() is Code.INVALID_ARGUMENT
    return caught.value.details()


@pytest.mark.parametrize("size", [1, 3, 8, 20])
def test_placements_follow_the_recursive_solver(stub, size):
    found = placements_at(stub, {"disks": 7}, range(128), size)
    assert found[0] == bytes([1] * 7)
    for (before, after), move in zip(pairwise(found), recursive(7), strict=True):
        assert play(board(before), move) == board(after)


@pytest.mark.parametrize(("pegs", "rules"), list(product([3, 4], ["classic", "cyclic"])))
@pytest.mark.parametrize("with_goals", [False, True])
def test_best_moves_agree_with_a_plain_search(stub, pegs, rules, with_goals):
    every = range(1, pegs + 1)
    allowed = [(a, b) for a in every for b in every if b == a % pegs + 1 or rules == "classic"]
    boards = list(product(every, repeat=4))
    goals = random.Random(1).choices(boards[::9] if with_goals else boards[-1:], k=len(boards))
    backwards = tuple((b, a) for a, b in allowed if a != b)
    to_goal = {goal: distances(board(goal, pegs), backwards) for goal in set(goals)}
    puzzle = {"disks": 4, "pegs": pegs, "rules": rules}
    found = best_moves(stub, puzzle, boards, goals if with_goals else ())
    for placement, goal, (distance, *move) in zip(boards, goals, found, strict=True):
        here = board(placement, pegs)
        assert distance == to_goal[goal][here]
        if distance:
            assert tuple(move[1:]) in allowed
            assert to_goal[goal][play(here, move)] == distance - 1
        else:
            assert move == [0, 0, 0]


@pytest.mark.parametrize(
    "puzzle",
    [
        {"disks": 64},
        {"disks": 65},
        {"disks": 300},
        {"disks": 50, "rules": "adjacent"},
        {"disks": 200, "pegs": 4},
    ],
    ids=str,
)
def test_along_a_solution_the_best_move_is_its_next(stub, puzzle):
    solution, draw = solve(**puzzle), random.Random(1)
    total = solution.total_moves
    # Small distances first, so that only the later parts of a batch need wide numbers.
    numbers = [*range(total, total - 150, -1), *(draw.randrange(total) for _ in range(50)), 0]
    boards = placements_at(stub, puzzle, numbers, max(8, (total.bit_length() + 7) // 8))
    assert boards == [bytes(solution.position(k).placement) for k in numbers]
    expected = [(total - k, *solution.move(k + 1)[1:]) for k in numbers[1:]]
    assert best_moves(stub, puzzle, boards) == [(0, 0, 0, 0), *expected]


def test_a_located_board_has_its_best_move(stub):
    def located(disks, pegs, text):
        position = {"stacks": [{"disks": stack} for stack in Position(text).stacks]}
        request = pb.LocatePositionRequest(puzzle={"disks": disks, "pegs": pegs}, position=position)
        return stub.LocatePosition(request)

    assert located(3, 3, "2,1//3").best_move == pb.Move(number="1", disk=1, source=1, target=2)
    assert not located(3, 3, "//3,2,1").HasField("best_move")
    assert not located(13, 4, "/13,11,9,7,5,3,1/12,10,8,6,4,2/").HasField("best_move")
    near = located(13, 4, "4,1/3,2//13,12,11,10,9,8,7,6,5")
    assert (near.moves_to_goal, near.HasField("best_move")) == ("6", True)


@pytest.mark.parametrize("disks", [0, 3])
def test_empty_batches(stub, disks):
    puzzle = {"disks": disks}
    assert best_moves(stub, puzzle, []) == []
    assert not stub.BatchGetPlacements(pb.BatchGetPlacementsRequest(puzzle=puzzle)).placements


@pytest.mark.parametrize(
    ("puzzle", "boards", "goals", "words"),
    [
        ({"disks": 3}, [[1, 1]], [], "placements has 2 bytes, not a multiple of 3"),
        ({"disks": 0}, [[1]], [], "placements has 1 bytes"),
        ({"disks": 2}, [[1, 1], [0, 1]], [], "row 2"),
        ({"disks": 2}, [[1, 1]], [[1, 4]], "goals[0]"),
        ({"disks": 2}, [[1, 1]], [[1, 1], [2, 2]], "one board for each"),
        ({"disks": 70}, [[1] * 70] * 500 + [[4] * 70], [], "row 501"),
        ({"disks": 13, "pegs": 4}, [[2, 3] * 6 + [2]], [], "only a search"),
    ],
)
def test_bad_boards_are_refused(stub, puzzle, boards, goals, words):
    assert words in refusal(best_moves, stub, puzzle, boards, goals)


@pytest.mark.slow
@pytest.mark.parametrize(
    "puzzle",
    [
        {"disks": 65},
        {"disks": 40, "rules": "cyclic"},
        {"disks": 200, "pegs": 4},
        {"disks": 10_000},
    ],
    ids=str,
)
def test_fast_puzzles_get_full_batches_whose_answers_a_default_client_takes(stub, puzzle):
    local, most = solve(**puzzle), min(131_072, 4_000_000 // puzzle["disks"])
    boards = placements_at(stub, puzzle, range(most))
    assert (len(boards), boards[-1]) == (most, bytes(local.position(most - 1).placement))
    assert f"{most:,}" in refusal(placements_at, stub, puzzle, range(most + 1))
    numbers = (5).to_bytes(8, "little") * 131_072
    columns = stub.BatchGetColumns(pb.BatchGetColumnsRequest(puzzle=puzzle, numbers=numbers))
    assert columns.packed == bytes([local.move(5).source * 16 + local.move(5).target]) * 131_072


@pytest.mark.parametrize("with_goals", [False, True])
def test_a_refused_board_is_named_by_its_row_in_the_whole_request(stub, with_goals):
    puzzle, home, lost = {"disks": 40, "pegs": 4}, [4] * 40, [2, 3] * 20
    boards = [home] * 2_500 + [lost, home]
    request = pb.BatchGetBestMovesRequest(puzzle=puzzle, placements=bytes(40 * len(boards)))
    assert price_of(request).part_rows < 1_000
    goals = [home] * len(boards) if with_goals else []
    assert "row 2501 (placements[2500])" in refusal(best_moves, stub, puzzle, boards, goals)


def test_a_large_batch_under_other_rules_comes_back_in_order_across_its_parts(stub):
    puzzle = {"disks": 10, "rules": "adjacent"}  # Its solution shows every board.
    solution = solve(**puzzle)
    total = solution.total_moves
    boards = placements_at(stub, puzzle, range(total))
    expected = [(total - move.number + 1, *move[1:]) for move in solution]
    assert best_moves(stub, puzzle, boards) == expected
    assert best_moves(stub, puzzle, boards[:-1], boards[1:]) == [(1, *e[1:]) for e in expected[:-1]]


@pytest.mark.parametrize("puzzle", [{"disks": 70}, {"disks": 50, "rules": "cyclic"}], ids=str)
def test_a_full_batch_of_moves(stub, puzzle):
    solution, draw = solve(**puzzle), random.Random(1)
    numbers = [draw.randrange(1, 10**20) for _ in range(16_384)]
    moves = stub.BatchGetMoves(
        pb.BatchGetMovesRequest(puzzle=puzzle, numbers=map(str, numbers))
    ).moves
    assert [int(move.number) for move in moves] == numbers
    assert [decode_move(move) for move in moves[::50]] == [solution.move(k) for k in numbers[::50]]


def test_the_more_a_board_costs_the_fewer_a_batch_holds(stub):
    def most(disks, **puzzle):
        return price_of(pb.BatchGetBestMovesRequest(puzzle={"disks": disks, **puzzle})).most_rows

    assert most(20) == most(11, pegs=4) == most(30, rules="cyclic") == 131_072
    assert most(64) > most(65) > most(64, rules="cyclic") == 1_024 > most(1_000, rules="cyclic")
    puzzle = {"disks": 1_000, "rules": "cyclic"}
    assert "at most" in refusal(best_moves, stub, puzzle, [[1] * 1_000] * 1_024)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "fields"),
    [
        ("BatchGetBestMoves", {"placements": bytes(random.Random(1).choices(b"\1\2\3", k=10**5))}),
        (
            "BatchGetPlacements",
            {"numbers": random.Random(1).randbytes(300_000), "number_bytes": 150},
        ),
    ],
)
def test_a_costly_batch_ends_at_its_deadline(start_server, method, fields):
    request = getattr(pb, f"{method}Request")(puzzle={"disks": 1_000, "rules": "cyclic"}, **fields)
    assert price_of(request).cost > CHEAP
    server = start_server()
    with grpc.insecure_channel(server.address) as channel:
        ask = getattr(HanoiServiceStub(channel), method)
        ask(request)  # from now on the server is warm, and begins the work well before the deadline
        assert ask.future(request, timeout=0.1).code() is not Code.OK
        wait_until(lambda: server.metric("hanoi_calls_total", status="CANCELLED") == 1)


def test_many_distinct_goals_are_limited_as_one_search(stub):
    def goals(count, disks):
        draw = random.Random(count)
        return [draw.choices([1, 2, 3], k=disks) for _ in range(count)]

    for count, disks in [(2, 11), (10, 10), (2_000, 7)]:
        arguments = {"disks": disks, "pegs": 4}, [[4] * disks] * count, goals(count, disks)
        assert "distinct goals" in refusal(best_moves, stub, *arguments)
    # Only the disks that must move count, and a goal counts once.
    near = [[*goal, *[4] * 7] for goal in goals(20, 4)] * 100
    assert len(best_moves(stub, {"disks": 11, "pegs": 4}, [[4] * 11] * 2_000, near)) == 2_000
