"""The Shapley values of a batch of boxes, added up over the background.

Take one box, a row that fails the conditions A, and a background row that fails the conditions B.
A hybrid of the two is in the box if every player of B is set to the row's value, and none of A is.
If A and B overlap, that never happens. Otherwise, with a and b players in them, a player of B
brings the hybrid into the box in the orders where it comes last of B and before all of A:

    each player of B gains  (b − 1)! a! / (a + b)!

The players of A share equally what is left of the total, [row in the box] − [background row in it].

`by_pairs` adds that up over the pairs that occur. `by_tables` reaches the same sums through a table
of all 2^width patterns, which is quicker for narrow boxes. `shares` takes the cheaper.
"""

from functools import cache
from math import comb

import numpy as np
from scipy.sparse import csc_array

from shapwidget.models.trees.boxes import CACHE_SIZED, Boxes, bits, sizes
from shapwidget.models.trees.census import Census
from shapwidget.models.trees.form import Array, slices

WIDEST_TABLE = 20


def shares(boxes: Boxes, census: Census, columns: Array, n_players: int, background_rows: int) -> Array:
    """Players × rows: the shares in these boxes, summed over the background rows of the census."""
    patterns = boxes.patterns(columns)
    rows, width = columns.shape[1], boxes.width
    entries = len(census.counts) / len(boxes)
    # Rough costs for a box, in nanoseconds. A pair escapes a clash on each condition 3 times in 4.
    if width <= WIDEST_TABLE and 0.3 * width * 2**width < entries * rows * (0.3 + 20 * 0.75**width):
        method = by_tables
        step = 2 ** int(np.log2(max(1, CACHE_SIZED // max(2**width, rows * width // 2))))
    else:
        method = by_pairs
        step = int(CACHE_SIZED // max(entries * rows / 8, (entries / 8 + rows) * width / 2))

    inside = census.inside()
    result = np.zeros((n_players, rows))
    for part in slices(len(boxes), step):
        total = background_rows * (sizes(patterns[part]) == 0) - inside[part, None]
        by_condition = method(patterns[part], census[part], total, width)
        result += _to_players(boxes.players[:, part], boxes.value[part], n_players) @ by_condition.reshape(
            -1, rows
        )
    return result


def _to_players(players: Array, value: Array, n_players: int) -> csc_array:
    """The matrix that hands each condition's share, times the value of its box, to its player."""
    starts = np.arange(players.size + 1, dtype=np.int32)
    return csc_array((np.tile(value, len(players)), players.ravel(), starts), shape=(n_players, players.size))


def by_pairs(patterns: Array, census: Census, total: Array, width: int) -> Array:
    """Conditions × boxes × rows: pair each row with each background pattern that it doesn't clash with."""
    n_boxes, rows, _ = patterns.shape
    pairs = np.flatnonzero(census.clashes(patterns) == 0)
    entry = pairs // rows
    cell = pairs + (census.spread(np.arange(n_boxes)).take(entry) - entry) * rows  # box × rows + row
    a, failed = sizes(patterns), census.patterns.take(entry, axis=0)
    gain = _gains(width)[a.take(cell), sizes(failed)] * census.counts.take(entry)

    # One sparse product adds each pair's gain to every player of its B.
    first = np.flatnonzero(np.diff(entry, prepend=-1))
    gains = csc_array((gain, cell, np.append(first, len(pairs))), shape=(n_boxes * rows, len(first)))
    result: Array = (gains @ bits(failed[first], width).astype(float)).reshape(n_boxes, rows, width)
    rest = (total - result.sum(axis=-1)) / np.maximum(a, 1)
    result += bits(patterns, width) * rest[..., None]
    return result.transpose(2, 0, 1)


@cache
def _gains(width: int) -> Array:
    """(b − 1)! a! / (a + b)!, by a and b."""
    span = range(width + 1)
    return np.array([[1 / (b * comb(a + b, b)) if b else 0.0 for b in span] for a in span])


def by_tables(patterns: Array, census: Census, total: Array, width: int) -> Array:
    """Conditions × boxes × rows, from two tables with a line for each set S of conditions.

    For a row that passes the conditions P, v(S) is 0 unless S lies within P, and then it is Z(S):
    the number of background rows that fail nothing outside S. Put that into the subset formula, and
    player i gets an amount that is the same for all players, less K(P without i), where K(Q) is a
    weighted sum of Z over the subsets of Q. The common amount follows from the total.
    """
    n_boxes = len(patterns)
    stride = 1 << (n_boxes - 1).bit_length()  # a power of two, so that a position in the table keeps S's bits
    counts = np.zeros((2**width, stride), dtype=census.counts.dtype)
    counts[census.patterns[:, 0], census.spread(np.arange(n_boxes))] = census.counts
    k_table = sum_over_subsets(sum_over_subsets(counts) * _weights(width)[:, None])

    passed = (patterns[..., 0] ^ (2**width - 1)).astype(np.intp) * stride + np.arange(n_boxes)[:, None]
    k = np.empty((width, *passed.shape))
    for i in range(width):
        k_table.take(passed & ~(stride << i), out=k[i], mode="clip")  # the default mode copies `out`
    result: Array = np.subtract((total + k.sum(axis=0)) / width, k, out=k)
    return result


@cache
def _weights(width: int) -> Array:
    """For each S, the Shapley weights of joining it and of completing it, added together.

    The empty set lies within every Q and the full set within none, so theirs don't matter.
    """
    by_size = [1 / (size * comb(width - 1, size)) if 0 < size < width else 0.0 for size in range(width + 1)]
    return np.array(by_size)[np.bitwise_count(np.arange(2**width))]


def sum_over_subsets(table: Array) -> Array:
    """Replace line S of the table, in place, with the sum of the lines of all the subsets of S."""
    for i in range(len(table).bit_length() - 1):
        halves = table.reshape(len(table) >> (i + 1), 2, -1)
        halves[:, 1] += halves[:, 0]
    return table
