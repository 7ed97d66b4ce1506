"""Drops a model's reasoning from its reply, so that a draft is never judged as the answer."""

import re
from typing import NamedTuple

from hanoi_core import InvalidInputError

# A tag is named for reasoning if one of these stems is a part of its name. The stem is a group,
# since a block is closed only by a tag with the same stem.
_STEM = "(think|thought|reason|reflect|scratch|analysis|monologue|cot)"
_AFFIX = r"[\w:.\u2581-]{0,30}"
_NAME = f"(?i:{_AFFIX}?{_STEM}{_AFFIX})"
_SAYS_END = f"(?i:{_AFFIX}?(?<![a-z])(?:end|stop))"
_BAR = "[|\uff5c]?"
_ATTRIBUTES = "(?: [^<>\n]{0,200}(?<!/))?"
# The word begins the text, perhaps after some white space, and is not a label or a table's cell.
_AT_START = "|".join(rf"(?<=\A[\s\ufeff]{{{spaces}}}analysis)" for spaces in range(5))
_LEADING_ANALYSIS = f"analysis(?:{_AT_START})(?![:,;|\t])"

# Each row has an expression that opens reasoning, and one that closes it. Every alternative begins
# with a fixed character, which lets `re` pass quickly over the rest of a text.
_DELIMITERS = (
    # These are <think>, <mm:think>, <reasoning effort="low">, <|begin_of_thought|> and so on.
    (
        f"<{_BAR}(?!{_SAYS_END}){_NAME}{_BAR}{_ATTRIBUTES}>",
        f"<{_BAR}(?:/|(?={_SAYS_END})){_NAME}{_BAR} ?>",
    ),
    # Mistral writes [THINK].
    (r"\[(?i:think|thought|reasoning)\w{0,9}\]", r"\[/(?i:think|thought|reasoning)\w{0,9}\]"),
    # Kimi has brackets of its own.
    ("◁think▷", "◁/think▷"),
    # In gpt-oss, only the final channel holds the answer.
    (
        r"<\|(?:start\|>assistant<\|)?channel\|> ?(?:analysis|commentary)",
        r"<\|channel\|> ?final(?:[^\n]{0,40}?<\|message\|>)?",
    ),
    # Without gpt-oss's special tokens, a channel's name runs into the words round it.
    (f"{_LEADING_ANALYSIS}|assistant ?analysis", r"assistant\s?final(?!ly)"),
    # Gemma has a channel for thought.
    (r"<\|channel>thought", r"<channel\|>"),
    # Apertus and s1 have tokens of their own.
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),
    (r"<\|im_start\|>think", r"<\|im_start\|>answer"),
    # Apriel and Granite use fixed words.
    ("Here are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),
    ("Here is my thought process:", "Here is my response:"),
)
_COMPILED = [(re.compile(opener), re.compile(closer)) for opener, closer in _DELIMITERS]
_ANY_DELIMITER = re.compile("|".join(f"{opener}|{closer}" for opener, closer in _DELIMITERS))


class _Delimiter(NamedTuple):
    start: int
    end: int
    opens: bool
    kind: tuple[int, str]  # An opener and its closer have the same row and the same stem.


def marks_reasoning(text: str) -> bool:
    """Says whether reasoning opens or closes in the text."""
    return _ANY_DELIMITER.search(text) is not None


def without_reasoning(text: str) -> str:
    """Returns the text with its reasoning blanked out, so that each line keeps its number."""
    if not marks_reasoning(text):
        return text
    kept = []
    done = 0
    for start, end in _blocks(text):
        line_ends = "\n" * text.count("\n", start, end)
        kept += [text[done:start], line_ends or " "]
        done = end
    kept.append(text[done:])
    return "".join(kept)


def _blocks(text: str) -> list[tuple[int, int]]:
    """Returns the start and the end of each block of reasoning."""
    blocks = []
    opener = None
    for delimiter in _delimiters(text):
        if opener is None and delimiter.opens:
            opener = delimiter
        elif opener is None:
            # The reply began inside its reasoning, whose opener was a part of the prompt.
            blocks = [(0, delimiter.end)]
        elif not delimiter.opens and delimiter.kind == opener.kind:
            blocks.append((opener.start, delimiter.end))
            opener = None
    if opener is not None:
        line = text.count("\n", 0, opener.start) + 1
        raise InvalidInputError(
            f"line {line}: the reply stops inside the reasoning that begins here, "
            "so it has no answer"
        )
    return blocks


def _delimiters(text: str) -> list[_Delimiter]:
    found = []
    for row, (opener, closer) in enumerate(_COMPILED):
        for expression in (opener, closer):
            for match in expression.finditer(text):
                stem = "".join(match.groups()).lower()
                found.append(_Delimiter(*match.span(), expression is opener, (row, stem)))
    return sorted(found)
