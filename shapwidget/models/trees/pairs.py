"""The Shapley values of a batch of boxes, from each pair of a row and a background pattern.

Take one box, a row that fails the conditions A, and a background row that fails the conditions B.
A hybrid of the two is in the box if every player of B is set to the row's value, and none of A is.
If A and B overlap, that never happens. Otherwise, with a and b players in them, a player of B
brings the hybrid into the box in the orders where it comes last of B and before all of A:

    each player of B gains  (b − 1)! a! / (a + b)!

The players of A share equally what is left of the total, [row in the box] − [background row in it].
"""

from functools import lru_cache

import numpy as np
from scipy.sparse import csc_array

from shapwidget.models.trees.boxes import CACHE_SIZED, Boxes, bits, sizes
from shapwidget.models.trees.census import Census
from shapwidget.models.trees.form import Array, renumber, slices


def add_by_pairs(result: Array, boxes: Boxes, census: Census, patterns: Array) -> None:
    """Add to `result`, players × rows, the shares of the rows with these patterns."""
    rows, entries = patterns.shape[1], len(census.counts) / len(boxes)
    numbers_per_box = entries * rows / 16 + entries + rows * boxes.width / 4  # roughly
    for part in slices(len(boxes), int(CACHE_SIZED / numbers_per_box)):
        cells, shares = _shares(patterns[part], census[part], boxes.width)
        box, row = np.divmod(cells, rows)
        shares *= boxes.value[part][box, None]
        places = (boxes.players[:, part].T * np.intp(rows)).take(box, axis=0) + row[:, None]
        np.add.at(result.ravel(), places.ravel(), shares.ravel())


def _shares(patterns: Array, census: Census, width: int) -> tuple[Array, Array]:
    """The cells (of boxes × rows) that have a pair, and for each the share of every condition."""
    entry, cell = census.pairs(patterns)
    cells, cell = renumber(cell)
    starts = np.append(np.flatnonzero(np.diff(entry, prepend=-1) > 0), len(entry))  # of each entry's pairs
    entries = entry.take(starts[:-1])
    row_fails = patterns.reshape(-1, patterns.shape[-1]).take(cells, axis=0)  # A
    background_fails = census.patterns.take(entries, axis=0)  # B
    a, b = sizes(row_fails), sizes(background_fails)
    gain = _gains(width).take((a * np.intp(width + 1)).take(cell) + b.repeat(np.diff(starts)))

    # One sparse product adds each pair's gain to every player of its B.
    gains = csc_array((gain, cell, starts.astype(np.int32)), shape=(len(cells), len(entries)))
    counts = census.counts.take(entries).astype(float)
    shares = gains @ (bits(background_fails, width) * counts[:, None])
    left_over = census.totals(patterns).take(cells) - gains @ (b * counts)
    shares += bits(row_fails, width) * (left_over / np.maximum(a, 1))[:, None]
    return cells, shares


@lru_cache(maxsize=32)
def _gains(width: int) -> Array:
    """(b − 1)! a! / (a + b)!, by a and b. It is 1 / b at a = 0, and each further a adds a factor."""
    a, b = np.arange(1, width + 1)[:, None], np.arange(1, width + 1)
    return np.pad(np.vstack([1 / b, a / (a + b)]).cumprod(axis=0), ((0, 0), (1, 0)))
