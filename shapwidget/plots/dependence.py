"""How one feature's SHAP value depends on its value."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.lines import Line2D

from shapwidget.display import quoted, say
from shapwidget.models import Explainer, Explanation, Floats, Positions
from shapwidget.plots.canvas import NAME_WIDTH, Canvas, as_rows, denoised
from shapwidget.plots.dots import dot_area, shuffled, visible_dots
from shapwidget.plots.features import Feature, FeatureAxis, columns_by_player, read_column, spread
from shapwidget.plots.style import CATEGORIES, COLORMAP, GREY, as_typed, ems, wrapped

_BAND = 0.12  # The histogram's part of the plot's height.

_MAX_ROWS = 3000
_STRETCHES = 10


def dependence(
    explanation: Explanation,
    feature: str,
    *,
    color: str | None = "auto",
    partial: Explainer | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a dot for each row, placed by a feature's value and its SHAP value, over a histogram.

    Parameters
    ----------
    explanation : Explanation
        Of many rows, with their data.
    feature : str
        A feature or a group. A group is drawn against its first column, or against the one that you name.
    color : str or None, default "auto"
        The feature that colours the dots. "auto" picks the one that seems to interact most, if any does.
    partial : Explainer, optional
        The explainer that made the explanation. A line then shows the feature's partial dependence, less
        the average prediction.
    ax : matplotlib Axes, optional
        Where to draw. By default the plot gets a figure of its own.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> explainer = sw.Explainer(lambda X: X.a * X.b + 2 * X.a, {"a": [0, 2], "b": [0, 1]})
    >>> sw.plots.dependence(explainer({"a": [0, 1, 4], "b": [1, 0, 1]}), "a", color="b").get_ylabel()
    'SHAP value of a (prediction)'
    """
    explanation = as_rows(explanation, "dependence")
    columns_of = columns_by_player(explanation)
    player, column = _find(columns_of, feature, "feature")
    x_feature = read_column(column)
    shap_values = denoised(explanation.values[player].to_numpy(float), explanation)
    if is_auto := isinstance(color, str) and color == "auto":
        others = (column for other, columns in columns_of.items() if other != player for column in columns)
        hue = strongest_interaction(x_feature, shap_values, (read_column(c, len(CATEGORIES)) for c in others))
    else:
        hue = None if color is None else read_column(_find(columns_of, color, "color")[1], len(CATEGORIES))
    curve = None if partial is None else _partial_dependence(partial, column, x_feature)

    canvas = Canvas(ax)
    ax = canvas.ax
    ax.axhline(0, color=canvas.palette.muted, linewidth=0.8, zorder=0.9)
    x_axis = _XAxis(x_feature)
    x = x_axis.places()
    dots = visible_dots(x, shap_values, grid=(260, 170))
    colors, keys = _colors(canvas, hue, dots)
    ax.scatter(x[dots], shap_values[dots], dot_area(len(x)), colors, linewidths=0, zorder=2)
    errors = denoised(explanation.stderr[player].fillna(0).to_numpy(), explanation)
    if errors.any() and len(x) <= 1000:
        ax.vlines(x, shap_values - errors, shap_values + errors, color=GREY, linewidth=0.6, zorder=1)
        canvas.notes.append(say("Whiskers reach one standard error each way."))
    if curve is not None:
        style = "D" if x_feature.labels else "-"
        label = say("partial dependence − average")
        keys += ax.plot(*curve, style, color=canvas.ink, linewidth=1.5, markersize=5, label=label, zorder=3)
    _draw_legend(ax, keys, hue)
    x_axis.draw_histogram(ax)
    x_axis.draw_ticks(canvas)
    canvas.number_ticks(ax.yaxis)
    name = wrapped(player, max(8, canvas.height - 8), lines=1)
    halves = [say("SHAP value of {feature}", feature=name), f"({explanation.scale_label})"]
    lines = [" ".join(halves)] if ems(" ".join(halves)) <= canvas.height else halves
    ax.set_ylabel("\n".join(wrapped(line, canvas.height) for line in lines), **as_typed())
    canvas.notes.append(say("Grey bars count the rows."))
    if hue and is_auto:
        canvas.notes.append(say("Colour: the feature that seems to interact most."))
    return canvas.finish(explanation, x_feature.name)


def _find(columns_of: dict[str, list[pd.Series]], name: str, argument: str) -> tuple[str, pd.Series]:
    """The player that a name stands for, and the values to draw for it."""
    if not all(columns_of.values()):
        raise ValueError(
            "dependence needs the features' values, and this explanation has none. "
            "Give them as sw.Explanation(values, base_value, data)."
        )
    choices = {column.name: (player, column) for player, columns in columns_of.items() for column in columns}
    choices |= {player: (player, columns[0]) for player, columns in columns_of.items()}
    if not isinstance(name, str) or name not in choices:
        raise KeyError(f"{argument}={name!r} names no feature. Choose from {quoted(choices, 30)}.")
    return choices[name]


def _partial_dependence(explainer: Explainer, column: pd.Series, x_feature: Feature) -> tuple[Floats, Floats]:
    """The mean prediction, less the average, with the column set to one value in every background row."""
    if not isinstance(explainer, Explainer):
        raise TypeError(f"partial is the Explainer that made the explanation, not {explainer!r}.")
    background = explainer.background
    if column.name not in background:
        raise ValueError(f"partial sets one column, and {column.name!r} is none of {quoted(background)}.")
    present = np.flatnonzero(~x_feature.missing)
    values, first = np.unique(x_feature.numbers[present], return_index=True)

    def mean_at(position: int) -> float:
        rows = background.copy()
        rows[column.name] = column.array.take([present[first[position]]] * len(rows))
        return float(explainer.predict(rows).mean())

    means = {position: mean_at(position) for position in spread(len(values), 40)}
    for _ in range(60):  # then halve the steepest stretches, so that the line doesn't cut a tree's corners
        jumps = [(abs(means[b] - means[a]), (a + b) // 2) for a, b in pairwise(sorted(means)) if b - a > 1]
        if jumps:
            means[max(jumps)[1]] = mean_at(max(jumps)[1])
    chosen = sorted(means)
    return values[chosen], np.array([means[position] for position in chosen]) - explainer.base_value


def _colors(canvas: Canvas, hue: Feature | None, dots: Positions) -> tuple[Any, list[Line2D]]:
    """The dots' colours, and the legend's keys to those that the colour bar does not explain."""
    if hue is None:
        return to_rgba_array(canvas.palette.players[0], alpha=0.75), []
    named = dict(zip(hue.labels, CATEGORIES, strict=False))
    if hue.labels:
        codes = np.nan_to_num(hue.numbers[dots], nan=-1).astype(int)
        colors = to_rgba_array([*CATEGORIES, GREY])[codes]
    else:
        colors = COLORMAP(hue.shades()[dots])
        if not hue.missing.all():
            values, shades = hue.color_stops()
            stops = np.array([0, np.abs(shades - 0.5).argmin(), -1])
            canvas.color_bar(hue.name, dict(zip(shades[stops], hue.texts(values[stops]), strict=True)))
    if hue.missing.any():
        named[hue.missing_label if hue.labels else f"{hue.name}: {hue.missing_label}"] = GREY
    return colors, [Line2D([], [], marker="o", ls="", color=c, label=name) for name, c in named.items()]


def _draw_legend(ax: Axes, keys: list[Line2D], hue: Feature | None) -> None:
    if not keys:
        return
    place: dict[str, Any] = {"loc": "best"}
    if hue and hue.labels:
        title = wrapped(hue.name, 10)
        place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "title": title, "frameon": False}
    # The labels are set afterwards: matplotlib would drop one that starts with an underscore.
    legend = ax.legend(keys, ["key"] * len(keys), fontsize="small", handletextpad=0.4, **place)
    for text, key in zip(legend.get_texts(), keys, strict=True):
        text.set(text=wrapped(str(key.get_label()), NAME_WIDTH + 2, lines=4), **as_typed())
    legend.get_title().set(**as_typed())


class _XAxis:
    """The feature's values from left to right. Missing values get a strip of their own, on the left."""

    def __init__(self, feature: Feature) -> None:
        self.feature, self.bins = feature, FeatureAxis.of(feature)
        overhang = self.bins.bar_each / 2  # of a bar that is centred on its value
        self.start, end = self.bins.low - overhang, self.bins.high + overhang  # of the histogram
        self.span = span = end - self.start
        self.strip = self.start - 0.2 * span, self.start - 0.08 * span
        self.limits = self.strip[0] if self.bins.missing else self.start - 0.02 * span, end + 0.02 * span

    def places(self) -> Floats:
        """Each row's x. Categories and missing values are spread sideways, evenly by the golden ratio."""
        jitter = (1 + 2 * 0.6180339887 * np.arange(len(self.feature.numbers))) % 2 - 1
        present = self.feature.numbers + (0.25 * jitter if self.feature.labels else 0)
        return np.where(self.feature.missing, np.mean(self.strip) + 0.04 * self.span * jitter, present)

    def draw_histogram(self, ax: Axes) -> None:
        """Bars along the foot of the plot, in a band of their own below the lowest dot."""
        low, high = ax.get_ylim()
        ax.set_ylim(low - (high - low) * _BAND / (1 - _BAND), high)
        pitch = self.span / len(self.bins.counts)
        half = pitch * (0.3 if self.bins.bar_each else 0.45)
        bars = [(self.start + (i + 0.5) * pitch, half, count) for i, count in enumerate(self.bins.counts)]
        if self.bins.missing:
            bars.append((sum(self.strip) / 2, min(half, 0.05 * self.span), self.bins.missing))
        scale = _BAND / max(count for _, _, count in bars)
        corners = [[(x - w, 0), (x - w, n * scale), (x + w, n * scale), (x + w, 0)] for x, w, n in bars]
        # One collection draws far faster than a patch for each bar.
        style: dict[str, Any] = {"facecolor": GREY, "alpha": 0.45, "linewidth": 0}
        ax.add_collection(PolyCollection(corners, transform=ax.get_xaxis_transform(), **style), autolim=False)

    def draw_ticks(self, canvas: Canvas) -> None:
        ax, feature, (left, right) = canvas.ax, self.feature, self.limits
        ax.set_xlim(left, right)
        if feature.labels:
            canvas.name_columns(feature.labels, right - left)
        elif feature.dates:
            ax.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
            ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        else:
            canvas.number_ticks(ax.xaxis, whole=self.bins.bar_each)
        if self.bins.missing:
            # No number belongs under the strip.
            ax.set_xticks([tick for tick in ax.get_xticks() if self.strip[1] < tick <= right])
            ax.axvspan(*self.strip, color=GREY, alpha=0.15, linewidth=0, zorder=0)
            ax.set_xticks(
                [np.mean(self.strip)], [wrapped(feature.missing_label, 6)], minor=True, **as_typed()
            )
            ax.tick_params(axis="x", which="minor", pad=ax.xaxis.get_tick_padding() + 1.5)


def strongest_interaction(feature: Feature, shap_values: Floats, others: Iterable[Feature]) -> Feature | None:
    """The feature that seems to interact most with this one, or None if none beats chance.

    Neighbours along the feature's axis have nearly the same value of it, so a jump in the SHAP value
    between them comes from another feature: one that jumps when the SHAP value does. The direction may
    change along the axis, so each stretch of it gets a slope of its own.
    """
    rows = shuffled(len(shap_values))[:_MAX_ROWS]
    rows = rows[np.argsort(feature.numbers[rows], kind="stable")]
    if len(rows) < 4:
        return None
    jumps = np.diff(shap_values[rows])
    limit = np.quantile(np.abs(jumps), 0.95)  # The few largest are steps of the feature's own effect.
    if limit <= 1e-9 * np.abs(shap_values).max():
        return None
    jumps = np.clip(jumps / limit, -1, 1)
    starts = np.linspace(0, len(jumps), np.clip(len(jumps) // 30, 1, _STRETCHES), endpoint=False).astype(int)

    def explained(other: Feature) -> float:
        moves = np.diff(_differences(other, rows), axis=1)
        together = np.add.reduceat(moves * jumps, starts, axis=1)
        alone = np.add.reduceat(moves**2, starts, axis=1)
        return float((together**2 / np.maximum(alone, 1e-12)).sum(axis=1).max() / (jumps**2).sum())

    beyond_chance = min(0.5, (3 * len(starts) + 15) / len(jumps))
    score, best = max(((explained(other), other) for other in others), key=lambda x: x[0], default=(0, None))
    return best if score > beyond_chance else None


def _differences(feature: Feature, rows: Positions) -> Floats:
    """The ways in which a feature can differ between rows: by being missing, by size, or by category."""
    part = replace(feature, numbers=feature.numbers[rows])
    by_category = [part.numbers == code for code in range(len(part.labels))]
    return np.array([part.missing, np.nan_to_num(part.shades(), nan=0.5), *by_category])
