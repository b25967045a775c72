"""Numbers as a spreadsheet cell spells them: 2.5, 2,5, 1,234.5, 5/2, 2 1/2, ２５ or ¥25."""

import re
from fractions import Fraction
from unicodedata import normalize

from shapwidget.games.payoffs import Number, exact

_FRACTION = re.compile(r"([+-]?)(?:(\d+) )?(\d+)/(0*[1-9]\d*)")
_DECIMALS = {
    mark: re.compile(
        rf"[+-]?(?=\{mark}?\d)(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)(\{mark}\d*)?(e[+-]?\d{{1,3}})?"
    )
    for mark, other in [(".", ","), (",", ".")]
}


def _plain(cell: str) -> str:
    # NFKC would run 2½ together as 21/2.
    text = normalize("NFKC", re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", cell)).lower()
    text = re.sub("[−–]", "-", text).replace("⁄", "/")
    return re.sub(r"\s*[$¥€£円]\s*", "", text).strip()


def _marks(cell: str) -> set[str]:
    """The decimal marks under which the cell is a number."""
    text = _plain(cell)
    return {
        mark for mark, pattern in _DECIMALS.items() if pattern.fullmatch(text) or _FRACTION.fullmatch(text)
    }


def is_numeral(cell: str) -> bool:
    return bool(_marks(cell))


def decimal_mark(cells: dict[int, str], separator: str, given: str | None) -> str:
    """A file's one decimal mark, from its cells by line. 1,234 alone could mean two things."""
    if given is not None:
        if given not in (".", ","):
            raise ValueError(f"decimal is '.' or ',', not {given!r}.")
        return given
    for cell in cells.values():
        if len(marks := _marks(cell)) == 1:
            return marks.pop()
    for line, cell in cells.items():
        if is_numeral(cell) and ("," in _plain(cell) or ("." in _plain(cell) and separator != ",")):
            raise ValueError(
                f"Line {line}: {cell!r} may have decimals or thousands. Say which mark starts the decimals, "
                "with decimal='.' or decimal=','."
            )
    return "."


def parse_numeral(cell: str, mark: str, line: int) -> Number:
    text = _plain(cell)
    if fraction := _FRACTION.fullmatch(text):
        sign, whole, above, below = fraction.groups()
        return (int(whole or 0) + Fraction(int(above), int(below))) * (-1 if sign == "-" else 1)
    if not _DECIMALS[mark].fullmatch(text):
        found = f"{cell!r} is not a number" if cell else "the value is missing"
        raise ValueError(f"Line {line}: {found}. Write one like 20, 2{mark}5 or 5/2, or delete the line.")
    digits = re.sub(rf"[^\de+\-{mark}]", "", text).replace(mark, ".")
    value = Fraction(digits)
    if value.denominator == 1:
        return int(value)
    return float(value) if abs(value) < 2**53 and exact(float(value)) == value else value


def write_numeral(value: Number) -> str:
    if isinstance(value, Fraction):
        # A spreadsheet takes 1/3 for a date, and 0 1/3 for the number.
        whole, rest = divmod(abs(value), 1)
        return f"{'-' * (value < 0)}{whole} {rest}" if rest else str(value)
    return repr(value)
