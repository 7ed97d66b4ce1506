"""The wire, through the generated stub and none of our client."""

import grpc
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hanoi_api.v1 import hanoi_pb2 as pb
from tests.support.network import error_info
from tests.support.oracles import descend, recursive

Code = grpc.StatusCode
FOUR = {"disks": 4}
METHODS = [method.name for method in pb.DESCRIPTOR.services_by_name["HanoiService"].methods]


def call(stub, method, **fields):
    answer = getattr(stub, method)(getattr(pb, f"{method}Request")(**fields), timeout=20)
    return list(answer) if method.startswith("Stream") else answer


def row(move):
    return int(move.number), move.disk, move.source, move.target


def stacks(position):
    return [list(stack.disks) for stack in position.stacks]


def board(*disks):
    return {"stacks": [{"disks": stack} for stack in disks]}


def test_lookups(stub):
    solved = call(stub, "GetSolution", puzzle={"disks": 2})
    assert (solved.total_moves, solved.proven_shortest) == ("3", True)
    assert (stacks(solved.start), stacks(solved.goal)) == ([[2, 1], [], []], [[], [], [2, 1]])
    assert call(stub, "GetSolution", puzzle={"disks": 0}).total_moves == "0"
    move = call(stub, "GetMove", puzzle={"disks": 64}, number=str(2**53 + 1)).move
    assert row(move) == (2**53 + 1, *descend(64, 2**53 + 1))
    batch = call(stub, "BatchGetMoves", puzzle=FOUR, numbers=["8", "1", "8"]).moves
    assert list(map(row, batch)) == [(8, 4, 1, 3), (1, 1, 1, 2), (8, 4, 1, 3)]
    assert stacks(call(stub, "GetPosition", puzzle=FOUR, after="8").position) == [
        [],
        [3, 2, 1],
        [4],
    ]
    found = call(stub, "LocatePosition", puzzle=FOUR, position=board([4, 3, 2, 1], [], []))
    assert (found.after, found.moves_to_goal) == ("0", "15")
    astray = board([], range(13, 0, -2), range(12, 0, -2), [])  # too many disks to search
    lost = call(stub, "LocatePosition", puzzle={"disks": 13, "pegs": 4}, position=astray)
    assert not lost.ListFields()


def test_the_three_streams_match_the_recursive_solver(stub):
    expected = [(k, *move) for k, move in enumerate(recursive(12, 2, 1), 1)]
    puzzle = {"disks": 12, "source": 2, "target": 1}
    batches = call(stub, "StreamMoves", puzzle=puzzle)
    assert [row(move) for batch in batches for move in batch.moves] == expected
    blocks = call(stub, "StreamBlocks", puzzle=puzzle, with_disks=True, max_bytes=1000)
    assert b"".join(b.packed for b in blocks) == bytes(s * 16 + t for _, _, s, t in expected)
    assert b"".join(b.disks for b in blocks)[::2] == bytes(disk for _, disk, _, _ in expected)
    assert int(blocks[1].first) == 1 + len(blocks[0].packed)
    steps = call(stub, "StreamSteps", puzzle=puzzle, range={"first": "2", "count": "2"})
    assert [(row(s.move), s.pick_level, s.place_level) for s in steps] == [
        (expected[1], 11, 1),
        (expected[2], 1, 2),
    ]


@pytest.mark.parametrize("with_disks", [False, True])
@pytest.mark.parametrize(("asked", "limit"), [(0, 2**18), (5000, 5000), (2**31 - 1, 2**20)])
def test_blocks_are_bounded_in_bytes(stub, asked, limit, with_disks):
    wanted = {"first": str(2**9999), "count": str(2 * limit)}
    fields = {"range": wanted, "max_bytes": asked, "with_disks": with_disks}
    blocks = call(stub, "StreamBlocks", puzzle={"disks": 10_000}, **fields)
    assert limit - 20 < max(block.ByteSize() for block in blocks) <= limit


def test_readable_moves_are_bounded_in_bytes(stub):
    wanted = {"first": str(2**9999 - 50), "count": "100"}
    batches = call(stub, "StreamMoves", puzzle={"disks": 10_000}, range=wanted)
    assert max(batch.ByteSize() for batch in batches) <= 2**15


@pytest.mark.parametrize(
    ("wanted", "moves"),
    [
        ({"first": "16"}, 0),
        ({"first": "5", "last": "4"}, 0),
        ({"count": "0"}, 0),
        ({"first": "14", "count": "9" * 100}, 2),
    ],
)
def test_ranges_at_the_edge(stub, wanted, moves):
    assert len(call(stub, "StreamSteps", puzzle=FOUR, range=wanted)) == moves
    assert len(call(stub, "StreamBlocks", puzzle=FOUR, range=wanted, max_bytes=1)) == moves


REFUSALS = [
    ("GetMove", {"number": "20"}, Code.OUT_OF_RANGE, "move 20 does not exist: 4 disks take 15"),
    ("GetMove", {"number": "0"}, Code.OUT_OF_RANGE, "count from 1"),
    *(
        ("GetMove", {"number": text}, Code.INVALID_ARGUMENT, "ASCII digits")
        for text in ("", "+5", "1_0", " 1", "\u0663", "9^9^9", "9" * 2**20)
    ),
    ("GetSolution", {"puzzle": {}}, Code.INVALID_ARGUMENT, "required"),
    ("GetSolution", {"puzzle": {"disks": 2**31 - 1}}, Code.INVALID_ARGUMENT, "10,000"),
    ("GetSolution", {"puzzle": {"disks": 3, "source": 4}}, Code.INVALID_ARGUMENT, "peg 4"),
    ("BatchGetMoves", {"numbers": ["1"] * 16_385}, Code.INVALID_ARGUMENT, "16,384"),
    ("BatchGetMoves", {"numbers": ["1"] * 1_024 + ["1" * 21]}, Code.INVALID_ARGUMENT, "1,024"),
    ("BatchGetColumns", {"numbers": bytes(8 * 131_073)}, Code.INVALID_ARGUMENT, "131,072"),
    ("BatchGetColumns", {"numbers": bytes(9)}, Code.INVALID_ARGUMENT, "multiple of 8"),
    ("BatchGetColumns", {"numbers": b"\1\x10", "number_bytes": 1}, Code.OUT_OF_RANGE, "move 16"),
    ("GetPosition", {"after": "16"}, Code.OUT_OF_RANGE, "position 16"),
    ("LocatePosition", {"position": board([1, 2, 3, 4], [], [])}, Code.INVALID_ARGUMENT, "top to"),
    ("StreamMoves", {"range": {"first": "17"}}, Code.OUT_OF_RANGE, "move 17"),
    ("StreamSteps", {"range": {"last": "16"}}, Code.OUT_OF_RANGE, "move 16"),
    (
        "StreamSteps",
        {"puzzle": {"disks": 3, "pegs": 99, "rules": "AB"}},
        Code.INVALID_ARGUMENT,
        "15",
    ),
    ("StreamBlocks", {"max_bytes": -1}, Code.INVALID_ARGUMENT, "max_bytes"),
]


@pytest.mark.parametrize("refusal", REFUSALS, ids=[case[3] for case in REFUSALS])
def test_refusals_are_short_and_structured(stub, refusal):
    method, fields, code, words = refusal
    with pytest.raises(grpc.RpcError) as caught:
        call(stub, method, **{"puzzle": FOUR, **fields})
    assert caught.value.code() == code
    assert words in caught.value.details()
    assert len(caught.value.details()) < 200
    info = error_info(caught.value)
    reason = {Code.INVALID_ARGUMENT: "INVALID_INPUT", Code.OUT_OF_RANGE: "OUT_OF_RANGE"}[code]
    assert (info.domain, info.reason) == ("hanoi-stream", reason)


def test_a_request_over_the_size_limit_is_refused(stub):
    with pytest.raises(grpc.RpcError) as caught:
        call(stub, "GetMove", puzzle=FOUR, number="1" * 5_000_000)
    assert caught.value.code() == Code.RESOURCE_EXHAUSTED


small = st.integers(0, 4) | st.integers(-(2**31), 2**31 - 1)
number = st.integers(0, 20).map(str) | st.integers().map(str) | st.text(max_size=5)
position = st.lists(st.lists(small, max_size=3), max_size=4).map(lambda disks: board(*disks))
ANYTHING = {
    "puzzle": st.fixed_dictionaries({"disks": st.integers(0, 70)})
    | st.fixed_dictionaries(
        {},
        optional={
            **dict.fromkeys(("disks", "pegs", "source", "target"), small),
            **dict.fromkeys(("start", "goal"), position),
            "rules": st.sampled_from(["cyclic", "classic", "AB"]) | st.text(max_size=5),
        },
    ),
    "range": st.dictionaries(st.sampled_from(["first", "last", "count"]), number),
    "number": number,
    "numbers": st.lists(number, max_size=3),
    "after": number,
    "position": position,
    "with_disks": st.booleans(),
    "max_bytes": small,
    "accept_zstd": st.booleans(),
    "number_bytes": small,
    **dict.fromkeys(("placements", "goals"), st.lists(st.integers(0, 4), max_size=8).map(bytes)),
}


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=80, suppress_health_check=list(HealthCheck))
@given(data=st.data())
@pytest.mark.slow
def test_arbitrary_requests_get_only_documented_statuses(server, method, data):
    message = getattr(pb, f"{method}Request")
    choices = ANYTHING | ({} if method == "BatchGetMoves" else {"numbers": st.binary(max_size=16)})
    fields = st.fixed_dictionaries({f.name: choices[f.name] for f in message.DESCRIPTOR.fields})
    well_formed = fields.map(lambda values: message(**values).SerializeToString())
    request = data.draw(well_formed | st.binary(max_size=20))
    with grpc.insecure_channel(server.address) as channel:
        answers = channel.unary_stream(f"/hanoi_api.v1.HanoiService/{method}")(request, timeout=20)
        try:
            next(answers, None)
            code = Code.OK
        except grpc.RpcError as error:
            code = error.code()
    assert code in (Code.OK, Code.INVALID_ARGUMENT, Code.OUT_OF_RANGE)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("asked", "named"), [("", ""), ("CA,bc,AB", "cyclic"), ("CB,BC,CA,AC,BA", "AC,BA,BC,CA,CB")]
)
def test_every_answer_names_its_rules(stub, method, asked, named):
    fields = {
        "GetMove": {"number": "1"},
        "GetPosition": {"after": "1"},
        "LocatePosition": {"position": board([4, 3, 2, 1], [], [])},
        "StreamBlocks": {"max_bytes": 40},
    }
    answer = call(stub, method, puzzle=FOUR | {"rules": asked}, **fields.get(method, {}))
    messages = answer if method.startswith("Stream") else [answer]
    assert {message.rules for message in messages} == {named}
    assert method != "StreamBlocks" or max(message.ByteSize() for message in messages) <= 40
