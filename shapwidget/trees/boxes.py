"""Trees as a sum of boxes, and a row as the conditions of a box that it fails.

The rows that reach a node form a box: they meet one condition for each player on the path to it.
A tree is a sum of boxes, one a leaf. It is also a sum of smaller ones, one a split: suppose that
every row takes the common side of every split, then correct that guess for the rows that take a
rare side. We use the second sum, as its paths are shorter and fewer rows get into its boxes.

All that matters about a row is its *pattern*: bit i is set if it fails the box's i-th condition.
A box's *width* is the number of its conditions.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csc_array

from shapwidget.trees.ensemble import NONE, Array, Ensemble, Splits, renumber, slices

BOXES_PER_BATCH = 4096  # or fewer, if a pattern takes over two bytes
NARROW = 10  # a box up to this wide has few patterns, however long the background is
CACHE_SIZED = 2**17  # elements in an array that stays in the processor's cache


@dataclass
class Turns:
    """The turns on the way to some boxes, from the roots down. Paths share turns, and each is here once."""

    node: Array  # where the turn leads
    split: Array  # where the turn is taken
    left: Array  # which way it goes
    slot: Array  # which of the box's conditions it belongs to
    levels: list[tuple[slice, Array]]  # the turns at each depth below the roots, and the turn before each
    last: Array  # the turn into each box

    def gather(self, marks: Array, combine: np.ufunc = np.bitwise_or) -> Array:
        """From a line for each turn, get for each box those on its path, combined. It overwrites `marks`."""
        for level, before in self.levels:
            combine(marks[level], marks.take(before, axis=0), out=marks[level])
        return marks.take(self.last, axis=0)


@dataclass
class Boxes:
    """A batch of boxes of similar widths, the narrowest first."""

    node: Array  # the split on whose rare side the box lies
    value: Array  # what a row in the box adds to its prediction
    widths: Array
    players: Array  # width × boxes: whose condition each bit of a pattern is. No row fails a spare bit.
    asked: Array  # the nodes on the boxes' paths
    splits: Splits  # and their questions
    turns: Turns

    def __len__(self) -> int:
        return len(self.value)

    @property
    def width(self) -> int:
        return len(self.players)

    def patterns(self, columns: Array) -> Array:
        """Each row's pattern in each box: boxes × rows × words. One word holds up to 64 bits."""
        turns, word = self.turns, np.min_scalar_type(2 ** min(self.width, 64) - 1)
        bit = np.zeros((len(turns.slot), -(-self.width // 64), 1), dtype=word)
        bit[np.arange(len(bit)), turns.slot // 64, 0] = 1 << (turns.slot % 64).astype(word)
        parts = []
        for rows in slices(columns.shape[1], 32 * CACHE_SIZED // bit.nbytes):
            strays = self._goes_left(np.ascontiguousarray(columns[:, rows])).take(turns.split, axis=0)
            strays ^= turns.left[:, None]  # true where the row goes the other way
            parts.append(turns.gather(strays.view(np.uint8)[:, None] * bit))
        return (np.concatenate(parts, axis=2) if parts[1:] else parts[0]).transpose(0, 2, 1)

    def _goes_left(self, columns: Array) -> Array:
        """Splits × rows."""
        nodes, has_missing = np.arange(len(self.asked)), bool(np.isnan(columns).any())
        left = np.empty((len(nodes), columns.shape[1]), dtype=bool)
        for part in slices(len(nodes), CACHE_SIZED // columns.shape[1]):
            values = columns.take(self.splits.column[part], axis=0)
            left[part] = self.splits.goes_left(values, nodes[part, None], has_missing)
        return left


def n_failed(patterns: Array) -> Array:
    """How many conditions each pattern fails."""
    counts: Array = np.bitwise_count(patterns[..., 0])
    for word in range(1, patterns.shape[-1]):
        counts = np.add(counts, np.bitwise_count(patterns[..., word]), dtype=np.intp)
    return counts


def bits(patterns: Array, width: int) -> Array:
    """Patterns spelled out as `width` zeros and ones."""
    return np.unpackbits(patterns.copy().view(np.uint8), axis=-1, count=width, bitorder="little")


def set_bits(words: Array) -> Array:
    """The places of the bits that are set, counted through all the words. It is quick if they are few."""
    eights = words.ravel().view(np.uint8)
    some = np.flatnonzero(eights != 0)
    within = np.flatnonzero(np.unpackbits(eights.take(some), bitorder="little").view(bool))
    return np.asarray(some.take(within >> 3) << 3 | within & 7)


def sum_over_subsets(table: Array) -> Array:
    """Replace line S of the table, in place, with the sum of the lines of all the subsets of S."""
    for i in range(len(table).bit_length() - 1):
        halves = table.reshape(len(table) >> (i + 1), 2, -1)
        halves[:, 1] += halves[:, 0]
    return table


def add_to_players(result: Array, players: Array, value: Array, amounts: Array) -> None:
    """Add each condition's amounts, times the value of its box, to its player's line of `result`.

    `amounts` is conditions × boxes × rows. For interactions, it has pairs of conditions.
    """
    if result.ndim == 3:
        first, second = np.triu_indices(len(players), 1)
        players = players[first] * np.intp(len(result)) + players[second]
    flat, line = result.reshape(-1, result.shape[-1]), players.ravel()
    # Of a long result, only the lines that get something are touched.
    lines, line = renumber(line) if len(flat) > len(line) // 8 else (np.arange(len(flat)), line)
    starts = np.arange(len(line) + 1, dtype=np.int32)
    to_lines = csc_array((np.tile(value, len(players)), line, starts), (len(lines), len(line)))
    flat[lines] += to_lines @ amounts.reshape(len(line), flat.shape[1])


class Paths:
    """The way from the root to every node of an ensemble, in terms of players."""

    def __init__(self, ensemble: Ensemble, players: Array) -> None:
        self.ensemble = ensemble
        self.player = players.astype(np.int32)[ensemble.splits.column]
        self.parent = np.full(len(self.player), NONE, dtype=np.int32)
        self.depth = np.zeros_like(self.parent)
        self.levels: list[Array] = []  # the splits at each depth
        nodes = ensemble.roots
        while len(nodes := nodes[~ensemble.is_leaf[nodes]]):
            self.depth[nodes] = len(self.levels)
            self.levels.append(nodes)
            self.parent[ensemble.children[nodes]] = nodes[:, None]
            nodes = ensemble.children[nodes].ravel()

        # A player's first split on a path opens a new condition; its later ones narrow that condition.
        self.width, self.slot = np.zeros_like(self.parent), np.zeros_like(self.parent)
        earlier = self._earlier_split_of_same_player()
        for depth, nodes in enumerate(self.levels):
            above = self.width[self.parent[nodes]] if depth else 0
            is_first = earlier[nodes] == NONE
            self.width[nodes] = above + is_first
            self.slot[nodes] = np.where(is_first, above, self.slot[earlier[nodes]])
        self.rare, self.correction = self._corrections()
        self.box_splits = np.flatnonzero((self.correction != 0) & (self.width > 0))  # each needs a box

    def _earlier_split_of_same_player(self) -> Array:
        earlier = self.parent.copy()
        searching = np.flatnonzero(~self.ensemble.is_leaf)
        while len(searching):
            found = earlier[searching]
            searching = searching[(found != NONE) & (self.player[found] != self.player[searching])]
            earlier[searching] = self.parent[earlier[searching]]
        return earlier

    def _corrections(self) -> tuple[Array, Array]:
        """For each split: its rare child, and what going there adds to the prediction."""
        children, weight = self.ensemble.children, self.ensemble.weight
        left_is_rare = weight[children[:, 1]] < weight[children[:, 0]]
        common, rare = np.where(left_is_rare, children.T, children.T[::-1])
        guess = self.ensemble.value.copy()  # the leaf reached from a node by common sides alone
        for nodes in reversed(self.levels):
            guess[nodes] = guess[common[nodes]]
        return rare, guess[rare] - guess

    def batches(self, splits: Array) -> Iterator[Boxes]:
        """The box on the rare side of each of `splits`. Neighbours stay together, as they share turns."""
        limits = np.array([8, NARROW, *2 ** np.arange(4, 32)])  # on the widths of one batch
        limit = limits[np.searchsorted(limits, self.width[splits])]
        for widest in np.unique(limit).tolist():
            alike = splits[limit == widest]
            for part in slices(len(alike), BOXES_PER_BATCH * 16 // max(widest, 16)):
                yield self._boxes(alike[part][np.argsort(self.width[alike[part]], kind="stable")])

    def subtrees(self, n_bits: int) -> tuple[Array, Array]:
        """Cut the trees into subtrees of `n_bits` splits at most, counting those on the way to each.

        Returns each split's subtree, named by one of its nodes, and the split's number within that.
        """
        children = self.ensemble.children
        below = np.zeros(len(children), dtype=int)  # splits at and under a node
        for nodes in reversed(self.levels):
            below[nodes] = 1 + below[children[nodes]].sum(axis=1)
        fits = self.depth + below <= n_bits

        # A subtree that fits numbers its splits on from the depth of its top.
        subtree, bit = np.arange(len(children)), self.depth.astype(int)
        for nodes in self.levels[:n_bits]:
            nodes = nodes[fits[nodes]]
            first, second = children[nodes].T
            subtree[first] = subtree[second] = subtree[nodes]
            bit[first], bit[second] = bit[nodes] + 1, bit[nodes] + 1 + below[first]
        # A split above those joins a subtree below it, which asks its question anyway.
        for nodes in reversed(self.levels[: n_bits - 1]):
            nodes = nodes[~fits[nodes]]
            first, second = children[nodes].T
            subtree[nodes] = subtree[np.where(below[first] > 0, first, second)]
        return subtree, bit

    def _boxes(self, splits: Array) -> Boxes:
        below = self._on_the_way_to(self.rare[splits])  # a turn is named by the node that it leads to
        below = below[np.argsort(self.depth[self.parent[below]], kind="stable")]
        above = self.parent[below]
        turn_to = np.empty(len(self.parent), dtype=np.int32)
        turn_to[below] = np.arange(len(below))
        ends = np.bincount(self.depth[above]).cumsum().tolist()
        levels = [(slice(start, stop), turn_to[above[start:stop]]) for start, stop in pairwise(ends)]
        asked, split = renumber(above)
        left = self.ensemble.children[above, 1] == below
        turns = Turns(below, split, left, self.slot[above], levels, turn_to[self.rare[splits]])

        widths = self.width[splits]  # the players are handed down the paths, just as patterns are
        marks = np.zeros((len(below), widths[-1]), dtype=np.int32)
        marks[np.arange(len(below)), turns.slot] = self.player[above]
        players = turns.gather(marks).T.copy()
        value, questions = self.correction[splits], self.ensemble.splits[asked]
        return Boxes(splits, value, widths, players, asked, questions, turns)

    def _on_the_way_to(self, nodes: Array) -> Array:
        """These nodes and all above them, but for the roots."""
        seen, found = np.zeros(len(self.parent), dtype=bool), []
        while len(nodes := nodes[~seen[nodes] & (self.parent[nodes] != NONE)]):
            seen[nodes] = True
            found.append(nodes)
            nodes = self.parent[nodes]
        return renumber(np.concatenate(found))[0]
