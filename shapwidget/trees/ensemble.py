"""The ensemble: the one form that every library's trees are read into.

A model is a constant plus a sum of trees. The nodes of all its trees lie end to end in one
array, and each node sends a row left by one rule, `goes_left`. What differs between libraries
(float32 or float64, how categories are numbered) is settled beforehand, by the reader's `encoding`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]

NONE = -1  # in place of a child, a parent or a set of categories
STEPS_AT_ONCE = 3  # down a tree, before the rows that have arrived are set aside


def slices(items: int | slice, step: int) -> list[slice]:
    """Cut a number of items, or a slice of them, into runs of `step`, or of one if `step` is less."""
    first, stop = (items.start, items.stop) if isinstance(items, slice) else (0, items)
    step = max(step, 1)
    return [slice(start, min(start + step, stop)) for start in range(first, stop, step)]


def renumber(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers, and each one's position among them: `np.unique` without the sorting."""
    lowest = numbers.min() if len(numbers) else 0
    numbers = np.subtract(numbers, lowest, dtype=np.intp)
    occurs = np.zeros(numbers.max(initial=0) + 1, dtype=bool)
    occurs[numbers] = True
    distinct = np.flatnonzero(occurs)
    position = np.empty(len(occurs), dtype=np.int32)
    position[distinct] = np.arange(len(distinct))
    return distinct + lowest, position.take(numbers)


class CategorySets(NamedTuple):
    """The splits that send a set of categories left."""

    nodes: Array
    lines: Array  # each node's line of `members`. Nodes may share one.
    codes: Array  # the categories that matter, sorted
    members: Array  # lines with a bit for each code, and a last bit of 0 for any other category

    @classmethod
    def of(cls, left_codes: Mapping[int, ArrayLike]) -> "CategorySets":
        lists = [np.asarray(codes, dtype=np.int64) for codes in left_codes.values()]
        codes, position = np.unique(np.concatenate([np.empty(0, np.int64), *lists]), return_inverse=True)
        members = np.zeros((len(lists), len(codes) // 8 + 1), dtype=np.uint8)
        line = np.repeat(np.arange(len(lists)), [len(codes) for codes in lists])
        np.bitwise_or.at(members, (line, position >> 3), (1 << (position & 7)).astype(np.uint8))
        return cls(np.array(list(left_codes), dtype=np.intp), np.arange(len(lists)), codes, members)


@dataclass
class Nodes:
    """What a reader makes an `Ensemble` of: the nodes of all trees, end to end, each tree's root first."""

    tree_sizes: Array
    left: Array  # counted from the tree's root; NONE at a leaf
    right: Array
    value: Array  # what a leaf predicts
    weight: Array  # how much training data reached the node, as the library counts it
    column: Array  # its position among the model's input columns
    threshold: Array  # a number goes left if it is at most this
    missing_left: Array  # whether NaN goes left
    sets: CategorySets  # the categories that go left, by node: `CategorySets.of({})` if there are none
    zero_is_missing: ArrayLike = False


@dataclass
class Splits:
    """The questions that some nodes ask of a row."""

    column: Array
    threshold: Array
    missing_left: Array
    zero_is_missing: Array
    category_set: Array  # a row of `members`, or NONE for a split on a number
    members: Array  # a row of bits for each set: does this category go left?

    def __getitem__(self, nodes: Array) -> "Splits":
        return Splits(
            self.column[nodes],
            self.threshold[nodes],
            self.missing_left[nodes],
            self.zero_is_missing[nodes],
            self.category_set[nodes],
            self.members,
        )

    @cached_property
    def _has_special_splits(self) -> bool:
        return bool(len(self.members) or self.zero_is_missing.any())

    def goes_left(self, values: Array, nodes: Array, has_missing: bool = True) -> Array:
        """Route each value at its node. `nodes` has the shape of `values`, or is one column."""
        left: Array = values <= self.threshold.take(nodes)
        if not (has_missing or self._has_special_splits):
            return left
        missing = np.isnan(values)
        if len(self.members):
            sets = self.category_set.take(nodes)
            by_set = np.flatnonzero((sets != NONE).any(axis=1))
            sets = sets[by_set]
            codes = np.where((sets == NONE) | missing[by_set], 0, values[by_set]).astype(np.intp)
            is_member = self.members[sets, codes >> 3] >> (codes & 7) & 1
            left[by_set] = np.where(sets == NONE, left[by_set], is_member)
        if self.zero_is_missing.any():
            missing |= (values == 0) & self.zero_is_missing.take(nodes)
        if missing.any():
            left = (left & ~missing) | (missing & self.missing_left.take(nodes))
        return left


class Ensemble:
    """`offset` plus the sum of the trees, each times its `scale`, for one of the model's outputs."""

    def __init__(
        self,
        nodes: Nodes,
        encoding: Any,  # the library's way from a table and the used columns to floats
        *,
        n_outputs: int,
        scale: ArrayLike = 1.0,
        offset: float = 0.0,
        link: str = "",  # the objective, if the library's prediction is not the sum itself
        tolerance: float = 1e-9,  # for the library's own rounding, relative to the largest prediction
        strict: bool = False,  # a number goes left only if it is below the threshold
        weight_kind: str = "rows",  # what a node's weight adds up: "rows", "draws", "weights" or "hessians"
    ) -> None:
        self.encoding, self.n_outputs, self.offset = encoding, n_outputs, float(offset)
        self.link, self.tolerance, self.strict, self.weight_kind = link, tolerance, strict, weight_kind
        sizes = nodes.tree_sizes
        self.roots = np.cumsum(sizes) - sizes
        self.scales = np.broadcast_to(np.asarray(scale, dtype=float), len(sizes))
        self.value, self.weight = nodes.value * self.scales.repeat(sizes), nodes.weight.astype(float)

        self.is_leaf = nodes.left == NONE
        # A leaf is its own child, so a row that has arrived stays there while the others go on.
        itself, root = np.arange(len(self.is_leaf)), self.roots.repeat(sizes)
        sides = [np.where(self.is_leaf, itself, root + side) for side in (nodes.right, nodes.left)]
        self.children = np.column_stack(sides)  # children[node, goes_left]

        # Only the columns that some split tests are ever encoded. Splits count among those.
        self.used, column = renumber(np.where(self.is_leaf, 0, nodes.column))
        self.codes = pd.Index(nodes.sets.codes)
        category_set = np.full(len(itself), NONE, dtype=np.int32)
        category_set[nodes.sets.nodes] = nodes.sets.lines
        self.splits = Splits(
            column.astype(np.intp),
            np.nextafter(nodes.threshold, -np.inf) if strict else nodes.threshold,
            nodes.missing_left.astype(bool),
            np.zeros(len(itself), dtype=bool) | nodes.zero_is_missing,
            category_set,
            nodes.sets.members,
        )
        self._category_columns = np.unique(column[nodes.sets.nodes])

    @cached_property
    def fractions(self) -> Array:
        """Each node's part of the training weight of it and its sibling. Where both have none, a half."""
        children = self.children[~self.is_leaf]
        weights, fractions = self.weight[children], np.ones(len(self.weight))
        total = weights.sum(axis=1, keepdims=True)
        fractions[children] = np.divide(weights, total, out=np.full_like(weights, 0.5), where=total > 0)
        return fractions

    @cached_property
    def size(self) -> float:
        """A bound on the sums that a prediction goes through. The library's rounding grows with those."""
        largest_leaves = np.maximum.reduceat(np.abs(self.value * self.is_leaf), self.roots)
        return abs(self.offset) + float(largest_leaves.sum())

    def negate(self) -> None:
        """Turn the log-odds of a binary model's second class into those of its first."""
        self.value, self.scales, self.offset = -self.value, -self.scales, -self.offset

    def columns(self, table: Any) -> Array:
        """The model's input as the splits see it: used columns × rows, with NaN where a value is missing."""
        columns = np.array(self.encoding(table, self.used).T, order="C")
        for j in self._category_columns:
            position = self.codes.get_indexer(pd.Index(np.trunc(columns[j], dtype=float)))
            columns[j] = np.where(np.isnan(columns[j]), np.nan, position % (len(self.codes) + 1))
        return columns

    def predict(self, columns: Array) -> Array:
        """Walk every row down every tree, and add up the leaves."""
        total = np.full(columns.shape[1], self.offset)
        for part in slices(len(total), 2048):
            some = np.ascontiguousarray(columns[:, part])
            for trees in slices(len(self.roots), 2**15 // some.shape[1]):
                total[part] += self._sum_of_leaves(self.roots[trees], some)
        return total

    def _sum_of_leaves(self, roots: Array, columns: Array) -> Array:
        count, has_missing = columns.shape[1], bool(np.isnan(columns).any())
        nodes, rows, total = roots.repeat(count), np.tile(np.arange(count), len(roots)), np.zeros(count)
        while len(nodes):
            for _ in range(STEPS_AT_ONCE):
                values = columns.take(self.splits.column.take(nodes) * count + rows)
                left = self.splits.goes_left(values[None], nodes[None], has_missing)[0]
                nodes = self.children.take(2 * nodes + left)
            arrived = self.is_leaf.take(nodes)
            done, going = np.flatnonzero(arrived), np.flatnonzero(~arrived)
            total += np.bincount(rows.take(done), self.value.take(nodes.take(done)), count)
            nodes, rows = nodes.take(going), rows.take(going)
        return total
