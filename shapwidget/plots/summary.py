"""Every share of every row at once, as a swarm of dots for each feature."""

import numpy as np
from matplotlib.axes import Axes

from shapwidget.models import Explanation
from shapwidget.plots.arguments import as_rows, largest_and_rest
from shapwidget.plots.canvas import Canvas
from shapwidget.plots.dots import dot_area, swarm, uncovered
from shapwidget.plots.features import columns_by_player, read_column


def summary(explanation: Explanation, *, max_features: int | None = 15, ax: Axes | None = None) -> Axes:
    """A dot for each row and feature, placed by its share and coloured by the feature's value.

    The most important feature is on top. Those past `max_features` share one line, the sum of their shares.
    """
    explanation = as_rows(explanation, "summary")
    table, held = explanation.values, columns_by_player(explanation)
    named, rest = largest_and_rest(table.abs().mean(), max_features)
    shares = table[named].to_numpy(float)
    if rest:
        shares = np.column_stack([shares, table[rest].sum(axis=1)])
    features = [read_column(held[player][0]) if len(held[player]) == 1 else None for player in named]
    features += [None] * bool(rest)

    canvas = Canvas(ax, [*named, f"{len(rest):,} others, summed"] if rest else named)
    canvas.ax.axvline(0, color=canvas.palette.muted, linewidth=0.8, zorder=0.9)
    heights = np.arange(len(features)) + 0.35 * swarm(shares)
    no_values = explanation.data is None
    shades = np.full(shares.shape, np.nan)
    for line, feature in enumerate(features):
        if feature and feature.ordered:
            shades[:, line] = feature.shades()
    # A swarm is thinned on a grid that is equally fine for all, however narrow the swarm.
    columns = np.ceil(400 * np.ptp(shares, axis=0) / (np.ptp(shares) or 1)).astype(int)
    for line, (x, y, shade) in enumerate(zip(shares.T, heights.T, shades.T, strict=True)):
        dots = uncovered(x, y, grid=(columns[line], 14))
        # Without the features' values there is nothing for grey to stand out from.
        colors = canvas.palette.players[0] if no_values else canvas.ramp()(shade[dots])
        canvas.ax.scatter(x[dots], y[dots], 0.65 * dot_area(len(x)), colors, linewidths=0)

    canvas.number_ticks(canvas.ax.xaxis)
    canvas.note("A dot is one row.")
    if not np.isnan(shades).all():
        canvas.color_bar("the feature's value", {0: "low", 1: "high"})
        greys = {
            "a missing value": any(f and f.ordered and f.missing.any() for f in features),
            "categories with no order": any(f and not f.ordered for f in features),
            "several columns at once": None in features,
        }
        if any(greys.values()):
            canvas.note(f"Grey: {', or '.join(reason for reason, holds in greys.items() if holds)}.")
    return canvas.finish(explanation, f"share of the {explanation.scale_label}")
