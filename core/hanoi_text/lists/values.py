"""Moves given as values, not in words: `[1, 1, 3]`, a JSON object, or a row of a table."""

import csv
import re

from hanoi_support.words import brief
from hanoi_text.lists.items import Form, Header, Item, Mark, Unread, WrittenMove
from hanoi_text.lists.phrases import ANY_NUMBER, BEFORE_PEG, PEG_NAME, PEG_NOUN, move_of

_WHOLE = r"([0-9]{1,4000}+)(?:[.,]00?)?"  # spreadsheets write 1 as 1.0
_PEG = re.compile(rf"{BEFORE_PEG}(?::?({PEG_NAME})(?: {PEG_NOUN})?|(-)?{_WHOLE})")
_DISK = re.compile(rf"(?:dis[ck] ?)?{_WHOLE}")
_GROUPED = "[0-9]{1,3}(?:[ ,.][0-9]{3}){1,20}"
_NUMBER = re.compile(rf"(?:(?:step|move) ?)?#?(?:({ANY_NUMBER}|{_GROUPED})|{_WHOLE})[.:)]?")
# For each column that we read: its headings, what its cells are, and their form.
_COLUMNS = {
    "source": (r"(source|src|from)(peg|rod|pole|tower)?", "a peg", _PEG),
    "target": (r"(target|destination|dest|dst|to)(peg|rod|pole|tower)?", "a peg", _PEG),
    "disk": (r"(dis[ck]|ring)(number|no|id|size|moved)?", "a disk", _DISK),
    "number": (r"(move|step)?number", "a move's number", _NUMBER),
    "step": (r"(move|step)(no)?|no|#", "a move's number", _NUMBER),
    "pick": ("picklevel", "a level", re.compile(_WHOLE)),
    "place": ("placelevel", "a level", re.compile(_WHOLE)),
}
_OF_THE_MOVE = ("source", "target", "disk")
_MEMBER = re.compile(r'[{,] ?"?([^":,{]++)"? ?: ?"?((?<=")[^"]*|[^,}]*)')
# A tag or a label at either end, and a stray CR, which is an error to the csv module.
_NOT_A_CELL = re.compile(r"^\s*+(?:<\w+>|[\w *]{1,30}:\** )|</\w+>\s*+$|[\r\n]")
# JSON, a function's arguments and a comment may also have "source" and "target" between commas.
_JSON, _ARGUMENTS = r"\[|\{[^\w{]*+\w++[^\w:]*+:", r"\([^()]{0,99}, ?[a-zA-Z]{2}"
_NOT_A_HEADER = re.compile(rf"{_JSON}|{_ARGUMENTS}|^\s*+#[^\S\t]*+\w")


def bare_name(peg: str) -> str:
    """`a` for `the peg :a`, and empty for what is no peg."""
    match = _PEG.fullmatch(peg)
    return "".join(filter(None, match.groups())) if match else ""


def _move(cells: dict[str, str], form: Form = "clear") -> WrittenMove | Unread:
    """From the text of each column. An empty number or level states nothing, so it is allowed."""
    fields = {}
    for column, cell in cells.items():
        _, meaning, cell_form = _COLUMNS[column]
        if match := cell_form.fullmatch(cell):
            fields[column] = "".join(filter(None, match.groups()))
        elif column == "step" and not re.fullmatch("[-0-9.]+", cell):
            continue  # this column may describe the move in words
        elif column in _OF_THE_MOVE or cell not in ("", "#n/a"):
            return Unread(fault=f"{brief(cell)} is not {meaning}")
    return move_of(fields, form)


def read_row(text: str, in_brackets: bool) -> WrittenMove | Unread:
    """Values between commas or semicolons. Outside brackets, a number may lead."""
    values = [value.strip(' "') for value in re.split("[,;]", text.rstrip(" ,;"))]
    if "" in values:
        return Unread(fault="a value is missing")
    if len(values) > 4 - in_brackets:
        return Unread(fault="cannot tell where the moves begin: put each on a line of its own")
    leads = not in_brackets and len(values) == 3 and re.fullmatch(r"[0-9]+|\W", values[0])
    columns = ("number", "number" if leads else "disk", "source", "target")[-len(values) :]
    move = _move(dict(zip(columns, values, strict=True)), "clear" if in_brackets else "bare")
    return move._replace(may_be="disk") if leads and isinstance(move, WrittenMove) else move


def read_object(text: str) -> WrittenMove | Unread:
    """Of two keys for one column, such as "disk" and "disk_size", the shorter counts."""
    members = sorted(_MEMBER.findall(text), key=lambda member: -len(member[0]))
    cells = {column: value.strip() for key, value in members if (column := _column_of(key))}
    if not cells.keys() >= {"source", "target"}:
        return Unread(fault='a JSON move has a "source" and a "target"; --pattern reads others')
    return _move(cells)


def read_header(line: str) -> Header | Unread | None:
    for delimiter in "" if _NOT_A_HEADER.search(line) else ",;\t|":
        cells = _cells(line, delimiter) if delimiter in line else ()
        names = list(map(_column_of, cells))
        if len(set(names) & set(_OF_THE_MOVE)) < 2 or any(map(str.isdigit, cells)):
            continue
        for name in _OF_THE_MOVE:
            if names.count(name) > 1:
                return Unread(fault=f"{names.count(name)} columns could be the {name}: keep one")
            if name not in names and name != "disk":
                return Unread(fault=f"the header has no {name} column")
        return Header(delimiter, cells, {n: names.index(n) for n in _COLUMNS if n in names})
    return None


def read_table_row(line: str, header: Header) -> Item | None:
    """None for a line that is no row. Columns that we do not know are ignored."""
    row, width = _cells(line, header.delimiter), len(header.cells)
    if row == header.cells or not any(cell.strip("-:") for cell in row):
        return Mark.IGNORED  # the header again, an empty row, or a Markdown table's rule
    cells = {column: row[i] if i < len(row) else "" for column, i in header.columns.items()}
    has_a_value = any(bare_name(cells.get(column, "")) for column in _OF_THE_MOVE)
    if len(row) < 2 or row[0].startswith("[") or not has_a_value:
        return None
    if any(row[width:]) or any(header.columns.get(c, 0) >= len(row) for c in _OF_THE_MOVE):
        return Unread(fault=f"this row has {len(row)} cells, but the header has {width}")
    if all(len(bare_name(cell)) > 2 for cell in (*header.cells, cells["source"])):
        return Unread(fault="the first line may be a header or a move: head the columns from, to")
    return _move(cells)


def _cells(line: str, delimiter: str) -> tuple[str, ...]:
    one_line = _NOT_A_CELL.sub(" ", line.lower())
    row = next(csv.reader([one_line], delimiter=delimiter, skipinitialspace=True), [])
    return tuple(" ".join(cell.split()).strip("'*`\ufeff") for cell in row)


def _column_of(heading: str) -> str | None:
    """Which column a heading such as `From peg (A-C)` names, if one that we read."""
    name = re.sub(r"\(.*?\)|[^a-z0-9]", "", heading[:100]) or heading
    return next((c for c, (names, _, _) in _COLUMNS.items() if re.fullmatch(names, name)), None)
