"""The Shapley values of a batch of boxes, added up over the background.

Take one box, a row that fails the conditions A, and a background row that fails the conditions B.
A hybrid of the two is in the box if every player of B is set to the row's value, and none of A is.
If A and B overlap, that never happens. Otherwise, with a and b players in them, a player of B
brings the hybrid into the box in the orders where it comes last of B and before all of A:

    each player of B gains  (b − 1)! a! / (a + b)!

The players of A share equally what is left of the total, [row in the box] − [background row in it].

`by_pairs` adds that up over the pairs that occur. `by_tables` reaches the same sums through a table
of all 2^width patterns, which is quicker for narrow boxes. `add_shares` takes the cheaper.
"""

from functools import cache
from math import comb, lcm

import numpy as np
from scipy.sparse import csc_array

from shapwidget.models.trees.boxes import CACHE_SIZED, Boxes, bits, sizes
from shapwidget.models.trees.census import Census
from shapwidget.models.trees.form import Array, slices

WIDEST_TABLE = 20


def add_shares(result: Array, boxes: Boxes, census: Census, tables: Array | None, columns: Array) -> None:
    """Add the rows' shares in these boxes to `result`, players × rows. `tables` may be at hand already."""
    patterns = boxes.patterns(columns)
    rows, width = columns.shape[1], boxes.width
    entries = len(census.counts) / len(boxes)
    use_tables = tables is not None or _tables_are_cheaper(width, entries * rows)
    # We take as many boxes at a time as the cache holds numbers for.
    if use_tables:
        numbers = rows * width / 2 + (2**width if tables is None else 0)
    else:
        numbers = entries * rows / 8 + (entries / 8 + rows) * width / 2

    inside = census.inside()
    for part in slices(len(boxes), int(CACHE_SIZED / numbers)):
        total = float(census.rows) * (sizes(patterns[part]) == 0) - inside[part, None]
        if use_tables:
            table = tables_of(census[part], width) if tables is None else tables[part]
            shares, value = by_tables(patterns[part], table, total, width), boxes.value[part] / _unit(width)
        else:
            shares, value = by_pairs(patterns[part], census[part], total, width), boxes.value[part]
        hand_out(result, shares.reshape(-1, rows), boxes.players[:, part].ravel(), np.tile(value, width))


def _tables_are_cheaper(width: int, pairs: float) -> bool:
    """Rough costs for one box. A pair escapes a clash on each condition about 3 times in 4."""
    return width <= WIDEST_TABLE and 0.3 * width * 2**width < pairs * (0.3 + 20 * 0.75**width)


def hand_out(result: Array, shares: Array, players: Array, value: Array) -> None:
    """result[players[k]] += value[k] × shares[k] for every k, as one sparse product."""
    present = np.bincount(players) > 0
    line = (present.cumsum(dtype=np.int32) - 1).take(players)
    result[np.flatnonzero(present)] += (
        csc_array((value, line, np.arange(len(line) + 1, dtype=np.int32))) @ shares
    )


def by_pairs(patterns: Array, census: Census, total: Array, width: int) -> Array:
    """Conditions × boxes × rows: pair each row with each background pattern that it doesn't clash with."""
    n_boxes, rows, _ = patterns.shape
    pairs = census.pairs(patterns)
    entry = pairs // rows
    cell = pairs + (census.spread(np.arange(n_boxes)).take(entry) - entry) * rows  # box × rows + row
    a, failed = sizes(patterns), census.patterns.take(entry, axis=0)
    gain = _gains(width)[a.take(cell), sizes(failed)] * census.counts.take(entry)

    # One sparse product adds each pair's gain to every player of its B.
    first = np.flatnonzero(np.diff(entry, prepend=-1))
    gains = csc_array((gain, cell, np.append(first, len(pairs))), shape=(n_boxes * rows, len(first)))
    shares: Array = (gains @ bits(failed[first], width).astype(float)).reshape(n_boxes, rows, width)
    rest = (total - shares.sum(axis=-1)) / np.maximum(a, 1)
    shares += bits(patterns, width) * rest[..., None]
    return shares.transpose(2, 0, 1)


@cache
def _gains(width: int) -> Array:
    """(b − 1)! a! / (a + b)!, by a and b."""
    span = range(width + 1)
    return np.array([[1 / (b * comb(a + b, b)) if b else 0.0 for b in span] for a in span])


def by_tables(patterns: Array, tables: Array, total: Array, width: int) -> Array:
    """Conditions × boxes × rows, as whole multiples of 1 / `_unit(width)`.

    For a row that passes the conditions P, v(S) is 0 unless S lies within P, and then it is Z(S):
    the number of background rows that fail nothing outside S. Put that into the subset formula, and
    player i gets an amount that is the same for all players, less K(P without i), where K(Q) is a
    weighted sum of Z over the subsets of Q. The common amount follows from the total.
    """
    last_of_table = np.arange(2**width - 1, tables.size, 2**width)
    passed = last_of_table[:, None] - patterns[..., 0]
    k = np.empty((width, *passed.shape))
    for i in range(width):
        tables.take(passed & ~(1 << i), out=k[i], mode="clip")  # the default mode would copy `out`
    shares: Array = np.subtract((total * _unit(width) + k.sum(axis=0)) / width, k, out=k)
    return shares


def tables_of(census: Census, width: int) -> Array:
    """Boxes × 2^width: the K of `by_tables`."""
    n_boxes = len(census.starts) - 1
    counts = np.zeros((2**width, n_boxes), dtype=census.counts.dtype)
    counts[census.patterns[:, 0], census.spread(np.arange(n_boxes))] = census.counts
    return sum_over_subsets(sum_over_subsets(counts) * _weights(width)[:, None]).T.copy()


def _unit(width: int) -> int:
    """A common denominator of all weights. Whole numbers add up unrounded, so a share of 0 is exactly 0."""
    return lcm(*range(1, width + 1))


@cache
def _weights(width: int) -> Array:
    """For each S, the Shapley weights of joining it and of completing it, added together.

    The empty set lies within every Q and the full set within none, so theirs don't matter.
    """
    between = [_unit(width) / (size * comb(width - 1, size)) for size in range(1, width)]
    return np.array([0.0, *between, 0.0])[np.bitwise_count(np.arange(2**width))]


def sum_over_subsets(table: Array) -> Array:
    """Replace line S of the table, in place, with the sum of the lines of all the subsets of S."""
    for i in range(len(table).bit_length() - 1):
        halves = table.reshape(len(table) >> (i + 1), 2, -1)
        halves[:, 1] += halves[:, 0]
    return table
