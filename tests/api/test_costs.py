import pytest

from hanoi_api.costs import CHEAP, TRIVIAL, price_of
from hanoi_api.v1 import hanoi_pb2 as pb


def columns(count=500, **puzzle):
    return price_of(pb.BatchGetColumnsRequest(puzzle=puzzle, numbers=bytes(8 * count))).cost


def test_a_cost_depends_on_the_kind_of_puzzle_and_not_on_its_spelling():
    assert columns(disks=64) == columns(disks=64, pegs=3, rules="AB,AC,BA,BC,CA,CB") < TRIVIAL
    assert TRIVIAL < columns(disks=64, pegs=4) < columns(disks=64, rules="cyclic")
    assert columns(131_072, disks=10_000) < CHEAP


@pytest.mark.parametrize(
    ("disks", "pegs", "rules"), [(10_000, 15, ""), (1_000, 3, "cyclic"), (10_000, 4, "cyclic")]
)
def test_no_single_lookup_is_costly_and_every_puzzle_takes_1024_numbers(disks, pegs, rules):
    puzzle = {"disks": disks, "pegs": pegs, "rules": rules}
    assert price_of(pb.GetMoveRequest(puzzle=puzzle)).cost <= CHEAP
    assert (
        price_of(pb.BatchGetMovesRequest(puzzle=puzzle, numbers=["9" * 3_000] * 1_024)).most_rows
        >= 1_024
    )
    assert price_of(pb.BatchGetColumnsRequest(puzzle=puzzle, number_bytes=1_250)).most_rows >= 1_024


def test_best_moves_are_cheap_only_within_the_servers_limit_on_searches():
    request = pb.BatchGetBestMovesRequest(puzzle={"disks": 11, "pegs": 4}, placements=bytes(11_000))
    assert price_of(request).cost <= CHEAP < price_of(request, 0).cost
