"""The words round a list that bear on how it is read. They match plain text."""

import re

from hanoi_text.lists.items import Item, Mention, Move, Prose, form_of
from hanoi_text.lists.phrases import PEG_NOUN
from hanoi_text.lists.plain import is_comment

TAG = r"(?:</?(?!think)[a-z][\w:|-]{2,40}>|<\|\w{1,40}\|>|\[/?[a-z]{3,20}\]|\\boxed\{)"
WRAPPING = rf"(?:{TAG}|```(?:\w*+$)?|[ .}}])*+"  # what may stand round any list

# These end the words before a list, or before one move.
ANSWER = re.compile(
    r"(?:<\w*answer>|\\boxed\{|\b(?:final|correct(?:ed)?|revised|real|actual) "
    r"(?:answer|solution|list|sequence)(?: is)?)(?:\W|```\w+)*+$"
)
HEADS_A_LIST = re.compile(rf"{WRAPPING}|.*(?:answer|output|solution|moves)\W*")
CODE = re.compile(r"(?:return|\+=?|extend|append)[ (]*$")
_CLAUSE_END = re.compile(
    r"(?:^|[^\w\s#/(^]|\b(?:first(?:ly)?|then|next|now|so|and|last(?:ly)?|finally))$"
)
# These may be anywhere in the words between two lists.
GAP = re.compile(r"^\W*(?:\.\.|…|⋮)|\bomit|so on|continu|\betc\b")
EXAMPLE = re.compile(r"example|\be\.g\b|instance|such as")
WITHDRAWAL = re.compile(
    r"(?<!if )\b(?:that|this|it|above)(?: (?:list|answer|solution|sequence))?(?:s| is| was) "
    r"(?:wrong|incorrect|invalid|not (?:right|correct))|\b(?:scratch|ignore|disregard|forget) "
    r"(?:that|it|the above)|\bi (?:have )?made an? (?:mistake|error)|\bi was wrong|\bmy mistake"
    r"|\bcorrection:|\bi (?:retract|withdraw|meant)\b|\b(?:that|this) does(?: not|nt) work"
)
SECOND_THOUGHTS = re.compile(
    rf"{WITHDRAWAL.pattern}|\bno[,.!]|\bno wait|actually|instead|rather|sorry|oops|\bre-?do\b|"
    r"second thought|try again|start over|correction|corrected|\bbetter\b|final answer"
)
ENDS_A_LIST = re.compile(rf"{TAG}|```|{GAP.pattern}")
_BEGINS_A_LIST = re.compile(rf"{TAG}|```|answer|first|{SECOND_THOUGHTS.pattern}")
# Words that speak of a move, before it and after it.
_INTRODUCES = re.compile(
    rf"{EXAMPLE.pattern}|\b(?:like|if|when|than)$|\b(?:format|goal|key|middle)\b[^.!,]{{0,20}}$"
)
_NAMES_A_STACK = re.compile(rf"\b(?:pegs|(?<![0-9] )disks|{PEG_NOUN} ?\w?|[a-d]) ?[:=]$")
_DISCUSSES = re.compile(r"^\W*(?:would|means|only|once|(?:is|was) (?:not|wrong|illegal))\b|:$")
# These may speak of it or give it, as in `you need to A -> C` and `A -> C is the last`.
_MAY_INTRODUCE = re.compile(r"\b(?:to|by|of|that|as)$")
_MAY_DISCUSS = re.compile(r"\W*(?:is|was)\b")
_ASIDE = re.compile(r"(?:$|and\b|[^\w\s>=-]|-+ )")
_CHANGES_THE_MOVE = re.compile(
    r"\b(?:not?|wrong|illegal|invalid|back|twice|times|repeat|undo)\b|\?"
)


def is_remark(typed: str, first: Item) -> bool:
    """Whether a line is a comment. `first` is its first item: `//3,2,1` is a board."""
    has_words_first = isinstance(first, Prose) or (isinstance(first, Mention) and first.before)
    return bool(has_words_first) and is_comment(typed)


def may_continue(label: str) -> bool:
    """Whether the move after it may be the next of the list above, as after `Finally,`."""
    return len(label.split()) <= 3 and not _BEGINS_A_LIST.search(label)


def gives_moves(mention: Mention, neighbour: Item) -> bool:
    """Whether the words are only a label and a remark. `neighbour` is on the next line or the last.

    Three moves in a row are a list in any sentence.
    """
    first, form = mention.held[0], form_of(neighbour)
    is_clear = isinstance(first, Move) and first.is_clear
    is_headed = len(mention.held) > 2 and HEADS_A_LIST.fullmatch(mention.before)
    is_alone = form in ("", "board") or len(mention.held) > 1
    fits = form == form_of(first) or bool(is_headed) or (is_clear and is_alone)
    is_given = len(mention.held) > 2 or (_is_label(mention.before) and not _is_spoken_of(mention))
    return fits and is_given and _is_aside(mention.after) and all(map(form_of, mention.held))


def may_belong(mention: Mention, neighbour: Item) -> bool:
    """Whether a list with `neighbour` at its edge may go on into these words."""
    if not (mention.before or getattr(neighbour, "is_clear", True)):
        return True  # the words may have run into a move such as `1 3`, and changed its form
    forms = map(form_of, mention.held)
    is_clear = any(isinstance(item, Move) and item.is_clear for item in mention.held)
    is_spoken_of = _is_surely_spoken_of if form_of(neighbour) == "board" else _is_spoken_of
    return form_of(neighbour) in forms or (is_clear and not is_spoken_of(mention))


def seems_to_belong(mention: Mention, neighbour: Item) -> bool:
    """Whether it probably does. Then even a list that passes may have lost an illegal move."""
    move = mention.held[0]
    # The list's numbers say where it begins, and whether it goes on.
    number, next_to = (getattr(item, "number", None) for item in (move, neighbour))
    if next_to == 1 and number is None:
        return False
    if next_to and number == next_to + 1 and form_of(move) == form_of(neighbour):
        return True
    is_apart = _is_label(mention.before) or _is_aside(mention.after)
    return form_of(move) == form_of(neighbour) and is_apart and not _is_surely_spoken_of(mention)


def _is_spoken_of(mention: Mention) -> bool:
    may_be = _MAY_INTRODUCE.search(mention.before[-20:]) or _MAY_DISCUSS.match(mention.after)
    return bool(may_be) or _is_surely_spoken_of(mention)


def _is_surely_spoken_of(mention: Mention) -> bool:
    """As in `for example, A -> C` and `A -> C would be wrong`."""
    held = mention.held[0]
    is_a_route = form_of(held).endswith(("to", "arrow")) or getattr(held, "target", "").isalpha()
    if not is_a_route and _NAMES_A_STACK.search(mention.before[-20:]):
        return True  # as in `Peg A: [2, 1]`
    return bool(_INTRODUCES.search(mention.before[-200:]) or _DISCUSSES.search(mention.after))


def _is_label(before: str) -> bool:
    return bool(_CLAUSE_END.search(before[-20:]))


def _is_aside(after: str) -> bool:
    return bool(_ASIDE.match(after)) and not _CHANGES_THE_MOVE.search(after)
