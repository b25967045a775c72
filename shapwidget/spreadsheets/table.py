"""A sheet with a header: finding that line, and what the cells below it mean: numbers, labels or gaps."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.display import quoted, say
from shapwidget.spreadsheets.cells import FORMULA_ERROR, File, Row, Sheet, folded, read_sheet, tidy
from shapwidget.spreadsheets.numerals import Numeral, amount, is_money, magnitudes, numeral

Body = dict[int, list[str]]  # the cells below a header, by line
IsWanted = Callable[[str], object]  # given a cell's folded text, whether it marks the header

_HEADER_WITHIN = 50  # rows from the top

# Not "None", which pandas would count too: it is often a real label.
_GAPS = {"", "NA", "N/A", "n/a", "n.a.", "NaN", "nan", "NULL", "null", "<NA>", "?", ".", "-", "–", "—"}
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "t", "f"}
_SHAPE = bytes.maketrans(b"23456789", b"11111111")


def read_table(file: File, is_wanted: IsWanted, **options: Any) -> tuple[pd.DataFrame, Sheet]:
    """The cells below the header, as text, with their lines as the index, and their sheet."""
    (_, header), body, source = read_header_and_body(file, is_wanted, **options)
    names = [tidy(cell) or f"column {i}" for i, cell in enumerate(header, 1)]
    if twice := quoted(name for name, count in Counter(names).items() if count > 1):
        raise ValueError(say("More than one column is named {names}. Give each its own name.", names=twice))
    table = pd.DataFrame(list(body.values()), pd.Index(list(body), name="line"), names, dtype=object)
    unused = [name for name, cell in zip(names, header, strict=True) if not (cell or table[name].any())]
    return table.drop(columns=unused), source


def read_header_and_body(file: File, is_wanted: IsWanted, **options: Any) -> tuple[Row, Body, Sheet]:
    """Titles may stand above the header. Of the rows with a wanted cell, it has the most words."""

    def as_header(row: Row) -> tuple[bool, int]:
        words = [folded(cell) for cell in row[1] if cell.strip()]
        return any(map(is_wanted, words)), sum(numeral(word) is None for word in words)

    def fit(rows: list[Row]) -> tuple[bool, int]:
        return max(map(as_header, rows[:_HEADER_WITHIN]), default=(False, 0))

    source = read_sheet(file, fit, **options)
    if not source.rows:
        raise ValueError(say("The file is empty. It needs a line of column names, and rows below that."))
    top, header = max(source.rows[:_HEADER_WITHIN], key=as_header)
    body, width = {line: cells for line, cells in source.rows if line > top}, len(header)
    for line in [line for line, cells in body.items() if len(cells) != width]:
        if any(map(str.strip, body[line][width:])):
            message = say(
                "A value with {separator!r} in it needs double quotes around it, and every column needs a "
                "name: line {line} has {cells} cells, and the header has {names}."
            )
            sizes = {"cells": len(body[line]), "names": width}
            raise ValueError(message.format(separator=source.separator, line=line, **sizes))
        body[line] = (body[line] + [""] * width)[:width]
    return (top, header), body, source


def _is_gap(label: str) -> bool:
    return label in _GAPS or bool(FORMULA_ERROR.fullmatch(label))


class Column:
    """A column's cells as numerals, words and gaps, by line.

    $1,250 and $7,430 have one shape, $1,110, and are read in one way. So only the first cell of each shape
    is looked at, which makes a long column quick.
    """

    def __init__(self, cells: "pd.Series[Any]") -> None:
        self.cells, self.name = cells, str(cells.name)
        shapes = b"\xff".join(map(str.encode, cells.tolist())).translate(_SHAPE).split(b"\xff")[: len(cells)]
        self._codes, self._shapes = pd.factorize(np.array(shapes, dtype=object))
        self.values = cache(self._values)
        self.numerals: dict[Any, Numeral] = {}
        self.words: dict[Any, str] = {}
        self.gaps: set[str] = set()
        self.notes: list[str] = []  # for the user, on how cells were read
        for line, cell in cells[~pd.Index(self._codes).duplicated()].items():
            if number := amount(cell):
                self.numerals[line] = number
            elif _is_gap(word := tidy(cell)):
                self.gaps.add(word)
            else:
                self.words[line] = word
        # A plain 5 fits beside $6. But beside 6k or 6 lb, 5 kg is no number of the same kind.
        units = {number.unit for number in self.numerals.values() if number.digits != "0"}
        for line, (_, _, unit) in list(self.numerals.items()):
            if len(units) > 1 and unit not in ("", "%") and not is_money(unit):
                self.words[line] = tidy(self.numerals.pop(line).cell)
        self.unit = next((number.unit for number in self.numerals.values() if number.unit), "")

    def surprise(self) -> "pd.Series[float]":
        """By line: how rare the cell's shape is. A gap among numbers is rare, and so is a longer number."""
        codes = pd.factorize(pd.Index([shape.replace(b"0", b"1") for shape in self._shapes]))[0][self._codes]
        return pd.Series(-np.log(np.bincount(codes)[codes]), self.cells.index)

    def _shaped_like(self, lines: Iterable[int]) -> Any:
        return np.isin(self._codes, self._codes[self.cells.index.get_indexer(pd.Index(lines))])

    def stray_word(self) -> dict[str, Any]:
        """In a column of mostly numerals, its first word, as the blanks of a message. Otherwise empty."""
        if self.words and self._shaped_like(self.words).sum() < self._shaped_like(self.numerals).sum():
            return {"column": self.name, "line": min(self.words), "cell": self.words[min(self.words)]}
        return {}

    def has_leading_zeros(self) -> bool:
        """Whether it holds codes such as 02134. A spreadsheet never writes a number so."""
        return any(digits[0] == "0" and digits[1:].isdigit() for _, digits, _ in self.numerals.values())

    def _values(self, mark: str) -> "pd.Series[Any]":
        """The numerals that keep to the decimal mark as floats, and every other cell as a gap."""
        usable = {line: number for line, number in self.numerals.items() if number.with_point(mark)}
        cells = self.cells[self._shaped_like(usable)]
        values = pd.Series(magnitudes(cells.tolist(), mark, self.unit), cells.index, float)
        negative = self._shaped_like(line for line, number in usable.items() if number.digits[0] == "-")
        return values.reindex(self.cells.index) * np.where(negative, -1, 1)

    def as_numbers(self, mark: str) -> "pd.Series[Any]":
        """The values, once every numeral is known to have the same decimal mark and unit."""
        for line, (cell, _, unit) in self.numerals.items():
            if not (digits := self.numerals[line].with_point(mark)):
                problem = say("Column {name!r} doesn't keep to the decimal mark {mark!r}.")
            elif float(digits) and unit != self.unit and (unit or self.unit == "%"):
                problem = say("Column {name!r} has numbers with and without {unit}.")
            else:
                continue
            advice = say("Correct {cell!r} on line {line}, or leave the column out.", cell=cell, line=line)
            raise ValueError(problem.format(name=self.name, mark=mark, unit=self.unit) + "\n" + advice)
        values, written = self.values(mark), [number.cell for number in self.numerals.values()]
        lost_padding = "-" in self.gaps and any(")" in cell for cell in written)
        if lost_padding or not all(re.search(r"\d", cell) for cell in written):
            self.notes.append(say("In {column}, a dash is read as 0, as in accounts.", column=self.name))
        return values.mask(self.cells == "-", 0) if lost_padding else values

    def as_labels(self, na_marks_gaps: bool, as_written: bool) -> "pd.Series[Any]":
        """The cells as text. `na_marks_gaps` says that the file's columns of numbers write a gap as NA."""
        words = set(self.words.values())
        labels = {cell: tidy(cell) for cell in self.cells.unique()}
        gaps = {""} if as_written else set(filter(_is_gap, labels.values()))
        if any(word.endswith("+") for word in words):
            gaps -= {"-", "–"}
        # R writes a gap as NA. But beside EU, or in a file that marks gaps otherwise, it is North America.
        is_a_name = not na_marks_gaps or any(re.fullmatch("[A-Z]{2,5}", word) for word in words)
        if "NA" in gaps and is_a_name and not set(map(folded, words)) <= _YES_OR_NO:
            gaps.remove("NA")
            self.notes.append(say("In {column}, NA is read as a label, not as a gap.", column=self.name))
        text = self.cells.map({cell: label for cell, label in labels.items() if label not in gaps})
        return text if as_written else self._in_one_spelling(text)

    def _in_one_spelling(self, labels: "pd.Series[Any]") -> "pd.Series[Any]":
        """North, north and NORTH take the commonest spelling. Short codes, such as Aa and AA, stay apart."""
        usual: dict[str, str] = {}
        respelled = {}
        for label in map(str, labels.value_counts().index):
            word = folded(label).rstrip(".")
            if (len(word) > 2 or word == "no") and usual.setdefault(word, label) != label:
                respelled[label] = usual[word]
        note = say("In {column}, {rare!r} is read as {common!r}.")
        for rare in list(respelled)[:3]:
            self.notes.append(note.format(column=self.name, rare=rare, common=respelled[rare]))
        return labels.replace(respelled)
