"""Prints lists in every form that `verify` reads, and has the words that people put round them."""

from typing import NamedTuple

from tests.support.oracles import legal_moves, play, recursive

LETTERS = "ABC"
NUMBERS = "123"
INITIALS = "LMR"
PLACES = ("left", "centre", "right")
ROLES = ("source", "helper", "destination")
NAMES = (LETTERS, PLACES, ROLES, INITIALS)
ANY = (*NAMES, NUMBERS)


class Form(NamedTuple):
    move: str  # In it, k is the number, d the disk, s the source and t the target.
    names: tuple  # Each of these is a way in which the form may name the pegs.
    between: str
    around: str


_FORMS = [
    ("{s} {t}", ANY, "\n", "{moves}\n{count}"),
    ("{s} -> {t}", ANY, ", ", "{moves}\nTotal moves: {count}"),
    ("{k}. Moving disk {d} from {s} to {t}.", ANY, "\n", "{moves}"),
    ("Step {k}: take ring {d} from peg {s} to peg {t}", ANY, "\n\n", "{moves}"),
    ("Move 1 disk from {s} to {t}", ANY, "\n", "{moves}"),
    ('Move the top disk from "{s}" to "{t}"', ANY, "\n", "{moves}"),
    ("move disk {d} from the {s} peg to the {t} peg", NAMES, "\n", "{moves}"),
    ("Move disk {d} to {t}", (LETTERS, PLACES, ROLES), "\n", "{moves}"),
    ("{s}->{d}->{t}", NAMES, "\n", "{moves}"),
    ("move({s},{t})", ANY, ",", "Ms = [{moves}]."),
    ("move({d}, {s}, {t}).", ANY, "\n", "{moves}"),
    ("[:{s} -> :{t}]", NAMES, " ", "({moves})"),
    ("{k}. [{d}, {s}, {t}]", ANY, "\n", "{moves}"),
    ("{s}{t}", (LETTERS, NUMBERS, INITIALS), "\n", "{moves}"),
    ("{s}{t}", (LETTERS, NUMBERS, INITIALS), " ", "{moves}"),
    ('"{s}{t}"', (LETTERS, NUMBERS), ", ", "[{moves}]"),
    ("[{d}, {s}, {t}]", (NUMBERS,), ",\n", '{{\n"disks": 3,\n"moves": [\n{moves}],\n"n": 1\n}}'),
    ('{{"from_peg": "{s}", "to_peg": "{t}"}}', ANY, ", ", '{{"moves": [{moves}]}}'),
    ("{{'disk': {d}, 'from': '{s}', 'to': '{t}'}}", ANY, ", ", "[{moves}]"),
    ("{k},{d},{s},{t}", ANY, "\n", "number,disk,from,to\n{moves}"),
    ("{k},{d},{s},{t}", (LETTERS, NUMBERS), "\n", "{moves}"),
    ("{stacks}", (LETTERS,), "\n", "{start}\n{moves}"),
    ("{k}: {named}", ANY, "\n", "{moves}"),
    ("{s} to {t}\n{named}", ANY, "\n\n", "{moves}"),
    ("disk {d}: {s} -> {t}   {stacks}", ANY, "\n", "Start: {start}\n{moves}"),
    ("Move disk {d} from Peg {s} to Peg {t}", (LETTERS, NUMBERS), "\n", "{moves}"),
    ("{s} -> {t}", ANY, "\n", "{moves}"),
    ("{s} {t}", (LETTERS, NUMBERS), "\n", "{moves}"),
    ("{s},{t}", (LETTERS, NUMBERS), "\n", "{moves}"),
    ("- {s} to {t}", ANY, "\n", "{moves}"),
    ("{d} {s} {t}", (LETTERS, NUMBERS), "\n", "{moves}"),
    ("{k}: {s} -> {t}", ANY, "\n", "{moves}"),
    ("({s}, {t})", (LETTERS, NUMBERS), "\n", "{moves}"),
    ("[{d}, {s}, {t}]", (NUMBERS,), ", ", "moves = [{moves}]"),
    ("[\n{d},\n{s},\n{t}\n]", (NUMBERS,), ",\n", "[\n{moves}\n]"),
    ('{{"step": {k}, "disk": {d}, "from": "{s}", "to": "{t}"}}', ANY, "\n", "{moves}"),
    ("| {k} | {s} | {t} |", ANY, "\n", "| Step | From | To |\n|---|---|---|\n{moves}"),
    ("{slashed}", (LETTERS,), "\n", "{moves}"),
]
FORMS = [Form(*fields) for fields in _FORMS]
BEFORE = [
    *("", "<answer>", "<answer>\n", "Output: ", "Answer:\n", "**Solution:** ", "First, ", "So "),
    *("Sure! ", "The answer is ", "Here are the moves: ", "Here we go ", "```\n", "\\boxed{"),
    *("To move the disks from A to C:\n\n", "Input: 3\nOutput: ", "OK - ", "Voilà ", "> "),
    *("You need to ", "Start by ", "The first move is ", "It follows that ", "For 3 disks: "),
    *("Key move: ", "Finally, ", "For example, ", "Never ", "Move the tower ", "(", "1 more: "),
]
AFTER = [
    *("", "</answer>", "\n</answer>", " (done!)", " and we are done.", ". That is all.", " Done"),
    *("\n\nThat takes the tower from A to C.", " ✓", ", I think", "\n```", " - solved", "!"),
    *(" solves it", " <|end|>", "\nI hope that it helps!"),
    *(" is the last one", " to finish", " (once)", " would be wrong", "?", " atop 2", "..."),
]


def tower(disks):
    return tuple(range(disks, 0, -1)), (), ()


def walk(disks, choices):
    """Yields legal moves, as (disk, source, target)."""
    stacks = tower(disks)
    for choice in choices:
        legal = list(legal_moves(stacks))
        move = legal[choice % len(legal)]
        yield move
        stacks = play(stacks, move)


def with_an_illegal_move(disks, place, rng):
    """Returns the shortest list, with an illegal move put in after `place` of its moves."""
    moves = list(recursive(disks))
    stacks = tower(disks)
    for move in moves[:place]:
        stacks = play(stacks, move)
    legal = {move[1:] for move in legal_moves(stacks)}
    pairs = [(s, t) for s in (1, 2, 3) for t in (1, 2, 3) if s != t and (s, t) not in legal]
    source, target = rng.choice(pairs)
    stack = stacks[source - 1]
    disk = stack[-1] if stack else 1
    moves.insert(place, (disk, source, target))
    return moves


def names_moves(form):
    """Says whether the form names a source, without which it cannot show every illegal move."""
    return "{s}" in form.move


def printed(form, names, disks, moves, change=lambda k, line: line):
    """Returns the moves as text. `change` rewrites the text of move k."""
    stacks = [list(stack) for stack in tower(disks)]
    lines = []
    for k, (disk, source, target) in enumerate(moves, 1):
        if (disk, source, target) in legal_moves(stacks):
            stacks[target - 1].append(stacks[source - 1].pop())
        boards = {
            "stacks": " ".join(map(str, stacks)),
            "named": dict(zip(names, stacks, strict=True)),
            "slashed": "/".join(",".join(map(str, stack)) for stack in stacks),
        }
        pegs = {"s": names[source - 1], "t": names[target - 1]}
        lines.append(change(k, form.move.format(k=k, d=disk, **pegs, **boards)))
    start = f"{[*range(disks, 0, -1)]} [] []"
    return form.around.format(moves=form.between.join(lines), count=len(moves), start=start)
