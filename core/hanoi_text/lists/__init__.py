"""Turns other people's lists of moves into verdicts.

A wrong verdict is worse than none, and its usual cause is a move that is lost unnoticed. So every
line of a list is read, or the whole text is refused. Start at `judging`, which runs these stages:

1. `reading` turns each line into `items`. It finds them with `tokens`, `boards` and `values`, or
   with the `template` that --pattern gives. `forms` lists the sentences that are known, and
   `phrases` compiles them.
2. `span` chooses the lines of a `reply` that hold its answer. It runs only with --extract. It
   drops any `reasoning`, and takes a tagged list, an `assignment` or an `unmarked` list. The
   `neighbours` of an unmarked list are left out only if they cannot be moves.
3. `outline` checks that the lines are one list, with nothing round it but tags and a label.
4. `parser` finds the move that each item stands for, by the list's `naming`. It also checks the
   numbers, boards and counts that the list states, and that its `sections` belong together.
5. `judging` replays the moves. Before it fails a list, it looks for `misreadings`.

Without --extract each stage is lazy, so memory is constant. Long lists have one shortcut: `own`
passes over text that is exactly what `hanoi moves` writes.
"""
