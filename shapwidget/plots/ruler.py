"""Where a feature's values go along an axis, with a strip to their left for the missing ones."""

from dataclasses import dataclass

import numpy as np

from shapwidget.plots.features import Feature, Floats

_BINS = 40


@dataclass(frozen=True)
class Ruler:
    low: float
    high: float
    step: int  # 1 for categories and a few whole numbers, which get a bar each; else 0.
    has_strip: bool

    @classmethod
    def of(cls, feature: Feature) -> "Ruler":
        present = feature.numbers[~feature.missing]
        low, high = (present.min(), present.max()) if len(present) else (0, 0)
        few_whole = high - low <= _BINS and (present == present.round()).all()
        margin = 0.5 if few_whole else (high - low or abs(low)) * 0.01
        return cls(low - margin, high + margin, int(few_whole), bool(feature.missing.any()))

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def strip(self) -> tuple[float, float]:
        return self.low - 0.2 * self.span, self.low - 0.08 * self.span

    @property
    def limits(self) -> tuple[float, float]:
        return self.strip[0] if self.has_strip else self.low - 0.02 * self.span, self.high + 0.02 * self.span

    def place(self, numbers: Floats) -> Floats:
        return np.where(np.isfinite(numbers), numbers, np.mean(self.strip))

    def leeway(self, feature: Feature) -> Floats:
        """How far each dot may be moved sideways to show the crowd. A number stays where it is."""
        return np.where(feature.missing, 0.04 * self.span, 0.25 if feature.labels else 0)

    def histogram(self, feature: Feature) -> tuple[Floats, Floats, Floats]:
        """The bars' centres, counts and widths."""
        bins = round(self.span) if self.step else _BINS
        counts, edges = np.histogram(feature.numbers[~feature.missing], bins, (self.low, self.high))
        centers, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges) * (0.6 if self.step else 0.9)
        if not self.has_strip:
            return centers, counts.astype(float), widths
        missing = feature.missing.sum()
        width = min(widths[0], 0.1 * self.span)
        return np.r_[centers, np.mean(self.strip)], np.r_[counts, missing], np.r_[widths, width]
