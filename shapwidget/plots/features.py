"""A feature's values as numbers, to place on an axis or turn into colours. The widgets use them too."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import Literal

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype, is_scalar

from shapwidget.display import cell, number, say, without_noise
from shapwidget.models import Explanation, Flags, Floats, Positions

_MAX_CATEGORIES = 20
_BINS = 30
_SLIDER_STEPS = 200  # at most


@dataclass(frozen=True)
class Feature:
    name: str
    numbers: Floats  # NaN where missing. A category is its position in `labels`; a date, days since 1970.
    labels: tuple[str, ...] = ()
    ordered: bool = True
    dates: bool = False

    @cached_property
    def missing(self) -> Flags:
        return ~np.isfinite(self.numbers)

    @property
    def missing_label(self) -> str:
        return say("missing or infinite") if np.isinf(self.numbers).any() else say("missing")

    def texts(self, values: Floats) -> list[str]:
        """Some of the numbers, with enough digits to tell them apart: latitudes all start alike."""
        if self.dates:
            times = (values * 86_400).round().astype("datetime64[s]")
            unit: Literal["D", "m"] = "m" if 0 < np.ptp(values) < 3 else "D"
            return [text.replace("T", "\n") for text in np.datetime_as_string(times, unit)]
        digits = 3
        while digits < 15 and len({number(x, digits) for x in values}) < len(set(values)):
            digits += 1
        return [number(x, digits) for x in values]

    def color_stops(self) -> tuple[Floats, Floats]:
        """Values and their shades. These go by rank, or an outlier would make all other dots look alike."""
        present = self.numbers[~self.missing]
        if not len(present) or not np.ptp(present):
            return np.resize(present, 1), np.array([0.5])
        values, counts = np.unique(np.sort(present)[spread(len(present), 65)], return_counts=True)
        ranks = counts.cumsum() - counts / 2
        return values, (ranks - ranks[0]) / np.ptp(ranks)

    def shades(self) -> Floats:
        """From 0 for the lowest value to 1 for the highest, and NaN if missing."""
        return np.where(self.missing, np.nan, np.interp(self.numbers, *self.color_stops()))


def spread(count: int, most: int) -> Positions:
    """At most `most` of `count` positions, evenly from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def read_column(column: pd.Series, most_categories: int = _MAX_CATEGORIES) -> Feature:
    name, column = str(column.name), column.infer_objects()
    if is_datetime64_any_dtype(column):
        days = (column.dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1)
        return Feature(name, days.to_numpy(float), dates=True)
    if column.dtype == object:
        if not all(map(is_scalar, column)):  # A list or a dict is a label, like any text.
            column = column.map(lambda value: value if is_scalar(value) else str(value))
        column = column.convert_dtypes()  # Numbers beside pd.NA are still numbers.
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        return Feature(name, column.to_numpy(float, na_value=np.nan))
    categories = in_natural_order(column)
    codes = np.where(categories.codes < 0, np.nan, categories.codes)
    labels = [cell(label) for label in categories.categories]
    if len(labels) <= most_categories:
        return Feature(name, codes, tuple(labels), ordered=bool(categories.ordered) or is_bool_dtype(column))
    common = np.sort(pd.Series(codes).value_counts().index[: most_categories - 1].to_numpy(int))
    position = np.full(len(labels) + 1, float(len(common)))
    position[common], position[-1] = range(len(common)), np.nan
    kept = (*(labels[code] for code in common), say("{n} others", n=f"{len(labels) - len(common):,}"))
    return Feature(name, position[categories.codes], kept, ordered=False)


def in_natural_order(column: pd.Series) -> pd.Categorical:
    """The column's categories as 1, 2, 10 and not 1, 10, 2, unless the user gave them an order."""
    categories = pd.Categorical(column)
    labels = categories.categories
    if not categories.ordered and labels.inferred_type == "string" and labels.is_monotonic_increasing:
        categories = categories.reorder_categories(sorted(labels, key=_words_and_numbers))
    return categories.remove_unused_categories()


def _words_and_numbers(label: str) -> list[str | float]:
    parts = re.split(r"((?:^-)?\d+(?:,\d{3})*(?:\.\d+)?)", label.casefold())
    return [float(part.replace(",", "")) if i % 2 else part for i, part in enumerate(parts)]


def columns_by_player(explanation: Explanation) -> dict[str, list[pd.Series]]:
    """What the rows hold for each player: nothing, its column, or its group's. One-hot columns become one."""
    data = explanation.data
    columns_of: dict[str, list[pd.Series]] = {}
    for player, names in explanation.groups.items():
        columns_of[player] = [] if data is None else [data[name] for name in names]
        if len(columns_of[player]) > 1 and _is_one_hot(data[list(names)]):
            hot = data[list(names)].to_numpy(float)
            labels = np.where(hot.any(axis=1), np.array(names)[hot.argmax(axis=1)], "none")
            columns_of[player] = [pd.Series(labels, name=player)]
    return columns_of


def _is_one_hot(columns: pd.DataFrame) -> bool:
    numeric = all(map(is_numeric_dtype, columns.dtypes))
    return bool(numeric and columns.isin([0, 1]).to_numpy().all() and columns.sum(axis=1).max() <= 1)


@dataclass(frozen=True)
class FeatureAxis:
    """From `low` to `high` in round steps, with a histogram. A widget's slider has the same."""

    low: float
    high: float
    step: float
    bar_each: bool  # Categories and a few whole numbers get a bar each. Other values share bins.
    counts: list[int]
    missing: int

    @classmethod
    def of(cls, feature: Feature) -> "FeatureAxis":
        present = feature.numbers[~feature.missing]
        low, high = (float(present.min()), float(present.max())) if len(present) else (0.0, 0.0)
        if not without_noise(high - low, abs(high)) and not feature.labels:
            low, high = low - (abs(low) or 1), high + (abs(high) or 1)
        whole = bool((present == present.round()).all())
        least = max((high - low) / _SLIDER_STEPS, whole)
        step = 1.0 if feature.labels else _round_step(least)
        # Rounding to 15 digits drops the stray ones of a product of floats.
        low, high = (float(f"{steps * step:.15g}") for steps in (floor(low / step), ceil(high / step)))
        bar_each = bool(feature.labels) or (whole and high - low <= _BINS)
        bins = int(high - low) + 1 if bar_each else _BINS
        places = present - low if bar_each else (present - low) / (high - low or 1) * bins
        counts = np.bincount(places.clip(0, bins - 1).astype(int), minlength=bins)
        return cls(low, high, step, bar_each, counts.tolist(), int(feature.missing.sum()))


def _round_step(least: float) -> float:
    power = floor(log10(least))
    return next(step for digit in (1, 2, 5, 10) if (step := float(f"{digit}e{power}")) >= least)
