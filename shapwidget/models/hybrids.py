"""Hybrid rows: a background row with some features set to their values in the row being explained."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array

from shapwidget.models.frames import Flags, Floats, Positions, sparse_like
from shapwidget.models.predictor import Predictor

# What the model is given at once: enough to hide the cost of a call, and little enough to stay in the cache.
ROWS_AT_ONCE, CELLS_AT_ONCE = 2**14, 2**21


class BatchPlan(Sequence[tuple[slice, ...]]):
    """The plan of all batches: a grid of `shape`, cut into even blocks of at most `most` cells.

    The last axis is filled first. The plan depends on the sizes alone, so any workers give the same result.
    There may be millions of blocks, so each is made when it is needed, as in a `range`.
    """

    def __init__(self, shape: Sequence[int], most: int) -> None:
        self._cuts: list[list[slice]] = []
        for size in reversed(shape):
            count = -(-size // max(most, 1))
            self._cuts.insert(0, [slice(size * i // count, size * (i + 1) // count) for i in range(count)])
            most //= -(-size // count)

    def __len__(self) -> int:
        return prod(map(len, self._cuts))

    def __getitem__(self, number: Any) -> Any:
        places = np.unravel_index(range(len(self))[number], [len(cuts) for cuts in self._cuts])
        return tuple(cuts[place] for cuts, place in zip(self._cuts, places, strict=True))


class Hybrids:
    """Mixes `rows` with the background. The *pool* is the background followed by the rows."""

    def __init__(self, predictor: Predictor, rows: pd.DataFrame, player_of_column: Positions) -> None:
        self.predictor, self.rows, self.player_of_column = predictor, rows, player_of_column
        self.n_background, self.n_columns = predictor.background.frame.shape
        self.n_players = int(player_of_column.max()) + 1
        self._pool = predictor.background.followed_by(rows)
        self.index_dtype = np.min_scalar_type(len(self._pool))  # the fastest dtype for positions

    def frame(self, row: Any, background_row: Positions, fixed: Flags) -> pd.DataFrame:
        """Hybrid k is background_row[k], with row[k]'s values for each player p where fixed[p, k]."""
        shift = (self.n_background + row - background_row).astype(self.index_dtype)
        sources = background_row.astype(self.index_dtype) + fixed * shift  # positions in the pool
        if self._block is not None:
            mixed = np.empty((self.n_columns, len(background_row)), self._block.dtype)
            for values, player, column in zip(self._block, self.player_of_column, mixed, strict=True):
                values.take(sources[player], out=column, mode="clip")  # which skips the check of bounds
            return pd.DataFrame(mixed.T, columns=self._pool.columns, copy=False)
        columns = zip(self._pool, self._columns, self.player_of_column, strict=True)
        return pd.DataFrame({name: _take(values, sources[p]) for name, values, p in columns}, copy=False)

    def at_random(self, count: int) -> pd.DataFrame:
        """Some hybrids, the same on every run."""
        random = np.random.default_rng(0)
        row, background_row = (random.integers(n, size=count) for n in (len(self.rows), self.n_background))
        return self.frame(row, background_row, random.random((self.n_players, count)) < 0.5)

    def predict(self, count: int, describe: Callable[[slice], tuple[Any, Positions, Flags]]) -> Floats:
        """Predictions for `count` hybrids, a part at a time. `describe` gives `frame`'s arguments."""
        parts = BatchPlan([count], min(ROWS_AT_ONCE, CELLS_AT_ONCE // self.n_columns))
        return np.concatenate([self._predict(*describe(part)) for (part,) in parts])

    def along_orders(self, row: int, background: slice, ranks: Positions) -> Floats:
        """Predictions by background row, order and step. `ranks` holds each player's place in the order."""
        # A player whose value the background row already has leaves the prediction as it was.
        changes = np.zeros(ranks.shape, dtype=bool)
        np.put_along_axis(changes, ranks, self.differs(slice(row, row + 1), background)[0, :, None], axis=2)
        made = np.pad(changes.cumsum(axis=2, dtype=np.int32), [(0, 0), (0, 0), (1, 0)])
        at_start, at_end = made == 0, made[..., -1:] == made
        needed = np.diff(made, prepend=-1) > 0
        needed[:, 1:] &= ~(at_start | at_end)[:, 1:]  # all orders start and end on the same two hybrids

        which, order, joined = np.nonzero(needed)
        predictions = self.predict(
            len(which), lambda k: (row, background.start + which[k], joined[k] > ranks[which[k], order[k]].T)
        )
        totals: Floats = predictions[np.cumsum(needed) - 1].reshape(needed.shape)
        totals = np.where(at_end, totals[:, :1, -1:], totals)
        return np.where(at_start, totals[:, :1, :1], totals)

    def differs(self, rows: slice, background: slice) -> Flags:
        """By row, background row and player: would fixing that player change the background row at all?"""
        ours, theirs = self._codes[self.n_background :][rows], self._codes[: self.n_background][background]
        return np.not_equal(ours[:, None], theirs[None])

    def _predict(self, row: Any, background_row: Positions, fixed: Flags) -> Floats:
        background = self.predictor.background
        if background.sparse_form is None:
            given = background.for_model(self.frame(row, background_row, fixed), copy=False)
        else:
            given = sparse_like(self._sparse(row, background_row, fixed), background.sparse_form)
        if np.isfinite(predictions := self.predictor.unchecked(given)).all():
            return predictions
        return self.predictor(self.frame(row, background_row, fixed))  # whose error names the row

    def _sparse(self, row: Any, background_row: Positions, fixed: Flags) -> Any:
        """As `frame`, but only the stored cells are mixed."""
        parts, ours = [], np.broadcast_to(self.n_background + row, background_row.shape)
        for sources, is_fixed in (background_row, False), (ours, True):
            stored = self._sparse_pool[sources].tocoo()
            kept = fixed[self.player_of_column[stored.col], stored.row] == is_fixed
            parts.append((stored.data[kept], stored.row[kept], stored.col[kept]))
        values, rows, columns = map(np.concatenate, zip(*parts, strict=True))
        return coo_array((values, (rows, columns)), shape=(len(background_row), self.n_columns)).tocsr()

    @cached_property
    def _sparse_pool(self) -> Any:
        return self.predictor.background.for_model(self._pool).tocsr()

    @cached_property
    def _block(self) -> NDArray[Any] | None:
        """Columns of one dtype are mixed in one array, which pandas and the model then take as it is."""
        dtype, *others = set(self._pool.dtypes)
        alike = not others and isinstance(dtype, np.dtype) and dtype.kind != "O"
        return np.ascontiguousarray(self._pool.to_numpy().T) if alike else None

    @cached_property
    def _columns(self) -> list[Any]:
        return [c.to_numpy() if isinstance(c.dtype, np.dtype) else c.array for _, c in self._pool.items()]

    @cached_property
    def _codes(self) -> Positions:
        """By pool row and player: a number that rows share when they agree on the player's columns."""
        if self._block is not None and self._block.itemsize <= 8 and self.n_players == self.n_columns:
            # Each player has one column, so the bits of its values can be the codes.
            return self._block.view(f"u{self._block.itemsize}")[np.argsort(self.player_of_column)].T
        codes = np.zeros((len(self._pool), self.n_players), dtype=np.int64)
        for values, player in zip(self._columns, self.player_of_column, strict=True):
            codes[:, player] = pd.factorize(codes[:, player] * (len(codes) + 1) + _labelled(values))[0]
        return codes


def _take(values: Any, positions: Positions) -> Any:
    taken = values.take(positions)
    # Left to itself, pandas would turn objects into its string dtype.
    return pd.Series(taken, dtype=object, copy=False) if taken.dtype == object else taken


def _labelled(values: Any) -> Positions:
    """Equal values get equal numbers. Objects other than text match only themselves."""
    if values.dtype == object:
        values = np.array([value if isinstance(value, str) else id(value) for value in values], dtype=object)
    elif isinstance(values, np.ndarray) and values.dtype.kind == "f":
        values = values.astype(np.float64).view(np.int64)  # a model can tell 0.0 from −0.0
    return np.asarray(pd.factorize(values)[0] + 1)
