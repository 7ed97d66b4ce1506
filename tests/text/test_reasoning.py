"""`--extract` never judges a model's reasoning, however the model marks it."""

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_text import verify_text

RIGHT = "moves = [[1, 1, 2], [2, 1, 3], [1, 2, 3]]"
ILLEGAL = "Move disk 2 from A to C."
DELIMITERS = [
    *(
        (f"<{name}>", f"</{name}>")
        for name in (
            *("think", "THINK", "thinking", "thought", "thoughts", "reasoning", "reason"),
            *("mm:think", "seed:think", "lab_think", "chain-of-thought", "InnerThinking"),
            *("reflection", "scratchpad", "analysis", "extended_thinking", "cot"),
        )
    ),
    ('<reasoning effort="high">', "</reasoning>"),
    ("<think>", "</thinking>"),
    ("<|think|>", "<|/think|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<think_start>", "<think_end>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|start|>assistant<|channel|>analysis<|message|>", "<|end|><|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
    ("assistantanalysis", "assistantcommentary to=python code assistantfinal"),
    ("<|channel>thought\n", "<channel|>"),
    ("\ufeffanalysis", "assistantfinal"),
    ("<|channel|>commentary<|message|>", "<|channel|>final<|message|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|im_start|>think", "<|im_start|>answer"),
    ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),
    ("Here is my thought process:", "Here is my response:"),
]
each_delimiter = pytest.mark.parametrize(("opener", "closer"), DELIMITERS)
each_spacing = pytest.mark.parametrize("space", ["", " ", "\n\n"], ids=repr)


def judged(*parts, space="\n", extract=True):
    return verify_text(solve(2), space.join(parts), extract=extract)


@each_delimiter
@each_spacing
def test_only_the_final_answer_is_judged(opener, closer, space):
    draft = f"<answer>{RIGHT}</answer>"
    assert judged(opener, draft, closer, ILLEGAL, space=space).illegal.number == 1
    assert judged(opener, f"<answer>{ILLEGAL}</answer>", closer, RIGHT, space=space).optimal


@each_delimiter
def test_the_opener_may_have_been_in_the_prompt(opener, closer):
    assert judged(RIGHT, closer, ILLEGAL).illegal.number == 1


@each_delimiter
@each_spacing
@pytest.mark.parametrize("extract", [False, True])
def test_a_draft_alone_is_no_answer(opener, closer, space, extract):
    for ending in ([], [closer], [closer, "I give up."]):
        with pytest.raises(InvalidInputError):
            judged(opener, RIGHT, *ending, space=space, extract=extract)


def test_a_reply_that_stops_inside_its_reasoning_has_no_answer():
    with pytest.raises(InvalidInputError, match="line 2: the reply stops inside the reasoning"):
        judged(RIGHT, "<think>", "But wait")


@pytest.mark.parametrize(
    "reasoning",
    [
        f"<thinking>Hm. <reflection>Sure?</reflection> {RIGHT}</thinking>",
        f"<think>Hm. <think>Sure?</think> {RIGHT}</think>",
        f"<think>Hm.</think> <reasoning>{RIGHT}</reasoning>",
        f"<think>I must use <think> tags, and never [THINK]. {RIGHT}</think>",
    ],
)
def test_blocks_may_nest_and_repeat(reasoning):
    assert judged(reasoning, ILLEGAL).illegal.line == 2


def test_a_block_ends_only_at_its_own_closer():
    with pytest.raises(InvalidInputError, match="stops inside"):
        judged("<thinking>", "<reflection>Sure?</reflection>", RIGHT)


@pytest.mark.parametrize(
    "words", ["My analysis is short.", "Analysis of it:", "I think [so].", "<b>Reasoning</b>"]
)
def test_mere_words_are_no_reasoning(words):
    assert judged(words, RIGHT).optimal


def test_a_table_may_have_a_column_for_analysis():
    assert judged("analysis,from,to", "x,A,B", "y,A,C", "z,B,C", extract=False).optimal


def test_reasoning_on_a_very_long_line_is_not_judged():
    moves = [list(move[1:]) for move in solve(13)]
    with pytest.raises(InvalidInputError, match="marks a model's reasoning"):
        verify_text(solve(13), f"<reasoning>{moves}")
