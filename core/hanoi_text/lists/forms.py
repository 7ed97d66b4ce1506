"""Lists the forms that are read with no option. To read another, add a pattern to a table.

Where two patterns fit, the earlier wins. `{leading}` may be the disk or the list number.
"""

from hanoi_text.lists.phrases import BEFORE_PEG, PEG_NAME, phrase

# Nothing may follow that would make this a part of a longer move.
END = r"(?!\w|[.][0-9]| ?[-=]*[>→])"

# Where a pattern below has one of these words or marks, the text may have any of its synonyms.
_SYNONYMS = {
    "move": "(?:mov(?:e[sd]?|ing)|take|transfer|shift)",
    "disk": "(?:(?:the|a|one) )?(?:top(?:most)? )?(?:dis[ck]|ring|plate)",
    "to": "(?:on)?to",
    "->": "(?:[-=\u2013\u2014]{0,4}>|[→⟶⇒➔➡])",
    "#": "(?:#|no\\.|number|of size)?",
    ")": r"(?:[:)]|\.(?![0-9]))",
    # A pair of pegs must be the last: `1 3 2` is not the move `1 3`.
    "$": rf"(?! (?:[0-9]+|[a-z])\b| (?:to|from) {BEFORE_PEG}(?:[0-9]+|{PEG_NAME})\b)",
}

# A move is one pattern from each of these tables, in turn.
_MARKED_LABELS = ("step #{number})", "move #{leading})", "{leading})")
_MARKED_OR_NOT = (*_MARKED_LABELS, "")
# In "move 1 disk", the number says how many, and not which.
_LABELS = ("move 1 disk", *_MARKED_LABELS, "step #{number}", "move #{leading}", "{leading}", "")
_VERBS = ("move:", "move", "")
_DISKS = ("disk #{disk},", "disk #{disk}:", "disk #{disk}", "disk from", "{disk} from", "")
_PREPOSITIONS = ("move from", "move", "from:", "from", "")
_PEGS = (
    "{source} -> {target}",
    "{source} to {target}",
    "{source} to: {target}",
    "{source} - {target}",
    "{source} {target} $",
)

MOVE = phrase(_LABELS, _VERBS, _DISKS, _PREPOSITIONS, _PEGS, synonyms=_SYNONYMS) + END

# With pegs that are numbers, these could mean other things, so they are read only with names.
_BY_NAME = (
    "{source} -> {disk} -> {target}",
    "disk #{disk} to {target} from {source}",
    "disk #{disk} to {target}",
)
MOVE_BY_NAME = phrase(_MARKED_OR_NOT, _VERBS, _BY_NAME, synonyms=_SYNONYMS) + f"(?<![0-9]){END}"

# A label may stand before a move in brackets, as in `1. [1, 1, 3]` or `move(left, right)`.
LABEL = phrase(_MARKED_OR_NOT, _VERBS, synonyms=_SYNONYMS)

# This label may stand before a board, as in `Step 4: [3] [2, 1] []` or `Final state: //3,2,1`.
BOARD_LABEL = phrase(
    ("-", "*", "•", ""),
    (*_MARKED_LABELS, "step #{number}", "after move #{number}", "{number}", ""),
    ("initial", "final", ""),
    ("start", "state", "board", "position", "pegs", "towers", ""),
    synonyms=_SYNONYMS,
)

# A line may count the moves, as `7` and `Total moves: 7` do.
COUNT = phrase(
    ("total", "minimum", "solved in", "done in", ""),
    ("number of", ""),
    ("{number} moves", "moves : {number}", ": {number}"),
    synonyms={"moves": "(?:move|step)s?(?: required| needed| taken| made)?", ":": "[:=]?"},
)
