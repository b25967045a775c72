"""The background, reduced to what a box can tell: which patterns occur, and how often."""

from dataclasses import dataclass

import numpy as np

from shapwidget.models.trees.boxes import Boxes
from shapwidget.models.trees.form import Array


@dataclass
class Census:
    """An entry for each distinct pattern in each box, box after box."""

    patterns: Array  # entries × words
    counts: Array  # background rows with that pattern
    starts: Array  # box k has the entries from starts[k] up to starts[k + 1]

    @classmethod
    def of(cls, boxes: Boxes, background: Array) -> "Census":
        patterns = boxes.patterns(background)
        _, rows, words = patterns.shape
        # NumPy sorts 32-bit numbers faster than shorter ones. Several words sort as one string of bytes.
        if words == 1:
            keys = patterns[..., 0].astype(np.promote_types(patterns.dtype, np.uint32))
        else:
            keys = patterns.view(f"V{8 * words}")[..., 0]
        keys.sort(axis=1)
        is_new = np.ones(keys.shape, dtype=bool)
        is_new[:, 1:] = keys[:, 1:] != keys[:, :-1]
        first = np.flatnonzero(is_new)
        distinct = keys.take(first)
        distinct = distinct.astype(patterns.dtype) if words == 1 else distinct.view(patterns.dtype)
        return cls(
            distinct.reshape(-1, words),
            np.diff(first, append=keys.size).astype(np.min_scalar_type(rows)),
            np.searchsorted(first, np.arange(len(boxes) + 1) * rows),
        )

    def __getitem__(self, boxes: slice) -> "Census":
        starts = self.starts[boxes.start : boxes.stop + 1]
        entries = slice(starts[0], starts[-1])
        return Census(self.patterns[entries], self.counts[entries], starts - starts[0])

    @property
    def nbytes(self) -> int:
        return self.patterns.nbytes + self.counts.nbytes + self.starts.nbytes

    def spread(self, by_box: Array) -> Array:
        """Repeat each box's item for all its entries."""
        return np.repeat(by_box, np.diff(self.starts), axis=0)

    def inside(self) -> Array:
        """How many background rows are in each box. The pattern 0, if it occurs, is sorted first."""
        first = self.starts[:-1]
        return np.where(self.patterns[first].any(axis=1), 0.0, self.counts[first])

    def clashes(self, patterns: Array) -> Array:
        """Entries × rows: not zero if both fail the same condition, so that no mix of them is in the box."""
        both = self.spread(patterns)
        both &= self.patterns[:, None]
        clashes: Array = both[..., 0] if both.shape[-1] == 1 else np.bitwise_or.reduce(both, axis=-1)
        return clashes
