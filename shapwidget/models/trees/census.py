"""The background, reduced to what a box can tell: which patterns occur, and how often."""

from dataclasses import dataclass

import numpy as np

from shapwidget.models.trees.boxes import CACHE_SIZED, WIDE, Boxes, sizes
from shapwidget.models.trees.form import Array, slices

ROWS_AT_ONCE = 2048
NARROW = 10  # a box up to this wide has few patterns, however long the background is


@dataclass
class Census:
    """An entry for each distinct pattern in each box, box after box."""

    rows: int  # of background
    patterns: Array  # entries × words
    counts: Array  # background rows with that pattern
    starts: Array  # box k has the entries from starts[k] up to starts[k + 1]

    @classmethod
    def of(cls, boxes: Boxes, background: Array) -> "Census":
        rows = background.shape[1]
        if boxes.width <= NARROW and 2**boxes.width <= 2 * rows:
            patterns, counts, per_box = _by_tally(boxes, background)
        else:
            patterns, counts, per_box = _by_sorting(boxes.patterns(background))
        return cls(rows, patterns, counts.astype(np.min_scalar_type(rows)), np.append(0, per_box.cumsum()))

    def __getitem__(self, boxes: slice) -> "Census":
        starts = self.starts[boxes.start : boxes.stop + 1]
        entries = slice(starts[0], starts[-1])
        return Census(self.rows, self.patterns[entries], self.counts[entries], starts - starts[0])

    def spread(self, by_box: Array) -> Array:
        """Repeat each box's item for all its entries."""
        return np.repeat(by_box, np.diff(self.starts), axis=0)

    def totals(self, patterns: Array) -> Array:
        """Boxes × rows: what the shares add up to, the sum of [row in the box] − [background row in it]."""
        first = self.starts[:-1]  # the pattern 0, if it occurs, comes first
        inside = np.where(sizes(self.patterns[first]) == 0, self.counts[first], 0.0)
        totals: Array = float(self.rows) * (sizes(patterns) == 0) - inside[:, None]
        return totals

    def pairs(self, patterns: Array) -> tuple[Array, Array]:
        """The entries and rows that fail no condition in common. No hybrid of the others is in the box.

        Returns each pair's entry, in order, and its *cell*: its place in boxes × rows.
        """
        n_boxes, rows, words = patterns.shape
        ours, theirs = patterns[..., 0], self.patterns[:, :1]
        is_wide = 8 * patterns.itemsize > WIDE
        if is_wide:  # most pairs clash on the first few conditions, so we sift by those
            ours, theirs = ours.astype(np.uint16), theirs.astype(np.uint16)
        both = self.spread(ours)
        both &= theirs
        places = _places_of_few(both == 0)
        entry = places // rows
        cell = places + (self.spread(np.arange(n_boxes, dtype=np.int32)).take(entry) - entry) * rows
        if is_wide:
            whole = patterns.reshape(-1, words).take(cell, axis=0) & self.patterns.take(entry, axis=0)
            kept = np.flatnonzero(sizes(whole) == 0)
            return entry.take(kept), cell.take(kept)
        return entry, cell


def _places_of_few(mask: Array) -> Array:
    """`np.flatnonzero`, but quicker for a mask that is mostly false: it skips eight at a time."""
    eights = np.packbits(mask)
    some = np.flatnonzero(eights != 0)
    within = np.flatnonzero(np.unpackbits(eights.take(some)).view(bool))
    places: Array = some.take(within >> 3) << 3 | within & 7
    return places


def background_parts(boxes: Boxes, background: Array) -> list[Array]:
    """The background in parts whose census is of a bounded size."""
    if boxes.width <= NARROW:
        return [background]
    return [background[:, part] for part in slices(background.shape[1], ROWS_AT_ONCE)]


def _by_sorting(patterns: Array) -> tuple[Array, Array, Array]:
    """Sort each box's patterns, and measure the runs of equal ones."""
    words = patterns.shape[-1]
    if words == 1:  # NumPy sorts 32-bit numbers faster than shorter ones
        keys = patterns[..., 0].astype(np.promote_types(patterns.dtype, np.uint32))
    else:  # several words sort as one string of bytes
        keys = patterns.view(f"V{8 * words}")[..., 0]
    keys.sort(axis=1)
    is_new = np.ones(keys.shape, dtype=bool)
    is_new[:, 1:] = keys[:, 1:] != keys[:, :-1]
    first = np.flatnonzero(is_new)
    distinct = keys.take(first).astype(patterns.dtype) if words == 1 else keys.take(first).view(np.uint64)
    per_box = np.diff(np.searchsorted(first, np.arange(len(keys) + 1) * keys.shape[1]))
    return distinct.reshape(-1, words), np.diff(first, append=keys.size), per_box


def _by_tally(boxes: Boxes, background: Array) -> tuple[Array, Array, Array]:
    """Keep a count of every possible pattern of narrow boxes, as the background goes by."""
    tally = np.zeros((len(boxes), 2**boxes.width), dtype=np.int64)
    for part in slices(background.shape[1], ROWS_AT_ONCE):
        patterns = boxes.patterns(background[:, part])[..., 0]
        for some in slices(len(boxes), CACHE_SIZED // 4 // patterns.shape[1]):
            counts = tally[some].ravel()
            places = patterns[some] + np.arange(0, len(counts), 2**boxes.width)[:, None]
            counts += np.bincount(places.ravel(), minlength=len(counts))
    box, pattern = np.divmod(np.flatnonzero(tally > 0), 2**boxes.width)
    return pattern.astype(patterns.dtype)[:, None], tally[box, pattern], np.bincount(box)
