"""Reads moves that are given as values: `[1, 1, 3]`, a JSON object, or a row of a table."""

import csv
import re
from typing import NamedTuple

from hanoi_support.words import brief
from hanoi_text.lists.items import Form, Header, Item, Mark, Unread, WrittenMove
from hanoi_text.lists.phrases import ANY_NUMBER, BEFORE_PEG, PEG_NAME, PEG_NOUN, move_of

# In each of these expressions, the groups hold the value without the words round it.
_WHOLE = r"([0-9]{1,4000}+)(?:[.,]00?)?"  # Spreadsheets write 1 as 1.0.
_GROUPED = "[0-9]{1,3}(?:[ ,.][0-9]{3}){1,20}"
_PEG = re.compile(rf"{BEFORE_PEG}(?::?({PEG_NAME})(?: {PEG_NOUN})?|(-)?{_WHOLE})")
_DISK = re.compile(rf"(?:dis[ck] ?)?{_WHOLE}")
_NUMBER = re.compile(rf"(?:(?:step|move) ?)?#?(?:({ANY_NUMBER}|{_GROUPED})|{_WHOLE})[.:)]?")
_LEVEL = re.compile(_WHOLE)


class _Column(NamedTuple):
    headings: str  # This expression matches a heading's letters and digits.
    meaning: str  # An error says this of a cell.
    cell: re.Pattern[str]


_COLUMNS = {
    "source": _Column(r"(source|src|from)(peg|rod|pole|tower)?", "a peg", _PEG),
    "target": _Column(r"(target|destination|dest|dst|to)(peg|rod|pole|tower)?", "a peg", _PEG),
    "disk": _Column(r"(dis[ck]|ring)(number|no|id|size|moved)?", "a disk", _DISK),
    "number": _Column(r"(move|step)?number", "a move's number", _NUMBER),
    "step": _Column(r"(move|step)(no)?|no|#", "a move's number", _NUMBER),
    "pick": _Column("picklevel", "a level", _LEVEL),
    "place": _Column("placelevel", "a level", _LEVEL),
}
_MOVE_COLUMNS = ("source", "target", "disk")
_DELIMITERS = ",;\t|"

# The groups are a JSON member's key and its value.
_MEMBER = re.compile(r'[{,] ?"?([^":,{]++)"? ?: ?"?((?<=")[^"]*|[^,}]*)')
# A tag or a label at either end is no part of a row. A stray CR is an error to the csv module.
_NOT_A_CELL = re.compile(r"^\s*+(?:<\w+>|[\w *]{1,30}:\** )|</\w+>\s*+$|[\r\n]")
# JSON, a function's arguments and a comment may also have "source" and "target" between commas.
_JSON = r"\[|\{[^\w{]*+\w++[^\w:]*+:"
_ARGUMENTS = r"\([^()]{0,99}, ?[a-zA-Z]{2}"
_COMMENT = r"^\s*+#[^\S\t]*+\w"
_NOT_A_HEADER = re.compile(f"{_JSON}|{_ARGUMENTS}|{_COMMENT}")


def bare_name(peg: str) -> str:
    """Returns `a` for `the peg :a`, and "" for text that is no peg."""
    match = _PEG.fullmatch(peg)
    return _value_in(match) if match else ""


def read_row(text: str, in_brackets: bool) -> WrittenMove | Unread:
    """Reads values between commas or semicolons. Outside brackets, a number may lead."""
    values = [value.strip(' "') for value in re.split("[,;]", text.rstrip(" ,;"))]
    if "" in values:
        return Unread(fault="a value is missing")
    columns = ["disk", "source", "target"]
    if not in_brackets:
        columns.insert(0, "number")
    if len(values) > len(columns):
        return Unread(fault="cannot tell where the moves begin: put each on a line of its own")
    columns = columns[-len(values) :]
    # The 2 in `2,A,B` may be the move's number or its disk.
    is_unsure = not in_brackets and len(values) == 3 and re.fullmatch(r"[0-9]+|\W", values[0])
    if is_unsure:
        columns[0] = "number"
    cells = dict(zip(columns, values, strict=True))
    move = _move_in(cells, "clear" if in_brackets else "bare")
    if is_unsure and isinstance(move, WrittenMove):
        return move._replace(may_be="disk")
    return move


def read_object(text: str) -> WrittenMove | Unread:
    """Reads a JSON object. If it has both "disk" and "disk_size", the shorter key counts."""
    shortest_key_last = sorted(_MEMBER.findall(text), key=lambda member: -len(member[0]))
    cells = {}
    for key, value in shortest_key_last:
        if column := _column_of(key):
            cells[column] = value.strip()
    if "source" not in cells or "target" not in cells:
        return Unread(fault='a JSON move has a "source" and a "target"; --pattern reads others')
    return _move_in(cells)


def read_header(line: str) -> Header | Unread | None:
    """Reads a table's header. Returns None if the line is not one."""
    if _NOT_A_HEADER.search(line):
        return None
    for delimiter in _DELIMITERS:
        if delimiter not in line:
            continue
        cells = _cells(line, delimiter)
        columns = [_column_of(cell) for cell in cells]
        names_a_move = sum(column in columns for column in _MOVE_COLUMNS) >= 2
        if names_a_move and not any(cell.isdigit() for cell in cells):
            return _header(delimiter, cells, columns)
    return None


def _header(delimiter: str, cells: tuple[str, ...], columns: list[str | None]) -> Header | Unread:
    for column in _MOVE_COLUMNS:
        times = columns.count(column)
        if times > 1:
            return Unread(fault=f"{times} columns could be the {column}: keep one")
        if times == 0 and column != "disk":
            return Unread(fault=f"the header has no {column} column")
    indexes = {column: columns.index(column) for column in _COLUMNS if column in columns}
    return Header(delimiter, cells, indexes)


def read_table_row(line: str, header: Header) -> Item | None:
    """Reads a row, ignoring columns that we do not know. Returns None if the line is no row."""
    row = _cells(line, header.delimiter)
    is_empty_or_rule = not any(cell.strip("-:") for cell in row)
    if is_empty_or_rule or row == header.cells:
        return Mark.IGNORED
    cells = {}
    for column, index in header.columns.items():
        cells[column] = row[index] if index < len(row) else ""
    move_columns = [column for column in _MOVE_COLUMNS if column in cells]
    has_a_value = any(bare_name(cells[column]) for column in move_columns)
    if len(row) < 2 or row[0].startswith("[") or not has_a_value:
        return None
    width = len(header.cells)
    is_too_short = any(header.columns[column] >= len(row) for column in move_columns)
    if is_too_short or any(row[width:]):
        return Unread(fault=f"this row has {len(row)} cells, but the header has {width}")
    # Above `source,spare`, the line `source,target` may itself be a move between roles.
    if all(len(bare_name(cell)) > 2 for cell in (*header.cells, cells["source"])):
        return Unread(fault="the first line may be a header or a move: head the columns from, to")
    return _move_in(cells)


def _move_in(cells: dict[str, str], form: Form = "clear") -> WrittenMove | Unread:
    """Reads each column's cell. An empty number or level states nothing, so it is allowed."""
    fields = {}
    for column, cell in cells.items():
        if match := _COLUMNS[column].cell.fullmatch(cell):
            fields[column] = _value_in(match)
        elif column == "step" and not re.fullmatch("[-0-9.]+", cell):
            continue  # This column may describe the move in words.
        elif column in _MOVE_COLUMNS or cell not in ("", "#n/a"):
            return Unread(fault=f"{brief(cell)} is not {_COLUMNS[column].meaning}")
    return move_of(fields, form)


def _value_in(match: re.Match[str]) -> str:
    return "".join(match.groups(default=""))


def _cells(line: str, delimiter: str) -> tuple[str, ...]:
    one_line = _NOT_A_CELL.sub(" ", line.lower())
    reader = csv.reader([one_line], delimiter=delimiter, skipinitialspace=True)
    single_spaced = (" ".join(cell.split()) for cell in next(reader, []))
    return tuple(cell.strip("'*`\ufeff") for cell in single_spaced)


def _column_of(heading: str) -> str | None:
    """Returns the column that a heading such as `From peg (A-C)` names, if we read that column."""
    letters = re.sub(r"\(.*?\)|[^a-z0-9]", "", heading[:100]) or heading
    for name, column in _COLUMNS.items():
        if re.fullmatch(column.headings, letters):
            return name
    return None
