"""Where a crowd of dots goes. Nothing here varies from run to run."""

import numpy as np

from shapwidget.models import Floats, Positions

_CROWD = 2000  # Up to this many dots, all are drawn.
_SWARM_BINS = 120


def shuffled(count: int) -> Positions:
    """A drawing order, so that sorted data does not bury one colour under another."""
    return np.random.default_rng(0).permutation(count)


def swarm(shap_values: Floats) -> Floats:
    """Offsets between −1 and 1 for a table of SHAP values. In each column, close ones stack up."""
    order = shuffled(len(shap_values))
    bins = _cells(shap_values, _SWARM_BINS).astype(np.uint8)[order]
    offsets = np.empty(shap_values.shape)
    for column, own in enumerate(bins.T):
        by_bin = np.argsort(own, kind="stable")
        counts = np.bincount(own)
        layer = np.arange(len(own)) - np.repeat(counts.cumsum() - counts, counts)
        height = (layer + 1) // 2 * np.where(layer % 2, 1, -1)
        offsets[order[by_bin], column] = height / max(counts.max() // 2, 4)
    return offsets


def visible_dots(x: Floats, y: Floats, grid: tuple[int, int]) -> Positions:
    """The dots to draw, in order. In a crowd, a dot is left out if another in its tiny cell covers it."""
    order = shuffled(len(x))
    if len(x) <= _CROWD:
        return order
    cells = (_cells(x, grid[0]) * (grid[1] + 1) + _cells(y, grid[1]))[order]
    on_top = np.full(cells.max() + 1, -1)
    np.maximum.at(on_top, cells, np.arange(len(cells)))
    # Only the last dot of each cell shows, so only it is kept.
    return np.take(order, np.sort(on_top[on_top >= 0]))


def dot_area(count: int) -> float:
    """In points squared: smaller as the dots get more."""
    return float(np.clip(400 / np.sqrt(count), 7, 36))


def _cells(values: Floats, count: int) -> Positions:
    return np.asarray((values - values.min()) / (np.ptp(values) or 1) * count + 0.5, dtype=np.intp)
