"""One feature as an axis of the plane: where its values lie, and those that the row can be dragged to."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from shapwidget.models import Floats
from shapwidget.plots.features import Feature, read_column

MOST_LABELS = 20
MAP_CELLS = 120
NEARBY = 0.05  # of the axis, or more if the rows are few


class PlaneAxis:
    """`column` holds the feature in every background row, and last in the explained row.

    Each value has a place: a number is its own, a category has its position, and a missing value has one
    below the rest. `stops` are the places that the row can take, and `cells` those that colour the map.
    """

    def __init__(self, column: pd.Series, most_stops: int) -> None:
        self._column = column
        self._feature = feature = read_column(column, most_categories=len(column))
        self.name = feature.name
        _require_drawable(feature)
        numbers = feature.numbers
        if column.dtype == np.float32:  # as it was typed: 6.1, and not 6.099999905
            numbers = column.to_numpy().astype(str).astype(float)
        seen = np.unique(numbers[~feature.missing])
        low, high = seen[0], seen[-1]
        whole = bool((seen == seen.round()).all())
        # The model is asked nothing between a few whole numbers, as they may be codes.
        self.discrete = len(seen) == 1 or (whole and bool(high - low <= MOST_LABELS))
        self.reach = 0.0 if self.discrete else max(NEARBY, len(column) ** -0.5) * (high - low)
        if self.discrete:
            self.stops = self.cells = seen
            margin = 0.5 if whole else abs(high) / 2
        else:
            locator = MaxNLocator(most_stops, steps=[1, 2, 5, 10], integer=whole)
            even = np.array([float(f"{x:.14g}") for x in locator.tick_values(low, high)])
            own = seen if len(seen) <= MOST_LABELS else numbers[-1:][~feature.missing[-1:]]
            self.stops = np.union1d(even[(low <= even) & (even <= high)], own)
            cells = np.linspace(low, high, MAP_CELLS)
            self.cells, margin = np.unique(cells.round()) if whole else cells, 0.03 * (high - low)
        self.edges = np.r_[low - margin, (self.cells[1:] + self.cells[:-1]) / 2, high + margin]

        self.gap = None
        if feature.missing.any():
            strip = 2 * margin if self.discrete else 0.15 * (high - low)
            self.gap = float(self.edges[0] - strip / 2)
            self.stops, self.cells = np.r_[self.gap, self.stops], np.r_[self.gap, self.cells]
            self.edges = np.r_[self.edges[0] - strip, self.edges]
        self.places: Floats = np.where(feature.missing, self.gap or 0.0, numbers)
        self.stop_values = self.values(self.stops)
        self.home = int(np.searchsorted(self.stops, self.places[-1]))

    def values(self, places: Floats) -> pd.Series:
        """What the model is given for some places, in the column's own dtype."""
        seen, first = np.unique(self.places, return_index=True)
        nearest = np.searchsorted(seen, places).clip(max=len(seen) - 1)
        values: pd.Series = self._column.iloc[first[nearest]].reset_index(drop=True)
        if (new := seen[nearest] != places).any():
            values[new] = pd.Series(places[new]).astype(values.dtype).to_numpy()
        return values

    def describe(self) -> dict[str, Any]:
        """The `SentAxis` of js/src/plane/traits.ts."""
        return {
            "name": self.name,
            "labels": list(self._feature.labels),
            "discrete": self.discrete,
            "gap": self.gap,
            "stops": self.stops.tolist(),
            "edges": self.edges.tolist(),
            "home": self.home,
        }


def _require_drawable(feature: Feature) -> None:
    if feature.dates:
        fault, advice = "holds dates", "Turn them into numbers, such as days since the first"
    elif len(feature.labels) > MOST_LABELS:
        fault, advice = f"has {len(feature.labels):,} categories", f"Join them into {MOST_LABELS} or fewer"
    elif np.isinf(feature.numbers).any():
        fault, advice = "holds an infinite value", "Replace it with a number or a missing value"
    elif feature.missing.all():
        fault, advice = "is missing in every row", "Choose another feature"
    else:
        return
    raise ValueError(
        f"PlaneWidget can't draw {feature.name!r} as an axis: it {fault}. {advice}, "
        "or use sw.OrderWidget(explainer.game(row))."
    )
