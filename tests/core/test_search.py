"""More than three pegs, between any boards and under any rules, against a plain search."""

import random
import zlib
from itertools import permutations

import numpy as np
import pytest
from hanoi_core.routes.search import Search, most_disks, search_steps, searching

from hanoi_core import InvalidInputError, Position, solve, verify
from tests.core.test_rules import text
from tests.support.oracles import all_boards, board, distances, legal_moves, play, triples


def random_rules(pegs, rng):
    while True:
        every = list(permutations(range(1, pegs + 1), 2))
        allowed = tuple(sorted(rng.sample(every, rng.randint(pegs, 2 * pegs))))
        if all(len(distances(one, allowed)) == pegs for one in all_boards(1, pegs)):
            return allowed


def scattered(disks, pegs, rng):
    return board([rng.randint(1, pegs) for _ in range(disks)], pegs)


def distances_to(goal, allowed=None):
    return distances(goal, allowed and tuple(hop[::-1] for hop in allowed))


def puzzles():
    for disks, pegs in ((1, 4), (2, 4), (5, 4), (4, 5), (3, 6), (2, 15)):
        rng = random.Random(disks * pegs)
        tower = board([pegs] * disks, pegs)
        for number, goal in enumerate((tower, scattered(disks, pegs, rng))):
            for allowed in (None, random_rules(pegs, rng))[: 1 + (pegs < 15)]:
                name = f"{disks}-{pegs}-{number}-{text(allowed or ())}"
                yield pytest.param(disks, pegs, goal, allowed, id=name)


def refuse_to_search(done, steps):
    raise AssertionError("it searched")


@pytest.mark.parametrize(("disks", "pegs", "goal", "allowed"), list(puzzles()))
def test_every_board(disks, pegs, goal, allowed):
    puzzle = {"pegs": pegs, "goal": goal, "rules": text(allowed) if allowed else "classic"}
    solution, left = solve(disks, **puzzle), distances_to(goal, allowed)
    boards = list(map(Position, all_boards(disks, pegs)))
    columns = solution.best_moves([one.placement for one in boards])
    for position, *row in zip(boards, *columns.values(), strict=True):
        stacks, move = position.stacks, solution.best_move(position)
        assert solution.moves_to_goal(position) == left[stacks]
        assert solution.legal_moves(position) == [one[1:] for one in legal_moves(stacks, allowed)]
        assert row == [left[stacks], *(move[1:] if move else (0, 0, 0))]
        rest = solve(disks, start=position, **puzzle)
        assert rest.total_moves == left[stacks]
        if move:
            assert move == rest.move(1)
            assert move[1:] in legal_moves(stacks, allowed)
            assert left[play(stacks, move[1:])] == left[stacks] - 1


@pytest.mark.parametrize(("disks", "pegs", "goal", "allowed"), list(puzzles()))
def test_every_member(disks, pegs, goal, allowed):
    rng = random.Random(1)
    for _ in range(8):
        start, rules = scattered(disks, pegs, rng), text(allowed) if allowed else "classic"
        solution = solve(disks, pegs=pegs, start=start, goal=goal, rules=rules)
        seen, total = [start], solution.total_moves
        for move in solution:
            seen.append(play(seen[-1], move[1:]))
            assert solution.move(move.number) == move
        assert seen[-1] == goal
        assert [solution.position(k).stacks for k in range(total + 1)] == seen
        assert [board(row, pegs) for row in solution.placements_at(range(total + 1))] == seen
        located = {
            stacks: solution.locate(stacks) for stacks in all_boards(disks, pegs)[::7] + seen
        }
        assert {k: stacks for stacks, k in located.items() if k is not None} == dict(
            enumerate(seen)
        )
        assert [step[:4] for step in solution.steps(total // 2 + 1)] == list(solution)[total // 2 :]
        assert verify(solution, solution).optimal


@pytest.mark.parametrize(("disks", "pegs", "goal", "allowed"), list(puzzles()))
def test_the_first_wasted_move(disks, pegs, goal, allowed):
    rng, left = random.Random(2), distances_to(goal, allowed)
    for _ in range(10):
        start = stacks = scattered(disks, pegs, rng)
        moves, first_wasted = [], None
        for number in range(1, rng.randint(1, 25)):
            options = list(legal_moves(stacks, allowed))
            closer = [move for move in options if left[play(stacks, move)] < left[stacks]]
            moves.append(rng.choice(closer if closer and rng.random() < 0.9 else options))
            first_wasted = first_wasted or (None if moves[-1] in closer else number)
            stacks = play(stacks, moves[-1])
        rules = text(allowed) if allowed else "classic"
        verdict = verify(solve(disks, pegs=pegs, start=start, goal=goal, rules=rules), moves)
        assert (verdict.first_wasted, verdict.moves_to_goal) == (first_wasted, left[stacks])


def test_published_figures():
    in_a_row = [solve(n, pegs=4, rules="adjacent").total_moves for n in range(1, 6)]
    assert in_a_row == [3, 10, 19, 34, 57]  # OEIS A160002
    assert solve(1, pegs=6, rules="cyclic", source=2, target=1).total_moves == 5


@pytest.mark.parametrize("rules", ["classic", "cyclic", "adjacent", "AB,BC,CA,AC"])
def test_the_search_agrees_with_the_formulas_on_three_pegs(rules):
    rng = random.Random(3)
    solution = solve(9, goal=scattered(9, 3, rng), rules=rules)
    search = Search(3, solution.puzzle.rules.moves, solution.puzzle.goal)
    for position in (Position(scattered(9, 3, rng)) for _ in range(200)):
        assert search.distance(bytes(position.placement)) == solution.moves_to_goal(position)


@pytest.mark.slow
@pytest.mark.parametrize("pegs", range(4, 16))
def test_frame_stewart_is_shortest_as_far_as_the_search_reaches(pegs):
    disks = most_disks(pegs)
    search = Search(pegs, tuple(permutations(range(1, pegs + 1), 2)), bytes([pegs]) * disks)
    for moving in range(1, disks + 1):  # the larger disks are at the goal already
        start = bytes([1] * moving + [pegs] * (disks - moving))
        assert search.distance(start) == solve(moving, pegs=pegs).total_moves


def test_the_moves_never_change():
    crc, rng = 0, random.Random(4)
    for disks, pegs in ((3, 4), (6, 4), (5, 5), (4, 7)):
        for rules in ("classic", "cyclic", "adjacent"):
            for goal in (None, scattered(disks, pegs, rng)):
                for _ in range(20):
                    ends = {"start": scattered(disks, pegs, rng), "goal": goal}
                    for block in solve(disks, pegs=pegs, rules=rules, **ends).blocks():
                        crc = zlib.crc32(block.packed, crc)
    assert crc == 3115702587


@pytest.mark.parametrize(("disks", "pegs"), [(12, 4), (10, 5), (8, 6), (8, 7), (6, 11), (5, 15)])
def test_the_limit(disks, pegs):
    start = board([2] + [1] * (disks - 1) + [3], pegs)
    with searching(watch=refuse_to_search):
        assert solve(disks, pegs=pegs, rules="cyclic").disks == disks
        for beyond in ({"rules": "cyclic"}, {"start": start}, {"goal": start}):
            with pytest.raises(InvalidInputError, match=f"{disks} disks, not {disks + 1}"):
                solve(disks + 1, pegs=pegs, **beyond)
        towers = solve(disks + 1, pegs=pegs)
        assert towers.moves_to_goal(start) is None
        for ask in (towers.best_move, lambda one: towers.best_moves([Position(one).placement])):
            with pytest.raises(InvalidInputError, match=f"{disks} disks"):
                ask(start)


@pytest.mark.parametrize("disks", [11, 30, 300])
def test_on_four_pegs_the_solution_needs_no_search(disks):
    solution = solve(disks, pegs=4, target=2)
    total = solution.total_moves
    with searching(watch=refuse_to_search):
        for after in (0, 1, total // 3, total // 2, total - 5):
            position = solution.position(after)
            assert solution.moves_to_goal(position) == total - after
            assert solution.best_move(position)[1:] == solution.move(after + 1)[1:]
            assert solution.best_moves([position.placement])["moves_to_goal"] == [total - after]
            rest = solve(disks, pegs=4, start=position, target=2)
            assert triples(rest.moves(1, 5)) == triples(solution.moves(after + 1, after + 5))
            assert rest.locate(solution.position(after + 3)) == 3
            assert rest.locate(solution.start) == (None if after else 0)
        verdict = verify(solution, solution.moves(1, 20))
        assert (verdict.first_wasted, verdict.moves_to_goal) == (None, total - 20)


@pytest.mark.parametrize(("disks", "pegs"), [(11, 4), (9, 5), (120, 4)])
def test_a_list_as_short_as_the_solution_needs_no_search(disks, pegs):
    swapped = {2: 3, 3: 2}
    solution = solve(disks, pegs=pegs)
    moves = [(swapped.get(a, a), swapped.get(b, b)) for _, _, a, b in solution]
    with searching(watch=refuse_to_search):
        verdict = verify(solution, moves)
    assert (verdict.optimal, verdict.first_wasted, verdict.moves_to_goal) == (True, None, 0)


def test_a_presumed_way_is_not_given_as_the_best():
    solution = solve(20, pegs=5)
    assert (solution.proven_shortest, solution.moves_to_goal(solution.start)) == (False, None)
    with pytest.raises(InvalidInputError, match="10 disks"):
        solution.best_move(solution.start)
    assert solve(3, pegs=5, start="3/2/1//").proven_shortest


def test_one_table_serves_a_goal_and_a_stopped_search_leaves_nothing():
    solution, reports = solve(7, pegs=4, goal="7,1/6,2/5,3/4"), []

    def stop_half_way(done, steps):
        if 2 * done > steps:
            raise KeyboardInterrupt

    with searching(watch=stop_half_way), pytest.raises(KeyboardInterrupt):
        solution.move(1)
    with searching(watch=lambda *report: reports.append(report)):
        total = solution.total_moves
    steps = search_steps(7, 4)
    assert (reports[0], reports[-1]) == ((0, steps), (steps, steps))
    with searching(watch=refuse_to_search):
        assert solve(7, pegs=4, source=2, goal=solution.goal).moves_to_goal(solution.start) == total
    with searching(steps - 1):
        assert solution.moves_to_goal(solution.start) is None
        with pytest.raises(InvalidInputError, match="6 disks, not 7"):
            solve(7, pegs=4, goal=solution.goal)


def test_a_goal_for_each_row():
    rng = np.random.default_rng(5)
    rows, goals = rng.integers(1, 5, (300, 3)), rng.integers(1, 5, (300, 3))
    columns = solve(3, pegs=4).best_moves(rows, goals)
    for row, goal, *found in zip(rows, goals, *columns.values(), strict=True):
        rest = solve(3, pegs=4, start=board(row, 4), goal=board(goal, 4))
        assert found == [rest.total_moves, *(rest.move(1)[1:] if rest.total_moves else (0, 0, 0))]


def test_spellings_of_the_rules():
    every = text(permutations(range(1, 16), 2))
    assert solve(20, pegs=15, rules=every) == solve(20, pegs=15)
    assert solve(2, pegs=15, rules=every[3:]).rules == every[3:]
    assert solve(2, pegs=4, rules="da ab bc cd").rules == "cyclic"
    assert solve(2, pegs=4, rules="AB,BA,BC,CB,CD,DC").rules == "adjacent"
