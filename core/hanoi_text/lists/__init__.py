"""Other people's lists of moves, from text to verdict.

A wrong verdict is worse than none, and its usual cause is a move that is lost unnoticed. So every
line of a list is read, or the whole text is refused. Data flows one way:

1. `reading` turns each line into `items`, with the help of `tokens`, `values` and `template`.
2. `span` chooses the lines that hold the answer. It runs only with `--extract`.
3. `outline` checks that the lines are one list, with nothing round it but tags and a label.
4. `parser` finds the move that each item stands for, and checks whatever else the list states.
5. `judging` replays the moves. Before it fails a list, it looks for `misreadings`.

Without `--extract` each stage is lazy, so memory is constant. Long lists have one shortcut: `own`
passes over text that is exactly what `hanoi moves` writes.
"""
