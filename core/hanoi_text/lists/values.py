"""Moves given as values, not in words: `[1, 1, 3]`, a JSON object, or a row of a table."""

import csv
import re
from itertools import accumulate

from hanoi_core.support.words import brief
from hanoi_text.lists.items import Header, Item, Move, Unreadable
from hanoi_text.lists.phrases import BEFORE_PEG, PEG_NAME, PEG_NOUN, number_in

_WHOLE = r"([0-9]{1,4000})(?:[.,]00?)?"  # spreadsheets write 1 as 1.0
_PEG = re.compile(rf"{BEFORE_PEG}(?::?({PEG_NAME})(?: {PEG_NOUN})?|(-)?{_WHOLE})")
_DISK = re.compile(rf"(?:dis[ck] ?)?{_WHOLE}")
_COLUMNS = {
    "source": re.compile(r"(source|src|from)(peg|rod|pole|tower)?"),
    "target": re.compile(r"(target|destination|dest|dst|to)(peg|rod|pole|tower)?"),
    "disk": re.compile(r"dis[ck](number|no|id|size)?"),
}
_MEMBER = re.compile(r'[{,] ?"?([^":,{]++)"? ?: ?"?((?<=")[^"]*|[^,}]*)')
# A tag or a label at either end, and a stray CR, which is an error to the csv module.
_NOT_A_CELL = re.compile(r"^\s*+(?:<\w+>|[\w *]{1,30}:\** )|</\w+>\s*+$|[\r\n]")
_NOT_A_HEADER = re.compile(r"\[|\{\W*\w+\W*:|^\s*#[^\S\t]*\w")  # a list, JSON, or a comment


def bare_name(peg: str) -> str:
    """`a` for `the peg :a`, and empty for what is no peg."""
    match = _PEG.fullmatch(peg)
    return "".join(filter(None, match.groups())) if match else ""


def _move(form: str, source: str, target: str, disk: str | None = None) -> Move | Unreadable:
    number = None if disk is None else _DISK.fullmatch(disk)
    if disk is not None and not number:
        return Unreadable(f"{brief(disk)} is not a disk: disks are whole numbers")
    for peg in (source, target):
        if not bare_name(peg):
            return Unreadable(f"{brief(peg)} is not a peg")
    return Move(bare_name(source), bare_name(target), int(number[1]) if number else None, form)


def read_row(text: str, form: str) -> Move | Unreadable:
    """Values between commas or semicolons, in "brackets" or in a bare "row"."""
    values = [value.strip(' "') for value in re.split("[,;]", text.rstrip(" ,;"))]
    if "" in values:
        return Unreadable("a value is missing")
    if len(values) == 2 or (len(values) == 3 and form == "brackets"):
        return _move(form, values[-2], values[-1], *values[:-2])
    if form == "brackets" or len(values) > 4 or not re.fullmatch(r"[0-9]+|\W", values[0]):
        if len(values) == 3:
            return _move(form, values[1], values[2], values[0])
        return Unreadable(
            "cannot tell where the moves begin: put each on a line or in brackets of its own, "
            "or add a header such as disk,source,target"
        )
    move = _move(form, values[-2], values[-1], *values[1:-2])
    if isinstance(move, Unreadable):
        return move
    number = number_in({"number": values[0]})
    return move._replace(may_be="disk" if move.disk is None else "place", number=number)


def read_object(text: str) -> Move | Unreadable:
    members = {key.strip(): value.strip() for key, value in _MEMBER.findall(text)}
    columns = {_column_of(key): value for key, value in members.items()}
    for source, target in (("source", "target"), ("from", "to")):
        if source in members and target in members:
            columns |= {"source": members[source], "target": members[target]}
    if not columns.keys() >= {"source", "target"}:
        return Unreadable('a JSON move has a "source" and a "target"; --pattern reads others')
    disk = members.get("disk", columns.get("disk"))
    return _move("brackets", columns["source"], columns["target"], disk)


def read_header(line: str) -> Header | Unreadable | None:
    for delimiter in "" if _NOT_A_HEADER.search(line) else ",;\t|":
        cells = _cells(line, delimiter) if delimiter in line else ()
        names = list(map(_column_of, cells))
        if len(set(names) - {None}) < 2 or any(map(str.isdigit, cells)) or _is_code(cells):
            continue
        for name in _COLUMNS:
            if names.count(name) > 1:
                return Unreadable(f"{names.count(name)} columns could be the {name}: keep one")
            if name not in names and name != "disk":
                return Unreadable(f"the header has no {name} column")
        columns = tuple(names.index(name) if name in names else None for name in _COLUMNS)
        return Header(delimiter, cells, columns)
    return None


def read_table_row(line: str, header: Header) -> tuple[Item, ...] | None:
    """None for a line that is no row. Columns other than the disk and the pegs are ignored."""
    cells = _cells(line, header.delimiter)
    if cells == header.cells or not any(cell.strip("-:") for cell in cells):
        return ()  # the header again, an empty row, or a Markdown table's rule
    values = [cells[i] for i in header.columns if i is not None and i < len(cells)]
    if len(cells) < 2 or cells[0].startswith("[") or not any(map(bare_name, values)):
        return None
    if len(values) < 3 - header.columns.count(None) or any(cells[len(header.cells) :]):
        sizes = f"this row has {len(cells)} cells, but the header has {len(header.cells)}"
        return (Unreadable(sizes),)
    if all(len(bare_name(cell)) > 2 for cell in (*header.cells, values[0])):
        doubt = "pegs are named by role, so the first line may be a header or a move"
        return (Unreadable(f"{doubt}: head the columns from and to", casts_doubt=True),)
    return (_move("table", *values),)


def _cells(line: str, delimiter: str) -> tuple[str, ...]:
    one_line = _NOT_A_CELL.sub(" ", line.lower())
    row = next(csv.reader([one_line], delimiter=delimiter, skipinitialspace=True), [])
    return tuple(" ".join(cell.split()).strip("'*`\ufeff") for cell in row)


def _column_of(heading: str) -> str | None:
    """Which column a heading such as `From peg (A-C)` names, if one that we read."""
    name = re.sub(r"\(.*?\)|[^a-z0-9]", "", heading[:100])
    return next((column for column, names in _COLUMNS.items() if names.fullmatch(name)), None)


def _is_code(cells: tuple[str, ...]) -> bool:
    """In `def hanoi(n, source, target):`, brackets reach from one cell to another."""
    depths = accumulate(cell.count("(") - cell.count(")") for cell in cells)
    return any(
        depth > 0 and _column_of(cell) for depth, cell in zip(depths, cells[1:], strict=False)
    )
