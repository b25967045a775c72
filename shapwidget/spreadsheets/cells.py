"""A CSV or .xlsx file as rows of cells, and rows of cells as a CSV file."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO, StringIO
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from shapwidget.display import quoted, say

File = str | PathLike[str] | StringIO
Row = tuple[int, list[str]]  # the line that it starts on, and its cells, spaces and all
Fit = Callable[[list[Row]], tuple[int, int]]  # rates some rows. The first number is 0 if they are unfit.

# What a failed formula shows, in any language: #DIV/0!, #NAME?, #N/A or LibreOffice's Err:502.
FORMULA_ERROR = re.compile(r"#(N/[AD]|NV|[^\s!?]+[!?])|Err:\d+")


class Sheet(NamedTuple):
    rows: list[Row]
    separator: str = ""  # of a CSV file
    name: str = ""  # of a sheet in a workbook
    decimal: str | None = None  # the decimal mark, where it is known without looking at the cells
    note: str = ""  # a sentence for the user, if other sheets of the workbook could also be read


def read_sheet(
    file: File, fit: Fit, encoding: str, decimal: str | None = None, sheet: str | None = None
) -> Sheet:
    """The rows that aren't empty, by the separator or from the visible sheet that has the best `fit`."""
    if decimal not in (None, ".", ","):
        raise ValueError(say("decimal is '.' or ',', not {given!r}.", given=decimal))
    if not isinstance(file, StringIO):
        file = Path(file).expanduser()
        if not file.is_file():
            raise FileNotFoundError(say("There is no file {path}. Check its name.", path=file.absolute()))
        if file.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"):
            sheets = _workbook(file, decimal or ".", sheet)
            best, *rest = sorted(sheets, key=lambda sheet: fit(sheet.rows[:200]), reverse=True)
            others = quoted(other.name for other in rest if fit(other.rows[:200])[0])
            note = say("Other sheets would also serve: {names}. To read one, hide the rest.", names=others)
            return best._replace(note=others and note)
    text = _text(file, encoding)
    # The comma comes last, to lose a tie: it may be a decimal mark.
    separator = max("\t;|,", key=lambda separator: fit(list(_rows(text[:100_000], separator, False))))
    return Sheet(list(_rows(text, separator, True)), separator, decimal=decimal)


def _text(file: Path | StringIO, encoding: str) -> str:
    try:
        text = file.getvalue() if isinstance(file, StringIO) else file.read_bytes().decode(str(encoding))
    except (UnicodeError, LookupError) as error:
        message = say(
            "The file is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding, such as "
            "encoding='cp932' (Japanese Excel), 'cp1252' (Western Excel) or 'utf-16'."
        )
        raise ValueError(message.format(encoding=encoding)) from error
    return text.removeprefix("\ufeff").rstrip("\r\n")


def _rows(text: str, separator: str, check_quotes: bool) -> Iterator[Row]:
    lines = StringIO(text, newline="").readlines()
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            if check_quotes and reader.line_num > done + 1:
                # A cell may hold a line break. But a stray quote swallows lines too, and `strict` tells.
                spanned = lines[done : reader.line_num]
                next(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            if any(map(str.strip, cells)):
                yield done + 1, cells
            done = reader.line_num
    except csv.Error as error:
        message = say("Line {line} opens a quote that is not closed. Close it, or delete it.", line=done + 1)
        raise ValueError(message) from error


def _workbook(path: Path, decimal: str, wanted: str | None) -> Iterator[Sheet]:
    # It is slow to load, and only workbooks need it.
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    try:
        book = load_workbook(BytesIO(path.read_bytes()), data_only=True)
    except Exception as error:  # A damaged workbook fails in many ways, all with the same advice.
        message = say("The workbook can't be read. Save it as .xlsx with no password, or as 'CSV UTF-8'.")
        raise ValueError(message) from error
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"] or book.worksheets
    sheets = visible if wanted is None else [s for s in book.worksheets if folded(s.title) == folded(wanted)]
    if not sheets:
        names = quoted(book.sheetnames)
        raise KeyError(say("There is no sheet {sheet!r}. The sheets are {names}.", sheet=wanted, names=names))
    for sheet in sheets:
        # `sheet.values` would make every empty cell up to the last formatted one, which may be millions.
        texts = {place: _as_text(cell.value, decimal) for place, cell in sheet._cells.items()}
        filled = [place for place, text in texts.items() if text.strip()]
        # A cell that is merged down its group is meant for each row.
        for merged in sheet.merged_cells.ranges:
            texts |= dict.fromkeys(merged.left, texts.get(merged.left[0], ""))
        columns = range(1, max((column for _, column in filled), default=0) + 1)
        rows = [(i, [texts.get((i, j), "") for j in columns]) for i in sorted({line for line, _ in filled})]
        yield Sheet(rows, name=sheet.title, decimal=decimal)


def _as_text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return str(int(value) if value.is_integer() else value).replace(".", decimal)
    return "" if value is None else str(value).removesuffix(" 00:00:00")  # A date has no time of day.


def write_rows(path: str | PathLike[str], rows: Iterable[Iterable[Any]]) -> None:
    # The byte-order mark tells Excel that this is UTF-8.
    with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def tidy(text: str) -> str:
    """A label as it looks: on one line, with single spaces and no invisible characters."""
    return " ".join(normalize("NFC", re.sub("[\0\u200b\ufeff]", "", text)).split())


def folded(text: object) -> str:
    """A name in the form for comparing: letter case, width and spacing make no difference."""
    return tidy(normalize("NFKC", str(text))).casefold()
