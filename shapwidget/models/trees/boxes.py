"""Trees as a sum of boxes, and a row as the conditions of a box that it fails.

The rows that reach a node form a box: they meet one condition for each player on the path to it.
A tree is a sum of boxes, one a leaf. It is also a sum of smaller ones, one a split: suppose that
every row takes the common side of every split, then correct that guess for the rows that take a
rare side. We use the second sum, as its paths are shorter and fewer rows get into its boxes.

All that matters about a row is its *pattern*: bit i is set if it fails the box's i-th condition.
Boxes with equally many conditions have patterns of one *width*, and are handled in one batch.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import ceil

import numpy as np

from shapwidget.models.trees.form import NONE, Array, Ensemble, Splits, renumber, slices

BOXES_PER_BATCH = 2048
TURNS_PER_BATCH = 2**15  # on all its paths together
WIDE = 32  # past this width, patterns take 64-bit words
CACHE_SIZED = 2**17  # elements in an array that stays in the processor's cache


@dataclass
class Step:
    """One turn on the path to each of the first boxes of a batch: those whose path is this long."""

    turn: Array  # 2 × the split + whether the path goes left there
    slot: Array  # which of the box's conditions the split belongs to


@dataclass
class Boxes:
    """A batch of boxes of one width, the longest path first."""

    node: Array  # the split on whose rare side the box lies
    value: Array  # what a row in the box adds to its prediction
    players: Array  # width × boxes: whose condition each bit of a pattern is
    asked: Array  # the nodes on the boxes' paths
    splits: Splits  # and their questions
    steps: list[Step]

    def __len__(self) -> int:
        return len(self.value)

    @property
    def width(self) -> int:
        return len(self.players)

    def patterns(self, columns: Array) -> Array:
        """Each row's pattern in each box: boxes × rows × words. One word holds up to 64 bits."""
        word = np.min_scalar_type(2 ** min(self.width, 64) - 1)
        rows, n_bytes = columns.shape[1], word.itemsize * -(-self.width // 64)
        strays = self._strays(np.ascontiguousarray(columns))
        # Each byte of the patterns is built apart, so that a step touches only the byte that it changes.
        planes = np.zeros((len(self) * n_bytes, rows), dtype=np.uint8)
        for part in slices(len(self), 2 * CACHE_SIZED // rows):
            for step in self.steps:
                if not len(slot := step.slot[part]):
                    break
                failed = strays.take(step.turn[part], axis=0)
                failed *= (1 << (slot & 7)).astype(np.uint8)[:, None]
                if n_bytes == 1:
                    planes[part][: len(slot)] |= failed
                else:
                    planes[np.arange(part.start, part.start + len(slot)) * n_bytes + (slot >> 3)] |= failed
        by_byte = planes.reshape(len(self), n_bytes, rows).transpose(1, 0, 2)
        return np.stack(list(by_byte), axis=-1).view(word)

    def _strays(self, columns: Array) -> Array:
        """Turns × rows: 1 where the row goes the other way."""
        nodes = np.arange(len(self.asked))
        strays = np.empty((len(nodes), 2, columns.shape[1]), dtype=bool)
        for part in slices(len(nodes), CACHE_SIZED // columns.shape[1]):
            left = self.splits.goes_left(columns.take(self.splits.column[part], axis=0), nodes[part, None])
            strays[part, 0], strays[part, 1] = left, ~left
        return strays.reshape(-1, columns.shape[1]).view(np.uint8)


def sizes(patterns: Array) -> Array:
    """How many conditions each pattern fails."""
    counts: Array = np.bitwise_count(patterns[..., 0])
    for word in range(1, patterns.shape[-1]):
        counts = np.add(counts, np.bitwise_count(patterns[..., word]), dtype=np.intp)
    return counts


def bits(patterns: Array, width: int) -> Array:
    """Patterns spelled out as `width` zeros and ones."""
    spelled = np.unpackbits(patterns.ravel().view(np.uint8), bitorder="little")
    return spelled.reshape(*patterns.shape[:-1], 8 * patterns.itemsize * patterns.shape[-1])[..., :width]


class Paths:
    """The way from the root to every node of an ensemble, in terms of players."""

    def __init__(self, ensemble: Ensemble, owners: Array) -> None:
        self.ensemble = ensemble
        self.player = owners.astype(np.int32)[ensemble.splits.column]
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
        self.useful = np.flatnonzero((self.correction != 0) & (self.width > 0))  # the splits that need a box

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
        children, cover = self.ensemble.children, self.ensemble.cover
        left_is_rare = cover[children[:, 1]] < cover[children[:, 0]]
        rare = np.where(left_is_rare, children[:, 1], children[:, 0])
        common = np.where(left_is_rare, children[:, 0], children[:, 1])
        guess = self.ensemble.value.copy()  # the leaf reached from a node by common sides alone
        for nodes in reversed(self.levels):
            guess[nodes] = guess[common[nodes]]
        return rare, guess[rare] - guess

    def batches(self, splits: Array) -> Iterator[Boxes]:
        """The box on the rare side of each of `splits`."""
        for width in np.unique(self.width[splits]):
            alike = splits[self.width[splits] == width]
            needed = max(len(alike) / BOXES_PER_BATCH, (self.depth[alike] + 1).sum() / TURNS_PER_BATCH)
            for batch in np.array_split(alike, min(len(alike), ceil(needed))):
                batch = batch[np.argsort(-self.depth[batch], kind="stable")]
                yield self._boxes(batch, int(width))

    def _boxes(self, splits: Array, width: int) -> Boxes:
        """Climb from each box to its root, noting the turns."""
        nodes, climbed = self.rare[splits], []
        while len(nodes := nodes[self.parent[nodes] != NONE]):
            climbed.append(nodes)
            nodes = self.parent[nodes]
        box = np.concatenate([np.arange(len(nodes)) for nodes in climbed])
        below = np.concatenate(climbed)
        above = self.parent[below]
        slots = self.slot[above]
        if (
            width > WIDE
        ):  # conditions with a rare turn stop the most rows, and `Census.pairs` wants them first
            is_easy = np.ones((len(splits), width), dtype=bool)
            is_rare = self.rare[above] == below
            is_easy[box[is_rare], slots[is_rare]] = False
            slots = is_easy.argsort(kind="stable").argsort()[box, slots]
        slots = slots.astype(np.min_scalar_type(width))
        players = np.empty((width, len(splits)), dtype=np.int32)
        players[slots, box] = self.player[above]
        # Paths share most of their splits, and each is asked once.
        asked, position = renumber(above)
        turns = 2 * position + (self.ensemble.children[above, 1] == below)
        turns = turns.astype(np.min_scalar_type(2 * len(asked)))
        ends = accumulate(map(len, climbed), initial=0)
        steps = [Step(turns[start:stop], slots[start:stop]) for start, stop in pairwise(ends)]
        return Boxes(splits, self.correction[splits], players, asked, self.ensemble.splits[asked], steps)
