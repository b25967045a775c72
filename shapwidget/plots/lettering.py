"""Text in a plot: any name shows as typed, and figures that belong together are rounded alike."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from importlib.metadata import distribution
from textwrap import wrap
from typing import Any
from unicodedata import east_asian_width

from matplotlib import font_manager, rcParams

from shapwidget.text import number

_FILLER = "\0"


def as_typed() -> dict[str, Any]:
    """Text properties: the user's font with fallbacks behind it, and no formula between dollar signs."""
    families = [*rcParams["font.family"], "DejaVu Sans", _japanese_font()]
    return {"fontfamily": families, "parse_math": False, "usetex": False}


@cache
def _japanese_font() -> str:
    # Importing the package would change the global font, so only its file is used.
    file = str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))
    name = "IPAexGothic"
    # It has one weight, and matplotlib complains when asked for a weight that is not listed.
    font_manager.fontManager.ttflist += [
        font_manager.FontEntry(fname=file, name=name, weight=weight, size="scalable") for weight in (400, 700)
    ]
    return name


def wrapped(text: str, width: int, lines: int = 5) -> str:
    """Break text into lines of `width` letters, of which a Japanese character takes two."""
    padded = "".join(c + _FILLER if east_asian_width(c) in "WF" else c for c in text)
    broken = wrap(padded, width)
    return "\n".join(broken[:lines]).replace(_FILLER, "") + ("…" if len(broken) > lines else "")


class Rounding:
    """Rounds to the decimal place that gives the largest share three digits, so that sums can be checked."""

    def __init__(self, shares: Iterable[float], totals: Iterable[float] = ()) -> None:
        sizes, totals = [abs(float(share)) for share in shares], list(totals)
        largest = max(sizes) or max(map(abs, totals), default=0.0)
        self._noise = largest * 1e-12
        self._decimals = max(0, 2 - Decimal(largest).adjusted())
        while self._decimals and all(self._ends_by(x, self._decimals - 1) for x in [*sizes, *totals]):
            self._decimals -= 1

    def _ends_by(self, x: float, decimals: int) -> bool:
        return abs(round(x, decimals) - x) <= self._noise

    def value(self, x: float) -> Decimal:
        """The figure shown for x. One too small for the common place keeps a digit of its own."""
        if abs(x) <= self._noise:
            return Decimal(0)
        return Decimal(f"{x:.{self._decimals}f}") or Decimal(f"{x:.1g}")

    def text(self, x: float, signed: bool = False) -> str:
        shown = self.value(x)
        if not 1e-4 <= abs(shown) < 1e15:
            return number(float(shown), len(shown.as_tuple().digits), signed)
        layout = ("+" if signed else "") + (",f" if abs(shown) >= 10_000 else "f")
        return format(shown, layout).replace("-", "−")
