"""More than three pegs, between any boards and under any rules, against a plain search."""

import random
import zlib
from itertools import permutations

import numpy as np
import pytest

from hanoi_core import InvalidInputError, Position, solve, verify
from hanoi_core.limits import MAX_SEARCH_STEPS, most_searched_disks, search_steps
from hanoi_core.local import LocalSolution
from hanoi_core.puzzle import make_puzzle
from hanoi_core.search_watcher import watching_searches
from hanoi_core.solvers.search import board_number, table_for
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
    return distances(goal, allowed and tuple(pair[::-1] for pair in allowed))


def puzzles():
    for disks, pegs in ((1, 4), (2, 4), (5, 4), (4, 5), (3, 6), (2, 15)):
        rng = random.Random(disks * pegs)
        tower = board([pegs] * disks, pegs)
        for number, goal in enumerate((tower, scattered(disks, pegs, rng))):
            for allowed in (None, random_rules(pegs, rng))[: 1 + (pegs < 15)]:
                name = f"{disks}-{pegs}-{number}-{text(allowed or ())}"
                yield pytest.param(disks, pegs, goal, allowed, id=name)


def refuse_to_search(*_):
    raise AssertionError("it searched")


def never_searching():
    return watching_searches(refuse_to_search)


def searched_distance(puzzle, placement):
    table = table_for(puzzle.rules, puzzle.goal, puzzle.disks, MAX_SEARCH_STEPS)
    return table[board_number(bytes(placement), puzzle.pegs)]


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
    for position in (Position(scattered(9, 3, rng)) for _ in range(200)):
        assert searched_distance(solution.puzzle, position.placement) == solution.moves_to_goal(
            position
        )


@pytest.mark.slow
@pytest.mark.parametrize("pegs", range(4, 16))
def test_frame_stewart_is_shortest_as_far_as_the_search_reaches(pegs):
    disks = most_searched_disks(pegs, MAX_SEARCH_STEPS)
    puzzle = solve(disks, pegs=pegs).puzzle
    for moving in range(1, disks + 1):  # the larger disks are at the goal already
        start = bytes([1] * moving + [pegs] * (disks - moving))
        assert searched_distance(puzzle, start) == solve(moving, pegs=pegs).total_moves
        assert solve(moving, pegs=pegs).proven_shortest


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
@never_searching()
def test_the_limit(disks, pegs):
    start = board([2] + [1] * (disks - 1) + [3], pegs)
    assert solve(disks, pegs=pegs, rules="cyclic").disks == disks
    for beyond in ({"rules": "cyclic"}, {"start": start}, {"goal": start}):
        with pytest.raises(InvalidInputError, match=f"Disk {disks + 1} has .* {disks} smallest"):
            solve(disks + 1, pegs=pegs, **beyond)
    towers = solve(disks + 1, pegs=pegs)
    assert towers.moves_to_goal(start) is None
    for ask in (towers.best_move, lambda one: towers.best_moves([Position(one).placement])):
        with pytest.raises(InvalidInputError, match=f"{disks} smallest disks"):
            ask(start)


@pytest.mark.parametrize("disks", [11, 30, 300])
@never_searching()
def test_on_four_pegs_the_solution_needs_no_search(disks):
    solution = solve(disks, pegs=4, target=2)
    total = solution.total_moves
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
@never_searching()
def test_a_list_as_short_as_the_solution_needs_no_search(disks, pegs):
    swapped = {2: 3, 3: 2}
    solution = solve(disks, pegs=pegs)
    moves = [(swapped.get(a, a), swapped.get(b, b)) for _, _, a, b in solution]
    verdict = verify(solution, moves)
    assert (verdict.optimal, verdict.first_wasted, verdict.moves_to_goal) == (True, None, 0)


def test_a_presumed_way_is_not_given_as_the_best():
    solution = solve(20, pegs=5)
    assert (solution.proven_shortest, solution.moves_to_goal(solution.start)) == (False, None)
    with pytest.raises(InvalidInputError, match="10 smallest disks"):
        solution.best_move(solution.start)
    assert solve(3, pegs=5, start="3/2/1//").proven_shortest


def test_one_table_serves_a_goal_and_a_stopped_search_leaves_nothing():
    solution, reports = solve(7, pegs=4, goal="4/6,2/5,3/7,1"), []

    def stop_half_way(_, done, steps):
        if 2 * done > steps:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), watching_searches(stop_half_way):
        solution.move(1)
    with watching_searches(lambda _, *report: reports.append(report)):
        total = solution.total_moves
    steps = search_steps(7, 4)
    assert (reports[0], reports[-1]) == ((0, steps), (steps, steps))
    nearer = solution.position(total - 3)
    with never_searching():
        assert solve(7, pegs=4, source=2, goal=solution.goal).moves_to_goal(solution.start) == total
        from_nearer = solve(7, pegs=4, start=nearer, goal=solution.goal)
        assert from_nearer.total_moves == 3
    lower = steps - 1
    assert LocalSolution(from_nearer.puzzle, lower).moves_to_goal(solution.start) is None
    with pytest.raises(InvalidInputError, match=r"Disk 7 has to move, .* 6 smallest"):
        LocalSolution(solution.puzzle, lower)


def test_no_limit_passes_the_largest_search():
    assert most_searched_disks(4, 2**60) == 12
    with pytest.raises(InvalidInputError, match="12 smallest"):
        LocalSolution(make_puzzle(13, 4, None, None, None, None, "cyclic"), 2**60)


@pytest.mark.slow
def test_the_largest_table_is_kept():
    rules = "AB,BC,CD,DA"  # its distances pass 255, so each takes two bytes
    assert solve(12, pegs=4, rules=rules).moves_to_goal(solve(12, pegs=4).start) > 255
    with never_searching():
        assert solve(12, pegs=4, rules=rules, source=2, target=4).total_moves > 255


@pytest.mark.parametrize(("disks", "pegs", "goal", "allowed"), list(puzzles()))
@pytest.mark.parametrize("resting", [9, 700])
def test_disks_that_are_home_do_not_count(disks, pegs, goal, allowed, resting):
    rng, left = random.Random(6), distances_to(goal, allowed)
    home = Position(goal).placement
    larger = tuple(
        home[-1] if len(set(home)) == 1 else rng.randint(1, pegs) for _ in range(resting)
    )
    puzzle = {
        "pegs": pegs,
        "goal": board(home + larger, pegs),
        "rules": text(allowed) if allowed else "classic",
    }
    starts = [Position(scattered(disks, pegs, rng)) for _ in range(6)] + [Position(goal)]
    rows = [start.placement + larger for start in starts]
    for start, row in zip(starts, rows, strict=True):
        solution = solve(len(row), start=board(row, pegs), **puzzle)
        assert solution.total_moves == solution.moves_to_goal(solution.start) == left[start.stacks]
        assert verify(solution, solution).optimal
        half = solution.total_moves // 2
        assert solution.locate(solution.position(half)) == half
        assert solution.locate(board((*row[:-1], row[-1] % pegs + 1), pegs)) is None
    columns = solution.best_moves(rows)
    for start, row, *found in zip(starts, rows, *columns.values(), strict=True):
        move = solution.best_move(board(row, pegs))
        assert found == [left[start.stacks], *(move[1:] if move else (0, 0, 0))]


def test_a_wasted_move_near_the_goal_of_many_disks():
    solution = solve(13, pegs=4, start="4,1/3,2//13,12,11,10,9,8,7,6,5")
    assert solution.total_moves == distances_to(board([4] * 4, 4))[board([1, 2, 2, 1], 4)]
    verdict = verify(solution, [(4, 3)])
    assert (verdict.first_wasted, verdict.moves_to_goal) == (1, solution.total_moves + 1)


@pytest.mark.parametrize("pegs", range(5, 16))
def test_proven_wherever_counting_proves_it(pegs):
    most = pegs * (pegs - 1) // 2
    for disks in range(1, most + 1):
        solution, fewest = solve(disks, pegs=pegs), max(2 * disks - 1, 4 * disks - 2 * pegs + 1)
        assert (solution.proven_shortest, solution.total_moves) == (True, fewest)
    assert not solve(most + 1, pegs=pegs).proven_shortest
    assert solve(most + 1, pegs=pegs, source=2, target=2).proven_shortest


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
