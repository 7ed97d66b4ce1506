"""`--extract` refuses a reply if what it leaves out may be a move, and otherwise judges it."""

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_text import verify_text
from tests.support.oracles import recursive

MOVES = [list(move) for move in recursive(3)]
ASSIGNED = f"moves = {MOVES}"


def listing(form, names=" ABC", moves=MOVES):
    return "\n".join(
        form.format(k=k, d=disk, s=names[source], t=names[target])
        for k, (disk, source, target) in enumerate(moves, 1)
    )


def extracted(*lines, **options):
    return verify_text(solve(3), "\n".join(lines), extract=True, **options)


ARROWS = listing("{s} -> {t}")
PAIRS = listing("{s} {t}", " 123")
PLACES = listing("{s} to {t}", ["", "left", "middle", "right"])
NUMBERED = listing("{k}. Move disk {d} from peg {s} to peg {t}", " 123")
STEPS = listing("Step {k}: {s} -> {t}")
BULLETS = listing("- {s} to {t}")
LISTS = [ARROWS, PAIRS, PLACES, NUMBERED, STEPS, BULLETS]

# Each of these is a move in no form that we read, whatever list it stands beside.
ANY_LISTS_MOVES = [
    *("C ⇢ A", "A ⬅ C (undo)", "C ~> A", "C >> A ✓", "C/A", "C2A", "C 👉 A", "c ↦ a"),
    *("Lift the little one over to B.", "It goes on A again, of course.", "**Back to B!**"),
    *("Return it to peg A to finish.", "Scheibe von C nach B legen", "再把它从C移到B上"),
    *("Take the smallest off again.", "Lay disk 1 on the other two.", "Undo that."),
    *("Now the top disk goes home.", "It hops onto the first rod.", "Step 8: one more hop"),
    *("All disks are on C. One goes over to B.", "Shift all the disks over to B"),
    *("All that is left is one to B", "8th move: the same again", "One goes back to its place"),
    *("Repeat the last move.", "1. Put it down.", "Now reverse that."),
]
ONE_LISTS_MOVES = [
    (PAIRS, "3 ~> 1"),
    (PAIRS, "von 3 nach 1 legen"),
    (PAIRS, "And the little one lands on 2."),
    (PLACES, "It goes left again"),
    (NUMBERED, "8. And back again."),
    (NUMBERED, "8) Und zurück."),
    (STEPS, "Step eight is the same, backwards"),
    (BULLETS, "- and back again"),
]
REMARKS = [
    *("Done!", "A classic puzzle.", "Tower of Hanoi with 3 disks", "That took 7 moves."),
    *("All the disks are now on peg C.", "Solved! All disks on the right peg.", "Peg C: []"),
    *("This is optimal, as 2^3 - 1 = 7 [1][2].", "Number of disks: 3", ">>> hanoi(3, 'A', 'C')"),
    *("No larger disk is ever on a smaller one.", "Here is the 3-disk solution.", "Took 0.01 s"),
]


def assert_refused_on_each_side(moves, line):
    last = moves.count("\n") + 1
    with pytest.raises(InvalidInputError, match=f"line {last + 1}: "):
        extracted(moves, line, "Bye!")
    with pytest.raises(InvalidInputError, match="line 2: "):
        extracted("Hello!", line, moves)


@pytest.mark.parametrize("line", ANY_LISTS_MOVES)
def test_an_unknown_move_beside_any_list_is_refused(line):
    for moves in LISTS:
        assert_refused_on_each_side(moves, line)


@pytest.mark.parametrize(("moves", "line"), ONE_LISTS_MOVES, ids=lambda text: text[:20])
def test_an_unknown_move_in_the_manner_of_its_list_is_refused(moves, line):
    assert_refused_on_each_side(moves, line)


@pytest.mark.parametrize(
    "between",
    ["", "```", "---", "# so far", "## Last", "Total moves: 7", "[] [] [3, 2, 1]", "And:"],
)
def test_only_text_counts_as_the_nearest_line(between):
    with pytest.raises(InvalidInputError, match="line 9: this line may be a move"):
        extracted(ARROWS, between, "It goes on A again.")


def test_a_label_below_the_list_may_be_a_move():
    with pytest.raises(InvalidInputError, match="line 8: this line may be a move"):
        extracted(ARROWS, "Over to B:")


@pytest.mark.parametrize("line", ["8. Once more.", "8) Und zurück", "**8.** Again", "8 - again"])
def test_a_line_that_counts_on_from_any_list_is_refused(line):
    for moves in [*LISTS, ASSIGNED]:
        with pytest.raises(InvalidInputError, match="this line may be a move"):
            extracted(moves, line)


def test_numbered_prose_that_does_not_count_on_is_left_out():
    assert extracted("2. Solution", ARROWS, "1. Why it works").optimal


@pytest.mark.parametrize(
    "heading",
    [
        *("To get the tower onto peg C:", "From A to C:", "Here are the moves from A to C:"),
        *("Moves from A to C:", "Solution (A -> C):", "The moves, where disk 1 is the smallest:"),
    ],
)
def test_a_heading_is_left_out(heading):
    assert extracted(heading, ARROWS).optimal


@pytest.mark.parametrize(
    "line",
    [
        *("Move disk 1 from A to B:", "A -> B, B -> C, and on:", "[[1, 2], and on:"),
        *("A -> B, then:", "First it hops to B, like so:"),
        *("A ➡️ C:", "A -> C:", "1. A to C:", "Move A to C:", "Step 1: peg A ~> peg C:"),
        *("Start by moving the largest disk to C:", "Shift the big disk from A to C:"),
        "Begin by hopping to B:",
    ],
)
def test_a_colon_does_not_make_a_move_a_heading(line):
    with pytest.raises(InvalidInputError, match="line 1: "):
        extracted(line, ARROWS)


def test_a_table_begins_at_its_header():
    table = "from,to\n" + listing("{s},{t}")
    assert extracted("The goal is peg C.", table, "Done!").optimal


@pytest.mark.parametrize("remark", REMARKS)
def test_a_remark_beside_a_list_is_left_out(remark):
    for moves in LISTS:
        assert extracted(remark, moves, remark).optimal, moves


PATTERN = "{source} naar {target}"
DUTCH = listing("{s} naar {t}").splitlines()


@pytest.mark.parametrize("place", [0, 3, 7])
@pytest.mark.parametrize(
    "line",
    [
        *("B naar A (weer)", "Dan B naar A", "B naar A, B naar C", "### B naar A", "B -> A"),
        *("Move disk 1 from B to A", "[1, 2, 1]", "B nar A", "B naar", "De kleinste terug op B."),
    ],
)
def test_a_move_that_does_not_fit_the_pattern_is_refused(line, place):
    lines = [*DUTCH[:place], line, *DUTCH[place:]]
    with pytest.raises(InvalidInputError, match=f"line {place + 1}: "):
        extracted(*lines, pattern=PATTERN)
    with pytest.raises(InvalidInputError, match=f"line {place + 2}: "):
        extracted("<answer>", *lines, "</answer>", pattern=PATTERN)


def test_a_move_far_from_the_patterns_list_is_refused_too():
    with pytest.raises(InvalidInputError, match="line 9: this line has a move, but does not fit"):
        extracted(*DUTCH, "Klaar!", "Of toch C naar A?", pattern=PATTERN)


@pytest.mark.parametrize("line", ["Schijf 1 terug", "Stap 4: terug", "nogmaals", "1 nar 2", "Dan:"])
def test_text_among_a_patterns_moves_or_in_its_tags_is_refused(line):
    with pytest.raises(InvalidInputError, match=r"line 4: .* does not fit --pattern"):
        extracted(*DUTCH[:3], line, *DUTCH[3:], pattern=PATTERN)
    with pytest.raises(InvalidInputError, match=r"line 9: .* does not fit --pattern"):
        extracted("<answer>", *DUTCH, line, "</answer>", pattern=PATTERN)


@pytest.mark.parametrize("line", ["", "# halverwege", "## Deel 2", "```"])
def test_what_a_plain_list_ignores_may_stand_among_a_patterns_moves(line):
    lines = [*DUTCH[:3], line, *DUTCH[3:]]
    assert verify_text(solve(3), "\n".join(lines), pattern=PATTERN).optimal
    assert extracted("De toren gaat van A naar C:", *lines, "Klaar.", pattern=PATTERN).optimal


def test_the_last_answer_counts_though_it_does_not_fit_the_pattern():
    with pytest.raises(InvalidInputError, match="Geen idee"):
        extracted("<answer>", *DUTCH, "</answer>", "<answer>Geen idee</answer>", pattern=PATTERN)


def test_a_pattern_may_put_each_move_in_tags():
    lines = [f"<answer>{line}</answer>" for line in DUTCH]
    assert extracted("Zo:", *lines, pattern=f"<answer>{PATTERN}</answer>").optimal


@pytest.mark.parametrize(
    "sequel",
    [
        # The list goes on past its bracket. [1, 1, 3] is a move that it has already.
        *(", [1, 1, 3]]", "[1, 1, 3]", ",\n  [1, 1, 3],\n  [2, 1, 2]\n]", "]  # oh\n(1, 1, 3)"),
        *(" + more", " \\\n  + [[1, 1, 3]]", " * 2", "[:-1]", ".concat(more)", ", ..."),
        # A statement changes it.
        *("\nmoves += more", "; moves *= 2", "\nmoves.append([1, 1, 3])", "\nmoves.pop()"),
        *("\nmoves.extend(more)", "\nmoves.insert(0, x)", "\nmoves.reverse()", "\ndel moves[3]"),
        *("\nmoves[-1] = [1, 1, 3]", "\nmoves[2][1] = 1", "\nmoves = moves[:-1]"),
        *("\nmoves = first + moves", "\nmoves = list(reversed(moves))", "\nmoves.push(x);"),
        *("\nMoves  +=  more", "\nprint(moves + [[1, 1, 3]])", "\nmoves = solve(2)", " 1, 1, 3]"),
        "\nrandom.shuffle(moves)",
        "\nfor move in more:\n    moves.append(move)",
        "\ndef finish():\n    moves.append([1, 1, 3])",
        "\ndef show():\n    print(moves)\nmoves.pop()",
        "\n```\nAnd one more thing:\n```\nmoves += [[1, 1, 3]]",
        # Words add a move.
        *(", and then [1, 1, 3].", "\nA -> C", "\n```\nThen put the smallest disk back."),
        *("\nThat is nearly all.\nmore = [[1, 3, 1]]", "\nOops: the last should be [1, 3, 1]."),
    ],
)
def test_a_list_that_is_continued_or_changed_is_refused(sequel):
    with pytest.raises(InvalidInputError, match=r"continued or changed|other moves follow"):
        extracted("Here it is.", ASSIGNED + sequel)


@pytest.mark.parametrize(
    "sequel",
    [
        *("C ➡️ A", "3 ~> 1", "8. Put the smallest disk back on A.", "Now move C to A."),
        *("Over to B:", "Wait, that is wrong. Do this:\nThe big one goes on C."),
        "8. To finish, and only for the fun of it, we do the same thing again.",
        "Wait, that is wrong. Final answer:\n1. A ➡️ C\n2. A ➡️ C",
        "Hmm.\nThat is wrong.\n1. A ➡️ C",
    ],
)
def test_an_unknown_move_after_an_assigned_list_is_refused(sequel):
    with pytest.raises(InvalidInputError, match="this line may be a move"):
        extracted(ASSIGNED, sequel)


@pytest.mark.parametrize(
    "sequel",
    [
        "\nThis takes the whole tower from peg 1 to peg 3, and the largest disk moves once.",
        "\nDone.\nThe largest disk moves once.",
        *("]", ";", ".", "  # seven of them", "\nprint(moves)", "\nassert moves[0] == [1, 1, 3]"),
        *("\n* That is all.", "\n- 7 moves", "\nTotal moves = 7", "\nIt takes 7 moves[2]."),
        *(
            "\nAnd that is all.",
            "\nNow C has [3, 2, 1].",
            f"\n{NUMBERED}",
            "\n1. A -> C\nThis frees disk 2.",
            f"\nAgain: {MOVES}",
        ),
        "\ndef solve(n):\n    moves = []\n    moves += solve(n - 1)\n    moves.append([1, a, c])",
    ],
)
def test_what_leaves_the_list_as_it_is_may_follow_it(sequel):
    assert extracted("Here it is.", ASSIGNED + sequel).optimal


def test_a_marked_list_in_a_comment_is_never_the_answer():
    illegal = "moves = [[2, 1, 2]]"
    assert extracted(illegal, f"# {ASSIGNED}").illegal.line == 1
    with pytest.raises(InvalidInputError, match=r"line 3: .* is in a comment"):
        extracted("Here it is.", illegal, f"# {ASSIGNED}")


@pytest.mark.parametrize("extract", [False, True])
class TestHeadings:
    def judged(self, *sections, extract):
        return verify_text(solve(3), "\n### Part\n".join(sections), extract=extract)

    def test_phases_are_one_list(self, extract):
        phases = [listing("{s} -> {t}", moves=part) for part in (MOVES[:3], MOVES[3:4], MOVES[4:])]
        assert self.judged("", *phases, "", extract=extract).optimal
        assert self.judged(phases[0], phases[0], extract=extract).illegal.number == 5

    @pytest.mark.parametrize(
        "sections",
        [
            (ARROWS, ARROWS),
            (ARROWS, "C -> A"),
            ("A -> B\nA -> B", ARROWS),
            ("A -> B\nB -> A", ARROWS),
            ("A -> B", ARROWS, "A -> C"),
            ("A -> B", "A -> C", ARROWS.replace("\n", "\n## More\n", 1)),
            ("Move disk 1 to B", listing("Move disk {d} to {t}")),
        ],
    )
    def test_a_section_that_solves_the_puzzle_alone_is_another_list(self, sections, extract):
        with pytest.raises(InvalidInputError, match="more than one list"):
            self.judged(*sections, extract=extract)

    def test_numbers_that_go_on_make_one_list(self, extract):
        assert self.judged(STEPS, "Step 8: A -> C", extract=extract).illegal.number == 8


@pytest.mark.parametrize(
    "form", ["{d} {t}", "{d},{t}", "({d}, {t})", "{d}{t}", "{k}. {d} {t}", "Move {d} to {t}"]
)
@pytest.mark.parametrize("target", [2, 3])
@pytest.mark.parametrize("zero_based", [False, True])
def test_two_disks_with_their_targets_are_ambiguous(form, target, zero_based):
    text = listing(form, " 012" if zero_based else " 123", recursive(2, 1, target))
    with pytest.raises(InvalidInputError, match="--pattern"):
        verify_text(solve(2, target=target), text, zero_based=zero_based)


def test_a_pattern_or_a_header_settles_two_disks():
    text = "1 2\n2 3\n1 3"
    assert verify_text(solve(2), text, pattern="{disk} {target}").optimal
    assert verify_text(solve(2), text, pattern="{source} {target}").illegal.number == 3
    assert verify_text(solve(2), "from,to\n" + text.replace(" ", ",")).illegal.number == 3
