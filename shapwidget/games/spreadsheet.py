"""Payoff tables in CSV files, as people save and type them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from unicodedata import normalize

from shapwidget.games.numerals import decimal_mark, is_numeral, parse_numeral, write_numeral
from shapwidget.games.payoffs import Number

Row = tuple[int, list[str]]  # a line number and its cells

_NAME = re.compile(r'\s*"((?:[^"]|"")*)"|([^+,;＋，、]+)')
_PLAIN_NAME = re.compile(r"\w+( \w+)*")
_NOBODY = {"", "∅", "ø", "-", "none", "nobody", "empty", "empty set", "なし"}


def write(path: str | PathLike[str], entries: Iterable[tuple[Sequence[str], Number]]) -> None:
    # The byte-order mark tells Excel that this is UTF-8. The braces keep it from taking a name for a
    # formula, a number or a date.
    rows = [("{" + ", ".join(map(_written, names)) + "}", write_numeral(value)) for names, value in entries]
    with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("coalition", "value"), *rows])


def _written(name: str) -> str:
    plain = _PLAIN_NAME.fullmatch(name) and _folded(name) not in _NOBODY
    return name if plain else '"' + name.replace('"', '""') + '"'


def read(path: str | PathLike[str], encoding: str, decimal: str | None) -> list[tuple[list[str], Number]]:
    try:
        text = Path(path).read_bytes().decode(str(encoding)).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"{Path(path).name} is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding, "
            "such as encoding='cp932' (Japanese Excel), 'cp1252' (Western Excel) or 'utf-16'."
        ) from error
    # The separator is the one that finds the most payoffs. The comma comes last: it may be a decimal mark.
    splits = {separator: _rows(text, separator) for separator in "\t;|,"}
    separator = max(splits, key=lambda separator: sum(_has_payoff(cells) for _, cells in splits[separator]))
    body = _body(splits[separator])
    mark = decimal_mark({line: value for line, _, value in body}, separator, decimal)

    return _entries(
        [(line, _names(team, line), parse_numeral(value, mark, line)) for line, team, value in body]
    )


def _entries(rows: list[tuple[int, list[str], Number]]) -> list[tuple[list[str], Number]]:
    """Check the rows against each other here, where an error can still name the line."""
    players = {names[0]: line for line, names, _ in rows if len(names) == 1}
    entries: dict[frozenset[str], tuple[int, list[str], Number]] = {}
    for line, names, value in rows:
        names = [name if name in players else _player(name, players, line) for name in names]
        first, _, earlier = entries.setdefault(frozenset(names), (line, names, value))
        if len(set(names)) < len(names):
            raise ValueError(f"Line {line} names a player twice in {names}. Name each player once.")
        if earlier != value:
            raise ValueError(f"Lines {first} and {line} give {names} both {earlier} and {value}. Keep one.")
    in_teams = {name for team in entries if len(team) > 1 for name in team}
    for player, line in players.items():
        if len(players) > 1 and player not in in_teams:
            raise ValueError(
                f"Line {line}: {player!r} is in no team. Add the teams, written like A+B, "
                "or delete the line if it is a heading or a total."
            )
    return [(names, value) for _, names, value in entries.values()]


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num} is not CSV ({error}). Is a quote left open?") from error
    for _, cells in rows:
        # Typed by hand, {A, B} has no quotes around it, and its commas have just split it.
        while len(cells) > 2 and cells[0].startswith(("{", "(", "[")) and cells[0][-1] not in "})]":
            cells[:2] = [f"{cells[0]},{cells[1]}"]
    return [(line, cells) for line, cells in rows if any(cells) and not _is_comment(cells)]


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not _has_payoff(cells)


def _has_payoff(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(is_numeral, cells))


def _body(rows: list[Row]) -> list[tuple[int, str, str]]:
    """The line, coalition and value of each row below the title and heading, whatever those say."""
    start = next(
        (i for i, (_, cells) in enumerate(rows) if _has_payoff(cells) or cells[0] in ("{}", "∅")), None
    )
    if start is None:
        raise ValueError(
            "The file has no payoffs. Each line needs a coalition and its value, such as A+B,20."
        )
    used = sorted({i for _, cells in rows[start:] for i, cell in enumerate(cells) if cell})
    left, right = used[:2] if len(used) > 1 else (0, 1)
    for line, cells in rows[start:]:
        # Further columns may hold notes. A number there could be the value, or its decimals.
        if any(map(is_numeral, cells[right + 1 :])):
            raise ValueError(
                f"Line {line} has a number in a third column: {cells}. Keep just the coalition and the "
                'value, write a team as A+B, and put quotes around a number with a comma, as in "2,5".'
            )
    body = [
        (line, "".join(cells[left:right]), "".join(cells[right : right + 1])) for line, cells in rows[start:]
    ]
    values_first = sum(is_numeral(first) - is_numeral(second) for _, first, second in body) > 0
    return [(line, second, first) for line, first, second in body] if values_first else body


def _names(cell: str, line: int) -> list[str]:
    if not cell:
        raise ValueError(
            f"Line {line}: the value has no coalition. Write {{}} for nobody, or delete the line."
        )
    if cell[:1] + cell[-1:] in ("{}", "｛｝", "()", "[]"):
        cell = cell[1:-1]
    if _folded(cell) in _NOBODY:
        return []
    names = (quoted.replace('""', '"') or " ".join(bare.split()) for quoted, bare in _NAME.findall(cell))
    return [name for name in names if name]


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold().strip()


def _player(name: str, players: Iterable[str], line: int) -> str:
    """The one player whom a name in another letter case or width can mean."""
    matches = [player for player in players if _folded(player) == _folded(name)]
    if len(matches) != 1:
        raise ValueError(
            f"Line {line} names {name!r}, who has no payoff alone. Add that line, or mend the name."
        )
    return matches[0]
