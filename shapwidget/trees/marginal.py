"""The marginal (interventional) game of a box, from the patterns that occur in the background.

Take one box, a row and a background row. Their hybrid is in the box if two things hold. The `a` players whose
conditions the background row fails must be fixed, and the `b` players whose conditions the row fails must
be absent. If both rows fail the same condition, that never happens. Otherwise, as in `reference.py`:

    each of the a players gains  (a − 1)! b! / (a + b)!

The b players share equally the loss of what those gain, or of 1 if a = 0.

What player i adds is the same kind of game among the others, with the sign changed if i must be absent.
So the same formula gives the interaction of two players.
"""

from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np
from scipy.sparse import csc_array, csr_array

from shapwidget.trees.boxes import CACHE_SIZED, NARROW, Boxes, bits, n_failed, set_bits, sum_over_subsets
from shapwidget.trees.ensemble import Array, slices

COUNTED_AT_ONCE = 2048


@dataclass
class PatternCounts:
    """All that some boxes can tell of the background: an entry for each distinct pattern, box after box."""

    rows: int  # of background
    patterns: Array  # entries × words
    counts: Array  # background rows with that pattern
    starts: Array  # box k has the entries from starts[k] up to starts[k + 1]

    @classmethod
    def of(cls, boxes: Boxes, background: Array) -> "PatternCounts":
        rows = background.shape[1]
        if rows > COUNTED_AT_ONCE:
            patterns, counts, starts = _count_by_tally(boxes, background)
        else:
            patterns, counts, starts = _count_by_sorting(boxes.patterns(background))
        return cls(rows, patterns, counts.astype(np.min_scalar_type(rows)), starts)

    def __getitem__(self, boxes: slice) -> "PatternCounts":
        starts = self.starts[boxes.start : boxes.stop + 1]
        entries = slice(starts[0], starts[-1])
        return PatternCounts(self.rows, self.patterns[entries], self.counts[entries], starts - starts[0])

    def inside(self) -> Array:
        """How many background rows are in each box."""
        first = self.starts[:-1]  # the pattern 0, if it occurs, comes first
        return np.where(n_failed(self.patterns[first]) == 0, self.counts[first], np.intp(0))

    def within(self, width: int) -> Array:
        """For each set of conditions and each box, how many background rows fail nothing outside the set."""
        n_boxes = len(self.starts) - 1
        counts, box = np.zeros((2**width, n_boxes), dtype=self.counts.dtype), self._spread(np.arange(n_boxes))
        counts.ravel()[self.patterns[:, 0] * np.intp(n_boxes) + box] = self.counts
        return sum_over_subsets(counts)

    def work_per_row(self, width: int) -> float:
        """How many entries a row meets in one box, on average."""
        return len(self.counts) / (len(self.starts) - 1)

    def add_directly(self, result: Array, boxes: Boxes, patterns: Array, some: slice) -> None:
        """Add to `result` the values in `some` boxes of the rows with these patterns, pair by pair."""
        rows, entries = patterns.shape[1], self[some].work_per_row(boxes.width)
        numbers_per_box = entries * rows / 8 + entries + rows * (1 + boxes.width / 16)  # roughly
        for part in slices(some, int(2 * CACHE_SIZED / numbers_per_box)):
            add = self[part]._add_shap_values if result.ndim == 2 else self[part]._add_interactions
            add(result, boxes.value[part], boxes.players[:, part], patterns[part])

    def game(self, boxes: Boxes, row: Array) -> "MarginalTerms":
        """What these boxes give to one row's game."""
        patterns = boxes.patterns(row)
        entries, _ = self._pairs(patterns)
        box = self._boxes_of(entries)
        absent, fixed = bits(patterns[:, 0], boxes.width), bits(self.patterns.take(entries, 0), boxes.width)
        payoff = boxes.value.take(box) * self.counts.take(entries)
        return MarginalTerms(boxes.players, absent.T, box, fixed.T, payoff)

    def _spread(self, by_box: Array) -> Array:
        """Repeat each box's item for all its entries."""
        return np.repeat(by_box, np.diff(self.starts), axis=0)

    def _boxes_of(self, entries: Array) -> Array:
        """The box of each of these entries, which are in order."""
        return np.arange(len(self.starts) - 1).repeat(np.diff(np.searchsorted(entries, self.starts)))

    def _pairs(self, patterns: Array) -> tuple[Array, Array]:
        """Each entry, in order, with each row that fails none of its conditions. Other pairs pay nothing."""
        rows = patterns.shape[1]
        ours = patterns.transpose(2, 0, 1).copy()  # words × boxes × rows
        failed_by_all = np.bitwise_and.reduce(ours, axis=2).T  # a quick test that rules out many entries
        entries = np.flatnonzero(n_failed(self._spread(failed_by_all) & self.patterns) == 0)
        if rows == 1:
            return entries, np.zeros_like(entries)
        box, theirs = self._boxes_of(entries), self.patterns.take(entries, axis=0).T
        apart = np.empty((len(entries), rows), dtype=bool)
        for part in slices(len(entries), 4 * CACHE_SIZED // patterns[0].nbytes):
            both = ours.take(box[part], axis=1)
            both &= theirs[:, part, None]
            np.equal(reduce(np.bitwise_or, both), 0, out=apart[part])
        places = set_bits(np.packbits(apart, bitorder="little"))
        which = places // rows
        return entries.take(which), places - which * rows

    def _add_shap_values(self, result: Array, value: Array, players: Array, patterns: Array) -> None:
        """The two loops of `reference.shap_values`, for all pairs of an entry and a row at once."""
        rows = patterns.shape[1]
        entry, row = self._pairs(patterns)
        starts = np.append(np.flatnonzero(np.diff(entry, prepend=-1) > 0), len(entry))  # of an entry's pairs
        entries, n_pairs = entry.take(starts[:-1]), np.diff(starts)
        box, fixed = self._boxes_of(entries), self.patterns.take(entries, axis=0)
        cell = (box * rows).repeat(n_pairs) + row  # each pair's place in boxes × rows
        a, b = n_failed(fixed), n_failed(patterns).ravel()
        gain = _gains(len(players)).take((a * np.intp(len(players) + 1)).repeat(n_pairs) + b.take(cell))
        gain *= self.counts.take(entries).astype(float).repeat(n_pairs)

        # Gains: each pair's gain goes to all its fixed players. For many rows, one sparse product does that.
        which, player = _failing(fixed, box, players)
        if rows == 1:
            result[:, 0] += np.bincount(player, (gain * value.take(box)).take(which), len(result))
        else:
            firsts = np.append(0, a.cumsum(dtype=np.intp))  # of each entry's players
            to_players = csc_array((value.take(box).take(which), player, firsts), (len(result), len(entries)))
            gained = (to_players.tocsr() @ csr_array((gain, row, starts), (len(entries), rows))).tocoo()
            result[gained.row, gained.col] += gained.data

        # Losses: the absent players are the same in all the pairs of a row, so those are added up first.
        lost = np.bincount(cell, gain * a.repeat(n_pairs), len(b)) + self.inside().repeat(rows)
        _subtract_losses(result, lost, value, players, patterns)

    def _add_interactions(self, result: Array, value: Array, players: Array, patterns: Array) -> None:
        entry, row = self._pairs(patterns)
        box, (n, _, rows) = self._boxes_of(entry), result.shape
        theirs, ours = self.patterns.take(entry, axis=0), patterns[box, row]
        a, b = n_failed(theirs).astype(np.intp), n_failed(ours).astype(np.intp)
        fixed, absent = _failing(theirs, box, players), _failing(ours, box, players)
        gains, payoff = _gains(len(players) + 1), value.take(box) * self.counts.take(entry)
        for first, (which, player), count, amount in [  # (i, j) and (j, i) in one set get half each
            (fixed, fixed, a, gains[a - 1, b] / 2),
            (absent, fixed, a, -gains[a, b - 1]),
            (absent, absent, b, gains[a + 1, b - 2] / 2),
        ]:
            to_first = csr_array(((payoff * amount).take(first[0]), first[::-1]), (n, len(entry)))
            places, starts = player * np.intp(rows) + row.take(which), np.append(0, count.cumsum())
            to_second = csr_array((np.ones(len(which)), places, starts), (len(entry), n * rows))
            added = (to_first @ to_second).tocoo()
            result.reshape(n, -1)[added.row, added.col] += added.data


@dataclass
class MarginalTerms:
    """One row's game as a sum. A box and an entry give a term, which pays all or nothing to a coalition."""

    players: Array  # width × boxes
    absent: Array  # width × boxes: the conditions that the row fails
    box: Array  # for each term
    fixed: Array  # width × terms: the conditions that the entry fails
    payoff: Array

    def add_dividends(self, dividends: Array) -> None:
        """Add to the Harsanyi `dividends`: a number for each coalition, whose sum over S's subsets is v(S).

        "Player i is not in S" is 1 − "i is in S". So a term with an absent player is two terms
        without: one that ignores the player, and one of the opposite sign that fixes it.
        """
        masks = 1 << self.players
        fixed = (self.fixed * masks.take(self.box, axis=1)).sum(axis=0)
        absent = (self.absent * masks).sum(axis=0).take(self.box)
        n_absent = np.bitwise_count(absent)
        for count in range(len(masks) + 1):
            alike = np.flatnonzero(n_absent == count)
            for part in slices(len(alike), CACHE_SIZED >> count):
                terms = alike[part]
                coalitions, payoff, left = fixed[None, terms], self.payoff[None, terms], absent[terms]
                for _ in range(count):
                    lowest = left & -left
                    left ^= lowest
                    coalitions = np.concatenate([coalitions, coalitions | lowest])
                    payoff = np.concatenate([payoff, -payoff])
                np.add.at(dividends, coalitions.ravel(), payoff.ravel())

    def changes_along(self, orders: Array) -> Array:
        """Orders × (players + 1): how v changes as each player joins.

        A term starts to pay when its last fixed player joins, and stops at its first absent one.
        """
        n = orders.shape[1]
        joins = (np.argsort(orders, axis=1).T + 1).astype(np.min_scalar_type(n + 1))  # players × orders
        changes = np.zeros((len(orders), n + 2))
        for part in slices(len(orders), 16 * CACHE_SIZED // max(len(self.box), self.players.size)):
            when = joins[:, part][self.players].transpose(0, 2, 1).copy()  # width × orders × boxes
            per_box = np.bincount(self.box, minlength=when.shape[-1])
            stop = np.where(self.absent[:, None], when, n + 1).min(axis=0).repeat(per_box, axis=1)
            start = np.zeros_like(stop)
            for joined, fixed in zip(when, self.fixed, strict=True):
                np.maximum(start, joined.repeat(per_box, axis=1) * fixed.copy(), out=start)
            for change, starts, stops in zip(changes[part], start, stop, strict=True):
                pays = np.flatnonzero(starts < stops)
                change += np.bincount(starts[pays], self.payoff[pays], n + 2)
                change -= np.bincount(stops[pays], self.payoff[pays], n + 2)
        return changes[:, :-1]


def background_parts(boxes: Boxes, background: Array) -> list[Array]:
    """The background in parts whose counts are of a bounded size."""
    if boxes.width <= NARROW:
        return [background]
    return [background[:, part] for part in slices(background.shape[1], COUNTED_AT_ONCE)]


def _count_by_sorting(patterns: Array) -> tuple[Array, Array, Array]:
    """Sort each box's patterns, and measure the runs of equal ones."""
    n_boxes, rows, words = patterns.shape
    if words == 1:  # NumPy sorts 32-bit numbers faster than shorter ones
        keys = patterns[..., 0].astype(np.promote_types(patterns.dtype, np.uint32))
        keys.sort()
        ordered = keys.reshape(-1, 1)
    else:  # the sort key is the OR of a pattern's words, so equal patterns may get several entries
        order = np.bitwise_or.reduce(patterns, axis=-1).argsort() + rows * np.arange(n_boxes)[:, None]
        ordered = patterns.reshape(-1, words).take(order.ravel(), axis=0)
    is_new = np.empty(len(ordered), dtype=bool)
    np.not_equal(ordered[1:, 0], ordered[:-1, 0], out=is_new[1:])
    for word in ordered.T[1:]:
        is_new[1:] |= word[1:] != word[:-1]
    is_new[::rows] = True
    first = set_bits(np.packbits(is_new, bitorder="little"))
    starts = np.searchsorted(first, np.arange(n_boxes + 1) * rows)
    return ordered.take(first, axis=0).astype(patterns.dtype), np.diff(first, append=len(ordered)), starts


def _count_by_tally(boxes: Boxes, background: Array) -> tuple[Array, Array, Array]:
    """Keep a count of every possible pattern of narrow boxes, as the background goes by."""
    tally = np.zeros((len(boxes), 2**boxes.width), dtype=np.int64)
    for part in slices(background.shape[1], COUNTED_AT_ONCE):
        patterns = boxes.patterns(background[:, part])[..., 0]
        for some in slices(len(boxes), CACHE_SIZED // 4 // patterns.shape[1]):
            counts = tally[some].ravel()
            places = patterns[some] + np.arange(0, len(counts), 2**boxes.width)[:, None]
            counts += np.bincount(places.ravel(), minlength=len(counts))
    box, pattern = np.divmod(np.flatnonzero(tally > 0), 2**boxes.width)
    starts = np.searchsorted(box, np.arange(len(boxes) + 1))
    return pattern.astype(patterns.dtype)[:, None], tally[box, pattern], starts


def _subtract_losses(result: Array, lost: Array, value: Array, players: Array, patterns: Array) -> None:
    """For each box and row, the absent players share equally what is `lost` of the box's value."""
    rows, cells = patterns.shape[1], np.flatnonzero(lost > 0)
    box, absent = cells // rows, patterns.reshape(len(lost), -1).take(cells, axis=0)
    loss = (lost.take(cells) * value.take(box)) / np.maximum(n_failed(absent), 1)
    which, player = _failing(absent, box, players)
    places = player * np.intp(rows) + (cells - box * rows).take(which)
    np.subtract.at(result.ravel(), places, loss.take(which))


def _failing(patterns: Array, box: Array, players: Array) -> tuple[Array, Array]:
    """For each failed condition: which of the patterns it is in, and its player."""
    n_bits, places = 8 * patterns.itemsize * patterns.shape[1], set_bits(patterns)
    which = places // n_bits
    return which, players.take((places - which * n_bits) * players.shape[1] + box.take(which))


@lru_cache(maxsize=32)
def _gains(width: int) -> Array:
    """(a − 1)! b! / (a + b)!, by a and b. It is 1 / a at b = 0, and each further b adds a factor."""
    a, b = np.arange(1, width + 1)[:, None], np.arange(1, width + 1)
    return np.pad(np.hstack([1 / a, b / (a + b)]).cumprod(axis=1), ((1, 0), (0, 0)))
