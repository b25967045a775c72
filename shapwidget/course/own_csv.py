"""A learner's own CSV or .xlsx file as features and a target, with a report. For lesson 10."""

import re
from collections.abc import Iterable
from typing import Any, NoReturn

import pandas as pd

from shapwidget.display import number, quoted, say
from shapwidget.spreadsheets.cells import File, folded
from shapwidget.spreadsheets.numerals import decimal_mark, numeral
from shapwidget.spreadsheets.summary_rows import FOOT, summary_rows
from shapwidget.spreadsheets.table import Column, read_table

MAX_LABELS = 50
MAX_KEPT_LABELS = 255  # all that scikit-learn's gradient boosting takes
MAX_CLASSES = 20
MIN_ROWS = 20

_NAME_OF_AN_ID = re.compile(
    r"(^|[\W_])(?i:id|no|index|key|row ?(names?|num(ber)?)|unnamed: 0)\.?$|[a-z]I[dD]$|番号$|^#$"
    r"|(?i:(cust|customer|user|order|employee|student|patient|product|item|row)id)$"
)
_NAME_OF_A_TIME = re.compile(r"\b(year|month|week|day|hour|minute|time|age)s?\b|[年月週日]")


def read_own_csv(
    file: File,
    target: str,
    leave_out: Iterable[str] = (),
    *,
    keep: Iterable[str] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    by_line: bool = False,
) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """Read a table as a spreadsheet saved it, and print what became of each column.

    Parameters
    ----------
    file : str, path or StringIO
        A CSV or .xlsx file, with a line of column names.
    target : str
        The column to predict. Rows with no value in it are dropped.
    leave_out : list of str
        Columns to ignore.
    keep : list of str
        Columns to use even if they look like IDs or notes, with their labels as they are written.
    decimal : {".", ","}, optional
        The mark that starts the decimals, for a file that doesn't show it.
    encoding : str
        The encoding of a CSV file.
    sheet : str, optional
        The sheet of a workbook. By default, the one with the target in its header.
    by_line : bool
        Whether each row's index is its line in the file. Otherwise rows count from 0.

    Returns
    -------
    X : DataFrame
        The features, with text as categories.
    y : Series
        The target.

    Examples
    --------
    >>> from io import StringIO
    >>> text = "area;price\\n" + "".join(f"{20 + i},5;{900 + 10 * i} €\\n" for i in range(30))
    >>> X, y = read_own_csv(StringIO(text), "price")
    30 rows
    Target: price, a number from 900 to 1190
    Numbers: area
    Units: price (€)
    """
    is_target = folded(target).__eq__
    cells, source = read_table(file, is_target, encoding=encoding, decimal=decimal, sheet=sheet)
    (target,) = _named([target], cells.columns)
    leave_out, keep = (_named(names, cells.columns.drop(target)) for names in (leave_out, keep))

    cells = cells.drop(index=(not_data := _footnotes(cells)), columns=leave_out)
    columns = {name: Column(cells[name]) for name in cells.columns}
    numeric = [column for column in columns.values() if column.stray_word() or not column.words]
    mark = decimal_mark((entry for column in numeric for entry in column.numerals.items()), source)
    numbers = pd.DataFrame({column.name: column.values(mark) for column in numeric}, cells.index)
    summaries = summary_rows(numbers, sum(column.surprise() for column in columns.values()))
    rows = cells[cells[target].map(str.strip).astype(bool) & ~cells.index.isin(summaries)]
    if len(rows) < len(cells):  # A word on such a line mustn't spoil its column.
        columns = {name: Column(rows[name]) for name in rows.columns}
    table = _typed(columns, target, keep, mark)
    X, y = table.drop(columns=target), table[target]
    _check_target(y, columns[target])

    reasons = dict.fromkeys(leave_out, say("as you asked"))
    reasons |= {name: why for name in X.columns if (why := _unusable(X[name], columns[name], name in keep))}
    notes = [say("Left out: {column} ({reason})", column=name, reason=why) for name, why in reasons.items()]
    X = X.drop(columns=list(reasons), errors="ignore")
    if X.columns.empty:
        advice = say("No column is left to predict {target!r} from. Name one in keep=[...].", target=target)
        raise ValueError("\n".join([advice, *notes]))
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number").columns, "category"))
    if lines := quoted(sorted(map(int, not_data + summaries)), 100):
        notes.append(say("Lines left out, as totals or notes: {lines}", lines=lines))
    notes += _about_cells(table[[*X.columns, target]], columns)
    notes += [say("Sheet: {name}", name=source.name), source.note] if source.name else []
    print(*_report(X, y, len(cells) - len(summaries) - len(X)), *filter(None, notes), sep="\n")
    return (X, y) if by_line else (X.reset_index(drop=True), y.reset_index(drop=True))


def _named(names: Iterable[str], columns: "pd.Index[str]") -> list[str]:
    """The columns that the user means. Letter case, width and spacing count only to settle a tie."""
    found = []
    for name in [names] if isinstance(names, str) else names:
        alike = [name] if name in columns else [other for other in columns if folded(other) == folded(name)]
        if len(alike) != 1:
            choices = quoted(columns, 40)
            raise KeyError(say("There is no column {name!r}. Choose from {names}.", name=name, names=choices))
        found += alike
    return found


def _typed(columns: dict[str, Column], target: str, keep: list[str], mark: str) -> pd.DataFrame:
    """The rows that have a target, with each column as numbers or as labels."""

    def is_numeric(column: Column) -> bool:
        if column.words:
            return column.name in keep and bool(column.stray_word())
        return column.name == target or not column.has_leading_zeros()

    numeric = [name for name, column in columns.items() if is_numeric(column)]
    na_marks_gaps = any("NA" in columns[name].gaps for name in numeric)
    typed = {
        name: column.as_numbers(mark) if name in numeric else column.as_labels(na_marks_gaps, name in keep)
        for name, column in columns.items()
    }
    table = pd.DataFrame(typed).dropna(subset=target)
    whole = [name for name in numeric if ((table[name] % 1 == 0) & (table[name].abs() < 2**53)).all()]
    return table.astype(dict.fromkeys(whole, "int64"))


def _check_target(y: "pd.Series[Any]", column: Column) -> None:
    if len(y) < MIN_ROWS:
        raise ValueError(say("Rows with a target: {n}. Bring at least {fewest}.", n=len(y), fewest=MIN_ROWS))
    if stray := column.stray_word():
        message = say(
            "{target!r} is mostly numbers, but line {line} has {cell!r}. Make such cells numbers, or empty "
            "them. If the target is a class, write every class as a word."
        )
        raise ValueError(message.format(target=y.name, **stray))
    if y.nunique() == 1:
        raise ValueError(say("{target!r} is the same in every row. Choose another target.", target=y.name))
    if column.words and y.nunique() > MAX_CLASSES:
        message = say(
            "{target!r} is text with {labels:,} different labels, such as {cell!r}. Choose a target with at "
            "most {most} classes or, if these are numbers, give them all one unit."
        )
        raise ValueError(message.format(target=y.name, labels=y.nunique(), cell=y.iloc[0], most=MAX_CLASSES))


def _unusable(values: "pd.Series[Any]", column: Column, kept: bool) -> str | None:
    """Why a column can't be a feature, if it can't."""
    labels = values.nunique()
    if labels == 0:
        return say("empty")
    if pd.api.types.is_numeric_dtype(values):
        return say("an ID") if not kept and _is_an_id(values) else None
    if labels <= (MAX_KEPT_LABELS if kept else min(MAX_LABELS, len(values) - 1)):
        return None
    if kept:
        return say("{labels:,} labels, and the model takes {most}", labels=labels, most=MAX_KEPT_LABELS)
    if stray := column.stray_word():
        return say("mostly numbers, but line {line} has {cell!r}", **stray)
    return say("text with {labels:,} different labels", labels=labels)


def _about_cells(table: pd.DataFrame, columns: dict[str, Column]) -> Iterable[str]:
    """What was decided about the cells of the columns that are used."""
    numbers = table.select_dtypes("number").columns
    if units := [f"{name} ({columns[name].unit})" for name in numbers if columns[name].unit]:
        yield say("Units: {columns}", columns=", ".join(units))
    as_gaps = say("In {column}, words such as {cell!r} on line {line} are read as gaps.")
    as_labels = say(
        "{column} is read as categories: line {line} has {cell!r}. For numbers, pass keep=[{column!r}]."
    )
    for name in table.columns:
        yield from columns[name].notes
        if stray := columns[name].stray_word():
            yield (as_gaps if name in numbers else as_labels).format(**stray)


def _report(X: pd.DataFrame, y: "pd.Series[Any]", dropped: int) -> Iterable[str]:
    if dropped:
        yield say("{rows:,} rows, after dropping {dropped:,} with no target", rows=len(X), dropped=dropped)
    else:
        yield say("{rows:,} rows", rows=len(X))
    if pd.api.types.is_numeric_dtype(y) and y.nunique() > 2:
        low, high = number(y.min()), number(y.max())
        yield say("Target: {target}, a number from {low} to {high}", target=y.name, low=low, high=high)
    else:
        classes = quoted(sorted(set(y)), MAX_CLASSES)
        yield say("Target: {target}, with the classes {classes}", target=y.name, classes=classes)
    if numbers := list(X.select_dtypes("number").columns):
        yield say("Numbers: {columns}", columns=", ".join(numbers))
    if categories := list(X.select_dtypes("category").columns):
        yield say("Categories: {columns}", columns=", ".join(categories))
    if gaps := [f"{name} ({count:,})" for name, count in X.isna().sum().items() if count]:
        yield say("Gaps: {columns}", columns=", ".join(gaps))


def line_title(line: int) -> str:
    """A title for the plot of one row.

    Parameters
    ----------
    line : int
        The row's index, from ``read_own_csv(..., by_line=True)``.

    Returns
    -------
    str

    Examples
    --------
    >>> line_title(14)
    'Line 14 of your file'
    """
    return say("Line {line} of your file", line=line)


class NotReady:
    """Takes the place of an earlier file's results, so that no later cell can go on with those.

    Examples
    --------
    >>> my_X = NotReady()
    >>> my_X.head()
    Traceback (most recent call last):
    RuntimeError: This cell needs the cells above it. ...
    """

    def __repr__(self) -> str:
        return say(
            "This cell needs the cells above it. Run them in order, from the one that reads your file, "
            "and fix any error that they show."
        )

    def __getattr__(self, name: object) -> NoReturn:
        # Jupyter looks for names such as _repr_html_ on whatever it shows.
        raise AttributeError(name) if str(name).startswith("_") else RuntimeError(repr(self))

    __getitem__ = __call__ = __getattr__


def _footnotes(cells: pd.DataFrame) -> list[int]:
    """The last lines, if all that they have is text in the first column that occurs nowhere else."""
    first, foot = cells.iloc[:, 0], cells.tail(FOOT).iloc[::-1]
    is_lone_text = foot.iloc[:, 0].map(lambda cell: not numeral(cell) and (first == cell).sum() == 1)
    is_note = is_lone_text & (foot.iloc[:, 1:] == "").all(axis=1)
    return list(foot.index[is_note.cummin()])


def _is_an_id(numbers: "pd.Series[Any]") -> bool:
    """Whether all are different whole numbers, and either their name says so or they just count the rows."""
    if not (numbers.is_unique and (numbers % 1 == 0).all()):
        return False
    counts_up = numbers.is_monotonic_increasing and numbers.diff().median() == 1
    is_a_time = _NAME_OF_A_TIME.search(folded(numbers.name).replace("_", " "))
    are_years = numbers.between(1800, 2100).all()
    return bool(_NAME_OF_AN_ID.search(str(numbers.name)) or (counts_up and not is_a_time and not are_years))
