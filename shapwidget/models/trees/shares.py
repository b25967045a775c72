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

from functools import cache, lru_cache
from math import comb, lcm

import numpy as np
from scipy.sparse import csc_array

from shapwidget.models.trees.boxes import CACHE_SIZED, Boxes, bits, sizes
from shapwidget.models.trees.census import Census
from shapwidget.models.trees.form import Array, renumber, slices

WIDEST_TABLE = 20


def add_shares(result: Array, boxes: Boxes, census: Census, tables: Array | None, columns: Array) -> None:
    """Add the rows' shares in these boxes to `result`, players × rows. `tables` may be at hand already."""
    patterns = boxes.patterns(columns)
    rows, width = columns.shape[1], boxes.width
    entries = len(census.counts) / len(boxes)
    use_tables = tables is not None or _tables_are_cheaper(width, entries * rows)
    # We take as many boxes at a time as the cache holds numbers for.
    if use_tables:
        numbers = rows * width / 2 + (2**width / 2 if tables is None else 0)
    else:
        numbers = entries * rows / 16 + entries + rows * width / 4

    inside = census.inside()
    for part in slices(len(boxes), int(CACHE_SIZED / numbers)):
        total = float(census.rows) * (sizes(patterns[part]) == 0) - inside[part, None]
        players, value = boxes.players[:, part], boxes.value[part]
        if use_tables:
            table = tables_of(census[part], width) if tables is None else tables[part]
            shares = by_tables(patterns[part], table, total, width).reshape(-1, rows)
            hand_out(result, shares, players.ravel(), np.tile(value / _unit(width), width))
        else:
            box, row, shares = by_pairs(patterns[part], census[part], total, width)
            places = (players.T * np.intp(rows)).take(box, axis=0) + row[:, None]
            shares *= value[box, None]
            np.add.at(result.ravel(), places.ravel(), shares.ravel())


def _tables_are_cheaper(width: int, pairs: float) -> bool:
    """Rough costs for one box, in the same units."""
    return width <= WIDEST_TABLE and width * 2**width < 3 * pairs


def hand_out(result: Array, shares: Array, players: Array, value: Array) -> None:
    """result[players[k]] += value[k] × shares[k] for every k, as one sparse product."""
    present, line = renumber(players)
    starts = np.arange(len(line) + 1, dtype=np.int32)
    result[present] += csc_array((value, line, starts), shape=(len(present), len(line))) @ shares


def by_pairs(patterns: Array, census: Census, total: Array, width: int) -> tuple[Array, Array, Array]:
    """Pair each row with each background pattern that it doesn't clash with.

    Returns the box, the row and the shares, wherever there is a pair.
    """
    n_boxes, rows, _ = patterns.shape
    entry, cell = census.pairs(patterns)
    cells, cell = renumber(cell)
    starts = np.append(np.flatnonzero(np.diff(entry, prepend=-1) > 0), len(entry))  # of each entry's pairs
    entries = entry.take(starts[:-1])
    ours = patterns.reshape(n_boxes * rows, -1).take(cells, axis=0)
    theirs = census.patterns.take(entries, axis=0)
    a, b = sizes(ours), sizes(theirs)
    gain = _gains(width).take((a * np.intp(width + 1)).take(cell) + b.repeat(np.diff(starts)))

    # One sparse product adds each pair's gain to every player of its B.
    gains = csc_array((gain, cell, starts.astype(np.int32)), shape=(len(cells), len(entries)))
    counts = census.counts.take(entries).astype(float)
    shares = gains @ (bits(theirs, width) * counts[:, None])
    rest = (total.take(cells) - gains @ (b * counts)) / np.maximum(a, 1)
    shares += bits(ours, width) * rest[:, None]
    return cells // rows, cells % rows, shares


@lru_cache(maxsize=32)
def _gains(width: int) -> Array:
    """(b − 1)! a! / (a + b)!, by a and b. It is 1 / b at a = 0, and each further a adds a factor."""
    a, b = np.arange(1, width + 1)[:, None], np.arange(1, width + 1)
    return np.pad(np.vstack([1 / b, a / (a + b)]).cumprod(axis=0), ((0, 0), (1, 0)))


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
