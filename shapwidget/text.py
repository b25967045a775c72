"""Numbers and names as people read them, in displays and in error messages."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import partial
from html import escape
from numbers import Integral, Real
from typing import Any

import pandas as pd


def number(x: Any, digits: int = 4, signed: bool = False) -> str:
    """Round to significant digits, but keep the whole part. Integers and fractions are shown in full."""
    size = abs(x)
    if isinstance(x, Integral | Fraction):
        text = f"{int(size):,}" if isinstance(x, Integral) and size >= 10_000 else str(size)
    elif size == 0 or 1e-4 <= size < 1e15:
        text = f"{size:.0f}" if size >= 10 ** (digits - 1) else format(Decimal(f"{size:.{digits}g}"), "f")
        text = f"{int(text):,}" if float(text) >= 10_000 and "." not in text else text
    else:
        text = format(Decimal(f"{size:.{digits}g}").normalize(), "e").replace("e+", "e").replace("-", "−")
    return ("−" if x < 0 else "+" if signed and x > 0 else "") + text


def to_places(x: float, places: int, signed: bool = False) -> str:
    """Round to a decimal place, so that a column lines up. A number too small for it keeps one digit."""
    rounded = round(float(x), places)
    if not 1e-4 <= abs(rounded) < 1e15:
        return number(x, 4 if rounded else 1, signed)
    whole, _, decimals = number(rounded, 15, signed).partition(".")
    return f"{whole}.{decimals.ljust(places, '0')}" if places else whole


def in_one_table(numbers: Sequence[Any]) -> tuple[Callable[[Any], str], bool]:
    """A way to write the numbers, and whether it rounds. If it must, it gives them all the same decimals."""
    floats = [x for x in numbers if isinstance(x, float)]
    if all(float(f"{x:.6g}") == x for x in floats):
        return partial(number, digits=6), False
    places = max(3 - Decimal(max(map(abs, floats))).adjusted(), 0)
    return lambda x: to_places(x, places) if isinstance(x, float) else number(x), True


def cell(value: Any) -> str:
    """A feature's value: a number, a date, a label, or a gap."""
    if pd.isna(value):
        return "missing"
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return number(value, digits=5) if isinstance(value, Real) and not isinstance(value, bool) else str(value)


def quoted(names: Iterable[Any], most: int = 12) -> str:
    shown = [repr(name) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def braces(names: Iterable[str]) -> str:
    inside = ", ".join(names)
    return f"{{{inside}}}" if inside else "∅"


def count(n: int) -> str:
    """A number of coalitions or orders, which may have hundreds of digits."""
    return f"{n:,}" if n < 10**15 else f"about {Decimal(n):.1e}".replace("e+", "e")


def caption(title: str, units: str) -> str:
    return f"{title}, in {units}" if title and units else title or (units and f"In {units}")


def html_table(frame: pd.DataFrame, caption: str = "", footer: bool = False, note: str = "") -> str:
    """A frame of strings as a notebook table. With `footer`, its last row is set off as the result."""

    def row(label: Any, cells: Iterable[Any], tag: str = "td", style: str = "") -> str:
        rest = "".join(f"<{tag}>{as_html(text)}</{tag}>" for text in cells)
        return f'<tr style="{style}"><{tag} style="text-align:left">{as_html(label)}</{tag}>{rest}</tr>'

    rows = list(frame.itertuples(name=None))
    body = [row(label, cells) for label, *cells in rows]
    if footer:
        body[-1] = row(rows[-1][0], rows[-1][1:], style="font-weight:700;border-top:1px solid")
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
        + (f'<div style="font-weight:600;margin:.3em 0">{as_html(caption)}</div>' if caption else "")
        + '<table style="margin:0 0 .4em;font-size:1em;font-variant-numeric:tabular-nums">'
        + f"<thead>{row(frame.index.name or '', frame.columns, 'th')}</thead>"
        + f"<tbody>{''.join(body)}</tbody></table>"
        + (f'<div style="opacity:.75">{as_html(note)}</div>' if note else "")
        + "</div>"
    )


def as_html(text: Any) -> str:
    # MathJax would read the text between two dollar signs as a formula, but not across elements.
    return escape(str(text)).replace("$", "<span>$</span>")
