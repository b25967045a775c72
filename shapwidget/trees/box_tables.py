"""The values of either game through a table for each box. It is the quicker way for narrow boxes.

Take one box and a row that passes the conditions P. Summed over the background, v(S) is 0 unless S
lies within P, and then it is Z(S): the number of background rows that fail nothing outside S. Put
that into the subset formula, and player i gets

    (an amount that is the same for all the box's players) − K(P without i)

where K(Q) is a weighted sum of Z over the subsets of Q. K doesn't depend on the row, so we tabulate
it for all 2^width sets. The common amount follows from what the values must add up to.

In the same way, with three sets of weights, the interaction of players i and j is

    K₀(P) − K₁(P without i) − K₁(P without j) + K₂(P without both)
"""

from itertools import combinations
from math import comb, lcm
from typing import TypeAlias

import numpy as np

from shapwidget.trees.boxes import CACHE_SIZED, Boxes, add_to_players, sum_over_subsets
from shapwidget.trees.ensemble import Array, slices
from shapwidget.trees.marginal import PatternCounts
from shapwidget.trees.path_dependent import BranchWeights

Summary: TypeAlias = PatternCounts | BranchWeights  # all that a batch of boxes needs of the background

AT_ONCE = 4 * CACHE_SIZED  # numbers. Smaller steps leave threads waiting for Python's lock.


def add_values(result: Array, boxes: Boxes, background: Summary, columns: Array) -> None:
    """Add the rows' values, summed over the background rows, to `result`.

    That is players × rows for SHAP values, or players × players × rows for interactions.
    Boxes get tables, from the narrowest on, while that is cheaper than to compute each row directly.
    A pair of a row and a background pattern costs about as much as 6 cells of a table.
    """
    patterns, start = boxes.patterns(columns), 0
    further_rows = columns.shape[1] - 1  # a table saves work only if it is used again
    for width in np.unique(boxes.widths).tolist():
        alike = slice(start, int(np.searchsorted(boxes.widths, width, side="right")))
        if width * 2**width > 6 * further_rows * background[alike].work_per_row(width):
            background.add_directly(result, boxes, patterns, slice(start, len(boxes)))
            return
        _add_by_tables(result, boxes, background, patterns, alike)
        start = alike.stop


def _add_by_tables(result: Array, boxes: Boxes, background: Summary, patterns: Array, some: slice) -> None:
    """Add to `result` the values of the rows with these patterns in `some` boxes, all of one width."""
    rows, width = patterns.shape[1], int(boxes.widths[some.start])
    look_up, lines = (_shap_values, width) if result.ndim == 2 else (_interactions, comb(width, 2))
    if not lines:  # one condition has nobody to interact with
        return
    players, value = boxes.players[:width], boxes.value / _unit(width)
    by_pattern = 2 * 2**width <= rows  # many rows have the same pattern, so we explain each pattern once
    for part in slices(some, AT_ONCE // (2**width * lines if by_pattern else rows * lines + 2**width)):
        if not by_pattern:
            amounts = look_up(patterns[part, :, 0], background[part], width)
            add_to_players(result, players[:, part], value[part], amounts)
            continue
        every = look_up(np.arange(2**width), background[part], width).reshape(lines, -1)
        for few in slices(part, AT_ONCE // (rows * lines)):
            places = patterns[few, :, 0] + (np.arange(few.start, few.stop)[:, None] - part.start) * 2**width
            add_to_players(result, players[:, few], value[few], every.take(places, axis=1, mode="clip"))


def _shap_values(failed: Array, background: Summary, width: int) -> Array:
    """Conditions × boxes × rows, in multiples of 1 / `_unit(width)`."""
    # The empty set lies within every Q and the full set within none, so their weights don't matter.
    weights = [0, *(_unit(width) // (size * comb(width - 1, size)) for size in range(1, width)), 0]
    (tables,) = _tables(background, width, weights)
    passed = _passed(failed, tables)
    without = np.empty((width, *passed.shape), dtype=tables.dtype)  # K(P without i), for each i
    for i in range(width):
        tables.take(passed & ~(1 << i), out=without[i], mode="clip")  # the default mode would copy `out`
    # The values add up to the sum of [row in the box] − [background row in it]. That gives `width` times
    # the amount that is the same for all players.
    total = without.sum(axis=0, dtype=tables.dtype)
    total -= (background.inside() * _unit(width)).astype(tables.dtype)[:, None]
    total += (failed == 0) * tables.dtype.type(background.rows * _unit(width))
    same_for_all = total / width if tables.dtype.kind == "f" else total // width
    return np.asarray(np.subtract(same_for_all, without, out=without), dtype=float)


def _interactions(failed: Array, background: Summary, width: int) -> Array:
    """Pairs of conditions × boxes × rows, in multiples of 1 / `_unit(width)`."""
    # By its size, the weight of a set that holds both players, one of them, or neither.
    between = [_unit(width) // ((width - 1) * comb(width - 2, size)) for size in range(width - 1)]
    both, one, neither = np.array([[0, 0, *between], [0, *between, 0], [*between, 0, 0]])
    k0, k1, k2 = _tables(background, width, both, both + one, both + 2 * one + neither)
    passed = _passed(failed, k0)
    without = [passed & ~(1 << i) for i in range(width)]
    whole, less = k0.take(passed), [k1.take(places) for places in without]
    values = np.empty((comb(width, 2), *passed.shape))
    for line, (i, j) in zip(values, combinations(range(width), 2), strict=True):
        line[:] = k2.take(without[i] & without[j]) + whole - less[i] - less[j]
    return values


def _passed(failed: Array, tables: Array) -> Array:
    """The place in `tables` of the conditions that each row passes: boxes × rows."""
    full_set = np.arange(tables.shape[1] - 1, tables.size, tables.shape[1])
    return np.asarray(full_set[:, None] - failed)


def _tables(background: Summary, width: int, *weights: Array | list[int]) -> list[Array]:
    """K for each list of weights by size, as boxes × 2^width. Counts stay whole numbers, as small as fits."""
    z, by_set = background.within(width), np.array(weights)[:, np.bitwise_count(np.arange(2**width))]
    largest = max(width, 4) * background.rows * (int(by_set[-1].sum()) + _unit(width))
    kind = z.dtype if z.dtype.kind == "f" else np.min_scalar_type(-largest - 1)
    return [sum_over_subsets(np.multiply(z, w[:, None], dtype=kind)).T.copy() for w in by_set.astype(kind)]


def _unit(width: int) -> int:
    """A common denominator of all weights. Whole numbers add up unrounded, so a value of 0 is exactly 0."""
    return lcm(*range(1, width + 1))
