"""Numbers as people read them. js/src/shared/format.ts has the same rule, and shared vectors hold both to it.

A half rounds away from zero. Float noise never decides a figure: 19.465 and 19.46499999999999 are both 19.47.
"""

from collections.abc import Iterable
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.display.words import say

NOISE = 1e-13  # The most error that float arithmetic leaves, relative to the largest number involved.
_SMALL, _LARGE = Decimal("1e-4"), 1e10  # Outside this range, a figure has an exponent.


def number(x: Any, digits: int = 4, signed: bool = False) -> str:
    """Round to significant digits, but keep the whole part. Integers and fractions are shown in full.

    >>> number(2500.5), number(-0.0018648), number(123456.7, signed=True)
    ('2501', '−0.001865', '+123,457')
    """
    if isinstance(x, Integral | Fraction):
        size: Any = abs(x)
        return _sign(x, signed) + (f"{int(size):,}" if size >= 10_000 and size % 1 == 0 else str(size))
    if np.isinf(x := float(x)):
        return _sign(x, signed) + "∞"
    return _written(_rounded(x, _places(x, digits), NOISE * abs(x)).normalize(), signed)


def is_rounded(x: Any, digits: int = 4) -> bool:
    """Whether `number` has to round x.

    >>> is_rounded(0.1 + 0.2), is_rounded(1 / 3)
    (False, True)
    """
    if isinstance(x, Integral | Fraction) or np.isinf(x):
        return False
    size = abs(float(x))
    return abs(float(_rounded(size, _places(size, digits), 0)) - size) > NOISE * size


def marked(x: Any, digits: int = 4) -> str:
    """As `number`, with ≈ before a figure that is rounded.

    >>> marked(11.5), marked(4 / 2145)
    ('11.5', '≈0.001865')
    """
    return "≈" * is_rounded(x, digits) + number(x, digits)


class Notation:
    """Writes numbers that are shown together to one decimal place, so that sums can be followed.

    The largest number gets four digits. `differences`, such as SHAP values beside a large base value, get
    more places if they need them. `rounds` says whether any figure is rounded, and `notes` tells the reader.

    >>> notation = Notation([22.5328, 24.0], differences=[1.4672])
    >>> notation.write(24.0), notation.write(1.4672, signed=True), notation.rounds
    ('24.00', '+1.47', True)
    """

    def __init__(self, totals: Iterable[Any], differences: Iterable[Any] = ()) -> None:
        totals, differences = list(totals), list(differences)
        floats = [float(x) for x in totals + differences if not isinstance(x, Integral | Fraction)]
        largest, spread = max(map(abs, floats), default=0), float(max(map(abs, differences), default=0))
        self._noise = NOISE * largest
        self._places = _places(largest, 4)
        self._exponent_from = 1e4 if largest >= _LARGE else _LARGE  # so that a column has one form
        if spread > self._noise:  # three digits up to 3.33, and two from there to 10
            self._places = max(self._places, 1 - _magnitude(0.3 * spread))
        # Two places past the last one, a number is most likely the noise of a model that adds in float32.
        self._zero_up_to = max(self._noise, min(1e-4, 10.0**-self._places / 100))
        self.rounds = any(abs(float(self.figure(x)) - x) > self._noise for x in floats)
        self.notes = [say("Figures are rounded.")] if self.rounds else []

    def figure(self, x: float) -> Decimal:
        """The value that is shown for x."""
        return Decimal(0) if abs(x) <= self._zero_up_to else _rounded(x, self._places, self._noise)

    def write(self, x: Any, signed: bool = False) -> str:
        """The figure as text. Integers and fractions are shown in full."""
        if isinstance(x, Integral | Fraction):
            return number(x, signed=signed)
        figure = self.figure(x)
        return _written(figure if self.rounds else figure.normalize(), signed, self._exponent_from)


def without_noise(numbers: Any, largest: float) -> Any:
    """A Series or array, with 0 for what is only noise beside `largest`, the size of what it came from."""
    return numbers * (abs(numbers) > NOISE * largest) + 0.0


def cell(value: Any) -> str:
    """A feature's value: a number, a date, a label, or a gap."""
    if pd.isna(value) is True:  # For a list, it is an array.
        return say("missing")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return number(value, digits=5) if isinstance(value, Real) and not isinstance(value, bool) else str(value)


def count(n: int) -> str:
    """A number of coalitions or orders, which may have hundreds of digits."""
    return f"{n:,}" if n < 10**15 else say("about {number}", number=f"{Decimal(n):.1e}".replace("e+", "e"))


def _magnitude(x: float) -> int:
    """The place of the first digit: 2 for 345, and −1 for 0.5."""
    return Decimal(f"{x:.12e}").adjusted() if x else 0


def _places(x: float, digits: int) -> int:
    """The decimal places that give x so many digits. A figure with no exponent keeps its whole part."""
    places = digits - 1 - _magnitude(x)
    return places if abs(x) >= _LARGE else max(places, 0)


def _rounded(x: float, places: int, noise: float) -> Decimal:
    """The one rounding rule. A number too small for the place keeps one digit, so only 0 reads as 0."""
    size = abs(Decimal(float(x)))
    unit = Decimal(1).scaleb(-min(places, 14 - _magnitude(x)))
    figure = (size + min(Decimal(noise), unit / 100)).quantize(unit, ROUND_HALF_UP)
    if x and not figure:
        return _rounded(x, -_magnitude(x), noise)
    return -figure if x < 0 else figure


def _written(figure: Decimal, signed: bool, exponent_from: float = _LARGE) -> str:
    size = abs(figure)
    if size and not _SMALL <= size < exponent_from:
        text = format(size.normalize(), "e").replace("e+", "e").replace("-", "−")
    else:
        text = format(size, ",f" if size >= 10_000 else "f")
    return _sign(figure, signed) + text


def _sign(x: Any, signed: bool) -> str:
    return "−" if x < 0 else "+" if signed and x > 0 else ""
